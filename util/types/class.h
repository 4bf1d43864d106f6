/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the C++ ABI makes of a class. */
#pragma once

#include "types/type.h"

/* The function in a slot of the class's vtable, or NULL. */
struct dt_type *dt_class__virtual_method(struct dt_type *type, u64 slot);
/* The virtual base whose distance the vtable holds at this (negative) offset, or NULL. */
struct dt_type *dt_class__virtual_base(struct dt_type *type, s64 vtable_offset);
/* Whether it has a destructor or copy constructor that keeps it out of registers. */
bool dt_class__needs_address(struct dt_type *type);
