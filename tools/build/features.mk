# SPDX-License-Identifier: GPL-2.0-or-later
# Finds out what this machine's libraries offer. NO_LIBOPCODES=1 builds without libopcodes.

# $(call links,HEADER,STATEMENT,LIBRARIES) gives LIBRARIES if a program with them links.
hash := \#
links = $(shell printf '$(hash)define PACKAGE 1\n$(hash)include <$(1)>\nint main(void) { $(2); }\n' | \
	$(CC) $(CPPFLAGS) -x c - $(LDFLAGS) $(3) -o /dev/null 2>/dev/null && echo '$(3)')

ifndef NO_LIBOPCODES
opcodes = $(call links,dis-asm.h,return !bfd_scan_arch("") + !disassembler(0$(comma) 0$(comma) 0$(comma) 0),$(1))
comma := ,
OPCODES_LIBS := $(or $(call opcodes,-lopcodes-multiarch -lbfd-multiarch),$(call opcodes,-lopcodes -lbfd),\
	$(call opcodes,-lopcodes -lbfd -lsframe -liberty -lz -lzstd -ldl))
endif

ifneq ($(OPCODES_LIBS),)
FEATURES += -DHAVE_LIBOPCODES
FEATURES += $(if $(call links,dis-asm.h,return dis_style_text,-lc),-DHAVE_STYLED_DISASSEMBLY)
endif

# Only its headers are needed here: a patch loads the library. NO_LIBCLANG=1 builds without.
ifndef NO_LIBCLANG
CLANG_PREFIX ?= $(patsubst %/include/clang-c,%,$(shell ls -dv /usr/include/clang-c /usr/lib/llvm-*/include/clang-c 2>/dev/null | tail -n 1))
LIBCLANG := $(shell objdump -p $(CLANG_PREFIX)/lib*/libclang.so 2>/dev/null | awk '/SONAME/ { print $$2; exit }')
FEATURES += $(if $(LIBCLANG),-idirafter $(CLANG_PREFIX)/include -DLIBCLANG='"$(LIBCLANG)"')
endif
