/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `explain`: the answer for one instruction, and how the engine came to it. */
#pragma once

#include "hist/profile.h"

#include <stdio.h>

/* `place` is SYMBOL or SYMBOL+OFFSET, in any object of the recording that -d leaves. */
bool print_evidence(FILE *file, struct profile *profile, const char *place, struct dt_error *error);
