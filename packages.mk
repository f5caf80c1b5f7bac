# The Debian and Ubuntu packages that the project needs, and `make setup`, which installs them.

BUILD_PACKAGES := gcc libc6-dev binutils pkg-config libgsl-dev libopenblas-dev liblapacke-dev \
  liblua5.4-dev libmatio-dev libcsv-dev libstb-dev libsvm-dev libxxhash-dev \
  zlib1g-dev libzip-dev libexpat1-dev libjansson-dev libutf8proc-dev
RUN_PACKAGES := curl ca-certificates gnuplot-nox pandoc lua5.4 dataset-fashion-mnist
TEST_PACKAGES := libcriterion-dev socat time
LINT_PACKAGES := clang-format clang-tidy libomp-dev lua-check shellcheck flake8 mypy \
  python3-numpy python3-pytest
PYTHON_PACKAGES := python3-pip python3-setuptools python3-wheel python3-build python3-pytest \
  python3-sklearn python3-pandas python3-matplotlib git

# `make setup GOAL` adds the packages that only that goal needs.
PACKAGES_lint := $(LINT_PACKAGES)
PACKAGES_test-python := $(PYTHON_PACKAGES)
PACKAGES := $(BUILD_PACKAGES) $(RUN_PACKAGES) $(TEST_PACKAGES)

# The packages among $(1) that dpkg does not have.  Elsewhere than on Debian or Ubuntu: none.
absent = $$(command -v dpkg-query >/dev/null && for p in $(1); do \
  dpkg-query -W -f='$${Status}' $$p 2>/dev/null | grep -q 'ok installed' || printf '%s ' $$p; done; :)

# A recipe line that stops, naming what is missing: $(call require,packages[,goal]).
require = missing=$(call absent,$(1)); [ -z "$$missing" ] || \
  { echo "Missing packages: $${missing% }. Run 'make $(strip setup $(2))' to install them." >&2; exit 1; }

.PHONY: setup
setup: ## install the system packages; `make setup lint` adds those that lint needs, and so on
	@command -v apt-get >/dev/null || \
	  { echo "make setup needs apt-get. Install the equivalents of: $(PACKAGES)" >&2; exit 1; }
	@missing=$(call absent,$(PACKAGES) $(foreach goal,$(MAKECMDGOALS),$(PACKAGES_$(goal)))); \
	if [ -n "$$missing" ]; then \
	  sudo=; [ "$$(id -u)" = 0 ] || sudo=sudo; \
	  $$sudo apt-get update -qq && $$sudo env DEBIAN_FRONTEND=noninteractive \
	    apt-get install -y -qq --no-install-recommends $$missing; \
	fi
