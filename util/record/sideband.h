/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The records that tell of tasks and maps. A new kind is one more row in sideband.c. */
#pragma once

#include "record/perf-file.h"
#include "symbol/machine.h"

bool record__is_sideband(const struct record *record);
/* Returns false if the record is too short. */
bool machine__apply(struct machine *machine, struct record *record, u64 time);
