# Do we match ourselves?  tests/reference/ holds each spec's results, and its slices/ the few trials
# of each that are quick to rerun.  table1's are of the stand-in data.

CHECKED := $(or $(SPEC),$(filter-out $(if $(MULTIPIE),table1),$(SPECS)))
SLICED := $(or $(SPEC),$(CHECKED) unlisted)
ifneq ($(and $(TRIALS),$(filter verify% reference%,$(MAKECMDGOALS))),)
$(error a quick look is never verified or kept as reference; leave out TRIALS)
endif

# A recipe line that runs only when no spec is singled out or replaced.
if_all = $(if $(SPEC)$(MULTIPIE),,$(1))

# compare RESULT REFERENCE TARGET FLAGS, in a loop over $name that ends with `exit $status`.
compare = if [ ! -e $(1) ]; then status=1; echo "$$name could not run, so it is not verified" >&2; \
  elif [ ! -e $(2) ]; then status=1; echo "$$name has no reference; write it with 'make $(3) SPEC=$$name'" >&2; \
  else build/dadl verify $(1) $(2) $(4) || status=1; fi
keep = cp $(1) build/reference.part && mv build/reference.part $(2) || exit 1

.PHONY: verify reference verify-quick verify-slices verify-methods reference-quick slices

verify: precompile $(CHECKED:%=build/done/%) ## compare all results with tests/reference/, and check the report (SPEC=name: one spec)
	@status=0; for name in $(CHECKED); do \
	  $(call compare,reports/$$name.csv,tests/reference/$$name.csv,reference); done; exit $$status
	$(call if_all,@$(MAKE) verify-report)

reference: precompile $(CHECKED:%=build/done/%) ## rewrite tests/reference/ and the report from the results (SPEC=name: one spec)
	@for name in $(CHECKED); do $(call keep,reports/$$name.csv,tests/reference/$$name.csv); done
	@$(MAKE) reference-quick
	$(call if_all,@$(MAKE) build/report/page.md && lua5.4 paper/lua/publish.lua force)

verify-quick: precompile ## rerun a slice of every spec, and check the report against the references (SPEC=name: one slice)
	@$(MAKE) -k verify-slices $(call if_all,verify-methods verify-committed)

# Slices run side by side, as reading the data, on one core, takes much of their time.
slices: build/dadl build/done/.flags
	@$(MAKE) -s $(all_cores) $(SLICED:%=slice-%)

slice-%: FORCE
	@rm -f build/slices/$*.slice.csv; $(call fetch,$*,--slice)
	@$(KERNELS) build/dadl run $(call spec,$*) --slice --jobs 1 --out build/slices >/dev/null

# docs/reproducing.md says how this tolerance was chosen.
verify-slices:
	@$(MAKE) -k slices; status=$$?; for name in $(SLICED); do \
	  $(call compare,build/slices/$$name.slice.csv,tests/reference/slices/$$name.csv,reference-quick,--tolerance 0.1); \
	done; exit $$status

# pds needs paired samples, which a spec cannot give, so only `make test` guards it.
verify-methods: build/dadl
	@methods=$$(sed -n 's/^METHOD(\(.*\)).*/\1/p' src/methods/registry.def | tr _ - | grep -vx pds); \
	for method in $$methods; do grep -q "^$$method," $(SLICED:%=tests/reference/slices/%.csv) || \
	  { echo "No slice runs $$method. Add it to a spec or to tests/unlisted.lua, and run 'make reference-quick'." >&2; \
	    exit 1; }; done; \
	echo "The slices run all $$(echo $$methods | wc -w) methods that a spec can"

reference-quick: precompile ## rewrite only the slices in tests/reference/ (SPEC=name: one)
	@$(MAKE) slices
	@for name in $(SLICED); do $(call keep,build/slices/$$name.slice.csv,tests/reference/slices/$$name.csv); done
