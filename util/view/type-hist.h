/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shows a type's histogram on its layout. */
#pragma once

#include "hist/type-hist.h"
#include "view/type-layout.h"

void print_type_hist(FILE *file, const struct type_hist *hist, const struct event_group *group,
		     enum shown_value value);
/* For type_layout.count, with a type_hist as the context. */
struct tally type_hist__tally(const void *hist, unsigned int member, u64 start, u64 end);
