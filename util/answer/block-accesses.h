/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is around an instruction: what else runs whenever it does, and the code to quote. */
#pragma once

#include "types/type.h"

/* As in a dt_answer. */
struct dt_typed_access {
	struct dt_type *type;
	u64 offset;
	const char *field;
	u8 size;
	bool writes, repeats;
};

struct dt_basic_block {
	u64 address;
	const struct dt_typed_access *accesses;
	u32 count;
	u32 loop; /* equal within a function's outermost loop, and 0 outside */
};

struct dt_quoted_line {
	u64 address;
	const char *text;
};

struct dt_block_accesses {
	const struct dt_basic_block *block;
	/* The instruction and a few on each side, if it has a type. */
	const struct dt_quoted_line *lines;
	u32 nr_lines;
};
