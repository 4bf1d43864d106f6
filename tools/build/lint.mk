# SPDX-License-Identifier: GPL-2.0-or-later

find_sources = $(sort $(shell find builtin-data util tools tests .ci -type f $(1)))
C_FILES = $(call find_sources,\( -name '*.[ch]' -o -name '*.cc' \))
SCRIPTS = $(shell grep -lE '^.!/bin/(ba)?sh|^. shellcheck shell' $(call find_sources))
# The drop-in's glue needs a kernel tree's headers, and is left to lint-perf.
TIDY_FILES = $(filter-out tools/perf/% %.h,$(C_FILES))
# How far the analyzer follows the paths of one function. This is its own default.
TIDY_NODES ?= 225000

format: ## Format the C code
	$(Q)clang-format -i $(C_FILES)

lint: lint-format lint-scripts $(TIDY_FILES:%=tidy/%) ## Run all linters; use -j

lint-perf: perf ## Lint the drop-in's glue against the tree that `make perf` built
	$(Q)tools/build/lint-perf $(O)/source

lint-format:
	$(Q)clang-format --dry-run --Werror $(C_FILES)

lint-scripts:
	$(Q)mypy --strict --no-error-summary --cache-dir $(O)/mypy --scripts-are-modules tools/accuracy tools/bench
	$(Q)tsc --allowJs --checkJs --strict --noEmit --target es2021 util/export/page/*.js
	$(Q)shellcheck -x -P SCRIPTDIR $(SCRIPTS)

tidy/tools/sampler/sampler.c: $(LIBPERF)

$(TIDY_FILES:%=tidy/%): tidy/%:
	$(Q)clang-tidy --quiet $* -- -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES) \
		$(ALL_CPPFLAGS) $(LIBPERF_CPPFLAGS) $(if $(filter %.cc,$*),-std=c++17) 2>/dev/null

.PHONY: format lint lint-perf lint-format lint-scripts
