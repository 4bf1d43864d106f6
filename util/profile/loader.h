/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Builds a profile in stages: counts, answers, and then the profile itself. Each takes the results
 * of the earlier ones as const.
 *
 * Callers and data addresses need a sample's answer while the sample is at hand. For them, an
 * earlier pass finds only the locations, and has those answered.
 */
#pragma once

#include "profile/profile.h"

struct profile_loader {
	struct profile_options *options; /* which it completes from the recording */
	struct session session;
	struct resolver resolver;
	struct counts counts;
	struct answers answers;
	struct profile profile;
	bool is_live;
};

/* Reads the header, so that a command can see the events before it says what it needs. */
bool profile_loader__open(struct profile_loader *loader, struct profile_options *options,
			  struct dt_error *error);
bool profile_loader__open_live(struct profile_loader *loader, struct profile_options *options,
			       struct dt_error *error);
/* The first of those two does this itself. After the second, it waits until the kernel is known. */
bool profile_loader__check_search(struct profile_loader *loader, struct dt_error *error);
/*
 * Returns NULL on an error. A live session is loaded again after each session__feed(), with the
 * same needs. That adds the new samples, and replaces the profile.
 */
const struct profile *profile_loader__load(struct profile_loader *loader, unsigned int needs,
					   struct dt_error *error);
void profile_loader__free(struct profile_loader *loader);
