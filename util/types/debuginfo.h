/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An object's DWARF, read on demand.
 *
 * libdw is not safe to share, so each thread has a dt_debuginfo of its own, with the units and
 * types that it has met. They all sit on one mapping of the file, and share one dt_index, which
 * says only which unit to ask.
 */
#pragma once

#include "base/hash.h"
#include "dwarf-aux.h"
#include "object/object.h"

struct dt_index;

struct dt_debuginfo {
	const struct dt_object *object;
	struct dt_index *index;
	Dwarf *dwarf, *alt; /* NULL where there is none */
	struct dt_map units, types, globals;
	DT_VEC(struct dt_unit *) all_units;
	struct dt_arena arena;

	/* The same thread's view of the nth library that the object needs; NULL after the last. */
	struct dt_debuginfo *(*library)(void *context, const struct dt_object *object, size_t nth);
	void *context;
};

struct dt_index *dt_index__new(void);
void dt_index__delete(struct dt_index *index);

struct dt_debuginfo *dt_debuginfo__new(const struct dt_object *object, struct dt_index *index);
void dt_debuginfo__delete(struct dt_debuginfo *info);

/* Each of these returns NULL if no unit has it. The last two read every unit, once. */
struct dt_unit *dt_debuginfo__unit_of_code(struct dt_debuginfo *info, u64 address);
struct dt_unit *dt_debuginfo__unit_of_data(struct dt_debuginfo *info, u64 address);
/* Also NULL if units define the name in different sizes. */
struct dt_unit *dt_debuginfo__unit_of_type(struct dt_debuginfo *info, u64 name_hash);
