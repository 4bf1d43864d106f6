/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The names, offsets and sizes in a type, at all depths. This copy outlasts its recording, so a
 * member of one build can be looked up in another. Equal shapes are one object.
 */
#pragma once

#include "merge/member-ref.h"

struct shape;

/* A zeroed one is empty. */
struct shapes {
	struct dt_map by_content;
	struct dt_map by_type; /* of the open recording */
	struct dt_arena arena;
};

const struct shape *shapes__of(struct shapes *shapes, struct dt_type *type);
/* Before the recording whose types were given is closed. */
void shapes__forget_types(struct shapes *shapes);
void shapes__free(struct shapes *shapes);

/* Finds where a place of `own` is in `other`. Returns false if that lacks the member or element,
 * or has it with another shape. */
bool shape__translate(const struct shape *own, const struct member_ref *place,
		      const struct shape *other, u64 *offset);
