/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The instructions that have one cause and would have one cure: the members of a struct, the links
 * of a chain, or a collector. Users see it as a finding. What has no cause to cure goes by its
 * path.
 */
#pragma once

#include "cause/cause.h"

/* A path's part in a diagnosis. */
struct diagnosed_path {
	const struct path *path;
	struct sample_sum sum;
};

/* Code that the kernel or the allocator works for. */
struct client {
	const struct map_symbol *code;
	struct sample_sum sum;
};

struct diagnosis {
	const struct usage *usage;
	enum cause cause;
	struct sample_sum sum;
	DT_VEC(const struct evidence *) parts; /* the heaviest first */
	DT_VEC(struct diagnosed_path) paths;   /* the same */
	DT_VEC(struct client) clients;	       /* the same */
	const struct finding *finding;	       /* of sharing, or NULL; it may have no parts */
	struct type_usage *type; /* the struct that the heaviest part touches, or NULL */
	bool is_collector;	 /* the program's own, by the names of its files */
};

typedef DT_VEC(struct diagnosis) diagnoses;

/* The heaviest first. */
diagnoses observations__diagnose(const struct observations *seen);
/* Takes over the other's parts, and frees it. */
void diagnosis__absorb(struct diagnosis *diagnosis, struct diagnosis *other);
void diagnosis__free(struct diagnosis *diagnosis);

/* Equal, in any recording, for instructions that are always in one diagnosis. */
u64 evidence__group_name(const struct evidence *e, const struct observations *seen);
/* Whether the one's address is made from what the other loads. */
bool evidence__waits_for(const struct evidence *user, const struct evidence *load);

static inline const struct evidence *diagnosis__heaviest(const struct diagnosis *diagnosis)
{
	return diagnosis->parts.count ? diagnosis->parts.at[0] : NULL;
}

static inline const struct profile *diagnosis__profile(const struct diagnosis *diagnosis)
{
	return diagnosis->usage->profile;
}

static inline double diagnosis__percent(const struct diagnosis *diagnosis)
{
	return usage__percent(diagnosis->usage, diagnosis->sum);
}
