# SPDX-License-Identifier: GPL-2.0-or-later
# Grades answers against what the compiler meant. Documentation/measurements.txt has the method and the figures.

SRC ?= $(wildcard util/*.c util/*/*.c util/*/*/*.c)
SRC_FLAGS ?= $(if $(PKG),,-D_GNU_SOURCE -iquote util $(FEATURES))
BUILDS ?= 'gcc -O2' 'clang -O2'
KERNEL_TARBALL ?= /usr/src/linux-source-6.12.tar.xz
KERNEL_CC ?= gcc

UNTUNED = libpng1.6 bzip2 brotli mujs tcc libyaml xxhash libdeflate lz4 box2d libjsoncpp
TUNED = lua5.4 sqlite3 leveldb

GRADE = python3 -B tools/accuracy/accuracy.py --cache $(O)/packages $(LIST:%=--list %) --perf $(O)/perf-data-type
PEERS = $(PERF:%=--perf %)

# $(call grade_builds,NAME,OPTIONS)
grade_builds = for build in $(BUILDS); do $(GRADE) --build "$$build $(SRC_FLAGS)" --label "$(1) $$build" $(2) || exit; done
grade_packages = for package in $(1); do $(call grade_builds,$$package,--package $$package $(PEERS)); done

accuracy: all ## Grade answers against the compiler's: PKG=debian-sources or SRC=files, SRC_FLAGS=... BUILDS=... PERF=path
	$(Q)$(if $(PKG),$(call grade_packages,$(PKG)),$(call grade_builds,,$(PEERS) $(SRC)))

accuracy-untuned: PKG = $(UNTUNED)
accuracy-untuned: all ## The same on the programs that no rule was made for
	$(Q)$(call grade_packages,$(PKG))

accuracy-tuned: PKG = $(TUNED)
accuracy-tuned: all ## The same on Lua, SQLite and LevelDB
	$(Q)$(call grade_packages,$(PKG))

accuracy-builds: PKG = lua5.4
accuracy-builds: BUILDS = 'gcc -O0' 'gcc -O3' 'gcc -Os' 'gcc -O2 -flto' 'gcc -O2 -gdwarf-4' 'gcc -O2 -gsplit-dwarf' \
	'clang -O3' 'clang -Os' 'clang -O2 -flto -fuse-ld=lld' 'aarch64-linux-gnu-gcc -O2' \
	'clang -O2 --target=aarch64-linux-gnu' 'clang -O2 --target=powerpc64le-linux-gnu'
accuracy-builds: all ## The same on Lua, with other flags and for other architectures
	$(Q)$(call grade_packages,$(PKG))

accuracy-kernel: all ## The same on a small Linux, with DWARF and with BTF: KERNEL_TARBALL=file KERNEL_CC=a-gcc PERF=path
	$(Q)$(GRADE) --build $(KERNEL_CC) --kernel $(KERNEL_TARBALL) --label Linux --btf $(PEERS)

accuracy-paths: BUILDS = 'gcc -O2' 'clang -O2' 'g++ -O2' 'clang++ -O2'
accuracy-paths: all ## Hold the paths of generated programs against their addresses: BUILDS=... SEED=first SEEDS=count LIST=wrong
	$(Q)python3 -B tools/accuracy/paths.py --perf $(O)/perf-data-type $(SEED:%=--first-seed %) $(SEEDS:%=--seeds %) $(LIST:%=--list %) $(BUILDS)

accuracy-causes: PROGRAM ?= $(O)/orders
accuracy-causes: COMMAND ?= $(PROGRAM)
accuracy-causes: all $(O)/orders ## Hold causes against valgrind's cache simulation: PROGRAM=file COMMAND='shell line that runs it'
	$(Q)python3 -B tools/accuracy/causes.py --perf $(O)/perf-data-type $(PROGRAM) '$(subst ','\'',$(COMMAND))'

WHAT ?= names
PROGRAMS ?= $(filter-out common.sh,$(notdir $(wildcard tools/programs/*)))
WORK ?= /var/tmp/perf-data-type-programs
bench-programs: all ## Measure on real programs under load: WHAT=names|causes|patch|try PROGRAMS=names WORK=folder ARGS='--time 240'
	$(Q)python3 -B tools/accuracy/real_programs.py --perf $(O)/perf-data-type --cache $(O)/packages --work $(WORK) $(ARGS) $(WHAT) $(PROGRAMS)

# Lua 5.4.4, as upstream released it.
FLOOR = --floor tools/accuracy/floor.txt --package lua5.4 --sha256 164c7849653b80ae67bec4b7473b884bf5cc8d2dca05653475ec2ed27b9ebf61

accuracy-floor: all ## Fail if the answers for Lua are worse than tools/accuracy/floor.txt allows
	$(Q)status=0; \
	$(GRADE) $(FLOOR) --build 'gcc -O2' --label gcc --btf || status=1; \
	$(GRADE) $(FLOOR) --build 'clang -O2' --label clang || status=1; \
	exit $$status

.PHONY: bench-programs accuracy accuracy-untuned accuracy-tuned accuracy-builds accuracy-kernel accuracy-paths accuracy-causes accuracy-floor
