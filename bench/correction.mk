# dadl correct beside other programs.  No part of `make all`.

PACKAGES_correction-peers := python3-sklearn python3-pandas r-bioc-sva
CORRECTION_PARTS ?= suite corn cells harmony unshifted size sva
RSCRIPT ?= Rscript
HARMONY ?= build/harmony/bin/Rscript

build/harmony/bin/Rscript:
	@command -v micromamba >/dev/null || \
	  { echo "This needs micromamba, or HARMONY=an Rscript that has the package harmony" >&2; exit 1; }
	@micromamba create --quiet --yes --prefix "$(CURDIR)/build/harmony" --override-channels \
	  --channel conda-forge r-harmony

.PHONY: correction-peers
correction-peers: correction $(filter build/%,$(HARMONY)) ## dadl correct beside sva, Harmony and PLS, for docs/correct.md
	@$(call require,$(PACKAGES_correction-peers),correction-peers)
	@build/dadl run experiments/correction.lua --trials 1 --export build/correction/splits
	@set -e; for part in $(CORRECTION_PARTS); do \
	  OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 RSCRIPT="$(RSCRIPT)" HARMONY="$(HARMONY)" \
	    $(PYTHON) bench/correction.py build/correction $$part > build/correction/table.md; \
	  bench/splice $$part docs/correct.md < build/correction/table.md; done
	@$(if $(filter cells,$(CORRECTION_PARTS)),awk -f bench/correction.awk \
	  build/correction/page/index.html > docs/correct.svg)
