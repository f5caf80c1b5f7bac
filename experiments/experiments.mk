# `make NAME` runs experiments/NAME.lua, fetching what it needs.

SPECS := $(sort $(basename $(notdir $(wildcard experiments/*.lua))))
DATA_MIRROR ?= $(wildcard ../shared/data)
RUN_FLAGS := $(if $(TRIALS),--trials $(TRIALS)) $(if $(MULTIPIE),--var 'multipie=$(abspath $(MULTIPIE))')
export DATA_MIRROR

# OpenBLAS's kernels round in their own ways, which can move a result past the tolerance.  So specs
# run on those that made the references, wherever the processor can and no others are asked for.
KERNELS := $(addprefix OPENBLAS_CORETYPE=,$(or $(OPENBLAS_CORETYPE),$(shell grep -qsw avx2 /proc/cpuinfo && echo Haswell)))

spec = $(firstword $(wildcard experiments/$(1).lua tests/$(1).lua))
fetch = needs=$$(build/dadl run $(call spec,$(1)) $(RUN_FLAGS) $(2) --needs) || exit 1; \
  [ -z "$$needs" ] || data-fetch/fetch $$needs
run = $(KERNELS) build/dadl run experiments/$(1).lua $(RUN_FLAGS) $(if $(JOBS),--jobs $(JOBS)) && touch build/done/$(1)

.PHONY: $(SPECS) table2 papers experiments precompile FORCE
$(SPECS): precompile build/dadl build/done/.flags
	@$(call fetch,$@)
	@$(call run,$@)

# Without -j, make would compile on one core.
precompile:
	@$(if $(all_cores),$(MAKE) -s $(all_cores) build/dadl)

table2: table2a table2a-gong table2b

field: ## run the suite of real shifts from many fields (field-peers: with every peer, on one draw)

ADVICE := $(filter advice-%,$(SPECS))
.PHONY: advice
advice: precompile $(ADVICE:%=build/done/%) ## measure the advice of compare, diagnose, suggest and predict
	@awk -F, -f experiments/advice.awk $(ADVICE:%=reports/%.summary.csv) | bench/splice advice docs/advice.md

# Rewritten only when the kernels or flags change, which makes every result stale.
build/done/.flags: FORCE
	@$(call require,gnuplot-nox dataset-fashion-mnist)
	@mkdir -p $(@D) && echo "$(KERNELS) $(RUN_FLAGS)" | cmp -s - $@ || echo "$(KERNELS) $(RUN_FLAGS)" > $@

# A spec whose data cannot be had loses its reports and gets no stamp, and the others go on.
SHARED_INPUTS := $(wildcard configs/*.lua configs/*/*.lua paper/published/* experiments/plots/*) \
  $(filter-out %.lua %.mk,$(wildcard experiments/*.*)) data-fetch/manifest
$(SPECS:%=build/done/%): build/done/%: experiments/%.lua reports/%.csv $(SHARED_INPUTS) build/dadl build/done/.flags
	@rm -f $@; if $(call fetch,$*); then $(call run,$*); else rm -f reports/$*.*; fi
$(SPECS:%=reports/%.csv): ;

list_not_run = for name in $(notdir $(filter build/done/%,$^)); do [ -e build/done/$$name ] || \
  echo "Not run, for want of data: $$name. 'make $$name' says how to get it." >&2; done

experiments: precompile $(SPECS:%=build/done/%) ## run every spec that is out of date; NAME runs one, TRIALS=2 for a quick look
	@$(list_not_run)

PAPERS := $(filter table% figure% rod heterogeneous idl-%,$(SPECS))
papers: precompile $(PAPERS:%=build/done/%) ## run only the experiments of the two papers
	@$(list_not_run)
