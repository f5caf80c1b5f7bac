# Time, memory and accuracy on large problems.  A job is WORKLOAD:SIZE:METHOD[:KEY=VALUE]; the
# workloads are in bench/workloads.c.

SAMPLES ?= 6000 20000 60000
scaling_jobs = $(foreach size,$(2),$(foreach method,$(3),$(1):$(size):$(method)))
SCALING_JOBS := \
  $(call scaling_jobs,clusters,20000 200000 1000000,bridge logistic) \
  $(call scaling_jobs,numbers,1000000,bridge ridge) \
  $(call scaling_jobs,crowd,200000,bridge logistic) \
  $(call scaling_jobs,words,2000 20000,bridge logistic) \
  $(call scaling_jobs,classes,10000,bridge logistic) \
  $(call scaling_jobs,narrow,5000 50000,jda) \
  $(call scaling_jobs,labelled,2000,metric) \
  $(call scaling_jobs,hundred,2000,fddl) \
  $(call scaling_jobs,fashion,$(SAMPLES),bridge idl sddl:kernel=linear)

build/bench/scaling: $(B)/bench/scaling.o $(B)/bench/workloads.o $(B)/internal.a
	@mkdir -p $(@D) && echo "LINK $@"
	@$(LINK) $^ $(LIBS) -o $@

.PHONY: scaling
scaling: build/bench/scaling ## time, memory and accuracy on large problems (SAMPLES="6000 ...": of Fashion-MNIST)
	@$(call require,gnuplot-nox dataset-fashion-mnist)
	@echo method,source,target,target_labels,seconds,cpu_seconds,peak_mb,accuracy,model_mb,workload,shape \
	  | tee build/bench/scaling.csv
	@for job in $(SCALING_JOBS); do \
	  line=$$($< $$(echo $$job | tr : ' ')) || exit 1; \
	  echo "$$line" | tee -a build/bench/scaling.csv; \
	done
	@$(call publish,scaling)
	@awk -F, -f bench/scaling.awk reports/scaling.csv | bench/splice scaling docs/performance.md
