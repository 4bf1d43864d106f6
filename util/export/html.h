/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `--html`: one page with the files of page/ and the profile, as JSON, inside it. */
#pragma once

#include "cure/review.h"

/* Follows review__find_causes(), and drops the review's types that are too light for the page. */
bool html__build(struct dt_text *page, struct review *review, u64 most_bytes,
		 struct dt_error *error);
