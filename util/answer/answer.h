/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What an instruction touches, as the engine tells its hosts. Each part that a question adds
 * (query.h) is a struct of its own, and is NULL unless it was asked for.
 */
#pragma once

#include "answer/address-expr.h"
#include "answer/block-accesses.h"
#include "answer/evidence.h"
#include "answer/surroundings.h"
#include "answer/verdict.h"
#include "path/path.h"

/* How an address moves from one run of its instruction to the next. */
enum dt_pattern {
	DT_PATTERN_FIXED,   /* it is given, as far as this function shows */
	DT_PATTERN_LOADED,  /* it is a pointer that was loaded */
	DT_PATTERN_INDEXED, /* it has an index that is computed */
	DT_PATTERN_SWEPT,   /* a loop adds a constant to it */
	DT_PATTERN_CHASED,  /* a loop loads each from where the last one points */
	DT_PATTERN_SWITCH,  /* it is in the table of a switch */
	DT_PATTERN_BULK,    /* memcpy or its like goes through it; only a host knows the callers */
	DT_PATTERN_ATOMIC,  /* hosts put this in place of any other, for an atomic access */
	DT_PATTERNS,
};

#define DT_MAX_ADDRESS_LOADS 3

/* How the code came by an address. */
struct dt_addressing {
	struct dt_path path;
	/* Accesses of one block that have one base differ only in their offset from it. */
	u32 block, base_id; /* the second is 0 for none */
	s32 base_offset;
	/* The loads that the address waits for, in bytes from the access; 0 after the last. */
	s16 address_loads[DT_MAX_ADDRESS_LOADS];
	u16 to_latch; /* bytes to the branch that closes a short loop around it; else 0 */
	u8 pattern;
	bool updates; /* it loads what the code then changes and stores again */
	struct dt_surroundings surroundings; /* of an instruction that touches memory */
};

struct dt_answer {
	u64 address; /* of the instruction that it is about, which skid or fusion may have moved */
	u8 verdict;
	u8 size; /* 0 if unknown */
	bool reads, writes, is_atomic;
	bool repeats; /* it goes on through memory, as `rep stos` does */
	char mnemonic[18];

	/* These are set with DT_TYPED only. Their pointers last as long as the engine. */
	struct dt_type *type;
	u64 offset;
	const char *field;	     /* NULL if the type has no fields */
	u64 data_address;	     /* in the object, of a global that all threads reach; else 0 */
	struct dt_evidence evidence; /* the chain that was taken */
	dt_rules rules;
	bool is_private; /* it is in this thread's frame or TLS, or is this CPU's copy */
	bool is_tracked; /* no variable names the address; it was followed through the code */

	const struct dt_addressing *addressing; /* from DT_ASK_PATH on, if the code can be read */
	const struct dt_address_expr *address_expr; /* with DT_ASK_ADDRESS_EXPR, if there is one */
	const struct dt_block_accesses *block_accesses; /* with `wants_block`, where it came free */
};

/* A zeroed one stands in where the answer has none. */
static inline const struct dt_addressing *dt_answer__addressing(const struct dt_answer *answer)
{
	static const struct dt_addressing none;

	return answer->addressing ? answer->addressing : &none;
}

/* Whether its path starts at an argument, so that a caller could say more. */
static inline bool dt_answer__needs_callers(const struct dt_answer *answer)
{
	return dt_answer__addressing(answer)->path.root.arguments;
}
