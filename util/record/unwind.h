/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds a sample's callers in its copy of the user's stack, by the code's unwind tables. */
#pragma once

#include "dwarf/frames.h"
#include "record/sample.h"

/* The code of the sampled process. */
struct unwind_source {
	/* Returns false if no code is mapped at the address. */
	bool (*find_rule)(const void *context, u64 address, struct dt_frame_rule *rule);
	const void *context;
};

/*
 * Writes the user's instruction and then the return addresses, and returns their number. It stops
 * at a word that points to no code, since that is the program's data and no frame.
 */
u32 perf_sample__unwind(const struct perf_sample *sample, const struct dt_arch *arch,
			struct unwind_source source, u64 *frames, u32 most);
/* The address of code that a return address stands for, without arm64's signature; or 0. */
u64 unwind_source__code_address(struct unwind_source source, const struct dt_arch *arch, u64 word,
				struct dt_frame_rule *rule);
