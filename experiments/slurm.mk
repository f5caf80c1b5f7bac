# A spec on a Slurm cluster: a job array fills the shared cache, and a last job writes the reports.
# The last job runs however the array ends, so that it can name the shards that were lost.

SHARDS ?= 8
PACKAGES_test-slurm := slurm-wlm munge iproute2

# No kernels are pinned here, as the nodes may not have the login node's processor.
submit = sbatch --parsable $(SLURM_FLAGS) --job-name=dadl-$(SPEC) $(1) \
  experiments/slurm-job $(SHARDS) build/dadl run experiments/$(SPEC).lua $(RUN_FLAGS)

.PHONY: slurm test-slurm
slurm: build/dadl ## run SPEC=name on a Slurm cluster in SHARDS=8 parts (ONLY=3,5: redo those)
	$(if $(filter $(SPEC),$(SPECS)),,$(error give SPEC=name, one of: $(SPECS)))
	@command -v sbatch >/dev/null || \
	  { echo "There is no sbatch. Run this on the cluster's login node." >&2; exit 1; }
	@$(call fetch,$(SPEC))
	@mkdir -p build/slurm
	@array=$$($(call submit,--array=$(or $(ONLY),1-$(SHARDS)) --output=build/slurm/$(SPEC)-%a.log)) && \
	merge=$$($(call submit,--dependency=afterany:$${array%%;*} --output=build/slurm/$(SPEC).log)) && \
	echo "Submitted the shards as job $$array and the merge as job $$merge; see build/slurm/$(SPEC).log"

test-slurm: build/dadl ## test `make slurm` against a private one-node Slurm (needs root)
	@$(call require,$(PACKAGES_test-slurm),test-slurm)
	@tests/slurm/with-cluster tests/support/run-e2e tests/slurm/sweep.sh
