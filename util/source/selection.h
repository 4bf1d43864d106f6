/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which of the planned changes to make. Each is one bit of a word. */
#pragma once

#include "base/base.h"

#define MAX_CHANGES 64

struct selection {
	u64 owners;
	u16 distances[MAX_CHANGES]; /* how many passes of its loop a prefetch looks ahead */
};
