// SPDX-License-Identifier: GPL-2.0-or-later
/* Counts the cache lines that a layout makes the code touch. */
#include "layout/access-model.h"

/* Lines this far apart in one object count as one. */
#define TRACKED_LINES 256

struct line {
	u32 user; /* 1 + the last one that touched it */
	bool is_hot, is_mixed;
	double likelihood; /* for that user */
	u64 group;
};

static void touch_line(const struct access_model *d, const struct member_use *use,
		       struct line *line, double share, struct layout_cost *cost)
{
	double before = line->user == use->user + 1 ? line->likelihood : 0;
	u64 group = d->runs.at[use->run].group;

	line->user = use->user + 1;
	line->likelihood = DT_MAX(before, use->likelihood);
	cost->lines_per_use += share * d->type->users.at[use->user] * (line->likelihood - before);
	if (!use->is_hot)
		return;
	if (!line->is_hot) {
		cost->hot_lines += share;
		line->is_hot = true;
		line->group = group;
	} else if (line->group != group && !line->is_mixed) {
		cost->mixed_lines += share;
		line->is_mixed = true;
	}
}

static void count_lines(const struct access_model *d, struct line_start line_start,
			const u64 *starts, u64 size, struct layout_cost *cost)
{
	unsigned int shift = (unsigned int)__builtin_ctzll(d->line_size);
	struct line lines[TRACKED_LINES];

	memset(lines, 0, DT_MIN((size >> shift) + 2, TRACKED_LINES) * sizeof(*lines));
	dt_vec_for_each(use, &d->uses) {
		u64 start = line_start.offset + starts[use->member] / 8 + use->offset;

		for (u64 line = start >> shift;
		     line <= DT_MIN(start + use->size - 1, size + line_start.offset) >> shift;
		     line++)
			touch_line(d, use, &lines[line % TRACKED_LINES], line_start.share, cost);
	}
}

static void measure_hot_runs(const struct access_model *d, const u64 *starts,
			     struct layout_cost *cost)
{
	u64 first = UINT64_MAX, last = 0;

	dt_vec_for_each(a, &d->runs) {
		u64 start = starts[a->first] / 8;

		if (!a->is_hot)
			continue;
		first = DT_MIN(first, start + a->hot_start);
		last = DT_MAX(last, start + a->hot_end);
		for (size_t i = 0; d->parts_groups && i < d->runs.count; i++) {
			const struct run *b = &d->runs.at[i];
			u64 other = starts[b->first] / 8;

			cost->clashes +=
				b->is_hot && b->group != a->group && other > start &&
				other + b->hot_start < first_offset_apart(start + a->hot_end,
									  d->abi->alignment,
									  d->line_size);
		}
	}
	cost->hot_span = last - DT_MIN(first, last);
}

struct layout_cost access_model__cost(const struct access_model *model,
				      const struct line_starts *line_starts, const u64 *starts,
				      u64 size)
{
	struct layout_cost cost = { .size = size };

	for (unsigned int i = 0; i < line_starts->count; i++)
		count_lines(model, line_starts->at[i], starts, size, &cost);
	cost.lines_per_use = model->weight > 0 ? cost.lines_per_use / model->weight : 0;
	measure_hot_runs(model, starts, &cost);
	return cost;
}
