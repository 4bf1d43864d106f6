/* SPDX-License-Identifier: GPL-2.0-or-later */
/* container_of() where no variable holds its result. */
#pragma once

#include "track/infer/place.h"

/*
 * An access lies outside the object that `member` points to. Adds a pointer for each type that
 * the function has a variable of, that holds such an object and has a field just there. Failing
 * that, it tries the unit's structs that start with such an object, as a cast to a subclass does.
 */
void dt_function__add_containers(const struct dt_function *fn, struct dt_pointer member,
				 struct dt_touch touch, struct dt_pointers *found);
/* For an access before a pointer to bytes: the structs that end with such bytes. */
void dt_function__add_headers(const struct dt_function *fn, struct dt_pointer bytes,
			      struct dt_touch touch, struct dt_pointers *found);
