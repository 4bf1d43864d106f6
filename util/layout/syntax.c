// SPDX-License-Identifier: GPL-2.0-or-later
/* The table of C and C++, and the choice of a table. */
#include "layout/syntax.h"

static void declare(struct speller *speller, struct dt_text *text, const struct abi_member *m)
{
	dt_text__add(text, m->has_no_address ? "[[no_unique_address]] " : "");
	speller__declare(speller, text, m, 1);
}

static void pad(struct speller *speller, struct dt_text *text, const char *free_name, u64 size)
{
	(void)speller;
	dt_text__printf(text, "char %s[%" PRIu64 "];", free_name, size);
}

const struct syntax syntax_c = {
	.indent = "\t",
	.comment_start = "/* ",
	.comment_end = " */",
	.allocation_advice =
		"Its allocations must honour that: use aligned_alloc() or posix_memalign() in place of malloc(), calloc() and realloc().",
	.open = speller__open,
	.declare = declare,
	.pad = pad,
	.close = speller__close,
};

const struct syntax *syntax__of(struct dt_type *type)
{
	static const struct syntax *const all[] = { [DT_SYNTAX_C] = &syntax_c,
						    [DT_SYNTAX_CXX] = &syntax_c,
						    [DT_SYNTAX_GO] = &syntax_go,
						    [DT_SYNTAX_RUST] = &syntax_rust };

	return all[dt_type__language(dt_type__body(type))->syntax];
}
