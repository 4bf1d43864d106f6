/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One line of disassembly in objdump's format, and the listing that holds a function's lines:
 *
 *     1238:	lock xadd %eax,0x10(%rdi)        # a comment
 *     ^address ^name ^operands
 *
 * Every source (libopcodes, objdump, perf) hands its text to this one parser. A prefix such as
 * `lock` parses as the name; only an architecture knows better.
 */
#pragma once

#include "base/arena.h"
#include "base/vec.h"

struct dt_disasm_line {
	u64 address;
	const char *name;
	const char *operands; /* "" if there are none */
	const char *text;     /* the whole instruction, as it was given */
};

struct dt_listing {
	DT_VEC(struct dt_disasm_line) lines;
	struct dt_arena arena;
};

/* Adds the text of one instruction. */
void dt_listing__add(struct dt_listing *listing, u64 address, const char *text);
/* Adds a line that starts with its address. Headings, source and blank lines are passed over. */
void dt_listing__parse(struct dt_listing *listing, const char *line);
void dt_listing__free(struct dt_listing *listing);
