/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What to do about one struct's layout: a new order as C, or why there is none. */
#pragma once

#include "layout/arrange.h"

enum advice_verdict {
	ADVICE_REORDER,
	ADVICE_NO_GAIN,
	ADVICE_FIXED, /* its order cannot or should not change; there are no figures */
};

struct advised_member {
	const struct shape_member *member;
	u64 start;   /* in bits */
	u64 padding; /* the bytes to declare before it */
};

struct advice {
	enum advice_verdict verdict;
	const char *summary;
	DT_VEC(const char *) warnings, notes; /* sentences */
	struct figures before, after;	      /* `after` with ADVICE_REORDER only */
	/* With ADVICE_REORDER. */
	DT_VEC(struct advised_member) members;
	u64 end_padding;
	bool aligns; /* the struct to a line */
	struct dt_text code;
	struct shape shape;
	struct dt_arena arena;
	/* Between the steps of building it. */
	struct demand demand;
	struct arrangement found;
	bool has_neighbours;
};

struct advisor {
	const struct usage *usage; /* after usage__read_code() */
	const struct sharing *sharing;
	int parts_writes; /* 1 for always, -1 for never, 0 where the type is shared */
};

/* `constraints` is NULL where the source was not read. */
void advice__build(struct advice *advice, const struct advisor *advisor,
		   const struct type_usage *type, const struct constraints *constraints);
/* Its three steps. The second reads no type that the first has not, so many may run at once. */
void advice__prepare(struct advice *advice, const struct advisor *advisor,
		     const struct type_usage *type, const struct constraints *constraints);
void advice__search(struct advice *advice);
void advice__conclude(struct advice *advice);
/* The shape that constraints are numbered by. Returns why its order cannot change, or NULL. */
const char *advice__read_shape(struct shape *shape, struct dt_type *type);
void advice__free(struct advice *advice);
