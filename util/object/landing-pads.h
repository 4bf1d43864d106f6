/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where an exception thrown by a call lands, from .eh_frame and the C++ ABI's call-site tables. */
#pragma once

#include "object/object.h"

struct dt_landing_pad {
	u64 start, end; /* of the calls */
	u64 pad;
};

typedef DT_VEC(struct dt_landing_pad) dt_landing_pads;

/* Appends those of the code that starts at `function`. */
void dt_object__landing_pads(const struct dt_object *object, u64 function, dt_landing_pads *pads);
