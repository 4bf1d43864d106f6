/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `explain`: the answer for one instruction, and how the engine came to it. */
#pragma once

#include "cause/cause.h"
#include "profile/explanation.h"

#include <stdio.h>

/* Adds the instruction and its evidence as printable lines, one for each link. */
void add_evidence(struct dt_text *text, const struct explanation *explanation);
void print_evidence(FILE *file, const struct explanation *explanation,
		    const struct observations *seen);
