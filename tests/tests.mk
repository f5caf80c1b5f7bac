# Criterion suites (tests/*/*_test.c), unit tests of the lab's Lua (tests/lab/*_test.lua),
# end-to-end scripts (tests/e2e/*.sh, tests/promises/*.sh), and lint.
# T=name keeps the files whose path contains that name.

chosen = $(strip $(foreach file,$(1),$(if $(findstring $(T),$(file))$(if $(T),,all),$(file))))
TEST_OBJECTS := $(call objects,$(call chosen,$(wildcard tests/*/*_test.c tests/*/*/*_test.c)))
SUPPORT_OBJECTS := $(call objects,tests/support/*.c)
LUA_TESTS := $(call chosen,$(sort $(wildcard tests/lab/*_test.lua)))
E2E_SCRIPTS := $(call chosen,$(sort $(wildcard tests/e2e/*.sh tests/promises/*.sh)))

# What `make install` needs is built first, as scripts that run side by side would race to build it.
TEST_PROGRAMS := $(B)/dadl $(if $(TEST_OBJECTS),$(TEST_OBJECTS) $(SUPPORT_OBJECTS)) \
  $(if $(LUA_TESTS),$(B)/run-lua) \
  $(if $(E2E_SCRIPTS),$(B)/libdadl.a $(B)/$(SONAME) $(B)/dadl.1 $(B)/dadl.bash)

$(B)/tests/%.o: INCLUDES += -Itests
$(TEST_OBJECTS) $(SUPPORT_OBJECTS): | $(B)/test-packages.ok
-include $(wildcard $(B)/tests/*/*.d $(B)/tests/*/*/*.d)

$(B)/test-packages.ok: packages.mk
	@$(call require,$(TEST_PACKAGES))
	@mkdir -p $(@D) && touch $@

$(B)/run-lua: $(B)/tests/lab/run_lua.o $(B)/generated.o $(B)/internal.a
	@$(LINK) $^ $(LIBS) -o $@

.PHONY: test test-programs test-openblas test-debian13 lint format
test-programs: $(TEST_PROGRAMS)
	@:

test: test-programs ## run the tests (T=name: some; SANITIZE=1: under ASan and UBSan)
	$(if $(TEST_OBJECTS)$(LUA_TESTS)$(E2E_SCRIPTS),,$(error no test file matches T=$(T)))
ifneq ($(TEST_OBJECTS),)
	@$(LINK) $(TEST_OBJECTS) $(SUPPORT_OBJECTS) $(B)/internal.a $(LIBS) -lcriterion -o $(B)/unit-tests
	@OPENBLAS_NUM_THREADS=1 $(B)/unit-tests $(if $(JOBS),--jobs $(JOBS))
endif
ifneq ($(LUA_TESTS),)
	@rm -rf $(B)/scratch && SCRATCH=$(B)/scratch LUA_PATH_5_4='tests/lab/?.lua' $(B)/run-lua $(LUA_TESTS)
endif
ifneq ($(E2E_SCRIPTS),)
	@DADL="$(CURDIR)/$(B)/dadl" LIBS="$(LIBS)" CLI_OBJECTS="$(CLI_OBJECTS)" \
	  tests/support/run-e2e $(E2E_SCRIPTS)
endif

# The packages are only unpacked, so the system keeps the build that it has.
test-openblas: ## run the tests of threads under each of Debian's three builds of OpenBLAS
	@set -e; for kind in pthread openmp serial; do \
	  folder=$(CURDIR)/build/openblas/$$kind; mkdir -p "$$folder"; \
	  [ -d "$$folder/usr" ] || (cd "$$folder" && apt-get -qq download libopenblas0-$$kind && dpkg-deb -x ./*.deb .); \
	  echo "OpenBLAS, $$kind:"; \
	  LD_LIBRARY_PATH=$$(echo "$$folder"/usr/lib/*/openblas-$$kind) $(MAKE) test T=threads; done

PACKAGES_test-debian13 := debootstrap debian-archive-keyring git
CHROOT ?= build/debian13
test-debian13: ## run `make setup test` on the last commit in a Debian 13 chroot (needs root; CHROOT=dir, MIRROR=url)
	@$(call require,$(PACKAGES_test-debian13),test-debian13)
	@git archive HEAD | tests/debian13 "$(CHROOT)" "$(MIRROR)" make setup test

FILES ?= $(filter-out $(shell git ls-files -d 2>/dev/null),$(shell git ls-files -co --exclude-standard 2>/dev/null))
C_FILES = $(filter %.c %.h,$(FILES))
SCRIPTS = $(shell grep -lsE '^#!/(usr/)?bin/(env )?(ba)?sh' /dev/null $(FILES))
over = $(if $(2),$(1) $(2))

lint: $(B)/dadl ## check format and style (FILES="...": only those)
	@$(call require,$(LINT_PACKAGES),lint)
	@$(call over,clang-format --dry-run --Werror,$(C_FILES))
	@$(call over,luacheck --quiet,$(filter %.lua,$(FILES)))
	@$(call over,shellcheck -x,$(SCRIPTS))
	@$(call over,flake8 --max-line-length 100,$(filter %.py,$(FILES)))
	@$(call over,mypy --strict --ignore-missing-imports --cache-dir build/mypy,$(filter %.py,$(FILES)))
	@echo $(filter %.c,$(FILES)) | tr ' ' '\n' | xargs -r -P "$$(nproc)" -I{} \
	  clang-tidy --quiet {} -- -std=c11 -fopenmp -fno-caret-diagnostics $(INCLUDES) -Itests
	@tests/support/check-layers
	@echo "lint: clean"

format: ## rewrite C files in the project's format
	@$(call over,clang-format -i,$(C_FILES))
