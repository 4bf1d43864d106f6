/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `explain`: the answer for one instruction, and how the engine came to it. */
#pragma once

#include "hist/explanation.h"

#include <stdio.h>

void print_evidence(FILE *file, const struct explanation *explanation);
