/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the browser shows: a tree of rows, each with its numbers and perhaps a place in the code. */
#pragma once

#include "hist/hists.h"
#include "view/type-layout.h"

enum row_style {
	ROW_PLAIN,
	ROW_SITE,   /* an instruction, whose source line is looked up when it is first drawn */
	ROW_SOURCE, /* a source line among instructions */
};

struct row {
	const char *text; /* printable */
	struct tally tally;
	double percent;
	u64 id; /* the same for the same row of a page that is built again */
	enum row_style style;
	unsigned int depth;
	bool is_open;
	struct map_symbol code; /* has no symbol unless the row is about code */
	struct zoom zoom;	/* the object and thread of its heaviest samples, in a report */
	struct row *parent;
	DT_VEC(struct row *) below;
};

struct page {
	const char *title, *heading;
	u32 event;
	struct row root;
	DT_VEC(struct row *) all;     /* in the order of the screen, as if none were folded */
	DT_VEC(struct row *) visible; /* after page__unfold() */
	size_t cursor, top, left;
	struct dt_arena arena;
};

struct page *page__new(u32 event, const char *heading, const char *title_format, ...) DT_PRINTF(3);
void page__delete(struct page *page);
/* Rows are added in the order of the screen. `text` is emptied. */
struct row *page__add(struct page *page, struct row *parent, struct dt_text *text,
		      struct tally tally, u64 total_period);

/* Lists the visible rows again, and puts the cursor on `current`, whose parents it opens; or on the
 * first. */
void page__unfold(struct page *page, struct row *current);
/* NULL if the page is empty. */
struct row *page__current(const struct page *page);
/* Opens or folds the row, or the root, and all rows below it. */
void row__set_open(struct row *row, bool is_open);
/* Takes the folds and the cursor of an older page of the same things. */
void page__inherit(struct page *page, const struct page *old);
/* The next row, or with a negative `step` the one before, whose text holds `wanted` in any case. */
struct row *page__search(const struct page *page, const char *wanted, int step);
/* The heaviest row with code at or below this one, or NULL. */
struct row *row__hottest_code(struct row *row);
