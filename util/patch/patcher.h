/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Each kind of change first says what it wants from the recording. The units are then parsed once
 * for all kinds, and each plans its edits.
 */
#pragma once

#include "patch/layout/survey.h"
#include "patch/patch.h"
#include "patch/prefetch/loops.h"

struct patcher {
	struct patch *patch;
	const struct review *review;
	const struct patch_options *options;
	struct program_source *source;
	struct survey survey;
	struct flow_graph graph;
	struct prefetched_loops loops;
	slow_lines paged; /* the lines that huge pages may help */
	u64 prefetched;	  /* those of the loops' lines that get a prefetch */
	unsigned int nr_owners;
};

#define keep(p, ...) dt_arena__format(&(p)->source->files.arena, __VA_ARGS__)

/* 0 if there are too many changes. */
static inline u64 patcher__new_owner(struct patcher *p)
{
	return p->nr_owners < MAX_CHANGES ? (u64)1 << p->nr_owners++ : 0;
}

/* patch.c. The heaviest lines of the user's source, among the instructions that pass the test. */
void patcher__find_lines(struct patcher *p, slow_lines *lines, enum change_kind kind,
			 bool (*test)(const struct evidence *e, const struct hardware *hardware));

void patcher__find_structs(struct patcher *p);
void patcher__plan_structs(struct patcher *p);
bool patcher__find_misses(struct patcher *p, struct dt_error *error);
void patcher__plan_prefetches(struct patcher *p);
void patcher__find_pages(struct patcher *p);
void patcher__plan_huge_pages(struct patcher *p);
