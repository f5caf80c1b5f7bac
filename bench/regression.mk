# Regression beside other programs, and the files of its guide.  No part of `make all`.

PYTHON ?= /usr/bin/python3
PACKAGES_regression-peers := python3-sklearn
PACKAGES_corn := python3-scipy
DRAWS ?= 2

regression: ## run the suite of real shifts with a numeric response

.PHONY: regression-peers corn
regression-peers: build/done/regression ## its errors beside scikit-learn's boosting, and diPLSlib if PYTHON can import that
	@$(call require,$(PACKAGES_regression-peers),regression-peers)
	@awk -F, -f bench/regression.awk reports/regression.summary.csv | bench/splice suite docs/regression.md
	@build/dadl run experiments/regression.lua --trials $(DRAWS) --export build/peers/regression
	@OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(PYTHON) bench/regression.py build/peers/regression \
	  reports/regression.trials.csv $(DRAWS) > build/peers/regression.md
	@cat build/peers/regression.md && bench/splice peers docs/regression.md < build/peers/regression.md

corn: ## write the corn spectra of docs/regression.md to build/corn
	@$(call require,$(PACKAGES_corn),corn)
	@data-fetch/fetch nir-corn
	@$(PYTHON) examples/corn.py data/nir-corn/Data_Corn.mat build/corn
