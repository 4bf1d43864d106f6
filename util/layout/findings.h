/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Joins the spots that sharing.c pairs into findings: one for each set of fields that meet. */
#pragma once

#include "layout/sharing.h"

struct joiner {
	struct dt_table nodes;
};

void joiner__init(struct joiner *joiner);
/* `a` and `b` may be the same spot. */
void joiner__pair(struct joiner *joiner, enum sharing_kind kind, enum evidence evidence,
		  struct spot *a, struct spot *b);
/* Moves the findings to `sharing`, and frees the rest. */
void joiner__finish(struct joiner *joiner, struct sharing *sharing);
