/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Compressed DWARF sections. libelf is first told of empty room for each, and the room is filled
 * when its part is needed. So a run that the cache answers decompresses nothing.
 */
#pragma once

#include "base/failure.h"
#include "base/vec.h"

struct dt_elf;

enum dt_dwarf_part {
	DT_DWARF_ENTRIES = 1, /* all but the other two */
	DT_DWARF_LINES = 2,
	DT_DWARF_FRAMES = 4,
	DT_DWARF_ALL = 7,
};

struct dt_packed_sections {
	struct dt_lock lock;
	DT_VEC(struct dt_packed_section) all;
};

/* After this, readers on many threads may share the file. */
bool dt_elf__make_room(struct dt_elf *file, struct dt_error *error);
/* Any thread may call this, at any time. A section that is damaged reads as zeroes. */
bool dt_elf__unpack(struct dt_elf *file, unsigned int parts, unsigned int threads,
		    struct dt_error *error);
void dt_packed_sections__free(struct dt_packed_sections *packed);
