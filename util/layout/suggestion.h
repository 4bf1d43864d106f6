/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What to do about one struct's layout: a new order as source, or why there is none. */
#pragma once

#include "layout/arrange.h"

#define GENERIC_WARNING \
	"It is generic, and this is one instance of it. Keep its parameters; with other arguments, the offsets differ."

enum suggestion_verdict {
	SUGGESTION_REORDER,
	SUGGESTION_NO_GAIN,
	SUGGESTION_FIXED, /* its order cannot or should not change; there are no figures */
};

struct suggested_member {
	const struct abi_member *member;
	u64 start;   /* in bits */
	u64 padding; /* the bytes to declare before it */
};

struct suggestion {
	enum suggestion_verdict verdict;
	const char *summary;
	DT_VEC(const char *) warnings, notes; /* sentences */
	struct layout_cost before, after;     /* `after` with SUGGESTION_REORDER only */
	/* With SUGGESTION_REORDER. */
	DT_VEC(struct suggested_member) members;
	u64 end_padding;
	bool aligns; /* the struct to a line */
	struct dt_text code;
	struct abi_layout abi;
	struct dt_arena arena;
	/* Between the steps of building it. */
	struct access_model model;
	struct arrangement found;
};

struct advisor {
	const struct usage *usage; /* after usage__read_code() */
	int parts_writes;	   /* 1 for always, -1 for never, 0 where the type is shared */
	struct suggestions {
		struct dt_map by_type;
		DT_VEC(struct suggestion *) all;
	} * made; /* without constraints */
};

/* `constraints` is NULL where the source was not read. */
void suggestion__build(struct suggestion *suggestion, const struct advisor *advisor,
		       const struct type_usage *type, const struct constraints *constraints);
/* Its three steps. The second reads no type that the first has not, so many may run at once. */
void suggestion__prepare(struct suggestion *suggestion, const struct advisor *advisor,
			 const struct type_usage *type, const struct constraints *constraints);
void suggestion__search(struct suggestion *suggestion);
void suggestion__conclude(struct suggestion *suggestion);
/* The ABI layout that constraints are numbered by. Returns why its order cannot change, or NULL. */
const char *suggestion__read_abi(struct abi_layout *abi, struct dt_type *type);
/* Whether the type is a struct whose order a suggestion may change. */
bool suggestion__is_possible(struct dt_type *type);
void suggestion__free(struct suggestion *suggestion);

/*
 * advisor.c. Makes the missing suggestions for the first hundred or so of these types, on all
 * threads. One thread first does `work`, unless that is NULL; it may read types.
 */
void advisor__search(const struct advisor *advisor, struct type_usage *const *types, size_t count,
		     void (*work)(void *context), void *context);
/* The suggestion for the first type. If that is missing, the others are searched beside it. */
const struct suggestion *advisor__suggestion(const struct advisor *advisor,
					     struct type_usage *const *types, size_t count);
void suggestions__free(struct suggestions *suggestions);
