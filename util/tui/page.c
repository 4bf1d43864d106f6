// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/page.h"

#include <stdarg.h>

struct page *page__new(u32 event, const char *heading, const char *title_format, ...)
{
	struct page *page = dt_zalloc(1, sizeof(*page));
	DT_SCOPED_TEXT printable = { 0 };
	va_list arguments;
	char title[1024];

	va_start(arguments, title_format);
	vsnprintf(title, sizeof(title), title_format, arguments);
	va_end(arguments);
	dt_text__add_printable(&printable, title);
	page->title = dt_arena__strndup(&page->arena, dt_text__get(&printable), printable.length);
	page->heading = dt_arena__strndup(&page->arena, heading, SIZE_MAX);
	page->event = event;
	page->root.is_open = true;
	return page;
}

void page__delete(struct page *page)
{
	if (!page)
		return;
	dt_vec_for_each(row, &page->all)
		dt_vec__free(&(*row)->below);
	dt_vec__free(&page->root.below);
	dt_vec__free(&page->all);
	dt_vec__free(&page->visible);
	dt_arena__free(&page->arena);
	free(page);
}

struct row *page__add(struct page *page, struct row *parent, struct dt_text *text,
		      struct tally tally, u64 total_period)
{
	struct row *row = dt_arena__alloc(&page->arena, 1, sizeof(*row));

	row->text = dt_arena__strndup(&page->arena, dt_text__get(text), text->length);
	row->tally = tally;
	row->percent = percent_of(tally.period, total_period);
	row->id = dt_hash_text(parent->id, row->text);
	row->parent = parent;
	row->depth = parent == &page->root ? 0 : parent->depth + 1;
	dt_vec__add(&parent->below, row);
	dt_vec__add(&page->all, row);
	dt_text__free(text);
	return row;
}

static void list_visible(struct page *page, const struct row *parent, const struct row *current)
{
	dt_vec_for_each(row, &parent->below) {
		if (current && *row == current)
			page->cursor = page->visible.count;
		dt_vec__add(&page->visible, *row);
		if ((*row)->is_open)
			list_visible(page, *row, current);
	}
}

void page__unfold(struct page *page, struct row *current)
{
	for (struct row *above = current ? current->parent : NULL; above; above = above->parent)
		above->is_open = true;
	page->visible.count = page->cursor = 0;
	list_visible(page, &page->root, current);
}

struct row *page__current(const struct page *page)
{
	return page->cursor < page->visible.count ? page->visible.at[page->cursor] : NULL;
}

void row__set_open(struct row *row, bool is_open)
{
	row->is_open = is_open;
	dt_vec_for_each(below, &row->below)
		row__set_open(*below, is_open);
}

void page__inherit(struct page *page, const struct page *old)
{
	const struct row *cursor =
		old->cursor ? page__current(old) : NULL; /* at the top it stays there */
	struct dt_map before = { 0 };
	struct row *current = NULL;

	dt_vec_for_each(row, &old->all)
		dt_map__set(&before, (*row)->id, *row);
	dt_vec_for_each(row, &page->all) {
		const struct row *same = dt_map__get(&before, (*row)->id);

		(*row)->is_open = same ? same->is_open : (*row)->is_open;
		current = same && same == cursor ? *row : current;
	}
	dt_map__free(&before);
	page->top = old->top;
	page->left = old->left;
	page__unfold(page, current);
}

struct row *page__search(const struct page *page, const char *wanted, int step)
{
	const struct row *current = page__current(page);
	size_t count = page->all.count, at = 0;

	while (at < count && page->all.at[at] != current)
		at++;
	for (size_t tried = 0; tried < count; tried++) {
		at = (step < 0 ? at + count - 1 : at + 1) % count;
		if (strcasestr(page->all.at[at]->text, wanted))
			return page->all.at[at];
	}
	return NULL;
}

struct row *row__hottest_code(struct row *row)
{
	struct row *best = NULL;

	if (row->code.symbol)
		return row;
	dt_vec_for_each(below, &row->below) {
		struct row *found = row__hottest_code(*below);

		if (found && (!best || found->tally.period > best->tally.period))
			best = found;
	}
	return best;
}
