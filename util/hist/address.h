/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A sample's data address: the one that its event gives, else the one that its registers do. */
#pragma once

#include "hist/stack.h"

/* 0 if it has none. */
u64 moment__address(const struct moment *moment, const struct location *location);
/* Fills all but the hit. */
struct access moment__access(const struct moment *moment, u64 address);
/* Fills the rest of a datum that has its address. */
void moment__find_object(const struct moment *moment, const struct location *location,
			 struct datum *datum);
/* The number of the datum, for the keys that show addresses. */
u32 moment__datum(const struct moment *moment, const struct location *location, u64 address);
