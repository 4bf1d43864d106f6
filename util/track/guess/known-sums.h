/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Structs that a runtime keeps at the sum of two members of another, as skb_shinfo() does. */
#pragma once

#include "track/flow/function.h"

/* The loads are solved. */
void dt_function__add_known_sums(struct dt_function *fn);
