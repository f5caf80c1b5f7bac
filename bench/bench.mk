# Timings, which depend on the machine, and what needs Python.  They are no part of `make all`, `verify` or `test`.

PYTHON ?= /usr/bin/python3
PACKAGES_bench := python3-sklearn
SURF_FILES := $(patsubst %,data/office-caltech-gong/%_SURF_L10.mat,amazon Caltech10 dslr webcam)

build/bench/solvers: build/bench/%: $(B)/bench/%.o $(B)/internal.a
	@mkdir -p $(@D) && echo "LINK $@"
	@$(LINK) $^ $(LIBS) -o $@
-include $(wildcard $(B)/bench/*.d)

# Publishes build/bench/NAME.csv, and draws it with bench/NAME.gp.
publish = mkdir -p reports && cp build/bench/$(1).csv reports/ && \
  gnuplot -e 'canvas_width = 900; canvas_height = 360; natural_height = 360; caveat = ""' experiments/plots/theme.gp \
    bench/$(1).gp > build/bench/$(1).svg && mv build/bench/$(1).svg reports/ && \
  echo "Wrote reports/$(1).csv and reports/$(1).svg"

.PHONY: bench
bench: build/bench/solvers build/dadl ## time the solvers and Bridge beside scikit-learn, and SPAMS if it is installed
	@$(call require,gnuplot-nox)
	@data-fetch/fetch office-caltech-gong
	@OPENBLAS_NUM_THREADS=1 $< build/bench $(SURF_FILES)
	@if $(PYTHON) -c 'import sklearn' 2>/dev/null; then \
	  OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(PYTHON) bench/peers.py build/bench $< $(SURF_FILES); \
	else \
	  echo "No scikit-learn to compare with; 'make setup bench' installs it." >&2; \
	  cat build/bench/dadl.csv; \
	fi > build/bench/bench.csv
	@cat build/bench/bench.csv && $(call publish,bench)
	@awk -f bench/solvers.awk build/bench/bench.csv | bench/splice solvers docs/performance.md
	@if $(PYTHON) -c 'import sklearn' 2>/dev/null; then \
	  OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(PYTHON) bench/bridge.py build/dadl build/bench > build/bench/bridge.md && \
	  cat build/bench/bridge.md && bench/splice bridge docs/performance.md < build/bench/bridge.md; \
	fi

PACKAGES_leave-one-out := python3-pandas python3-scipy
.PHONY: leave-one-out
leave-one-out: build/dadl ## validate the default on three sets of many domains, for docs/validate.md
	@$(call require,$(PACKAGES_leave-one-out),leave-one-out)
	@data-fetch/fetch heart defect-promise landmine
	@mkdir -p build/bench && $(PYTHON) bench/leave_one_out.py $< data > build/bench/leave-one-out.md
	@bench/splice leave-one-out docs/validate.md < build/bench/leave-one-out.md
