// SPDX-License-Identifier: GPL-2.0-or-later
#include "merge/notes.h"

#include <ctype.h>

static u64 hash_words(const char *text, const char *path)
{
	u64 hash = 0;

	for (const char *at = text; *at; at++) {
		if (dt_starts_with(at, path) && (at == text || at[-1] == ' '))
			at += strlen(path) - 1;
		else if (!isdigit((u8)*at))
			hash = dt_hash_mix(hash, (u8)*at);
	}
	return hash;
}

static void add_note(struct merged_notes *merged, const char *text, const char *path)
{
	u64 key = hash_words(text, path);
	DT_SCOPED char *word = dt_format(" %s ", path);

	dt_vec_for_each(note, &merged->all) {
		if (note->key == key) {
			note->count++;
			return;
		}
	}
	dt_vec__add(&merged->all,
		    (struct merged_note){ key,
					  dt_starts_with(text, word + 1) || strstr(text, word) ?
						  dt_strdup(text) :
						  dt_format("in %s, %s", path, text),
					  1 });
}

void merged_notes__add(struct merged_notes *merged, struct notes *notes, const char *path)
{
	dt_vec_for_each(text, &notes->all)
		add_note(merged, *text, path);
	notes__free(notes);
}

void merged_notes__move(struct merged_notes *merged, struct notes *notes)
{
	dt_vec_for_each(note, &merged->all) {
		dt_vec__add(&notes->all, note->count > 1 ?
						 dt_format("%s (and likewise in %zu more)",
							   note->text, note->count - 1) :
						 dt_strdup(note->text));
		free(note->text);
	}
	dt_vec__free(&merged->all);
}
