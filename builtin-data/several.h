/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For a command that got -i more than once. Only one recording is open at a time. */
#pragma once

#include "export/json.h"
#include "input.h"
#include "merge/notes.h"

static inline bool input__has_several(const struct input *input)
{
	return input->options.inputs.count > 1;
}

/* Returns as command_line__parse() does. */
int input__check_several(const struct input *input, const char *command);
/* Whether it can be read only once. */
bool is_pipe(const char *path);
/* Closes the open recording, and opens this one of them. */
bool input__open_one(struct input *input, size_t index, struct dt_error *error);
/* Adds the open one, once it is loaded, to the `recordings` of the document, which may be NULL. */
void input__put_recording(const struct input *input, json_object *document);
void input__collect_notes(const struct input *input, struct merged_notes *merged);
/* On stderr. It frees them. */
void print_merged_notes(struct merged_notes *merged);
