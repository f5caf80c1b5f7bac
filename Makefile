# The only entry point.  Each part is included from the folder it serves; `make help` lists the
# targets.  Settings of your own (CC, CFLAGS, DATA_MIRROR, ...) can go in local.mk.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.DEFAULT_GOAL := build/dadl
-include local.mk

include packages.mk

# `make setup all` installs first, and then starts afresh, so that -j cannot race the installation.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
LATER := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: $(LATER) after-setup
$(LATER): after-setup ; @:
after-setup: setup
	@$(MAKE) $(LATER)
else
include src/build.mk
include $(filter-out src/build.mk,$(wildcard */*.mk))

.PHONY: help clean
help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' $(MAKEFILE_LIST) | sort | expand -t 14

clean: ## remove the build, cached results and uncommitted reports; keep fetched data
	rm -rf build $(filter-out reports/README.md reports/figures,$(wildcard reports/*))
endif
