/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the C++ ABI makes of a class. */
#pragma once

#include "types/type.h"

/* A virtual method, or the distance to a virtual base. */
struct dt_vtable_entry {
	s64 offset; /* from where the vtable pointer points; a base's is negative */
	struct dt_type *type;
};

enum dt_passing {
	DT_PASSED_AS_ITS_MEMBERS, /* in registers, unless a member cannot be */
	DT_PASSED_BY_VALUE,
	DT_PASSED_BY_ADDRESS,
};

/* What a class declares itself, beside its data. */
struct dt_class {
	struct dt_vtable_entry *entries;
	u32 nr_entries;
	enum dt_passing passing;
	bool has_sought_base;
	struct dt_member *virtual_base;
};

/* The function in a slot of the class's vtable, or NULL. */
struct dt_type *dt_class__virtual_method(struct dt_type *type, u64 slot);
/* The virtual base whose distance the vtable holds at this (negative) offset, or NULL. */
struct dt_type *dt_class__virtual_base(struct dt_type *type, s64 vtable_offset);
/* In a whole object of the class, if it has just one, directly or through its bases; else NULL. */
struct dt_member *dt_class__sole_virtual_base(struct dt_type *type);
/* Whether it has a destructor or copy constructor that keeps it out of registers. */
bool dt_class__needs_address(struct dt_type *type);
