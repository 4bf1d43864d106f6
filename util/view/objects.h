/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The words for objects, which all views have in common. They are printable. */
#pragma once

#include "hist/objects.h"

/* How many objects there are, and how much memory they use. With `is_whole`, also how they lie. */
void add_objects(struct dt_text *text, const struct objects *objects, const struct usage *usage,
		 bool is_whole);
