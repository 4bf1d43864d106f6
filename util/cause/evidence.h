/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the samples show of one instruction on one path. Causes are told from this.
 *
 * An instruction stalls if it has far more samples than its neighbours, which run about as often.
 * That is a miss only if its addresses seldom repeat: a stall on a few cache lines has another
 * cause.
 */
#pragma once

#include "cause/sharing/sharing.h"
#include "hist/motion.h"
#include "profile/data-source.h"

/* The recorded machine. Usual figures stand in for those that the recording lacks. */
struct hardware {
	u64 line, first_cache, second_cache; /* in bytes */
	u32 ways;			     /* of the first cache */
	u32 tlb_entries;
};

/* A loop is short if it has fewer instructions than this that touch no memory. */
#define SHORT_LOOP 8

/* The CPU fetches ahead of steps up to this many cache lines. */
#define MAX_FETCHED_STEP 8

enum stall {
	STALL_NO,
	STALL_PERHAPS,
	STALL_YES,
};

enum reuse {
	REUSE_UNKNOWN,
	REUSE_OFTEN,  /* what its loop touches stays in the first cache */
	REUSE_SELDOM, /* it does not */
};

/* What a PMU says of an instruction's accesses. */
struct levels {
	u64 samples, served[MEMORY_LEVELS];
	double latency, beyond_first, beyond_second, of_walks,
		of_blocks; /* and the parts of that */
};

/* The keys of a table have no padding. */
struct evidence_key {
	const struct dso *dso;
	u64 address;
	const struct path *path;
	u32 naming_call, client;
	u32 service;
	u32 event; /* 1 + one that is neither time nor memory, such as page faults; else 0 */
};

struct evidence {
	struct evidence_key key;
	const struct hit *hit; /* the heaviest */
	const struct location *location;
	struct sample_sum sum; /* of the events that count, as the filters leave it */
	u64 samples;	       /* of time, whatever the filters leave */

	enum stall stall;
	double stall_ratio; /* its samples over those of a neighbour that touches no memory */
	struct levels levels;

	/* The rest is only for one that may stall. */
	struct access_list accesses; /* its own */
	struct footprint footprint;  /* of those; if they are few, that of its path */
	enum reuse reuse;
	u64 used; /* the bytes of all cache lines that its loop touches; 0 if that is not known */
	struct motion motion;

	const struct finding *sharing; /* that it is part of, or NULL */
	u8 cause;
};

struct evidences {
	struct hardware hardware;
	struct dt_table all;
	u32 *of_hit; /* 1 + an index */
	struct access_groups accesses, next_steps;
	u64 span; /* of all data that the program was seen to touch, as in a footprint */
};

void evidences__gather(struct evidences *evidences, const struct usage *usage,
		       const struct sharing *sharing);
void evidences__free(struct evidences *evidences);

/* stalls.c and reuse.c, the steps of the first. */
void evidences__find_stalls(struct evidences *evidences, const struct profile *profile);
void evidences__find_reuse(struct evidences *evidences, const struct usage *usage);

static inline struct evidence *evidences__of_hit(const struct evidences *evidences,
						 const struct profile *profile,
						 const struct hit *hit)
{
	return dt_table__at(&evidences->all, evidences->of_hit[hit - profile->hits.at] - 1);
}

static inline const struct dt_surroundings *evidence__surroundings(const struct evidence *e)
{
	return &dt_answer__addressing(&e->location->answer)->surroundings;
}

static inline bool evidence__touches_memory(const struct evidence *e)
{
	return (e->location->answer.reads || e->location->answer.writes) &&
	       !e->hit->key.is_named_by_client;
}

/* For finding the evidence on an instruction at this distance, under the same call. */
static inline u64 evidence__key_of_code(const struct evidence *e, s64 distance)
{
	return dt_hash_mix(dt_hash_mix(e->key.naming_call, (uintptr_t)e->key.dso),
			   e->key.address + (u64)distance);
}

enum dt_pattern evidence__pattern(const struct evidence *e);
/* The bytes by which each pass of its loop moves it; 0 if that is not known. */
u64 evidence__step(const struct evidence *e);
/* Whether its inner loop goes down a column of a matrix that is stored by rows. */
bool evidence__is_on_column(const struct evidence *e, const struct hardware *hardware);
/* Whether most of its samples were seen to be on huge pages. */
bool evidence__is_on_huge_pages(const struct evidence *e);
/* The code that its author would look at. */
const struct map_symbol *evidence__code(const struct evidence *e, const struct profile *profile);
