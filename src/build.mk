# The library and the command.  SANITIZE=1 builds under ASan and UBSan, in a folder of its own;
# WERROR=1, which CI implies, makes warnings errors.

B := build$(if $(SANITIZE),/sanitize)
CFLAGS ?= -O3 -g
SANITIZERS := $(if $(SANITIZE),-O1 -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wformat=2 \
  -Wmissing-prototypes -Wwrite-strings -Wvla -Wno-missing-field-initializers \
  $(if $(WERROR)$(CI),-Werror)
MODULES := lua5.4 matio libxxhash zlib lapacke openblas
INCLUDES := -Isrc -I$(B) -D_GNU_SOURCE \
  $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(MODULES) 2>/dev/null))

# No fused multiply-add behind our back: our own arithmetic is then the same on every processor.
COMPILE = $(CC) -std=c11 -fopenmp -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno \
  $(INCLUDES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZERS) -MMD -MP
LINK = $(CC) -fopenmp $(LDFLAGS) $(SANITIZERS)

# OpenBLAS comes before GSL, whose own BLAS is many times slower.
LIBRARY_LIBS := -lopenblas -llapacke -lgsl -lmatio -lcsv -lzip -lexpat -lstb -lsvm -lxxhash -lutf8proc -lz -lm
LIBS := $(LIBRARY_LIBS) -ljansson $(shell pkg-config --libs lua5.4 2>/dev/null)

objects = $(patsubst %.c,$(B)/%.o,$(sort $(wildcard $(1))))
layers = $(call objects,$(foreach layer,$(1),src/$(layer)/*.c src/$(layer)/*/*.c))
LIBRARY_OBJECTS := $(call layers,core solvers data io features model learners adapt methods \
  eval diagnose pipeline api)
LAB_OBJECTS := $(call layers,lab)
CLI_OBJECTS := $(call layers,cli)

$(B)/packages.ok: packages.mk
	@$(call require,$(BUILD_PACKAGES))
	@mkdir -p $(@D) && touch $@

$(B)/%.o: %.c src/build.mk | $(B)/packages.ok
	@mkdir -p $(@D) && echo "CC $<"
	@$(COMPILE) -c $< -o $@

# Everything but the command line, with internal names visible: for the command and the tests.
$(B)/internal.a: $(LIBRARY_OBJECTS) $(LAB_OBJECTS)
	@rm -f $@ && $(AR) qcs $@ $^

# The lab's Lua and the digests of the methods' code, compiled into the command.
$(B)/generated.c: src/lab/generate $(wildcard src/lab/lua/*.lua) $(B)/internal.a
	@src/lab/generate $(B)/internal.a > $@

$(B)/generated.o: $(B)/generated.c
	@$(COMPILE) -O0 -c $< -o $@

$(B)/dadl: $(CLI_OBJECTS) $(B)/generated.o $(B)/internal.a
	@echo "LINK $@"
	@$(LINK) $^ $(LIBS) -o $@

-include $(wildcard $(B)/src/*/*.d $(B)/src/*/*/*.d)
