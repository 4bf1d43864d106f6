// SPDX-License-Identifier: GPL-2.0-or-later
#include "cure/review.h"

/* A lighter diagnosis gets no cure, and one that is lighter than the second none that changes a
 * struct. */
#define MIN_CURE_PERCENT 0.2
#define MIN_LAYOUT_PERCENT 2.0

struct subject_key {
	const void *kind, *subject;
	u64 cause;
};

struct known_subject {
	struct subject_key key;
	size_t number; /* 1 + the index of its cure */
};

static bool select_types(struct review *review, const struct profile *profile,
			 const struct review_options *options, struct dt_error *error)
{
	*review = (struct review){ .advisor = { &review->seen.usage, options->parts_writes,
						&review->suggestions },
				   .percent_limit = options->percent_limit };
	if (!usage__build(&review->seen.usage, profile, &options->usage, error))
		return false;
	if (!options->omits_objects)
		object_counts__take(&review->object_counts, &review->seen.usage, false);
	usage__select(&review->seen.usage, options->percent_limit, &review->types);
	if (review->types.count > options->most_types) {
		review->nr_left_out = review->types.count - options->most_types;
		review->types.count = options->most_types;
	}
	return true;
}

static bool may_change_layout(const struct diagnosis *d)
{
	return d->type && (d->cause == CAUSE_CACHE_MISS || d->cause == CAUSE_BANDWIDTH) &&
	       !d->is_collector && diagnosis__percent(d) >= MIN_LAYOUT_PERCENT;
}

static bool read_hottest(struct review *review, const diagnoses *all, struct dt_error *error)
{
	DT_SCOPED type_usages hottest = { 0 };

	dt_vec_for_each(diagnosis, all) {
		if (may_change_layout(diagnosis))
			dt_vec__add(&hottest, diagnosis->type);
	}
	return !hottest.count || usage__read_code(&review->seen.usage, &hottest, error);
}

static void add_cure(struct review *review, struct cure cure, struct dt_table *subjects)
{
	struct known_subject new = { { cure.kind, cure.subject, cure.diagnosis.cause }, 0 },
			     *known = cure.subject ? dt_table__findnew(subjects, &new.key) : &new;

	if (known->number) {
		diagnosis__absorb(&review->cures.at[known->number - 1].diagnosis, &cure.diagnosis);
		cure__free(&cure);
		return;
	}
	dt_vec__add(&review->cures, cure);
	known->number = review->cures.count;
}

/* Sharing that is only suspected, or that only memory samples show, is no instruction's cause. */
static void add_other_findings(struct review *review)
{
	DT_SCOPED_MAP diagnosed = { 0 };

	dt_vec_for_each(cure, &review->cures)
		dt_map__set(&diagnosed, (uintptr_t)cure->diagnosis.finding, review);
	dt_vec_for_each(finding, &review->seen.sharing.findings) {
		if (!dt_map__get(&diagnosed, (uintptr_t)finding))
			dt_vec__add(&review->cures, cure__of_finding(finding, &review->seen.usage));
	}
}

static int compare_cures(const void *left, const void *right)
{
	const struct diagnosis *a = &((const struct cure *)left)->diagnosis,
			       *b = &((const struct cure *)right)->diagnosis;

	return a->sum.weight != b->sum.weight ? DT_COMPARE(b->sum.weight, a->sum.weight) :
	       a->finding != b->finding ? DT_COMPARE((uintptr_t)a->finding, (uintptr_t)b->finding) :
					  DT_COMPARE((uintptr_t)diagnosis__heaviest(a),
						     (uintptr_t)diagnosis__heaviest(b));
}

static bool find_cures(struct review *review, struct dt_error *error)
{
	DT_SCOPED diagnoses all = observations__diagnose(&review->seen);
	DT_SCOPED_TABLE subjects = DT_TABLE(struct known_subject, struct subject_key);
	bool ok = read_hottest(review, &all, error);

	dt_vec_for_each(diagnosis, &all)
		add_cure(review,
			 diagnosis__percent(diagnosis) >= MIN_CURE_PERCENT || diagnosis->finding ?
				 cure__find(*diagnosis, review) :
				 (struct cure){ .diagnosis = *diagnosis },
			 &subjects);
	add_other_findings(review);
	dt_vec__sort(&review->cures, compare_cures);
	dt_vec_for_each(cure, &review->cures) {
		dt_vec_for_each(part, &cure->diagnosis.parts)
			dt_map__set(&review->by_evidence, (uintptr_t)*part, cure);
	}
	return ok;
}

bool review__find_causes(struct review *review, const struct profile *profile,
			 const struct review_options *options, struct dt_error *error)
{
	if (!select_types(review, profile, options, error))
		return false;
	path_usages__build(&review->paths, &review->seen.usage);
	if (!options->omits_objects)
		object_counts__take(&review->object_counts, &review->seen.usage, true);
	return observations__find_causes(&review->seen, error) && find_cures(review, error);
}

bool review__build(struct review *review, const struct profile *profile,
		   const struct review_options *options, struct dt_error *error)
{
	bool ok = options->omits_causes ? select_types(review, profile, options, error) :
					  review__find_causes(review, profile, options, error);

	return ok && (options->omits_code ||
		      usage__read_code(&review->seen.usage, &review->types, error));
}

const struct cure *review__cure(const struct review *review, const struct path_usage *path)
{
	const struct path_site *heaviest = path->sites.at;

	dt_vec_for_each(site, &path->sites)
		heaviest = site->sum.weight > heaviest->sum.weight ? site : heaviest;
	return dt_map__get(&review->by_evidence,
			   (uintptr_t)observations__of_hit(&review->seen, heaviest->heaviest));
}

const struct suggestion *review__suggestion(const struct review *review,
					    struct type_usage *const *type)
{
	return advisor__suggestion(&review->advisor, type,
				   review->types.count - (size_t)(type - review->types.at));
}

void review__free(struct review *review)
{
	suggestions__free(&review->suggestions);
	dt_vec__free(&review->types);
	path_usages__free(&review->paths);
	object_counts__free(&review->object_counts);
	dt_vec_for_each(cure, &review->cures)
		cure__free(cure);
	dt_vec__free(&review->cures);
	dt_map__free(&review->by_evidence);
	observations__free(&review->seen);
}

struct sample_sum review__heaviest_finding(const struct review *review)
{
	dt_vec_for_each(cure, &review->cures) {
		if (cause__is_finding(cure->diagnosis.cause))
			return cure->diagnosis.sum;
	}
	return (struct sample_sum){ 0 };
}

struct sample_sum review__beyond_tlb(const struct review *review, const struct evidence **heaviest)
{
	struct sample_sum sum = { 0 };

	*heaviest = NULL;
	dt_table_for_each(const struct evidence, e, &review->seen.evidences.all) {
		if (!evidence__exceeds_tlb(e, &review->seen.evidences.hardware))
			continue;
		sample_sum__add(&sum, e->sum);
		*heaviest = !*heaviest || e->sum.weight > (*heaviest)->sum.weight ? e : *heaviest;
	}
	return sum;
}
