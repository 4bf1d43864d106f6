/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An object's unwind tables, from .eh_frame or .debug_frame, as one plain rule for each address. */
#pragma once

#include "object/object.h"

#define DT_FRAME_CFA 0xfd /* in place of a register: the caller's stack pointer */

/* A register or the CFA, plus an offset; with `is_loaded`, the word at that address. */
struct dt_frame_value {
	s32 offset;
	u8 base; /* DT_NO_REG if the value is lost */
	bool is_loaded;
	bool is_unchanged; /* it is still in its own register, and the rest means nothing */
};

/* How to get the caller's registers from those of a frame. */
struct dt_frame_rule {
	struct dt_frame_value cfa, return_address, fp;
	bool is_signal; /* the caller was interrupted, and made no call */
};

#define DT_NO_FRAME_RULE ((struct dt_frame_rule){ .cfa.base = DT_NO_REG })

/* For one thread. */
struct dt_frames *dt_frames__new(const struct dt_object *object);
struct dt_frame_rule dt_frames__rule(struct dt_frames *frames, u64 address);
void dt_frames__delete(struct dt_frames *frames);
