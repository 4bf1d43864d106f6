/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The notes of several recordings. Those that differ only in figures are said once. */
#pragma once

#include "view/notes.h"

/* A zeroed one is empty. */
struct merged_notes {
	DT_VEC(struct merged_note {
		u64 key;
		char *text; /* of the first recording that has it */
		size_t count;
	})
	all;
};

/* It takes over the notes, which are of the recording with this path. */
void merged_notes__add(struct merged_notes *merged, struct notes *notes, const char *path);
/* Adds them all to `notes`, and frees them. */
void merged_notes__move(struct merged_notes *merged, struct notes *notes);
