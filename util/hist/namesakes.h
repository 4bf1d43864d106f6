/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tells apart the listed types that share a name, such as the `struct node` of two files. Each gets
 * a label with the first of these that its namesakes lack: its file and line, the object that uses
 * it, its file's whole path, its size, or its number among them.
 */
#pragma once

#include "profile/profile.h"

/* A zeroed one is empty. */
struct namesakes {
	DT_VEC(const struct location *) firsts; /* of each type */
	struct dt_map labels;			/* by type */
	struct dt_arena arena;
};

/* Notes that the location's type is listed. */
void namesakes__add(struct namesakes *namesakes, const struct location *location);
/* After the last was added. */
void namesakes__label(struct namesakes *namesakes);
/* Such as `struct node (list.c:12)`; only the name if no other has that. `namesakes` may be NULL.
 */
const char *namesakes__name(const struct namesakes *namesakes,
			    const struct annotated_data_type *type);
void namesakes__free(struct namesakes *namesakes);
