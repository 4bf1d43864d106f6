/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the kernel's records leave out about memory that processes share, and /proc tells. */
#pragma once

#include "reduce/processes.h"
#include "reduce/writer.h"

/*
 * No record tells of mremap(). So where /proc and the records disagree on what a process shares,
 * this writes the record that is missing. It reads /proc seldom, unless the sample's data address
 * is in no known mapping.
 */
void process__follow_remaps(struct process *process, const struct perf_sample *sample, u64 address,
			    const struct evlist *evlist, struct writer *writer);

/*
 * System V segments of two namespaces may have the same id. A generation tells them apart, but
 * perf knows none for what was mapped before it started. This returns one that stands for the
 * namespace in that case, and else the mapping's own. `known` remembers those cases.
 */
u64 segment_generation(struct dt_map *known, s32 pid, const struct mapping *mapping);
