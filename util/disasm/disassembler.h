/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where disassembly comes from. Each host gives the engine one source. */
#pragma once

#include "arch/listing.h"

struct dt_arch;
struct dt_object;

/* Machine code, with any relocations applied. */
struct dt_code {
	const struct dt_arch *arch;
	const u8 *bytes;
	u64 address, size;
	const struct dt_object *object; /* that it is from */
	const char *style;		/* for objdump's -M, and only to show; or NULL */
};

struct dt_disassembler {
	/* Appends the code's lines. Several threads may call it at once. */
	bool (*read)(void *context, const struct dt_code *code, struct dt_listing *listing,
		     struct dt_error *error);
	void *context;
};

/* libopcodes, in this process. It is absent from a build that may not link it. */
bool dt_opcodes__read(void *unused, const struct dt_code *code, struct dt_listing *listing,
		      struct dt_error *error);
bool dt_opcodes__knows(const struct dt_arch *arch);

/* objdump, as a child. The context is its path, or NULL to look for one on PATH. */
bool dt_objdump__read(void *path, const struct dt_code *code, struct dt_listing *listing,
		      struct dt_error *error);

/* choose.c. That objdump, or with NULL libopcodes where the build and the architecture allow. */
struct dt_disassembler dt_disassembler__choose(const char *objdump);
