/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A string that grows. A zeroed one is empty. */
#pragma once

#include "base/base.h"

struct dt_text {
	char *bytes;
	size_t length, capacity;
};

static inline const char *dt_text__get(const struct dt_text *text)
{
	return text->bytes ? text->bytes : "";
}

void dt_text__add_bytes(struct dt_text *text, const char *bytes, size_t length);
void dt_text__add(struct dt_text *text, const char *string);
void dt_text__printf(struct dt_text *text, const char *format, ...) DT_PRINTF(2);

/*
 * Adds a name from an input. Control characters, characters that reorder text, and bytes that
 * are not UTF-8 become \xNN, so that the result is safe for a terminal.
 */
void dt_text__add_printable(struct dt_text *text, const char *name);

/* Whether that would leave it as it is. */
bool dt_is_printable(const char *name);
/* Adds spaces until the text is this long. */
void dt_text__pad(struct dt_text *text, size_t length);
/* Shortens the text to at most this length, between characters. */
void dt_text__cut(struct dt_text *text, size_t length);
void dt_text__free(struct dt_text *text);
#define DT_SCOPED_TEXT __attribute__((cleanup(dt_text__free))) struct dt_text
