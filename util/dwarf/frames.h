/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An object's unwind tables, from .eh_frame or .debug_frame, as one plain rule for each address. */
#pragma once

#include "object/object.h"

enum dt_saving {
	DT_LOST,
	DT_UNCHANGED, /* it is still in its register */
	DT_SAVED,     /* at an offset from the CFA */
};

/* The caller's stack pointer, the CFA, is `base` + `offset`. */
struct dt_frame_rule {
	s32 offset, return_offset, fp_offset;
	u8 base; /* DT_NO_REG if there is no rule, or one that is too odd */
	u8 return_address, fp;
};

/* For one thread. */
struct dt_frames *dt_frames__new(const struct dt_object *object);
struct dt_frame_rule dt_frames__rule(struct dt_frames *frames, u64 address);
void dt_frames__delete(struct dt_frames *frames);
