# The only entry point.  Each part is included from the folder it serves; `make help` lists the
# targets.  Settings of your own (CC, CFLAGS, DATA_MIRROR, ...) can go in local.mk.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.DEFAULT_GOAL := compile
-include local.mk

include packages.mk

# For a recipe: compiling takes all cores unless -j or JOBS says otherwise.  Experiments are left to
# run one at a time, as each uses all cores itself; two at once are no faster.
all_cores = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(or $(JOBS),$(shell nproc)))

# `make setup all` installs first, and then starts afresh, so that -j cannot race the installation.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
LATER := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: $(LATER) after-setup
$(LATER): after-setup ; @:
after-setup: setup
	@$(if $(filter all test,$(LATER)),$(MAKE) $(all_cores) $(if $(filter test,$(LATER)),test-programs,build/dadl))
	@$(MAKE) $(LATER)
else
include src/build.mk
include $(filter-out src/build.mk,$(wildcard */*.mk))

.PHONY: compile help clean
compile:
	@$(MAKE) -s $(all_cores) $(B)/dadl

help: ## list the targets
	@sed -n 's/^\([a-z0-9-]*\):.*## \(.*\)/\1\t\2/p' $(MAKEFILE_LIST) | sort | expand -t 15

clean: ## remove the build, cached results and uncommitted reports; keep fetched data
	rm -rf build $(filter-out reports/README.md reports/bridge.md reports/supplement.md reports/figures,$(wildcard reports/*))
endif
