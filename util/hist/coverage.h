/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How much of a profile has types and callers, and what the rest lacks. */
#pragma once

#include "profile/profile.h"

struct verdict_counts {
	struct verdict_count {
		u64 instructions, samples;
	} by_verdict[DT_VERDICTS], tracked;
	u64 total, good, bad; /* instructions */
};

struct mnemonic_count {
	u64 hash;
	const char *name;
	u64 good, bad;
};

/* The samples of an object that lack types, or else symbols, for a reason that can be told. */
struct shortfall {
	const struct dso *dso;
	u64 samples;
	const struct location *heaviest;
};

struct coverage {
	const struct location
		*most_guessed; /* the heaviest of those whose type rests on stacked guesses */
	u64 samples, guessed, from_btf, could_have_callers, lack_callers;
	const struct dso *btf_dso; /* the kernel, if that is one of those with BTF */
	struct dt_table shortfalls;
};

struct verdict_counts profile__count_verdicts(const struct profile *profile);
/* These two give tables with the largest first, for the caller to free. */
struct dt_table profile__count_mnemonics(const struct profile *profile, struct mnemonic_count *all);
struct coverage profile__coverage(const struct profile *profile);
