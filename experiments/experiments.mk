# `make NAME` runs experiments/NAME.lua, fetching what it needs.

SPECS := $(sort $(basename $(notdir $(wildcard experiments/*.lua))))
DATA_MIRROR ?= $(wildcard ../shared/data)
RUN_FLAGS := $(if $(TRIALS),--trials $(TRIALS)) $(if $(MULTIPIE),--var 'multipie=$(abspath $(MULTIPIE))')
export DATA_MIRROR

# OpenBLAS's kernels round in their own ways, which can move a result past the tolerance.  So specs
# run on those that made the references, wherever the processor can and no others are asked for.
KERNELS := $(if $(OPENBLAS_CORETYPE),,$(shell grep -qsw avx2 /proc/cpuinfo && echo OPENBLAS_CORETYPE=Haswell))

fetch = needs=$$(build/dadl run experiments/$(1).lua $(RUN_FLAGS) --needs) || exit 1; \
  [ -z "$$needs" ] || data-fetch/fetch $$needs
run = $(KERNELS) build/dadl run experiments/$(1).lua $(RUN_FLAGS) $(if $(JOBS),--jobs $(JOBS)) && touch build/done/$(1)

.PHONY: $(SPECS) table2 papers experiments verify reference FORCE
$(SPECS): build/dadl build/done/.flags
	@$(call fetch,$@)
	@$(call run,$@)

table2: table2a table2a-gong table2b

field: ## run the suite of real shifts from many fields

ADVICE := $(filter advice-%,$(SPECS))
.PHONY: advice
advice: compile ## measure the advice of compare, diagnose, suggest and predict
	+@$(call update,$(ADVICE))
	@awk -F, -f experiments/advice.awk $(ADVICE:%=reports/%.summary.csv) | bench/splice advice docs/advice.md

# Rewritten only when the flags change, which makes every result stale.
build/done/.flags: FORCE
	@$(call require,gnuplot-nox dataset-fashion-mnist)
	@mkdir -p $(@D) && echo "$(RUN_FLAGS)" | cmp -s - $@ || echo "$(RUN_FLAGS)" > $@

# A spec whose data cannot be had loses its reports and gets no stamp, and the others go on.
SHARED_INPUTS := $(wildcard configs/*.lua configs/*/*.lua paper/published/* experiments/plots/*) \
  data-fetch/manifest
$(SPECS:%=build/done/%): build/done/%: experiments/%.lua reports/%.csv $(SHARED_INPUTS) build/dadl build/done/.flags
	@rm -f $@; echo "Running $*"
	@if $(call fetch,$*); then $(call run,$*); else rm -f reports/$*.*; fi
$(SPECS:%=reports/%.csv): ;

# Brings the named specs up to date, two at a time: each uses all cores for its trials, but only one
# while it reads its data or draws its plots.
side_by_side = $(if $(filter -j%,$(MAKEFLAGS))$(JOBS),,-j2)
update = $(MAKE) -s $(side_by_side) --output-sync=line $(1:%=build/done/%)

list_not_run = for name in $(1); do [ -e build/done/$$name ] || \
  echo "Not run, for want of data: $$name. 'make $$name' says how to get it." >&2; done

experiments: compile ## run every spec that is out of date; NAME runs one, TRIALS=2 for a quick look
	+@$(call update,$(SPECS))
	@$(call list_not_run,$(SPECS))

PAPERS := $(filter table% figure% rod heterogeneous idl-%,$(SPECS))
papers: compile ## run only the experiments of the two papers
	+@$(call update,$(PAPERS))
	@$(call list_not_run,$(PAPERS))

# The reference outputs.  table1's is of the stand-in data.
CHECKED := $(or $(SPEC),$(filter-out $(if $(MULTIPIE),table1),$(SPECS)))
ifneq ($(and $(TRIALS),$(filter verify reference,$(MAKECMDGOALS))),)
$(error a quick look is never verified or kept as reference; leave out TRIALS)
endif

verify: compile ## compare the results with tests/reference/, and check the report (SPEC=name: one spec)
	+@$(call update,$(CHECKED))
	@status=0; for name in $(CHECKED); do \
	  if [ ! -e build/done/$$name ]; then status=1; echo "$$name could not run, so it is not verified" >&2; \
	  elif [ ! -e tests/reference/$$name.csv ]; then status=1; \
	    echo "$$name has no reference; write it with 'make reference SPEC=$$name'" >&2; \
	  else build/dadl verify reports/$$name.csv tests/reference/$$name.csv || status=1; fi; \
	done; exit $$status
	$(if $(SPEC)$(MULTIPIE),,@$(MAKE) verify-report)

reference: compile ## rewrite tests/reference/ from the results (SPEC=name: one spec)
	+@$(call update,$(CHECKED))
	@for name in $(CHECKED); do \
	  cp reports/$$name.csv build/reference.part && mv build/reference.part tests/reference/$$name.csv || exit 1; \
	done
	$(if $(SPEC)$(MULTIPIE),,@$(MAKE) build/report/page.md && lua5.4 paper/lua/publish.lua force)
