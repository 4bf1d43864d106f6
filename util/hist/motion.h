/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How the address of one instruction moves from each of its samples to the next in time. */
#pragma once

#include "hist/footprint.h"
#include "profile/profile.h"

struct motion {
	bool is_sequential; /* it goes through its memory in one direction */
	double rate;	    /* in bytes a second, where no pass fits between two samples; else 0 */
	u64 pitch;	    /* of a matrix whose columns it goes down, one after the other; or 0 */
};

/* The search for a pitch is slow, and is made only for a `pitch_unit` that it is a multiple of. */
struct motion motion__of(const struct profile *profile, struct access_list accesses,
			 const struct footprint *footprint, u64 pitch_unit);
