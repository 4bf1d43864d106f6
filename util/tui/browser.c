// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/browser.h"

#include "tui/screen.h"

#include <poll.h>

#define SCROLL_STEP 8
#define MAX_SEARCH 200

static const char *const help[] = {
	"Up Down           move                 PgUp PgDn Space   move by a page",
	"Home End          first or last row    < >               scroll sideways",
	"Enter Right       open the row, or show its code",
	"Left Esc          fold the row, or go to its parent, or leave the code",
	"+                 open or fold the row",
	"e c               open or fold all that is below the row",
	"E C               open or fold all rows",
	"a                 show the code of the row's hottest instruction",
	"/                 search, also in folded rows",
	"n N               the next or the previous match",
	"d t k             in report and top: zoom into the row's object, its thread, or the kernel",
	"                  The same key zooms out again, and so does Left on a top row",
	"p                 percentages, periods or samples",
	"Tab Shift-Tab     the next or the previous event",
	"f                 in top: hold the rows still, or let them go on",
	"In the code:",
	"Tab Shift-Tab     the next or the previous instruction with samples",
	"H                 the hottest instruction",
	"s                 show or hide the source",
	"q Ctrl-C          leave the code, or quit",
	NULL,
};

struct browser {
	struct browsing how;
	struct screen screen;
	struct page *list, *code; /* `code` is NULL unless it shows */
	struct source_cache sources;
	struct dt_text search, message;
	struct feed_wait wait;
	bool is_typing, shows_help, is_held, is_stale, has_ended, is_done;
};

static struct page *shown_page(const struct browser *b)
{
	return b->code ? b->code : b->list;
}

static size_t count_events(const struct browser *b)
{
	return b->how.profile->session->file.evlist.evsels.count;
}

/* The index goes round. */
static struct evsel *evsel_at(const struct browser *b, size_t index)
{
	return b->how.profile->session->file.evlist.evsels.at[index % DT_MAX(count_events(b), 1)];
}

static bool has_rows(const struct browser *b, size_t index)
{
	return evsel_at(b, index)->nr_samples &&
	       profile__shows_event(b->how.profile, evsel_at(b, index));
}

static void tell(struct browser *b, const char *what, const char *name)
{
	dt_text__add(&b->message, what);
	dt_text__add_printable(&b->message, name);
}

/* The next event with samples, from `first` on; else that one. */
static void show_event(struct browser *b, size_t first, size_t step)
{
	size_t tried = 0;

	while (tried < count_events(b) && !has_rows(b, first + tried * step))
		tried++;
	/* If none has samples, --event still says which to show. */
	while (tried < 2 * count_events(b) &&
	       !profile__shows_event(b->how.profile, evsel_at(b, first + tried * step)))
		tried++;
	page__delete(b->list);
	b->list = b->how.build(&b->how, evsel_at(b, first + tried * step));
	page__unfold(b->list, NULL);
}

static void show_code(struct browser *b, struct map_symbol code)
{
	struct dt_error error;
	struct page *page = code_page__new(b->how.profile, &b->sources, evsel_at(b, b->list->event),
					   b->how.zoom, &code, !b->how.hides_source, &error);

	if (!page) {
		tell(b, "", error.message);
		return;
	}
	page__delete(b->code);
	b->code = page;
}

static void annotate(struct browser *b, struct row *row)
{
	row = row__hottest_code(row);
	if (row)
		show_code(b, row->code);
	else
		tell(b, "This row has no code that can be read.", "");
}

static void search(struct browser *b, int step)
{
	struct row *found =
		b->search.length ? page__search(shown_page(b), b->search.bytes, step) : NULL;

	if (found)
		page__unfold(shown_page(b), found);
	else
		tell(b, b->search.length ? "Not found: " : "Press / to search.",
		     dt_text__get(&b->search));
}

static void type_key(struct browser *b, int key)
{
	b->is_typing = key != '\n' && key != ESCAPE && key != CONTROL('C');
	if (key == '\n')
		search(b, 1);
	else if (key == KEY_IS_BACKSPACE && b->search.length)
		dt_text__cut(&b->search, b->search.length - 1);
	else if (key >= ' ' && key <= UINT8_MAX && b->search.length < MAX_SEARCH)
		dt_text__add_bytes(&b->search, &(char){ (char)key }, 1);
}

static bool move(struct browser *b, struct page *page, int key)
{
	size_t height = screen__rows_per_page(&b->screen),
	       last = page->visible.count - !!page->visible.count;

	if (key == KEY_IS_UP || key == 'k' || key == KEY_IS_PAGE_UP)
		page->cursor -= DT_MIN(page->cursor, key == KEY_IS_PAGE_UP ? height : 1);
	else if (key == KEY_IS_DOWN || key == 'j' || key == KEY_IS_PAGE_DOWN || key == ' ')
		page->cursor = DT_MIN(
			page->cursor + (key == KEY_IS_DOWN || key == 'j' ? 1 : height), last);
	else if (key == KEY_IS_HOME || key == KEY_IS_END)
		page->cursor = key == KEY_IS_HOME ? 0 : last;
	else if (key == '<' || key == '>')
		page->left = key == '>' ? page->left + SCROLL_STEP :
					  page->left - DT_MIN(page->left, SCROLL_STEP);
	else
		return false;
	return true;
}

static void fold_key(struct browser *b, struct page *page, struct row *row, int key)
{
	if (key == 'a' || ((key == '\n' || key == KEY_IS_RIGHT) && !row->below.count)) {
		annotate(b, row);
	} else if (key == '+' || key == '\n' || key == KEY_IS_RIGHT) {
		row->is_open = key == KEY_IS_RIGHT || !row->is_open;
	} else if (key == KEY_IS_LEFT || key == ESCAPE) {
		if ((row->is_open && row->below.count) || !row->depth)
			row->is_open = false;
		else
			row = row->parent;
	} else if (key == 'e' || key == 'c') {
		row__set_open(row, key == 'e');
	} else if (key == 'E' || key == 'C') {
		row__set_open(&page->root, key == 'E');
		while (key == 'C' && row->depth)
			row = row->parent;
	}
	page__unfold(page, row);
}

static bool is_zoomed(const struct zoom *zoom)
{
	return zoom->dso || zoom->thread || zoom->is_in_kernel;
}

static void rebuild(struct browser *b)
{
	struct page *old = b->list;

	b->list = b->how.build(&b->how, evsel_at(b, old->event));
	page__inherit(b->list, old);
	page__delete(old);
}

static bool zoom_key(struct browser *b, int key)
{
	const struct row *row = page__current(b->list);
	struct zoom *zoom = &b->how.zoom, own = row ? row->zoom : (struct zoom){ 0 };

	if (key == 'd')
		zoom->dso = zoom->dso ? NULL : own.dso;
	else if (key == 't')
		zoom->thread = zoom->thread ? NULL : own.thread;
	else if (key == 'k')
		zoom->is_in_kernel = !zoom->is_in_kernel;
	else if ((key == KEY_IS_LEFT || key == ESCAPE) && is_zoomed(zoom) &&
		 (!row || (!row->depth && !row->is_open)))
		*zoom = (struct zoom){ 0 };
	else
		return false;
	rebuild(b);
	return true;
}

static void list_key(struct browser *b, int key)
{
	size_t step = key == '\t' ? 1 : count_events(b) - 1;

	if (key == 'q')
		b->is_done = true;
	else if (key == '\t' || key == KEY_IS_BACK_TAB)
		show_event(b, b->list->event + step, step);
	else if (key == 'f')
		b->is_held = b->how.feed && !b->is_held;
	else if (page__current(b->list))
		fold_key(b, b->list, page__current(b->list), key);
}

static void go_to_samples(struct page *page, int key)
{
	size_t count = page->visible.count, start = page->cursor;

	for (size_t i = 1; i <= count; i++) {
		size_t at =
			(key == KEY_IS_BACK_TAB ? start + count - i % count : start + i) % count;
		const struct row *row = page->visible.at[at];

		if (key == 'H' ? row->tally.period > page__current(page)->tally.period :
				 row->tally.samples > 0) {
			page->cursor = at;
			if (key != 'H')
				return;
		}
	}
}

static void code_key(struct browser *b, int key)
{
	if (key == 'q' || key == ESCAPE || key == KEY_IS_LEFT) {
		page__delete(b->code);
		b->code = NULL;
	} else if (key == '\t' || key == KEY_IS_BACK_TAB || key == 'H') {
		go_to_samples(b->code, key);
	} else if (key == 's' && page__current(b->code)) {
		b->how.hides_source = !b->how.hides_source;
		show_code(b, page__current(b->code)->code);
	}
}

static void handle_key(struct browser *b, int key)
{
	if (key == KEY_IS_RESIZE)
		return;
	dt_text__cut(&b->message, 0);
	if (b->is_typing) {
		type_key(b, key);
	} else if (key == CONTROL('C')) {
		b->is_done = true;
	} else if (key == CONTROL('Z')) {
		screen__suspend(&b->screen);
	} else if (b->shows_help || key == 'h' || key == '?' || key == KEY_IS_HELP) {
		b->shows_help = !b->shows_help;
	} else if (key == '/') {
		b->is_typing = true;
		dt_text__cut(&b->search, 0);
	} else if (key == 'n' || key == 'N') {
		search(b, key == 'n' ? 1 : -1);
	} else if (b->how.can_zoom && !b->code && zoom_key(b, key)) {
		return;
	} else if (key == 'p' || key == 't') {
		b->how.value = b->how.value == SHOW_PERCENT ? SHOW_PERIOD :
			       b->how.value == SHOW_PERIOD  ? SHOW_SAMPLES :
							      SHOW_PERCENT;
	} else if (!move(b, shown_page(b), key)) {
		(b->code ? code_key : list_key)(b, key);
	}
}

static void add_zoom(struct dt_text *status, const struct zoom *zoom)
{
	dt_text__add(status, "Zoomed into");
	if (zoom->thread) {
		dt_text__printf(status, " thread %d:", zoom->thread->tid);
		dt_text__add_printable(status, thread__comm(zoom->thread, UINT64_MAX));
	}
	dt_text__add(status, zoom->dso ? " " : "");
	dt_text__add_printable(status, zoom->dso ? zoom->dso->short_name : "");
	dt_text__add(status, zoom->is_in_kernel ? " the kernel.   " : ".   ");
}

static bool has_other_events(const struct browser *b)
{
	size_t count = 0;

	for (size_t i = 0; i < count_events(b); i++)
		count += has_rows(b, i);
	return count > 1;
}

static void draw(struct browser *b)
{
	struct page *page = shown_page(b);
	DT_SCOPED_TEXT status = { 0 };

	if (b->shows_help) {
		screen__draw_text(&b->screen, help, "Press any key to go back");
		return;
	}
	if (is_zoomed(&b->how.zoom) && !b->is_typing)
		add_zoom(&status, &b->how.zoom);
	if (has_other_events(b) && !b->code && !b->is_typing && !b->message.length)
		dt_text__add(&status, "Tab: next event   ");
	dt_text__add(&status,
		     b->is_typing      ? "Search: " :
		     b->message.length ? b->message.bytes :
		     b->has_ended      ? "Sampling has ended. Press q to quit, ? for help" :
		     b->is_held	       ? "Held. Press f to go on" :
					 "Enter: open   a: code   /: search   ?: help   q: leave");
	dt_text__add_printable(&status, b->is_typing ? dt_text__get(&b->search) : "");
	screen__scroll(&b->screen, page);
	for (size_t i = page->top;
	     i < DT_MIN(page->top + screen__rows_per_page(&b->screen), page->visible.count); i++)
		row__add_source(page->visible.at[i], page, b->how.profile, &b->sources);
	screen__draw(&b->screen, page, b->how.value, status.bytes);
}

/* Sets `is_changed` if there is something new to draw. */
static bool update(struct browser *b, bool *is_changed, struct dt_error *error)
{
	const struct feed *feed = b->how.feed;
	enum feed_state state =
		feed && !b->has_ended ? feed->update(feed->context, &b->wait, error) : FEED_SAME;

	if (state == FEED_FAILED)
		return false;
	b->is_stale |= state != FEED_SAME;
	b->has_ended |= state == FEED_ENDED;
	if (b->has_ended || !feed)
		b->wait = (struct feed_wait){ -1, -1 };
	if (b->is_stale && !b->is_held) {
		rebuild(b);
		b->is_stale = false;
		*is_changed = true;
	}
	return true;
}

static bool loop(struct browser *b, struct dt_error *error)
{
	for (bool is_changed = true; !b->is_done;) {
		struct pollfd waits[2] = { { b->screen.input, POLLIN, 0 }, { -1, POLLIN, 0 } };

		if (!update(b, &is_changed, error))
			return false;
		if (is_changed)
			draw(b);
		waits[1].fd = b->wait.fd;
		poll(waits, DT_COUNT(waits), b->wait.milliseconds);
		is_changed = false;
		for (int key; !b->is_done && (key = screen__key(&b->screen)) != KEY_IS_NONE;
		     is_changed = true)
			handle_key(b, key);
		b->is_done |= waits[0].revents & (POLLHUP | POLLERR | POLLNVAL);
	}
	return true;
}

bool browse(const struct browsing *browsing, struct dt_error *error)
{
	struct browser b = { .how = *browsing };
	bool ok;

	show_event(&b, 0, 1);
	ok = screen__open(&b.screen, error);
	if (ok) {
		ok = loop(&b, error);
		screen__close(&b.screen);
	}
	page__delete(b.list);
	page__delete(b.code);
	source_cache__free(&b.sources);
	dt_text__free(&b.search);
	dt_text__free(&b.message);
	return ok;
}
