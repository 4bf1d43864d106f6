/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `--html`: one page with the files of page/ and the profile, as JSON, inside it. */
#pragma once

#include "layout/review.h"

void html__build(struct dt_text *page, const struct review *review, u64 most_bytes);
