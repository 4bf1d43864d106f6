# SPDX-License-Identifier: GPL-2.0-or-later
# `make help` lists the targets. util/Build says which folders go into which program.

VERSION := 0.1.0
O ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g

all: $(O)/perf-data-type $(O)/shim/perf ## Build the program and the shim; WERROR=1 makes warnings errors

include tools/build/features.mk

include util/Build

ALL_CPPFLAGS = -D_GNU_SOURCE -iquote util -DVERSION='"$(VERSION)"' $(FEATURES) $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 -pthread -Wall -Wextra -Wshadow -Wmissing-prototypes $(if $(filter 1,$(WERROR)),-Werror) $(CFLAGS) $(EXTRA_CFLAGS)
ENGINE_LIBS := -ldw -lelf -lbpf -lz -ldeflate -llzma -lzstd -llz4
LIBS = $(ENGINE_LIBS) $(OPCODES_LIBS) -liberty -ltraceevent -ljson-c -lsqlite3 -lncursesw -ltinfo -lm -ldl
LIBRARY_OBJECTS = $(addprefix $(O)/,$(engine-y) $(host-y))
OBJECTS = $(addprefix $(O)/,$(builtin-y)) $(LIBRARY_OBJECTS)

Q := $(if $(V),,@)
say = $(if $(V)$(findstring s,$(firstword -$(MAKEFLAGS))),,@printf '  %-6s %s\n' $(1) $@)

$(O)/%.o: %.c $(O)/flags
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(O)/util/export/html.o: $(wildcard util/export/page/*)

$(O)/perf-data-type: $(OBJECTS)
	$(call say,LINK)
	$(Q)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

# Changes when the compiler or its flags do, so that no stale object is linked.
$(O)/flags: FORCE
	@mkdir -p $(@D)
	@echo '$(subst ',,$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS))' >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(O)/shim/perf: $(O)/tools/shim/perf.o $(O)/tools/shim/route.o
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^

# The engine as one object that shows only its bridge, since perf has a dso__load() too.
$(O)/perf-engine.o: $(addprefix $(O)/,$(engine-y) $(bridge-y))
	$(call say,LINK)
	$(Q)$(LD) -r -o $@ $^
	$(Q)objcopy --wildcard --keep-global-symbol='dt_bridge_*' $@

perf: $(O)/perf-engine.o ## Build a real perf with this engine: KERNEL_SRC=tree PERF_FLAGS=...
	$(Q)tools/build/make-perf $(O) $< '$(ENGINE_LIBS) -ldl' '$(KERNEL_SRC)'

$(O)/tests/%: $(O)/tests/unit/%.o $(LIBRARY_OBJECTS)
	$(call say,LINK)
	$(Q)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(O)/tests/properties.run: $(patsubst %.c,$(O)/%.o,$(wildcard tests/properties/*.c)) $(LIBRARY_OBJECTS)
	$(call say,LINK)
	$(Q)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -Wl,--wrap=reallocarray -o $@ $^ $(LIBS)

$(O)/orders: tests/workloads/orders.c
	$(call say,CC)
	$(Q)$(CC) -O2 -g -o $@ $<

demo: $(O)/perf-data-type $(O)/orders ## Record a bundled workload and print its summary
	$(Q)tools/demo $(O)

TEST_PROGRAMS = $(basename $(notdir $(wildcard tests/unit/*.c))) properties.run

test: all $(O)/perf-engine.o $(TEST_PROGRAMS:%=$(O)/tests/%) ## Run the tests; T=pattern picks some
	$(Q)tests/run $(O) '$(T)'

# One build serves the sanitized tests and the fuzzers. A finding must not look like the exit status of a refusal.
# Up to LLVM 16, that interceptor now and then misreads the thread-local block of a library from dlopen(), such as
# libclang, and the search for leaks crashes.
SANITIZER_OPTIONS = ASAN_OPTIONS=exitcode=99:intercept_tls_get_addr=0 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
SANITIZED_BUILD = O=$(O)/sanitized CC=clang \
	EXTRA_CFLAGS='-O1 -DSANITIZED -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'

test-sanitized: ## Run them under clang's AddressSanitizer and UndefinedBehaviorSanitizer
	$(Q)$(SANITIZER_OPTIONS) $(MAKE) test $(SANITIZED_BUILD)

bench: all ## Time and memory beside a perf, cold and warm: DATA=recording PERF=path ARGS='-k vmlinux' RUNS=7 ALSO=programs
	$(if $(DATA),,$(error name a recording, as in: make bench DATA=perf.data PERF=/usr/bin/perf))
	$(Q)tools/bench $(PERF:%=--perf %) $(ALSO:%=--also %) $(RUNS:%=--runs %) $(O)/perf-data-type $(DATA) $(ARGS)

bench-growth: all ## Time the commands with ten times the samples, threads, objects and so on
	$(Q)tools/bench-growth $(O)/perf-data-type

bench-layout: all ## Time two bundled workloads before and after the order that `layout --suggest` prints
	$(Q)tools/bench-layout $(O)

check-addresses: all ## Hold addresses from registers against those of faults and watchpoints: COMMAND='program arguments'
	$(Q)tools/check-addresses $(O)/perf-data-type $(COMMAND)

check-clickhouse: all ## Follow fleet.txt against two ClickHouse shards, and check the totals
	$(Q)tools/check-clickhouse $(O)

FUZZ ?= recording disassembly kallsyms object image
FUZZ_SECONDS ?= 60

$(O)/tests/fuzz-%: $(O)/tests/fuzz/%.o $(LIBRARY_OBJECTS)
	$(call say,LINK)
	$(Q)$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

fuzz/%: $(O)/tests/fuzz-%
	$(Q)tests/fuzz/run $(O) $(FUZZ_SECONDS) $* || { tail -n 40 $(O)/$*.log; exit 1; }
	@tail -n 1 $(O)/$*.log | sed 's/^/$*: /'

fuzz: ## Run libFuzzer on the parsers: FUZZ=targets FUZZ_SECONDS=each SEED=n; -j runs them together
	$(Q)$(SANITIZER_OPTIONS) $(MAKE) $(FUZZ:%=fuzz/%) $(SANITIZED_BUILD)

include tools/build/sampler.mk tools/build/accuracy.mk tools/build/lint.mk tools/build/install.mk

clean: ## Remove all that was built
	rm -rf $(O)

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 18

-include $(wildcard $(O)/*/*.d $(O)/*/*/*.d $(O)/*/*/*/*.d)

MAKEFLAGS += --no-print-directory
.SECONDARY:
.DELETE_ON_ERROR:
.PHONY: all perf demo test test-sanitized bench bench-growth bench-layout check-addresses check-clickhouse fuzz clean help FORCE
