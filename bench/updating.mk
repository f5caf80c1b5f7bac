build/bench/updating: $(B)/bench/updating.o $(B)/internal.a
	@mkdir -p $(@D) && echo "LINK $@"
	@$(LINK) $^ $(LIBS) -o $@

.PHONY: bench-update
bench-update: build/bench/updating ## time an update beside a fit, and the thousandth beside the first
	@OMP_NUM_THREADS=1 $< > build/bench/updating.md && cat build/bench/updating.md
	@bench/splice updating docs/update.md < build/bench/updating.md
