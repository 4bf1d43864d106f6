/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Cache lines in which one thread or CPU writes while another uses them.
 *
 * With data addresses that is seen (contention.c). Without, two threads may as well each have an
 * object of their own, so a pair of fields is a suspect only with a reason to think that they have
 * not (without-addresses.c).
 */
#pragma once

#include "cause/sharing/line-ranges.h"

#define SHARING_PERCENT_LIMIT 0.5 /* by default */
#define SHARING_NEEDS \
	(NEED_TYPES | NEED_PATHS | NEED_THREAD | NEED_CPU | NEED_DATA_SRC | NEED_ACCESSES)

enum sharing_kind {
	SHARING_FALSE,	 /* they use different bytes */
	SHARING_TRUE,	 /* the same bytes */
	SHARING_UNCLEAR, /* the recording does not show which */
	SHARING_KINDS,
};

/* From the weakest. Those before GROUNDS_ADDRESS make suspects. */
enum grounds {
	GROUNDS_NONE,
	GROUNDS_DIVIDED, /* each has its own fields of the type */
	GROUNDS_GLOBAL,	 /* it is one variable */
	GROUNDS_ADDRESS,
	GROUNDS_HITM,
};

/* How the bytes that contend lie to each other. */
enum placement_kind {
	PLACED_IN_ONE_OBJECT,
	PLACED_IN_NEIGHBOURS, /* in an array or on the heap, which are smaller than their lines */
	PLACED_IN_MISALIGNED, /* neighbours that are whole lines, but start in the middle of one */
	PLACED_BY_CHANCE,     /* globals, or objects of different kinds */
	PLACED_IN_SAME_BYTES,
	PLACEMENTS,
};

struct placement {
	enum placement_kind kind;
	struct dt_type *type; /* of the objects, or NULL */
	u64 size, start;      /* theirs, and where in a line one starts */
};

/* A field's part in a finding. */
struct finding_field {
	const struct field_usage *field;
	const struct path *path;
	const char *variable; /* or NULL */
	struct sample_sum sum;
	u64 hitms;
	const struct hit *heaviest;
	DT_VEC(struct accessor) accessors;
};

struct finding {
	enum sharing_kind kind;
	enum grounds grounds;
	struct placement placement;
	struct sample_sum sum;
	u64 hitms;
	u64 nr_lines; /* 0 without addresses */
	DT_VEC(struct finding_field) fields;
};

/* Small objects that contenders write at once, in different lines only by the luck of their
 * allocation.
 */
struct near_miss {
	const struct path *path; /* NULL if there is none */
	u64 distance, samples;
};

struct sharing {
	DT_VEC(struct finding) findings; /* the heaviest first */
	struct near_miss near_miss;	 /* the heaviest */
	bool has_addresses, has_hitm;
	size_t nr_dropped;
	size_t nr_accessors; /* that use any range */
	double unjudged;     /* the weight of fields that several write, in a recording with no
				addresses */
};

/* It also sets `is_shared` of the usage's types, and `sole_writer` of their fields. */
void sharing__build(struct sharing *sharing, const struct usage *usage);
/* Drops the findings below this percentage that have no HITM. */
void sharing__drop_small(struct sharing *sharing, const struct usage *usage, double percent);
void sharing__free(struct sharing *sharing);
/* Sets `has_shared_neighbours` of the types in its findings. */
void sharing__mark_neighbours(const struct sharing *sharing, const struct usage *usage);

/* names.c. The heaviest field after this one, which may be NULL; and printable names for them, and
 * for their objects. */
const struct finding_field *finding__next_field(const struct finding *finding,
						const struct finding_field *after);
void add_finding_fields(struct dt_text *text, const struct finding *finding);
void add_finding_objects(struct dt_text *text, const struct finding *finding);
/* What a finding is called, and why it is thought so. */
const char *finding__title(const struct finding *finding);
const char *finding__grounds(const struct finding *finding);

static inline bool finding__is_suspect(const struct finding *finding)
{
	return finding->grounds < GROUNDS_ADDRESS;
}
