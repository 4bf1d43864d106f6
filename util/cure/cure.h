/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What would make some data cost less. A cure is a proposal: nothing here measures it, and none
 * says what it would gain. A new one is a file that defines a cure_kind, and a row in CURES.
 */
#pragma once

#include "cause/diagnosis.h"
#include "layout/suggestion.h"

/* The first that fits is taken. */
/* clang-format off */
#define CURES(row) \
	row(cure_part_members) row(cure_pad_objects) row(cure_align_objects) \
	row(cure_separate_objects) row(cure_pass_reference) row(cure_split_data) \
	row(cure_fewer_atomics) row(cure_align_field) row(cure_match_stores) \
	row(cure_keep_buffer) row(cure_reuse_objects) row(cure_collect_less) \
	row(cure_pad_stride) row(cure_swap_loops) row(cure_huge_pages) \
	row(cure_own_array) row(cure_reorder) row(cure_shrink) row(cure_fewer_bytes) \
	row(cure_flat_container) row(cure_fewer_steps) row(cure_prefetch)
/* clang-format on */

struct review;

#define MAX_LINKS 4

struct cure {
	const struct cure_kind *kind; /* NULL if none fits */
	struct diagnosis diagnosis;
	struct dt_text words; /* printable */
	const void *subject;  /* two cures of one kind and one subject are one; or NULL */
	const struct evidence
		*chain[MAX_LINKS + 1]; /* loads that wait for each other, and then NULL */
};

#define FOR(cause) (1u << CAUSE_##cause)
#define FOR_SHARING (FOR(FALSE_SHARING) | FOR(TRUE_SHARING))

struct cure_kind {
	const char *name;    /* in JSON */
	unsigned int causes; /* that it may fit */
	/* Fills the cure and returns true, or leaves it as it is. */
	bool (*propose)(struct cure *cure, const struct review *review);
	const char *command; /* that goes on with the struct; NULL where the code tells more */
};

#define DECLARE_CURE(kind) extern const struct cure_kind kind;
CURES(DECLARE_CURE)

/* The cure takes over the diagnosis. */
struct cure cure__find(struct diagnosis diagnosis, const struct review *review);
/* One that has no parts. */
struct cure cure__of_finding(const struct finding *finding, const struct usage *usage);
void cure__free(struct cure *cure);

/* Whether a new layout saves enough of the cache lines, or of the size. Its subject is then the
 * struct. */
bool cure__saves(struct cure *cure, double before, double after);
/* The struct's new order, if its code was read and that gains anything; else NULL. */
const struct suggestion *cure__new_order(const struct cure *cure, const struct review *review);
/* Whether it is for a finding of sharing whose fields lie in this way. */
bool cure__is_for(const struct cure *cure, enum placement_kind placement);
/* Adds `prefix` and the file and line at this distance from the access. False if that has none. */
bool cure__add_place(struct cure *cure, const char *prefix, const struct evidence *e, s32 distance);
/* Adds a sentence if the type is a struct of Go or Rust that gets a suggestion. It may be NULL. */
void cure__point_to_suggestion(struct cure *cure, struct dt_type *type);
/* Adds a sentence if the struct's new order needs more than moving its members. */
void cure__add_order_condition(struct cure *cure);
/* Whether the finding's data is of Go, in which nothing can ask for an alignment. */
bool cure__cannot_align(const struct cure *cure);
/* Whether `layout --patch` takes the struct's language, and its program. */
bool type_usage__can_be_patched(const struct type_usage *type);

/* chain.c. Fills the chain that the heaviest part is a link of, and returns its first link. */
const struct evidence *cure__find_chain(struct cure *cure);
/* Adds a sentence if the chain ends as in `struct entry.key` and then `struct entry.key[]`, or
 * compares that. */
void cure__add_key_advice(struct cure *cure);

/* huge-pages.c. Whether the access misses in far more small pages than the TLB holds. */
bool evidence__exceeds_tlb(const struct evidence *e, const struct hardware *hardware);
/* How to get huge pages for a program's heap. */
void add_huge_page_advice(struct dt_text *text, const struct evidence *e,
			  const struct profile *profile);
