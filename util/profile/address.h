/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A sample's data address: the one that its event gives, else the one that its registers do. */
#pragma once

#include "profile/stack.h"

/* 0 if it has none. */
u64 sample_context__address(const struct sample_context *at);
/* Fills all but the hit. */
struct access sample_context__access(const struct sample_context *at, u64 address);
/* Fills the rest of a datum that has its address. */
void sample_context__find_object(const struct sample_context *at, struct datum *datum);
/* The number of the datum, for the keys that show addresses. */
u32 sample_context__datum(const struct sample_context *at, u64 address);
