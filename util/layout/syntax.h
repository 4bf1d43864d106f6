/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a suggestion needs to know of a language: which of its structs may get a new order, how one
 * is written, and what else relies on an order there. A language is one file that fills one table.
 */
#pragma once

#include "layout/declare.h"

struct suggestion;

struct syntax {
	const char *indent, *comment_start, *comment_end;
	/* How to make allocations honour an alignment; NULL if a struct cannot ask for one. */
	const char *allocation_advice;
	/* These add lines, or parts of lines, of the definition. */
	void (*open)(struct speller *speller, struct dt_text *text, const struct abi_layout *abi);
	void (*declare)(struct speller *speller, struct dt_text *text, const struct abi_member *m);
	void (*pad)(struct speller *speller, struct dt_text *text, const char *free_name, u64 size);
	void (*close)(struct speller *speller, struct dt_text *text, const struct abi_layout *abi);

	/* The rest are NULL for C and C++, whose rules are the search's own. */
	/* Returns why the struct is not for the user to reorder, or NULL. */
	const char *(*find_obstacle)(const struct abi_layout *abi);
	/* Fits the members to the search, once their places are known to follow from their order.
	 */
	void (*adapt)(struct abi_layout *abi);
	void (*add_cautions)(struct suggestion *suggestion);
};

extern const struct syntax syntax_c, syntax_go, syntax_rust;

/* NULL if the type's language cannot be written. */
const struct syntax *syntax__of(struct dt_type *type);

/* Whether the byte can be in an identifier of Go or Rust. */
static inline bool is_name_byte(char byte)
{
	return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
	       (byte >= '0' && byte <= '9') || byte == '_' || (u8)byte >= 0x80;
}

/* Moves past `prefix` if the text starts with it. */
static inline bool skip_prefix(const char **text, const char *prefix)
{
	if (!dt_starts_with(*text, prefix))
		return false;
	*text += strlen(prefix);
	return true;
}
