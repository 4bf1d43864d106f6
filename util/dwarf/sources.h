/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the debug info says of how an object was compiled. */
#pragma once

#include "object/object.h"

struct dt_source_unit {
	const char *path, *folder; /* as recorded, so a relative path starts in the folder */
	const char *producer;	   /* the compiler, and some of its flags */
	bool is_cxx;
	const char **files; /* that it has code or types from */
	size_t nr_files;
};

typedef DT_VEC(struct dt_source_unit) dt_source_units;

/* Appends those in C or C++. */
void dt_object__source_units(const struct dt_object *object, struct dt_arena *arena,
			     dt_source_units *units);
