/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a running process has mapped. */
#pragma once

#include "symbol/machine.h"

/* A process that is gone, or that may not be read, has no maps. */
void read_process_maps(s32 pid,
		       void (*visit)(void *context, s32 pid, const struct mapping *mapping),
		       void *context);
