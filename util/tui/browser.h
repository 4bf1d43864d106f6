/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The browser's keys and its loop. A list page leads to code pages; pages.h builds the list pages.
 */
#pragma once

#include "tui/page.h"
#include "view/source.h"

enum feed_state {
	FEED_SAME,
	FEED_CHANGED,
	FEED_ENDED, /* it changed, for the last time */
	FEED_FAILED,
};

struct feed_wait {
	int fd, milliseconds;
};

/* Keeps a profile up to date. `update` says in `wait` when it wants to be called again. */
struct feed {
	enum feed_state (*update)(void *context, struct feed_wait *wait, struct dt_error *error);
	void *context;
};

struct browsing {
	const struct profile *profile;
	/* Returns the list page of an event. */
	struct page *(*build)(const struct browsing *browsing, struct evsel *evsel);
	const void *context;
	const struct feed *feed; /* or NULL */
	enum shown_value value;
	bool hides_source;
	bool can_zoom;
	struct zoom zoom;
};

bool browse(const struct browsing *browsing, struct dt_error *error);

/* code-page.c: the function around `code`, with the cursor there. Returns NULL on an error. */
struct page *code_page__new(const struct profile *profile, struct source_cache *sources,
			    struct evsel *evsel, struct zoom zoom, const struct map_symbol *code,
			    bool shows_source, struct dt_error *error);
/* Adds the source line to a ROW_SITE. */
void row__add_source(struct row *row, struct page *page, const struct profile *profile,
		     struct source_cache *sources);
