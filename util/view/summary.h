/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `summary`: the shares of the whole, the hottest data, and what is missing, on one screen. */
#pragma once

#include "cure/review.h"

#include <stdio.h>

/* `most_rows` is 0 for as many as fit. */
void print_summary(FILE *file, const struct review *review, size_t most_rows);
