/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The text of instructions that libopcodes has decoded before, by their bytes. Most of a program's
 * instructions are repeats. One table serves all threads, and only ever gains entries.
 */
#pragma once

#include "base/base.h"

struct dt_arch;

/* The text of the instruction that the bytes start with, and its length; or NULL. */
const char *dt_text_cache__find(const struct dt_arch *arch, const u8 *bytes, size_t left,
				size_t *length);
/* The text must follow from these bytes alone: not from their address, or from what comes after. */
void dt_text_cache__add(const struct dt_arch *arch, const u8 *bytes, size_t length, size_t left,
			const char *text);
