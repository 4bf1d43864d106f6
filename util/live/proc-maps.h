/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code that a running process has mapped. */
#pragma once

#include "symbol/machine.h"

/* Returns false if there is no such process. One that may not be read has no maps. */
bool read_code_maps(s32 pid, void (*visit)(void *context, s32 pid, const struct mapping *mapping),
		    void *context);
