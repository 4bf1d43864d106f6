/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The events with which this machine samples memory accesses, by what sysfs lists. `perf mem
 * record` knows them too, but can take no timer beside them.
 */
#pragma once

#include "base/text.h"

enum memory_unit {
	MEMORY_CORE,	 /* Intel's PEBS, or POWER's own */
	MEMORY_IBS,	 /* AMD's */
	MEMORY_IBS_USER, /* the same, leaving out the kernel, which it can do only in software */
	MEMORY_SPE,	 /* Arm's, which gives a trace */
};

/* Adds them as a value for perf's -e. Returns false if the machine has no such unit. */
bool add_memory_events(struct dt_text *events, enum memory_unit unit);
