// SPDX-License-Identifier: GPL-2.0-or-later
#include "cure/review.h"

bool review__select(struct review *review, const struct profile *profile,
		    const struct review_options *options, struct dt_error *error)
{
	*review = (struct review){ .advisor = { &review->seen.usage, &review->seen.sharing,
						options->parts_writes, &review->suggestions },
				   .percent_limit = options->percent_limit };
	if (!usage__build(&review->seen.usage, profile, &options->usage, error))
		return false;
	object_counts__take(&review->seen.object_counts, &review->seen.usage, false);
	usage__select(&review->seen.usage, options->percent_limit, &review->types);
	if (review->types.count > options->most_types) {
		review->nr_left_out = review->types.count - options->most_types;
		review->types.count = options->most_types;
	}
	return true;
}

static bool read_hottest(struct review *review, struct dt_error *error)
{
	DT_SCOPED type_usages hottest = { 0 };
	bool ok;

	dt_vec_for_each(path, &review->seen.paths.all) {
		struct type_usage *type = path_usage__struct(path, &review->seen.usage);

		if (type && usage__percent(&review->seen.usage, path->sum) >= MIN_CAUSE_PERCENT)
			dt_vec__add(&hottest, type);
	}
	ok = !hottest.count || usage__read_code(&review->seen.usage, &hottest, error);
	if (ok)
		advisor__search(&review->advisor, hottest.at, hottest.count, NULL, NULL);
	return ok;
}

bool review__find_causes(struct review *review, const struct profile *profile,
			 const struct review_options *options, struct dt_error *error)
{
	if (!review__select(review, profile, options, error))
		return false;
	path_usages__build(&review->seen.paths, &review->seen.usage);
	object_counts__take(&review->seen.object_counts, &review->seen.usage, true);
	sharing__build(&review->seen.sharing, &review->seen.usage);
	sharing__drop_small(&review->seen.sharing, &review->seen.usage, SHARING_PERCENT_LIMIT);
	return read_hottest(review, error);
}

bool review__build(struct review *review, const struct profile *profile,
		   const struct review_options *options, struct dt_error *error)
{
	return review__find_causes(review, profile, options, error) &&
	       usage__read_code(&review->seen.usage, &review->types, error);
}

struct cure review__cure(const struct review *review, const struct path_usage *path)
{
	return cure__find(diagnose(path, &review->seen), review);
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
	path_usages__free(&review->seen.paths);
	object_counts__free(&review->seen.object_counts);
	sharing__free(&review->seen.sharing);
	usage__free(&review->seen.usage);
}
