/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The words for findings of sharing and for objects, which all views have in common. All are
 * printable. */
#pragma once

#include "cause/sharing/sharing.h"
#include "hist/objects.h"

/* What a finding is called, and why it is thought so. */
const char *finding__title(const struct finding *finding);
const char *finding__grounds(const struct finding *finding);

const char *memory_level__name(enum memory_level level);
/* Such as `48 KiB`. */
void add_bytes(struct dt_text *text, u64 bytes);
/* How many objects there are, and how much memory they use. With `is_whole`, also how they lie. */
void add_objects(struct dt_text *text, const struct objects *objects, const struct usage *usage,
		 bool is_whole);
