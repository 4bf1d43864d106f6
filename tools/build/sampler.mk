# SPDX-License-Identifier: GPL-2.0-or-later
# The sampler behind `top`. It takes the system's libperf, else one built from the kernel's source.
# `make` leaves it out where there is neither, or with NO_LIBPERF=1.

# Builds with other flags share the library.
export LIBPERF_DIR := $(abspath $(or $(LIBPERF_DIR),$(O)/libperf))
LIBPERF_SOURCE := $(or $(KERNEL_SRC),$(lastword $(sort $(wildcard /usr/src/linux-source-*.tar.*))))
LIBPERF_LIBS := $(call links,perf/evlist.h,return !perf_evlist__new(),-lperf)
SAMPLER := $(if $(NO_LIBPERF),,$(if $(LIBPERF_LIBS)$(LIBPERF_SOURCE)$(wildcard $(LIBPERF_DIR)/libperf.a),$(O)/perf-data-type-sampler))

ifeq ($(LIBPERF_LIBS),)
LIBPERF := $(LIBPERF_DIR)/libperf.a
LIBPERF_LIBS := $(LIBPERF) $(LIBPERF_DIR)/libapi.a
LIBPERF_CPPFLAGS := -isystem $(LIBPERF_DIR)/include

$(LIBPERF):
	$(call say,BUILD)
	$(Q)tools/build/make-libperf $(@D) '$(LIBPERF_SOURCE)' || { echo 'NO_LIBPERF=1 builds all but top' >&2; exit 1; }
endif

all: $(SAMPLER)

sampler: $(O)/perf-data-type-sampler ## Build what `top` samples with: KERNEL_SRC=tree, if no package has libperf

$(O)/perf-data-type-sampler: tools/sampler/sampler.c $(LIBPERF) $(O)/flags
	$(call say,CC)
	$(Q)$(CC) $(ALL_CPPFLAGS) $(LIBPERF_CPPFLAGS) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $< $(LIBPERF_LIBS)

.PHONY: sampler
