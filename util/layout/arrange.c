// SPDX-License-Identifier: GPL-2.0-or-later
#include "layout/arrange.h"

#define MAX_SEARCHED_RUNS 48
/* Layouts tried for one struct, times the runs and uses in it. */
#define WORK_LIMIT 3000000

/* What else a layout's cost has, in cache lines for each use. */
#define HOT_LINE_COST 0.3
#define MIXED_LINE_COST 0.1
#define DOUBLED_SIZE_COST 0.5
#define SPAN_COST 0.001 /* for each line of it; this only breaks ties */
/* Larger objects start elsewhere than the seen ones did, and more of them miss the cache. Only
 * parting is worth that. */
#define GROWTH_COST 5
#define CLASH_COST 10
#define BREACH_COST 1000

struct step {
	const struct run *run;
	bool starts_line;
};

/* The runs whose order is searched. */
struct plan {
	struct step at[MAX_SEARCHED_RUNS];
	unsigned int count;
};

struct builder {
	const struct access_model *model;
	struct arrangement *out;
	DT_VEC(const struct run *) others; /* that fill the gaps, and then follow */
	bool *is_placed;		   /* by run */
	size_t nr_placed;		   /* the others before this one all are */
	const struct run *last_hot;
	s64 work_left;
};

/* Returns the byte after the run, if it follows byte `at`. */
static u64 try_run(const struct builder *b, const struct run *run, u64 at, u64 *starts)
{
	u64 bit = at * 8;

	for (u32 i = run->first; i < run->first + run->count; i++) {
		const struct abi_member *m = &b->model->abi->members.at[i];

		bit = abi_member__place(m, bit);
		if (starts)
			starts[i] = bit;
		bit += m->width;
	}
	return (bit + 7) / 8;
}

static void put_run(struct builder *b, const struct run *run, u64 padding)
{
	u32 index = (u32)(run - b->model->runs.at);

	dt_vec__add(&b->out->order, (struct placed_run){ index, padding });
	b->out->end = try_run(b, run, b->out->end + padding, b->out->starts);
	b->is_placed[index] = true;
	if (run->is_hot)
		b->last_hot = run;
}

/* The first that fits and leaves no hole, else the first that fits. */
static const struct run *find_filler(struct builder *b, u64 limit)
{
	const struct run *found = NULL;
	u64 at = b->out->end;

	while (b->nr_placed < b->others.count &&
	       b->is_placed[b->others.at[b->nr_placed] - b->model->runs.at])
		b->nr_placed++;
	for (size_t i = b->nr_placed; i < b->others.count; i++) {
		const struct run *run = b->others.at[i];

		if (run->size > limit - at || b->is_placed[run - b->model->runs.at] ||
		    try_run(b, run, at, NULL) > limit)
			continue;
		if (dt_align(at, run->alignment) == at)
			return run;
		found = found ? found : run;
	}
	return found;
}

static u64 start_of(const struct builder *b, const struct run *run, u64 at)
{
	return b->model->abi->members.at[run->first].member->bits ? at :
								    dt_align(at, run->alignment);
}

static void place_run(struct builder *b, const struct run *run, u64 least)
{
	u64 start = start_of(b, run, DT_MAX(least, b->out->end));
	const struct run *filler;

	b->is_placed[run - b->model->runs.at] = true;
	while (b->out->end < start && (filler = find_filler(b, start)))
		put_run(b, filler, 0);
	put_run(b, run, start_of(b, run, b->out->end) < start ? start - b->out->end : 0);
}

static u64 least_start(const struct builder *b, struct step step)
{
	const struct access_model *d = b->model;
	u64 hot_start = step.run->is_hot ? step.run->hot_start : 0, least = b->out->end + hot_start;
	u64 line_start = d->line_starts.at[0].offset;

	if (d->parts_groups && step.run->is_hot && b->last_hot &&
	    b->last_hot->group != step.run->group) {
		u64 end = b->out->starts[b->last_hot->first] / 8 + b->last_hot->hot_end;

		least = DT_MAX(least, first_offset_apart(end, d->abi->alignment, d->line_size));
	}
	if (step.starts_line)
		least = dt_align(least + line_start, d->line_size) - line_start;
	return least - hot_start;
}

static void place_head(struct builder *b)
{
	const struct access_model *d = b->model;
	const struct abi_member *members = d->abi->members.at;

	for (u32 i = 0; i < d->nr_head; i++) {
		const struct run *run = &d->runs.at[i];
		u64 end = b->out->end;

		put_run(b, run, 0);
		for (u32 m = run->first; m < run->first + run->count; m++)
			b->out->starts[m] = members[m].start;
		b->out->end = DT_MAX(end, members[run->first].start / 8 + run->size);
	}
	/* C++ puts members in the padding at the end of a base class. */
	if (d->nr_head < d->runs.count)
		b->out->end = DT_MIN(b->out->end, members[d->runs.at[d->nr_head].first].start / 8);
}

static double score_of(const struct access_model *d, const struct layout_cost *f)
{
	return f->lines_per_use + HOT_LINE_COST * f->hot_lines + MIXED_LINE_COST * f->mixed_lines +
	       DOUBLED_SIZE_COST * (double)f->size / (double)DT_MAX(d->abi->size, 1) +
	       SPAN_COST * (double)f->hot_span / (double)d->line_size + CLASH_COST * f->clashes +
	       GROWTH_COST *
		       (!d->parts_groups && f->size > dt_align(d->abi->size, d->abi->alignment));
}

static unsigned int count_breaches(const struct access_model *d, const struct arrangement *out)
{
	const struct constraints *constraints = d->constraints;
	unsigned int count = !constraints__allow_size(constraints, d->abi->size, out->cost.size);

	dt_vec_for_each(pair, &constraints->precedences)
		count += out->starts[pair->earlier] > out->starts[pair->later];
	dt_vec_for_each(placed, &out->order)
		count += placed->padding && constraints->forbids_padding;
	if (d->keeps_tail) {
		u32 first = d->runs.at[d->runs.count - d->nr_tail].first;

		count += (out->starts[first] - d->abi->members.at[first].start) %
				 (d->abi->alignment * 8) !=
			 0;
	}
	return count;
}

/* Lays the plan out in `b->out`, and returns its cost. */
static double build(struct builder *b, const struct plan *plan)
{
	const struct access_model *d = b->model;
	struct arrangement *out = b->out;

	memset(b->is_placed, 0, d->runs.count * sizeof(*b->is_placed));
	out->order.count = out->end = b->nr_placed = 0;
	b->last_hot = NULL;
	place_head(b);
	for (unsigned int i = 0; i < plan->count; i++)
		place_run(b, plan->at[i].run, least_start(b, plan->at[i]));
	dt_vec_for_each(run, &b->others) {
		if (!b->is_placed[*run - d->runs.at])
			place_run(b, *run, 0);
	}
	for (size_t i = d->runs.count - d->nr_tail; i < d->runs.count; i++)
		place_run(b, &d->runs.at[i], 0);
	out->cost = access_model__cost(d, &d->line_starts, out->starts,
				       abi_layout__size_for(d->abi, out->end));
	b->work_left -= (s64)(d->runs.count + d->uses.count * d->line_starts.count + 16);
	out->nr_breaches = d->constraints ? count_breaches(d, out) : 0;
	out->score = score_of(d, &out->cost) + BREACH_COST * out->nr_breaches;
	return out->score;
}

static int compare_presence(const void *left, const void *right)
{
	const struct run *a = *(const struct run *const *)left,
			 *b = *(const struct run *const *)right;

	if (a->is_hot != b->is_hot)
		return DT_COMPARE(b->is_hot, a->is_hot);
	return a->presence != b->presence ? DT_COMPARE(b->presence, a->presence) : DT_COMPARE(a, b);
}

static int compare_declared(const void *left, const void *right)
{
	return DT_COMPARE(*(const struct run *const *)left, *(const struct run *const *)right);
}

static int compare_alignment(const void *left, const void *right)
{
	const struct run *a = *(const struct run *const *)left,
			 *b = *(const struct run *const *)right;

	return a->alignment != b->alignment ? DT_COMPARE(b->alignment, a->alignment) :
					      DT_COMPARE(a, b);
}

static int compare_groups(const struct run *a, const struct run *b)
{
	return a->is_hot != b->is_hot ? DT_COMPARE(b->is_hot, a->is_hot) :
	       a->is_hot	      ? DT_COMPARE(a->group, b->group) :
					0;
}

static int compare_users(const void *left, const void *right)
{
	const struct run *a = *(const struct run *const *)left,
			 *b = *(const struct run *const *)right;

	if (compare_groups(a, b))
		return compare_groups(a, b);
	return a->user != b->user ? DT_COMPARE(a->user, b->user) : compare_alignment(left, right);
}

static int compare_density(const void *left, const void *right)
{
	const struct run *a = *(const struct run *const *)left,
			 *b = *(const struct run *const *)right;
	int order = compare_groups(a, b);

	if (!order)
		order = DT_COMPARE(b->presence * (double)a->size, a->presence * (double)b->size);
	return order ? order : DT_COMPARE(a, b);
}

static void choose_runs(struct builder *b, struct plan *plan)
{
	const struct access_model *d = b->model;
	size_t kept = 0;

	for (size_t i = d->nr_head; i + d->nr_tail < d->runs.count; i++)
		dt_vec__add(&b->others, &d->runs.at[i]);
	dt_vec__sort(&b->others, compare_presence);
	dt_vec_for_each(run, &b->others) {
		if (((*run)->presence > 0 || (*run)->is_bound) && plan->count < MAX_SEARCHED_RUNS)
			plan->at[plan->count++].run = *run;
		else
			b->others.at[kept++] = *run;
	}
	b->others.count = kept;
	dt_vec__sort(&b->others, compare_declared);
}

static bool try_plan(struct builder *b, const struct plan *plan, struct plan *best, double *least)
{
	double score = build(b, plan);

	if (score >= *least - 1e-9)
		return false;
	*best = *plan;
	*least = score;
	return true;
}

static struct plan moved(struct plan plan, unsigned int from, unsigned int to)
{
	struct step step = plan.at[from];

	memmove(&plan.at[from], &plan.at[from + 1], (plan.count - from - 1) * sizeof(step));
	memmove(&plan.at[to + 1], &plan.at[to], (plan.count - to - 1) * sizeof(step));
	plan.at[to] = step;
	return plan;
}

static bool improve(struct builder *b, struct plan *best, double *least)
{
	bool is_better = false;

	for (unsigned int from = 0; from < best->count; from++) {
		for (unsigned int to = 0; to < best->count && b->work_left > 0; to++) {
			struct plan plan = moved(*best, from, to);

			plan.at[to].starts_line ^= from == to;
			is_better |= try_plan(b, &plan, best, least);
		}
	}
	return is_better;
}

static void search(struct arrangement *best, const struct access_model *model)
{
	static int (*const orders[])(const void *, const void *) = { compare_users, compare_density,
								     compare_declared };
	struct builder b = { .model = model, .out = best, .work_left = WORK_LIMIT };
	struct plan plan = { 0 }, best_plan = { 0 };
	double least = __builtin_inf();

	*best = (struct arrangement){ .starts = dt_zalloc(model->abi->members.count, sizeof(u64)) };
	b.is_placed = dt_zalloc(model->runs.count, sizeof(*b.is_placed));
	choose_runs(&b, &plan);
	for (size_t i = 0; i < DT_COUNT(orders); i++) {
		qsort(plan.at, plan.count, sizeof(*plan.at),
		      orders[i]); /* a step starts with its run */
		try_plan(&b, &plan, &best_plan, &least);
	}
	while (improve(&b, &best_plan, &least))
		;
	/* The other runs lose their order only if that makes the struct smaller. */
	dt_vec__sort(&b.others, compare_alignment);
	if (!try_plan(&b, &best_plan, &plan, &least)) {
		dt_vec__sort(&b.others, compare_declared);
		build(&b, &best_plan);
	}
	dt_vec__free(&b.others);
	free(b.is_placed);
}

void arrangement__search(struct arrangement *best, const struct access_model *model)
{
	u32 all = (u32)model->runs.count, last = all - model->nr_tail;
	struct access_model part = *model;
	struct arrangement other;

	*best = (struct arrangement){ 0 };
	for (u32 first = model->nr_head, end; first <= last; first = end + 1) {
		for (end = first; end < last && !model->runs.at[end].is_pinned;)
			end++;
		if (best->starts && end - first < 2)
			continue;
		part.nr_head = first;
		part.nr_tail = all - end;
		part.keeps_tail = end < last;
		search(&other, &part);
		if (best->starts && best->score <= other.score) {
			arrangement__free(&other);
			continue;
		}
		arrangement__free(best);
		*best = other;
	}
}

void arrangement__free(struct arrangement *arrangement)
{
	dt_vec__free(&arrangement->order);
	free(arrangement->starts);
}
