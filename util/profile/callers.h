/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Completes the paths that start at an argument from each sample's callers, frame by frame. Most
 * samples repeat steps that are known. The others wait, up to a limit, until the engine has been
 * asked about their calls.
 */
#pragma once

#include "profile/stack.h"

/* Counts the sample, now or later, under the key with its path and callers added. */
void sample_context__count_with_callers(const struct sample_context *at, const struct hit_key *key,
					struct hit_tally tally, struct access access);
/* Counts the samples that wait. */
bool callers__finish(struct callers *callers, struct dt_error *error);
void callers__delete(struct callers *callers);
