// SPDX-License-Identifier: GPL-2.0-or-later
#include "layout/access-model.h"

/* Bytes are hot if their own weight, or their presence, is this share of the highest in the type.
 */
#define HOT_OWN_SHARE 0.15
#define HOT_PRESENCE_SHARE 0.35
#define WRITTEN_SHARE 0.10 /* of its presence, for a run to count as written */
#define MIN_LINE_START_SHARE 0.02

static bool continues_run(const struct abi_member *previous, const struct abi_member *m)
{
	return !previous->width || (previous->member->bits && m->member->bits &&
				    abi_member__place(m, abi_member__end(previous)) == m->start);
}

/*
 * Go and Rust cannot align a field, so their source parts two with such as `_ [56]byte`. The
 * samples do not show the sharing that this prevents, so it stays unless they show that it fails.
 */
static bool is_line_padding(const struct access_model *d, const struct abi_member *m)
{
	const char *name = m->member->name;

	return !dt_language__is_c_or_cxx(dt_type__language(d->abi->body)) &&
	       !d->abi->body->is_reordered && name && *name == '_' &&
	       (!name[1] || dt_type__is(m->type, DT_TYPE_ARRAY)) &&
	       m->width / 8 >= d->line_size / 2;
}

static void make_runs(struct access_model *d, u32 *run_of)
{
	const struct abi_member *members = d->abi->members.at,
				*last = dt_vec__last(&d->abi->members);
	bool may_cast = dt_language__is_c_or_cxx(dt_type__language(d->abi->body));

	for (u32 i = 0; i < d->abi->members.count; i++) {
		const struct abi_member *m = &members[i];
		struct run *run;

		if (!i || !(continues_run(m - 1, m) ||
			    (d->constraints && d->constraints->members[i].is_joined)))
			dt_vec__add(&d->runs, (struct run){ .first = i,
							    .alignment = 1,
							    .hot_start = UINT64_MAX });
		run = dt_vec__last(&d->runs);
		run->count++;
		run->is_pinned |= (d->constraints && d->constraints->members[i].is_pinned) ||
				  (!d->type->facts.is_shared && is_line_padding(d, m));
		run->size = dt_align(abi_member__end(m), 8) / 8 - members[run->first].start / 8;
		run->alignment = DT_MAX(run->alignment, m->alignment);
		run_of[i] = (u32)d->runs.count - 1;
		/* C code casts between a struct and the one that it starts with. */
		if (m->is_implicit ||
		    (may_cast && !i && m->width && dt_type__is_aggregate(m->type)))
			d->nr_head = (u32)d->runs.count;
	}
	d->nr_tail = d->runs.count > d->nr_head && (!last->width || abi_member__is_open(last));
	for (size_t i = 0; d->constraints && i < d->constraints->precedences.count; i++) {
		d->runs.at[run_of[d->constraints->precedences.at[i].earlier]].is_bound = true;
		d->runs.at[run_of[d->constraints->precedences.at[i].later]].is_bound = true;
	}
}

static int compare_uses(const void *left, const void *right)
{
	const struct member_use *a = left, *b = right;

	if (a->user != b->user)
		return DT_COMPARE(a->user, b->user);
	return a->member != b->member ? DT_COMPARE(a->member, b->member) :
					DT_COMPARE(a->offset, b->offset);
}

/* A vector may cover several members. */
static void split_touch(struct access_model *d, const struct touch *touch, const u32 *run_of)
{
	for (u32 i = 0; i < d->abi->members.count; i++) {
		const struct abi_member *m = &d->abi->members.at[i];
		u64 start = DT_MAX(m->start / 8, touch->offset);
		u64 end = DT_MIN(dt_align(abi_member__end(m), 8) / 8, touch->offset + touch->size);

		if (start < end)
			dt_vec__add(&d->uses,
				    (struct member_use){ touch->user, i, run_of[i], false,
							 start - m->start / 8, end - start,
							 touch->likelihood,
							 touch->writes ? touch->likelihood : 0 });
	}
}

static void make_uses(struct access_model *d, const u32 *run_of)
{
	size_t kept = 0;

	dt_vec_for_each(touch, &d->type->touches)
		split_touch(d, touch, run_of);
	dt_vec__sort(&d->uses, compare_uses);
	dt_vec_for_each(use, &d->uses) {
		struct member_use *same = &d->uses.at[kept ? kept - 1 : 0];

		if (!kept || compare_uses(use, same)) {
			d->uses.at[kept++] = *use;
			continue;
		}
		same->size = DT_MAX(same->size, use->size);
		same->likelihood = DT_MAX(same->likelihood, use->likelihood);
		same->write_likelihood = DT_MAX(same->write_likelihood, use->write_likelihood);
	}
	d->uses.count = kept;
	for (size_t i = 0; i < kept; i++) {
		u32 user = d->uses.at[i].user;

		if (!i || user != d->uses.at[i - 1].user)
			d->weight += d->type->users.at[user];
	}
}

static double share_of(const struct access_model *d, const struct member_use *use)
{
	return d->type->sum.weight ?
		       d->type->users.at[use->user] / sample_sum__weight(d->type->sum) :
		       0;
}

struct bytes_key {
	u64 member, offset;
};

struct bytes {
	struct bytes_key key;
	double presence, write_presence;
};

static double own_weight(const struct type_usage *type, u64 offset)
{
	double weight = 0;

	dt_vec_for_each(field, &type->fields)
		weight += offset - (*field)->span.offset < (*field)->span.size ?
				  sample_sum__weight((*field)->sum) :
				  0;
	return weight;
}

static void note_hot_use(struct access_model *d, const struct member_use *use, struct run *run)
{
	const struct abi_member *members = d->abi->members.at;
	u64 start = members[use->member].start / 8 + use->offset - members[run->first].start / 8;

	run->is_hot = true;
	run->hot_start = DT_MIN(run->hot_start, start);
	run->hot_end = DT_MAX(run->hot_end, start + use->size);
}

static void weigh_runs(struct access_model *d)
{
	DT_SCOPED_TABLE all = DT_TABLE(struct bytes, struct bytes_key);
	double most_presence = 0, most_weight = 0;

	dt_vec_for_each(field, &d->type->fields)
		most_weight = DT_MAX(most_weight, sample_sum__weight((*field)->sum));

	dt_vec_for_each(use, &d->uses) {
		struct bytes *bytes =
			dt_table__findnew(&all, &(struct bytes_key){ use->member, use->offset });

		bytes->presence += share_of(d, use) * use->likelihood;
		bytes->write_presence += share_of(d, use) * use->write_likelihood;
		most_presence = DT_MAX(most_presence, bytes->presence);
	}
	dt_vec_for_each(use, &d->uses) {
		const struct bytes *bytes =
			dt_table__findnew(&all, &(struct bytes_key){ use->member, use->offset });
		u64 start = d->abi->members.at[use->member].start / 8 + use->offset;
		struct run *run = &d->runs.at[use->run];

		if (run->presence <= 0 ||
		    d->type->users.at[use->user] > d->type->users.at[run->user])
			run->user = use->user;
		run->presence = DT_MAX(run->presence, bytes->presence);
		run->write_presence = DT_MAX(run->write_presence, bytes->write_presence);
		use->is_hot = bytes->presence >= HOT_PRESENCE_SHARE * most_presence ||
			      own_weight(d->type, start) >= HOT_OWN_SHARE * most_weight;
		if (use->is_hot)
			note_hot_use(d, use, run);
	}
}

static u64 group_of(const struct access_model *d, const struct run *run)
{
	u64 start = d->abi->members.at[run->first].start / 8;
	const struct field_usage *most_written = NULL;

	if (run->write_presence <= WRITTEN_SHARE * run->presence)
		return 0;
	dt_vec_for_each(field, &d->type->fields) {
		if ((*field)->span.offset - start < run->size &&
		    (!most_written || (*field)->sum.writes > most_written->sum.writes))
			most_written = *field;
	}
	return 1 + (most_written && d->type->facts.is_shared ? most_written->sole_writer : 0);
}

static int compare_line_starts(const void *left, const void *right)
{
	const struct line_start *a = left, *b = right;

	return a->share != b->share ? DT_COMPARE(b->share, a->share) :
				      DT_COMPARE(a->offset, b->offset);
}

static void find_line_starts(struct access_model *d)
{
	struct line_start seen[MAX_CACHE_LINE];
	struct line_starts *line_starts = &d->line_starts;
	double all = 0, kept = 0;

	for (u64 i = 0; i < d->line_size; i++) {
		seen[i] =
			(struct line_start){ i, d->type->starts ? (double)d->type->starts[i] : !i };
		all += seen[i].share;
	}
	qsort(seen, d->line_size, sizeof(*seen), compare_line_starts);
	while (line_starts->count < MAX_LINE_STARTS &&
	       (!line_starts->count ||
		seen[line_starts->count].share >= MIN_LINE_START_SHARE * all)) {
		line_starts->at[line_starts->count] = seen[line_starts->count];
		kept += seen[line_starts->count++].share;
	}
	for (unsigned int i = 0; i < line_starts->count; i++)
		line_starts->at[i].share /= kept;
}

void access_model__build(struct access_model *model, const struct abi_layout *abi,
			 const struct type_usage *type, const struct constraints *constraints,
			 u64 line_size)
{
	DT_SCOPED u32 *run_of = dt_zalloc(abi->members.count, sizeof(*run_of));

	*model = (struct access_model){
		.type = type, .abi = abi, .constraints = constraints, .line_size = line_size
	};
	make_runs(model, run_of);
	make_uses(model, run_of);
	weigh_runs(model);
	dt_vec_for_each(run, &model->runs)
		run->group = group_of(model, run);
	find_line_starts(model);
}

void access_model__free(struct access_model *model)
{
	dt_vec__free(&model->runs);
	dt_vec__free(&model->uses);
}
