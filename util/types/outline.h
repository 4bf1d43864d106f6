/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A type's members and their members, flattened into the lines of a listing. */
#pragma once

#include "types/type.h"

struct dt_outline_line {
	const char *type_name;
	const char *name; /* with a bit-field's width; NULL if it has none */
	u64 offset, size;
	unsigned int depth; /* 0 for the type itself, which is first */
	bool is_open;	    /* it reaches past its size, as a flexible array does */
};

struct dt_outline {
	DT_VEC(struct dt_outline_line) lines;
	struct dt_arena arena;
};

static inline u64 dt_outline_line__end(const struct dt_outline_line *line)
{
	return line->is_open ? UINT64_MAX : line->offset + line->size;
}

void dt_type__outline(struct dt_type *type, struct dt_outline *outline);
void dt_outline__free(struct dt_outline *outline);
