/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `--type-stat` and `--insn-stat`. Like perf's, they count sampled instructions. */
#pragma once

#include "profile/profile.h"

#include <stdio.h>

void print_type_stats(FILE *file, const struct profile *profile);
void print_insn_stats(FILE *file, const struct profile *profile);
