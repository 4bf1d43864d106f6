// SPDX-License-Identifier: GPL-2.0-or-later
/* The rows of `report` and `top`, with each key nested under the one before. */
#include "hist/chain-tree.h"
#include "tui/pages.h"

#define MIN_CHAIN 0.005 /* of its row; a lesser branch is left out */

struct report_page {
	const struct format *format;
	const struct row_limits *limits;
	bool is_live;
};

struct page *list_page__new(const struct profile *profile, const struct evsel *evsel,
			    const char *heading)
{
	return page__new(evsel->index, heading,
			 "Samples: %" PRIu64 " of event '%s', Event count (approx.): %" PRIu64 "%s",
			 evsel->nr_samples, evsel->name, evsel->total_period,
			 evsel->nr_late && !profile->options->keeps_skid ? ", skid corrected" : "");
}

void row__set_code(struct row *row, const struct map_symbol *code, enum row_style style)
{
	if (map_symbol__has_code(code)) {
		row->code = *code;
		row->style = style;
	}
}

void add_browser_keys(struct format *format)
{
	if (!(format->needs & NEED_TYPES))
		format__add_key(format, "type");
	if (!(format->needs & NEED_PATHS))
		format__add_key(format, "typeoff");
	/* Under a field, the paths tell which of its kind it is; under bytes, whose they are. */
	format__add_key(format, "path");
	format__add_key(format, "symoff");
	format->needs |= NEED_THREAD; /* to zoom into one */
}

/* A member's path only says again what its type and field do. */
static bool adds_to_type(const struct hist_entry *entry)
{
	const struct path *path = subject__path(entry->subject);
	const struct dt_answer *answer = &entry->subject.location->answer;

	if (path->kind == DT_PATH_STACK)
		return answer->type;
	return path->kind != DT_PATH_MEMBER || !answer->field || strstr(path->name, "[]") ||
	       dt_type__only_wraps(answer->type);
}

/* Under its type, a field needs only its offset and name; and what has no fields needs no row. */
static bool describe(const struct hist_entry *entry, unsigned int level, struct dt_text *text)
{
	const struct columns *keys = &entry->hists->format->keys;
	const struct location *location = entry->subject.location;
	const char *field = location->answer.field;

	if (level && !strcmp(keys->at[level].key->name, "path") &&
	    dt_starts_with(keys->at[level - 1].key->name, "type") && !adds_to_type(entry))
		return false;
	if (!level || strcmp(keys->at[level].key->name, "typeoff") != 0 ||
	    !dt_starts_with(keys->at[level - 1].key->name, "type")) {
		hist_entry__add_key(entry, keys->at[level].key,
				    entry->hists->profile->options->is_verbose, text);
		return true;
	}
	if (!annotated_data_type__has_offsets(location->data_type))
		return level + 1 == keys->count;
	dt_text__printf(text, "+%#" PRIx64 " (", location->answer.offset);
	dt_text__add_printable(text, field ? field : "no field");
	dt_text__add(text, ")");
	return true;
}

static void add_callers(struct page *page, struct row *parent, const struct chain_node *node,
			u64 least, u64 total)
{
	dt_vec_for_each(each, &node->below) {
		const struct chain_node *caller = *each;
		struct dt_text text = { 0 };
		struct row *row;

		if (caller->period < least)
			break;
		dt_text__add(&text, "<- ");
		if (caller->function->symbol)
			dt_text__add_printable(&text, caller->function->name);
		else
			dt_text__printf(&text, "%#" PRIx64, caller->function->address);
		row = page__add(page, parent, &text,
				(struct tally){ caller->samples, caller->period }, total);
		row->zoom = parent->zoom;
		row->is_open = caller->below.count == 1;
		row__set_code(row, caller->function, ROW_PLAIN);
		add_callers(page, row, caller, least, total);
	}
}

/* Each chain starts in the row's own function, which needs no second row. */
static void add_call_graph(struct page *page, struct row *row, const struct hist_entry *entry,
			   u64 total)
{
	struct chain_tree tree;

	chain_tree__build(&tree, entry, false);
	dt_vec_for_each(own, &tree.root.below)
		add_callers(page, row, *own, (u64)((double)entry->stats[0].period * MIN_CHAIN),
			    total);
	chain_tree__free(&tree);
}

static void add_level(struct page *page, struct row *parent, const struct hist_entry *above,
		      unsigned int level, const struct report_page *how)
{
	dt_vec_for_each(each, &above->below) {
		const struct hist_entry *entry = *each;
		struct dt_text text = { 0 };
		struct row *row = parent;

		if (!hist_entry__is_shown(entry, (size_t)(each - above->below.at), how->limits))
			continue;
		if (describe(entry, level, &text))
			row = page__add(
				page, parent, &text,
				(struct tally){ entry->stats[0].samples, entry->stats[0].period },
				hists__total(entry->hists, 0, how->limits));
		if (!strcmp(how->format->keys.at[level].key->name, "symoff"))
			row__set_code(row, &entry->subject.location->blamed, ROW_SITE);
		if (row != parent)
			row->zoom = (struct zoom){ entry->heaviest->location->key.dso,
						   entry->heaviest->key.thread, false };
		if (!entry->below.count)
			add_call_graph(page, row, entry,
				       hists__total(entry->hists, 0, how->limits));
		/* Live, the fields show without a key being pressed. */
		if (!level)
			row->is_open = how->is_live && entry->subject.location->data_type->type &&
				       row->percent >= 1;
		add_level(page, row, entry, level + 1, how);
	}
}

static struct page *build(const struct browsing *browsing, struct evsel *evsel)
{
	const struct report_page *how = browsing->context;
	struct event_group group = { .members = &evsel, .count = 1, .zoom = browsing->zoom };
	DT_SCOPED_TEXT heading = { 0 };
	struct hists hists;
	struct page *page;

	for (unsigned int i = 0; i < how->format->keys.count; i++) {
		const char *header = how->format->keys.at[i].key->header;

		dt_text__printf(&heading, "%s%s", i ? " / " : "", header + strspn(header, " "));
	}
	page = list_page__new(browsing->profile, evsel, dt_text__get(&heading));
	hists__build(&hists, browsing->profile, how->format, &group, true);
	add_level(page, &page->root, &hists.root, 0, how);
	hists__free(&hists);
	return page;
}

bool browse_rows(const struct profile *profile, const struct format *format,
		 const struct row_limits *limits, const struct feed *feed, struct dt_error *error)
{
	struct report_page how = { format, limits, feed != NULL };
	struct browsing browsing = {
		.profile = profile, .build = build, .context = &how, .feed = feed, .can_zoom = true
	};

	if (columns__has(&format->shown, (struct column){ NUMBER_PERIOD, NULL }))
		browsing.value = SHOW_PERIOD;
	else if (columns__has(&format->shown, (struct column){ NUMBER_SAMPLES, NULL }) &&
		 !profile->options->is_weighted)
		browsing.value = SHOW_SAMPLES;
	return browse(&browsing, error);
}
