/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The last stage: a recording, boiled down to how many samples each distinct address has, and what
 * it touches. It is frozen: all that reads it takes it as const.
 */
#pragma once

#include "profile/answers.h"
#include "profile/sample-sum.h"

/* What tells a type from others of its name. */
struct type_origin {
	const char *file; /* that defines it; or NULL */
	int line;
	u64 size;
};

/* One type for all units and objects that have it, under the name that most samples gave it. */
struct annotated_data_type {
	struct dt_type *type; /* NULL for those in parentheses, such as (unknown) */
	const char *name;
	bool keeps_offsets; /* without a type: for a slab cache, an allocation site or a sum of
			       recordings */
	const struct type_origin *kept_origin; /* in a sum of recordings; or NULL */
	struct spelling {
		struct dt_type *type;
		u64 samples;
		struct spelling *next;
	} * spellings;
};

extern const struct annotated_data_type unknown_type, stack_operation_type, stack_canary_type;

struct location {
	struct location_key key;
	struct map_symbol sampled, blamed; /* as in an answered_location */
	struct dt_answer answer;
	u64 samples; /* 0 for one that is only in call chains, or filtered out */
	const struct annotated_data_type *data_type;
	const struct path *path; /* with NEED_PATHS; callers may give a hit a better one */
	struct dt_position line; /* with NEED_LINES */
	u64 cache_line;		 /* of the type, counted from its start */
	u32 alloc_site;		 /* that stands in for its type; or 0 */
	/* In a sum of recordings: the type's first build lacks the field, so the offset and the
	 * cache line are those of another. */
	bool is_of_other_build;
};

struct hit {
	struct hit_key key;
	struct hit_tally tally;
	const struct location *location; /* NULL if it is filtered out */
};

struct profile {
	const struct profile_options *options;
	const struct session *session;
	struct resolver *resolver; /* for what only some rows need, such as source lines */
	const struct counts *counts;
	unsigned int needs;
	bool is_merged; /* from several recordings, so it has only names and sums */
	struct location_list {
		const struct location *at;
		size_t count;
	} locations;
	struct hit_list {
		const struct hit *at;
		size_t count;
	} hits;
	const struct map_symbol *calls;
	struct accesses accesses, next_steps;
	const char *const *causes;  /* by hit: its name. Only in the copy that cause/ makes */
	const exact_weight *scales; /* by event: the weight of each unit of cost */
	struct dt_arena arena;
};

void profile__build(struct profile *profile, const struct counts *counts,
		    const struct answers *answers, struct resolver *resolver);
void profile__free(struct profile *profile);

/* data-types.c */
/* Equal for the spellings of one type or path, as `Box<long unsigned int>` and `Box<unsigned
 * long>`. */
u64 spelling_key(const char *name);
/* One recording may know a struct by a typedef, and another by its tag. `type` may be NULL. */
const char *type_matching_name(struct dt_type *type, const char *name);
bool type_has_name(struct dt_type *type, const char *name);
bool annotated_data_type__has_name(const struct annotated_data_type *type, const char *name);
/* All zero for those in parentheses. It may have to read debug info. */
struct type_origin annotated_data_type__origin(const struct annotated_data_type *type);
/* Says that no sample has a type of this name, and returns false. */
bool profile__fail_for_type(const struct profile *profile, const char *name,
			    struct dt_error *error);

static inline bool annotated_data_type__has_offsets(const struct annotated_data_type *type)
{
	return type->type || type->keeps_offsets;
}

/* The hit is one that the filters leave. */
static inline struct sample_sum profile__sum_of(const struct profile *profile,
						const struct hit *hit)
{
	const struct dt_answer *answer = &hit->location->answer;

	return (struct sample_sum){ hit->tally.cost * profile->scales[hit->key.event],
				    hit->tally.samples, hit->tally.period,
				    answer->writes ? hit->tally.samples : 0,
				    answer->writes && answer->is_atomic ? hit->tally.samples : 0 };
}

static inline bool profile__shows_event(const struct profile *profile, const struct evsel *evsel)
{
	return !profile->options->event || !strcmp(profile->options->event, evsel->name);
}

static inline const struct location *profile__location(const struct profile *profile, u32 number)
{
	return &profile->locations.at[number - 1];
}

static inline const struct path *hit__path(const struct hit *hit)
{
	return hit->key.path ? hit->key.path : hit->location->path;
}

static inline const struct hit *profile__hit_of(const struct profile *profile,
						const struct access *access)
{
	return &profile->hits.at[access->hit];
}

/* NULL for 0. */
static inline const struct map_symbol *profile__call(const struct profile *profile, u32 number)
{
	return number ? &profile->calls[number - 1] : NULL;
}

/* The code that its author would look at: the call that named the data, else the instruction. */
static inline const struct map_symbol *profile__code_of(const struct profile *profile,
							const struct hit_key *hit,
							const struct location *location)
{
	return hit->naming_call ? profile__call(profile, hit->naming_call) : &location->blamed;
}

static inline const struct frame *profile__frame(const struct profile *profile, u32 number)
{
	return dt_table__at(&profile->counts->frames, number - 1);
}

static inline const struct location *profile__frame_location(const struct profile *profile,
							     u32 number)
{
	return profile__location(profile, profile__frame(profile, number)->location);
}
