/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Why the time at an instruction passed. A cause is inferred from the samples, and none is claimed
 * that they do not carry. A new one is a file that defines a cause_kind, and a row in CAUSES.
 */
#pragma once

#include "cause/evidence.h"
#include "hist/objects.h"
#include "hist/path-usage.h"

/* The first that holds is taken. */
/* clang-format off */
#define CAUSES(row) \
	row(CAUSE_PAGE_FAULT, cause_page_fault) \
	row(CAUSE_ALLOCATOR, cause_allocator) \
	row(CAUSE_FALSE_SHARING, cause_false_sharing) \
	row(CAUSE_TRUE_SHARING, cause_true_sharing) \
	row(CAUSE_SPLIT_ACCESS, cause_split_access) \
	row(CAUSE_ATOMIC, cause_atomic) \
	row(CAUSE_STORE_FORWARDING, cause_store_forwarding) \
	row(CAUSE_SET_CONFLICT, cause_set_conflict) \
	row(CAUSE_TLB_MISS, cause_tlb_miss) \
	row(CAUSE_BANDWIDTH, cause_bandwidth) \
	row(CAUSE_WORKING, cause_working) \
	row(CAUSE_CACHE_MISS, cause_cache_miss) \
	row(CAUSE_UNKNOWN, cause_unknown)
/* clang-format on */

#define CAUSE_CONSTANT(constant, kind) constant,
enum cause {
	CAUSES(CAUSE_CONSTANT) NR_CAUSES
};

/* The sums that causes are inferred from, and the causes. It stays where it was filled. */
struct observations {
	struct usage usage;
	struct sharing sharing;
	struct evidences evidences;
	struct sample_sum shares[NR_CAUSES];
	struct profile with_causes; /* a copy of the profile, for sorting by them */
};

struct cause_kind {
	const char *name;
	bool is_waiting; /* for memory */
	bool (*holds)(const struct evidence *e, const struct observations *seen);
	/* Adds printable sentences. */
	void (*add_grounds)(struct dt_text *text, const struct evidence *e,
			    const struct observations *seen);
};

#define DECLARE_CAUSE(constant, kind) extern const struct cause_kind kind;
CAUSES(DECLARE_CAUSE)

const struct cause_kind *cause__kind(enum cause cause);

/* The usage is built, from a profile that was loaded with NEED_CAUSES. */
bool observations__find_causes(struct observations *seen, struct dt_error *error);
/* It builds the usage too. Free them even if this fails. */
bool observations__take(struct observations *seen, const struct profile *profile,
			const struct usage_options *options, struct dt_error *error);
void observations__free(struct observations *seen);
/* The share of the causes that wait for memory. */
struct sample_sum observations__waiting(const struct observations *seen);

static inline const struct evidence *observations__of_hit(const struct observations *seen,
							  const struct hit *hit)
{
	return evidences__of_hit(&seen->evidences, seen->usage.profile, hit);
}

/* Adds why it has its cause, as printable sentences. */
void evidence__add_grounds(const struct evidence *e, struct dt_text *text,
			   const struct observations *seen);
/* The heaviest on the instruction, or NULL if that has no samples. */
const struct evidence *observations__at(const struct observations *seen,
					const struct map_symbol *code);

/* Whether there is something to cure. */
static inline bool cause__is_finding(enum cause cause)
{
	return cause != CAUSE_WORKING && cause != CAUSE_UNKNOWN;
}

/* counted-events.c. What each sample of an event that is not time stands for, as that of page
 * faults. */
enum cause evsel__cause(const struct evsel *evsel);
/* store-forwarding.c. The struct whose other stores must be known before that cause is tried, or
 * NULL. */
struct type_usage *evidence__forwarded_type(const struct evidence *e, const struct usage *usage);
/* bandwidth.c. Whether it goes through long runs of memory in order. */
bool evidence__streams(const struct evidence *e, const struct hardware *hardware);
/* cache-miss.c. As in "about 3 MiB of cache lines" or "addresses that are spread over 90 MiB". */
void add_extent(struct dt_text *text, const struct evidence *e);

/* patterns.c. One word for JSON, and a sentence. */
const char *pattern__name(enum dt_pattern pattern);
const char *pattern__sentence(enum dt_pattern pattern);
