/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The records that tell of tasks and maps. A new kind is one more row in sideband.c. */
#pragma once

#include "record/perf-file.h"
#include "symbol/machine.h"

#define MISC_MMAP_BUILD_ID (1 << 14)

bool record__is_sideband(const struct record *record);
/* These return false if the record is too short. The mapping's path stays in the record. */
bool record__read_mapping(struct record *record, u64 time, s32 *pid, s32 *tid,
			  struct mapping *mapping);
bool machine__apply(struct machine *machine, struct record *record, u64 time);
