# SPDX-License-Identifier: GPL-2.0-or-later
# `make help` lists the targets. Each folder's Build file lists its objects.

VERSION := 0.1.0
O ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g

all: $(O)/perf-data-type

include tools/build/features.mk

include builtin-data/Build util/Build

ALL_CPPFLAGS = -D_GNU_SOURCE -iquote util -DVERSION='"$(VERSION)"' $(FEATURES) $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 -pthread -Wall -Wextra -Wshadow -Wmissing-prototypes $(CFLAGS) $(EXTRA_CFLAGS)
ENGINE_LIBS := -ldw -lelf -lz -llzma -lzstd
LIBS = $(ENGINE_LIBS) $(OPCODES_LIBS) -liberty -ldl
LIBRARY_OBJECTS = $(addprefix $(O)/,$(engine-y) $(host-y))
OBJECTS = $(addprefix $(O)/,$(builtin-y)) $(LIBRARY_OBJECTS)

Q := $(if $(V),,@)
say = $(if $(V)$(findstring s,$(firstword -$(MAKEFLAGS))),,@printf '  %-6s %s\n' $(1) $@)

$(O)/%.o: %.c $(O)/flags
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(O)/perf-data-type: $(OBJECTS)
	$(call say,LINK)
	$(Q)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

# Changes when the compiler or its flags do, so that no stale object is linked.
$(O)/flags: FORCE
	@mkdir -p $(@D)
	@echo '$(subst ',,$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS))' >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

-include $(OBJECTS:.o=.d)

.PHONY: all FORCE
