# The Python package: its tests, on the package as pip installs it, and its wheel.

PYTHON ?= /usr/bin/python3
require_python = $(if $(filter file,$(origin PYTHON)),$(call require,$(PYTHON_PACKAGES),test-python))

# $(call pytest,python,what to install,folder,pytest's arguments).  -rs gives each skip its reason.
pytest = rm -rf $(3) && \
  $(1) -m pip install --quiet --no-build-isolation --no-deps --no-index \
    --disable-pip-version-check --root-user-action ignore --target $(3)/site $(2) && \
  PYTHONPATH="$(CURDIR)/$(3)/site" DADL="$(CURDIR)/build/dadl" PYTHONDONTWRITEBYTECODE=1 \
    $(1) -m pytest -q -rs -p no:cacheprovider $(if $(T),-k '$(T)') $(4) python/tests

.PHONY: test-python test-python-conda wheel test-wheel
test-python: build/dadl ## install the Python package into build/, and test it (PYTHON=: with another)
	@$(require_python)
	@$(call pytest,$(PYTHON),.,build/python)

# What Debian lacks, or has only in old versions.  Remove the folder to renew it.
CONDA ?= build/conda
CONDA_PACKAGES := python pip setuptools wheel pytest scikit-learn pandas pyarrow polars anndata \
  matplotlib-base auditwheel patchelf

$(CONDA)/bin/auditwheel:
	@command -v micromamba >/dev/null || \
	  { echo "This needs micromamba, to install from conda-forge: $(CONDA_PACKAGES)" >&2; exit 1; }
	@micromamba create --quiet --yes --prefix "$(abspath $(CONDA))" --override-channels \
	  --channel conda-forge $(CONDA_PACKAGES)

wheel: $(CONDA)/bin/auditwheel ## build in build/wheel a wheel that carries its libraries (needs micromamba)
	@$(require_python)
	@mkdir -p build/wheel-tools
	@ln -sf "$(abspath $(CONDA))/bin/auditwheel" "$(abspath $(CONDA))/bin/patchelf" build/wheel-tools
	@PATH="$(CURDIR)/build/wheel-tools:$$PATH" python/make-wheel $(PYTHON) build/wheel

test-python-conda: build/dadl wheel ## run all of Python's tests on that wheel, with conda-forge's current packages
	@$(call pytest,$(CONDA)/bin/python,build/wheel/*.whl,build/python-conda,--whole)

PACKAGES_wheel := $(PYTHON_PACKAGES)
PACKAGES_test-python-conda := $(PYTHON_PACKAGES)
PACKAGES_test-wheel := $(PYTHON_PACKAGES) debootstrap debian-archive-keyring
BARE ?= build/debian13-bare
test-wheel: wheel ## fit a model with that wheel in a bare Debian 13 (needs root; BARE=dir, MIRROR=url)
	@$(call require,$(PACKAGES_test-wheel),test-wheel)
	@tar -c -C python/tests bare-system -C "$(CURDIR)/build/wheel" . | \
	  tests/debian13 "$(BARE)" "$(MIRROR)" ./bare-system
