// SPDX-License-Identifier: GPL-2.0-or-later
/* perf's annotated_data_types, filled from the engine's, and their histograms. */
#include "glue.h"

#include "util/dso.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/map.h"
#include "util/sort.h"
#include "util/symbol_conf.h"

#include <stdlib.h>
#include <string.h>

/* perf keeps 16 bytes of histogram for each byte of a type, and walks them all. */
#define MAX_TYPE_SIZE (16 << 20)
#define MAX_DEPTH 64

/* The member that the engine chose at an offset, which tells a union's members apart. */
struct field {
	struct field *next;
	u64 offset;
	const char *name;
};

struct data_type {
	struct annotated_data_type perf;
	struct dt_bridge_type *shared;
	struct field *fields;
	struct data_type *in_code; /* the same under another name, with no members; or NULL */
	struct annotated_member members[];
};

static struct data_type *own(struct annotated_data_type *type)
{
	return container_of(type, struct data_type, perf);
}

static void fill_members(struct data_type *type)
{
	struct annotated_member *open[MAX_DEPTH];

	for (size_t i = 0; i < type->shared->nr_members; i++) {
		const struct dt_bridge_member *line = &type->shared->members[i];
		struct annotated_member *member = i ? &type->members[i] : &type->perf.self;
		u64 room = i ? (u64)type->perf.self.size : MAX_TYPE_SIZE;

		member->type_name = (char *)line->type_name;
		member->var_name = (char *)line->name;
		member->offset = (int)(line->offset < room ? line->offset : room);
		member->size = (int)(line->size < room - member->offset ? line->size :
									  room - member->offset);
		INIT_LIST_HEAD(&member->children);
		open[line->depth] = member;
		if (i)
			list_add_tail(&member->node, &open[line->depth - 1]->children);
	}
}

/* Only the dso's deletion reads the tree, so any order will do. */
static bool is_before(struct rb_node *a, const struct rb_node *b)
{
	return a < b;
}

static const char *find_field(const struct data_type *type, u64 offset)
{
	for (const struct field *field = type->fields; field; field = field->next) {
		if (field->offset == offset)
			return field->name;
	}
	return NULL;
}

struct annotated_data_type *dt_perf_type(struct dso *dso, const struct dt_bridge_answer *answer)
{
	struct data_type *type = answer->type->perf_type;
	struct field *field;

	if (!type) {
		type = calloc(1,
			      sizeof(*type) + answer->type->nr_members * sizeof(type->members[0]));
		if (!type)
			return NULL;
		type->shared = answer->type;
		answer->type->perf_type = type;
		fill_members(type);
		rb_add(&type->perf.node, dso__data_types(dso), is_before);
	}
	if (answer->field && !find_field(type, answer->offset) &&
	    (field = malloc(sizeof(*field)))) {
		*field = (struct field){ type->fields, answer->offset, answer->field };
		type->fields = field;
	}
	return &type->perf;
}

struct annotated_data_type *dt_perf_type_in_code(struct annotated_data_type *perf)
{
	struct data_type *type = own(perf);

	if (!type->in_code && !(type->in_code = calloc(1, sizeof(*type))))
		return perf;
	type->in_code->perf.self.type_name = (char *)type->shared->name_in_code;
	type->in_code->perf.self.size = perf->self.size;
	INIT_LIST_HEAD(&type->in_code->perf.self.children);
	type->in_code->fields = type->fields;
	return &type->in_code->perf;
}

#ifdef DT_HAS_MEMBER_NAME
int annotated_data_type__get_member_name(struct annotated_data_type *type, char *buffer,
					 size_t size, int offset)
{
	bool is_ours = type != &unknown_type && type != &stackop_type && type != &canary_type;
	const char *name = is_ours ? find_field(own(type), offset) : NULL;

	return name ? scnprintf(buffer, size, "%s", name) : 0;
}
#endif

/* One more entry than the type has bytes, for all of a flexible array. */
static struct type_hist *find_histogram(struct annotated_data_type *type, struct evsel *evsel)
{
	int count = evsel->core.idx + 1;
	struct evsel *each;

	/* perf's browser reads a histogram for every event, sampled or not. */
	if (!type->histograms) {
		evlist__for_each_entry(evsel->evlist, each)
			count = max(count, each->core.idx + 1);
		type->histograms = calloc(count, sizeof(*type->histograms));
		if (!type->histograms)
			return NULL;
		type->nr_histograms = count;
		for (int i = 0; i < count; i++)
			type->histograms[i] = calloc(
				1, sizeof(struct type_hist) +
					   (type->self.size + 1) * sizeof(struct type_hist_entry));
	}
	return type->histograms[evsel->core.idx];
}

int annotated_data_type__update_samples(struct annotated_data_type *type, struct evsel *evsel,
					int offset, int nr_samples, u64 period)
{
	struct type_hist *histogram = type ? find_histogram(type, evsel) : NULL;

	if (!histogram || offset < 0)
		return -1;
	offset = min(offset, type->self.size);
	histogram->nr_samples += nr_samples;
	histogram->period += period;
	histogram->addr[offset].nr_samples += nr_samples;
	histogram->addr[offset].period += period;
	return 0;
}

void annotated_data_type__tree_delete(struct rb_root *root)
{
	for (struct rb_node *node; (node = rb_first(root));) {
		struct data_type *type = own(rb_entry(node, struct annotated_data_type, node));

		rb_erase(node, root);
		while (type->perf.nr_histograms)
			free(type->perf.histograms[--type->perf.nr_histograms]);
		for (struct field *next; type->fields; type->fields = next) {
			next = type->fields->next;
			free(type->fields);
		}
		type->shared->perf_type = NULL;
		free(type->perf.histograms);
		free(type);
	}
}

struct shown_events {
	struct annotated_data_type *type;
	struct evsel **evsels;
};

static void count_range(const void *context, unsigned int event, uint64_t start, uint64_t end,
			uint64_t *samples, uint64_t *period)
{
	const struct shown_events *shown = context;
	const struct type_hist *histogram = find_histogram(shown->type, shown->evsels[event]);

	if (histogram && !start && end == UINT64_MAX) {
		*samples = histogram->nr_samples;
		*period = histogram->period;
		return;
	}
	for (u64 at = start; histogram && at < end && at <= (u64)shown->type->self.size; at++) {
		*samples += histogram->addr[at].nr_samples;
		*period += histogram->addr[at].period;
	}
}

int hist_entry__annotate_data_tty(struct hist_entry *he, struct evsel *evsel)
{
	bool is_group = evsel__is_group_event(evsel);
	size_t most = is_group ? evsel->core.nr_members : 1;
	struct shown_events shown = { he->mem_type, calloc(most, sizeof(struct evsel *)) };
	const char **names = calloc(most, sizeof(*names));
	struct dt_bridge_layout layout = {
		.type = own(he->mem_type)->shared,
		.object_name = dso__name(map__dso(he->ms.map)),
		.event_names = is_group ? names : NULL,
		.shows_samples = symbol_conf.show_nr_samples,
		.shows_period = symbol_conf.show_total_period,
		.count = count_range,
		.context = &shown,
	};

	for (size_t i = 0; names && shown.evsels && i < most; i++, evsel = evsel__next(evsel)) {
		if (symbol_conf.skip_empty && !evsel__hists(evsel)->stats.nr_samples)
			continue;
		names[layout.nr_events] = evsel__name(evsel);
		shown.evsels[layout.nr_events++] = evsel;
	}
	dt_bridge_print_layout(&layout);
	free(shown.evsels);
	free(names);
	return '>'; /* the key for the next entry */
}
