// SPDX-License-Identifier: GPL-2.0-or-later
#include "cure/review.h"

bool review__select(struct review *review, const struct profile *profile,
		    const struct review_options *options, struct dt_error *error)
{
	*review = (struct review){ .advisor = { &review->usage, &review->sharing,
						options->parts_writes },
				   .percent_limit = options->percent_limit };
	if (!usage__build(&review->usage, profile, &options->usage, error))
		return false;
	object_counts__take(&review->object_counts, &review->usage, false);
	usage__select(&review->usage, options->percent_limit, &review->types);
	if (review->types.count > options->most_types) {
		review->nr_left_out = review->types.count - options->most_types;
		review->types.count = options->most_types;
	}
	return true;
}

static bool read_hottest(struct review *review, struct dt_error *error)
{
	type_usages hottest = { 0 };
	bool ok;

	dt_vec_for_each(path, &review->paths.all) {
		struct type_usage *type = path_usage__struct(path, &review->usage);

		if (type && usage__percent(&review->usage, path->sum) >= MIN_REMEDY_PERCENT)
			dt_vec__add(&hottest, type);
	}
	ok = !hottest.count || usage__read_code(&review->usage, &hottest, error);
	dt_vec__free(&hottest);
	return ok;
}

bool review__find_causes(struct review *review, const struct profile *profile,
			 const struct review_options *options, struct dt_error *error)
{
	if (!review__select(review, profile, options, error))
		return false;
	path_usages__build(&review->paths, &review->usage);
	object_counts__take(&review->object_counts, &review->usage, true);
	sharing__build(&review->sharing, &review->usage);
	sharing__drop_small(&review->sharing, &review->usage, SHARING_PERCENT_LIMIT);
	return read_hottest(review, error);
}

bool review__build(struct review *review, const struct profile *profile,
		   const struct review_options *options, struct dt_error *error)
{
	return review__find_causes(review, profile, options, error) &&
	       usage__read_code(&review->usage, &review->types, error);
}

struct diagnosis review__diagnose(const struct review *review, const struct path_usage *path)
{
	return diagnose(path, &(struct symptoms){ &review->advisor, &review->paths,
						  &review->object_counts });
}

void review__free(struct review *review)
{
	dt_vec__free(&review->types);
	path_usages__free(&review->paths);
	object_counts__free(&review->object_counts);
	sharing__free(&review->sharing);
	usage__free(&review->usage);
}
