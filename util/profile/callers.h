/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fills the holes of paths from each sample's callers, frame by frame. Most samples repeat steps
 * that are known. The others wait, up to a limit, until the engine has been asked about their
 * calls.
 */
#pragma once

#include "profile/stack.h"

/* Counts the sample, now or later, under the key with its path and callers added. */
void profile__count_with_callers(const struct sample_context *at, const struct hit_key *key,
				 struct hit_tally tally, struct access access);
/* Counts those that wait. */
bool profile__finish_callers(struct profile *profile, struct dt_error *error);
void profile__free_callers(struct profile *profile);
