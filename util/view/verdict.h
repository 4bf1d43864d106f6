/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The words for what `diff` concludes, which the text and the JSON have in common. */
#pragma once

#include "hist/difference.h"

const char *verdict__name(enum verdict verdict);
const char *obstacle__name(enum obstacle obstacle);
const char *quantity__name(enum metric quantity);
/* One or more lines, with no newline after the last. */
void add_verdict(struct dt_text *text, const struct difference *difference);
