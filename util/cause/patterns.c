// SPDX-License-Identifier: GPL-2.0-or-later
/* The words for how code works out an address. */
#include "cause/cause.h"

static const struct {
	const char *name, *sentence;
} patterns[DT_PATTERNS] = {
	[DT_PATTERN_FIXED] = { "direct",
			       "Direct access: the code is handed the object, and touches it." },
	[DT_PATTERN_LOADED] = { "pointer",
				"Indirection: it is reached through a pointer that was just loaded." },
	[DT_PATTERN_INDEXED] = { "lookup", "Look-up: the code computes an index." },
	[DT_PATTERN_SWEPT] = { "sweep", "Sweep: a loop goes through it in order." },
	[DT_PATTERN_CHASED] = { "chain",
				"Chain: each load waits for the one before, as along a list or down a tree." },
	[DT_PATTERN_SWITCH] = { "switch", "A switch: it is the table of its jumps." },
	[DT_PATTERN_BULK] = { "bulk", "Runs of bytes: it is copied, cleared or compared." },
	[DT_PATTERN_ATOMIC] = { "atomic", "A lock or an atomic." },
};

const char *pattern__name(enum dt_pattern pattern)
{
	return patterns[pattern].name;
}

const char *pattern__sentence(enum dt_pattern pattern)
{
	return patterns[pattern].sentence;
}
