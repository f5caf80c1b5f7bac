# The report: the replication from paper/replication/, a paper on Bridge from paper/text/, and the
# supplement to both from paper/supplement/.  paper/lua/filter.lua fills them in from reports/.

PACKAGES_pdf := texlive-xetex texlive-latex-extra texlive-fonts-recommended lmodern fonts-dejavu-core \
  fonts-dejavu-extra
TEXT_report := $(sort $(wildcard paper/replication/*.md))
TEXT_bridge := $(sort $(wildcard paper/text/*.md))
TEXT_supplement := $(sort $(wildcard paper/supplement/*.md))
DOCUMENTS := report bridge supplement
RESULTS := $(wildcard $(SPECS:%=reports/%.results.lua))
REPORT_INPUTS := $(wildcard paper/*/*.md) $(RESULTS) $(SHARED_INPUTS) build/report/specs \
  $(wildcard paper/*.* paper/lua/* paper/claims/* src/*/*.c src/*/*/*.c experiments/*.lua)
pandoc = SPECS="$(SPECS)" pandoc --lua-filter paper/lua/filter.lua -f markdown-citations
whole = $(pandoc) --metadata-file paper/metadata.yaml --standalone $(TEXT_$(1))
markdown = $(call whole,$(1)) --toc --toc-depth 1 --template paper/page.template -t gfm --wrap none
pages = $(pandoc) paper/headline.md -t gfm --wrap none -o $(1)/headline.md && \
  $(call markdown,bridge) -o $(1)/bridge.md && \
  $(call markdown,supplement) -o $(1)/supplement.md && $(call markdown,report) -o $(1)/page.md

.PHONY: all report pdf verify-report verify-committed
all: experiments ## run every experiment, and write the report
	@$(MAKE) report

report: $(DOCUMENTS:%=reports/%.html) ## write the two papers and their supplement from the results there are

# Rewritten only when a spec or its results come or go.
build/report/specs: FORCE
	@mkdir -p $(@D) && echo $(SPECS) $(RESULTS) | cmp -s - $@ || echo $(SPECS) $(RESULTS) >$@

build/report/page.md: $(REPORT_INPUTS) build/dadl
	@$(call require,pandoc lua5.4)
	@for file in $(RESULTS); do [ ! build/dadl -nt $$file ] || \
	  { echo "$$file is stale, as the code has changed; run 'make all'" >&2; exit 1; }; done
	@mkdir -p reports/figures && $(KERNELS) paper/provenance "$(CC)" >build/report/provenance && \
	  mv build/report/provenance reports/provenance.txt
	@$(call pages,build/report)

$(DOCUMENTS:%=reports/%.html): reports/%.html: build/report/page.md
	@$(call whole,$*) --toc --toc-depth $(if $(filter supplement,$*),2,1) --number-sections -t html5 --mathml \
	  --self-contained --quiet --css paper/style.css -o build/report/$(@F)
	@$(if $(filter report,$*),lua5.4 paper/lua/publish.lua update)
	@mv build/report/$(@F) $@ && echo "Wrote $@"

pdf: $(DOCUMENTS:%=reports/%.pdf) ## write them as PDF (`make setup pdf` installs TeX)

$(DOCUMENTS:%=reports/%.pdf): reports/%.pdf: build/report/page.md
	@$(call require,$(PACKAGES_pdf),pdf)
	@$(call whole,$*) $(if $(filter supplement,$*),--toc) --number-sections -t latex-smart \
	  --pdf-engine xelatex -H paper/header.tex -o build/report/$(@F)
	@mv build/report/$(@F) $@ && echo "Wrote $@"

verify-report: build/report/page.md
	@lua5.4 paper/lua/check-claims.lua
	@lua5.4 paper/lua/publish.lua check && echo "README.md and the committed report agree with the results"

# The same check with no run: the pages are built from the references.
verify-committed: export REPLAYED = build/replayed
verify-committed: build/dadl
	@$(call require,pandoc lua5.4)
	@rm -rf $$REPLAYED && for name in $(SPECS); do \
	  build/dadl run experiments/$$name.lua --replay tests/reference/$$name.csv --out $$REPLAYED >/dev/null || exit; done
	@$(call pages,$$REPLAYED)
	@lua5.4 paper/lua/check-claims.lua
	@lua5.4 paper/lua/publish.lua check && echo "README.md and the committed report agree with the references"
