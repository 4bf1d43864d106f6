/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Cache lines in which one thread or CPU writes while another uses them.
 *
 * With data addresses that is seen. Without, two threads may as well each have an object of their
 * own, so a pair of fields is a suspect only with a reason to think that they have not.
 */
#pragma once

#include "hist/spots.h"

#define SHARING_PERCENT_LIMIT 0.5 /* by default */
#define SHARING_NEEDS \
	(NEED_TYPES | NEED_PATHS | NEED_THREAD | NEED_CPU | NEED_SOURCE | NEED_ADDRESS)

enum sharing_kind {
	SHARING_FALSE,	 /* they use different bytes */
	SHARING_TRUE,	 /* the same bytes */
	SHARING_UNCLEAR, /* the recording does not show which */
	SHARING_KINDS,
};

/* From the weakest. Those before EVIDENCE_ADDRESS make suspects. */
enum evidence {
	EVIDENCE_NONE,
	EVIDENCE_SMALL, /* several write a field of objects or elements that are smaller than a line
			 */
	EVIDENCE_ATOMIC,  /* the write is atomic */
	EVIDENCE_DIVIDED, /* each has its own fields of the type */
	EVIDENCE_GLOBAL,  /* it is one variable */
	EVIDENCE_ADDRESS,
	EVIDENCE_HITM,
};

/* A field's part in a finding. */
struct party {
	const struct field_usage *field;
	const char *variable; /* or NULL */
	struct heat heat;
	u64 hitms;
	const struct hit *heaviest;
	DT_VEC(struct actor) actors;
};

struct finding {
	enum sharing_kind kind;
	enum evidence evidence;
	struct heat heat;
	u64 hitms;
	u64 nr_lines; /* 0 without addresses */
	DT_VEC(struct party) parties;
};

struct sharing {
	DT_VEC(struct finding) findings; /* the heaviest first */
	bool has_addresses, has_hitm;
	size_t nr_dropped;
	size_t nr_actors; /* that use any spot */
	struct dt_map shared_types, sole_writers;
};

void sharing__build(struct sharing *sharing, const struct usage *usage);
/* Drops the findings below this percentage that have no HITM. */
void sharing__drop_small(struct sharing *sharing, const struct usage *usage, double percent);
void sharing__free(struct sharing *sharing);
/* Whether objects of the type are written by one and used by another, whatever lines its fields are
 * in. */
bool sharing__is_shared(const struct sharing *sharing, const struct type_usage *type);
/* Equal for fields that one and the same thread writes; 0 where several do, or none. */
u64 sharing__sole_writer(const struct sharing *sharing, const struct field_usage *field);

static inline bool finding__is_suspect(const struct finding *finding)
{
	return finding->evidence < EVIDENCE_ADDRESS;
}
