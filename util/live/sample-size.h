/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How often to sample, and with how much of the stack, so that the program is slowed no more than
 * by a plain `perf record` and no sample is lost. */
#pragma once

#include "live/record-options.h"

struct sample_size {
	u64 stack;	/* in bytes; 0 for none */
	u64 frequency;	/* in samples a second; 0 to leave it to perf or the user */
	u64 ring_pages; /* of each CPU's buffer; 0 to leave it to perf or the user */
};

/* `may_grow_ring` is false once perf has failed with a larger buffer. */
struct sample_size choose_sample_size(const struct record_options *options, bool may_grow_ring);
