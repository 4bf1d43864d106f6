/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * With `--call-graph fp,defer`, a sample's chain ends in a cookie. The user's frames follow in a
 * record of their own, when the thread next leaves the kernel, and perhaps from another CPU.
 */
#pragma once

#include "record/sample.h"

#define RECORD_CALLCHAIN_DEFERRED 22
#define CONTEXT_USER_DEFERRED ((u64)-640)

struct deferred_chains {
	struct dt_map by_cookie, by_frames; /* equal chains are stored once */
	DT_VEC(u64) joined;
	struct dt_arena arena;
};

void deferred_chains__add(struct deferred_chains *chains, const struct record *record);
/* Puts the user's frames in the place of the sample's cookie. They last until the next call. */
void deferred_chains__join(struct deferred_chains *chains, struct perf_sample *sample);
void deferred_chains__free(struct deferred_chains *chains);
