/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the code around an access says of why it may be slow. Places are in bytes from the access.
 */
#pragma once

#include "base/base.h"

/* How early an address is known. A later one is known later. */
enum dt_address_origin {
	DT_ORIGIN_CALLER,   /* no loop of this function changes it */
	DT_ORIGIN_COUNTER,  /* it follows from a loop's counter */
	DT_ORIGIN_AHEAD,    /* and from what is loaded by that counter, as in a[b[i]] */
	DT_ORIGIN_COMPUTED, /* each pass computes it, or gets it from a call */
	DT_ORIGIN_CARRIED,  /* each pass loads it from where the last one pointed */
};

/* What a loop adds to an address, where that is a variable. */
#define DT_VARIABLE_STEP INT32_MAX

struct dt_surroundings {
	/* Its neighbours, which run about as often as it does, and those of them that touch no
	 * memory. */
	u16 before, after;
	u8 nr_plain;
	u8 nr_branches; /* among them */

	s32 loop; /* the first instruction of its innermost loop */
	bool is_in_loop;
	s32 step,
		outer_step; /* of the address, in that loop and in the one around it; 0 for none */

	u8 origin;
	s32 origin_loop; /* the branch that closes the loop which the origin is about */
	s32 outer_loop;	 /* the same for the loop around that one; 0 if there is none */
	s32 known_at;	 /* the instruction in that loop from which on the address can be had */

	u8 nr_lines;   /* the 64-byte parts of its object that the code nearby touches */
	u8 store_size; /* of a narrower store to its bytes just before it; or 0 */
	s16 store;     /* where that is */
	/* Where a time that shows at this access may really have passed: an atomic just before it,
	 * or a store of its loop that goes down a column. 0 for none. */
	s16 blocker;
	bool is_second_touch; /* a load has just fetched its cache line */
	bool is_slow; /* it takes long even if its operand is in the cache, as a division does */
};
