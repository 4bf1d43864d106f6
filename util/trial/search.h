/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which cures to keep. It screens all, combines the best, drops what adds nothing, and then times
 * that one choice in fresh runs. The best of many trials looks better than it is, so only the last
 * step can claim a gain. It knows runs only through `struct bench`, so a test can simulate them.
 */
#pragma once

#include "base/text.h"
#include "trial/statistics.h"

/* A setting of the environment. */
struct setting {
	const char *name;
	const char *assignments[2]; /* as NAME=value; the second may be NULL */
	bool has_huge_pages;
};

/* A choice takes one trial of each family, but any number of layouts. */
enum family {
	FAMILY_SETTING,
	FAMILY_HUGE_PAGES,
	FAMILY_PREFETCH,
	FAMILY_LAYOUT,
	FAMILY_PART, /* one edit of a trial that has several; that trial is the surer guide */
	FAMILY_COMBINED,
};

enum outcome {
	OUTCOME_UNTRIED, /* the time ran out */
	OUTCOME_FAILED,
	OUTCOME_UNCLEAR,
	OUTCOME_WORSE,
	OUTCOME_BETTER,
};

/* Of one run, or sums. */
struct figures {
	double score; /* the logarithm of what is to be small */
	double wall, cpu, memory, metric;
	unsigned int runs;
};

struct trial {
	const char *name;
	enum family family;
	const struct setting *setting; /* or NULL */
	u64 edits;		       /* as in a selection */
	unsigned int distance;

	enum outcome outcome;
	differences gains; /* the other's score minus its own, for each round */
	struct estimate gain;
	struct figures own, other;
	bool is_prepared, is_tested, is_running;
	const char *failure; /* a clause; or NULL */
	struct dt_text log;
	unsigned int layer; /* the bench's */
};

typedef DT_VEC(struct trial *) trials;

/* The first three set the trial's failure if they return false. */
struct bench {
	bool (*prepare)(struct bench *bench, struct trial *trial);
	bool (*run)(struct bench *bench, struct trial *trial, struct figures *figures);
	bool (*test)(struct bench *bench, struct trial *trial);
	double (*now)(struct bench *bench); /* in seconds */
	const char *stage;		    /* for showing progress */
	bool is_broken;			    /* nothing more can be measured */
};

struct search_for_gain {
	struct bench *bench;
	double deadline, run_time;
	unsigned short seed[3];
	struct trial plain;
	trials all;	      /* the caller adds those to screen, the likeliest first */
	struct trial *choice; /* with the figures of the fresh runs; or NULL */
	bool was_hurried;     /* some had too few runs */
	bool had_huge_pages;  /* the last run or test */
	struct dt_arena arena;
};

struct trial *search__add(struct search_for_gain *search, struct trial trial);
void search__run(struct search_for_gain *search);
void search__free(struct search_for_gain *search);

static inline bool search__has_gain(const struct search_for_gain *search)
{
	return search->choice && search->choice->outcome == OUTCOME_BETTER;
}

/* Whether all that the trial changes is part of the result. */
static inline bool search__keeps(const struct search_for_gain *search, const struct trial *trial)
{
	const struct trial *choice = search->choice;

	return search__has_gain(search) && (!trial->setting || trial->setting == choice->setting) &&
	       !(trial->edits & ~choice->edits) &&
	       (trial->family != FAMILY_PREFETCH || trial->distance == choice->distance);
}
