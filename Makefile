# make quick   set up, build only what the quick suite needs, measure it, plot
# make bench   the same, and then build the whole program; with SUITE=NAME, that suite in place of the quick one
# make test    set up, build, run the tests that this machine can
# make plots   draw every figure into figures/, and refresh the docs' figures and tables; needs no GPU
# make publish measure what the docs show of a GPU, such as GPU=h100, into results/; then make plots
# make library pack the kernel library alone, for FetchContent
# make lint    clang-format, clang-tidy, ruff and mypy; and configure with the oldest CMake allowed
# Not ?=, since conda exports a BUILD of its own.
BUILD := build
JOBS ?= $(shell nproc)
SUITE ?= quick
REPORT := .venv/bin/sumscan-report
INSTALL_PACKAGE = site=$$(.venv/bin/python -c 'import site; print(site.getsitepackages()[0])') && \
  rm -rf "$$site/sumscan" && cmake --install $(BUILD) --component python --prefix "$$site" >/dev/null
RESULTS = $(BUILD)/$(basename $(notdir $(SUITE))).json
define measure_with
$(BUILD)/$(1) run --suite $(SUITE) --or-emulate --out $(RESULTS)
$(REPORT) plot $(RESULTS) --out $(BUILD)/figures
endef

.PHONY: quick bench test plots publish newest-cccl library lint oldest-cmake sanitize program test-programs configure configure-with-python packages python python-package

quick: override SUITE := quick
quick: configure-with-python
	cmake --build $(BUILD) --parallel $(JOBS) --target sumscan-quick
	$(call measure_with,sumscan-quick)

# These two compile the package along with the rest, so that no core idles in between, and then only install it.
bench: $(if $(filter quick,$(SUITE)),quick,configure-with-python)
	$(if $(filter quick,$(SUITE)),@echo "The figures are in $(BUILD)/figures. Now the rest of sumscan is built.")
	cmake --build $(BUILD) --parallel $(JOBS)
	$(INSTALL_PACKAGE)
	$(if $(filter quick,$(SUITE)),,$(call measure_with,sumscan))

test: configure-with-python
	cmake --build $(BUILD) --parallel $(JOBS) --target runnable_tests
	$(INSTALL_PACKAGE)
	ctest --test-dir $(BUILD) --output-on-failure --label-regex emulated --parallel $(JOBS)
	ctest --test-dir $(BUILD) --output-on-failure --label-exclude emulated
	SUMSCAN_BUILD=$(abspath $(BUILD)) scripts/run-pytest

plots: python
	scripts/draw-results
	.venv/bin/python -m manual_tables README.md docs/*.md

publish:
	$(if $(GPU),,$(error Name the GPU of this machine, as in `make publish GPU=h100`))
	$(MAKE) program newest-cccl
	$(MAKE) BUILD=build-cccl python-package
	cmake --build $(BUILD) --parallel $(JOBS) --target sumscan_broken
	SUMSCAN_BUILD=$(BUILD) scripts/publish-results results/$(GPU)
	$(MAKE) plots

# The program in build-cccl, with the newest CCCL's baselines.
newest-cccl: packages python
	.venv/bin/python -m pip install -q --no-deps --upgrade --target build-cccl/wheel -r .ci/requirements-newest-cccl.txt
	cmake -S . -B build-cccl --log-level=WARNING -DSUMSCAN_CCCL=build-cccl/wheel
	cmake --build build-cccl --parallel $(JOBS)

library:
	mkdir -p $(BUILD)
	tar -czf $(BUILD)/sumscan-kernels.tar.gz CMakeLists.txt LICENSE cmake handwritten/include

lint: oldest-cmake
	scripts/lint $(BUILD)

# In a folder of its own, so that it never takes the place of the user's CMake.
oldest-cmake: configure python
	.venv/bin/python -m pip install -q --upgrade --target .venv/oldest-cmake -r .ci/requirements-oldest-cmake.txt
	PATH="$(abspath .venv/oldest-cmake/cmake/data/bin):$$PATH" SUMSCAN_BUILD=$(abspath $(BUILD)) \
	  .venv/bin/python -m pytest tests/packaging/test_architectures.py tests/packaging/test_subproject.py

sanitize: test-programs
	scripts/sanitize $(BUILD)

program: configure
	cmake --build $(BUILD) --parallel $(JOBS)

test-programs: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target tests

# It links the program's own object files, and goes into .venv.
python-package: configure-with-python
	cmake --build $(BUILD) --parallel $(JOBS) --target sumscan_python
	$(INSTALL_PACKAGE)

configure: packages
	cmake -S . -B $(BUILD) --log-level=WARNING -DSUMSCAN_BUILD_PYTHON=OFF

configure-with-python: packages python
	cmake -S . -B $(BUILD) --log-level=WARNING -DSUMSCAN_BUILD_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/.venv/bin/python"

packages:
	@scripts/install-packages

python:
	@scripts/make-venv
