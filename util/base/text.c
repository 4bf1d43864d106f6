// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

static char *extend(struct dt_text *text, size_t more)
{
	if (text->length + more >= text->capacity) {
		text->capacity = (text->length + more) * 2 + 64;
		text->bytes = dt_realloc(text->bytes, text->capacity, 1);
	}
	text->length += more;
	text->bytes[text->length] = 0;
	return text->bytes + text->length - more;
}

void dt_text__add_bytes(struct dt_text *text, const char *bytes, size_t length)
{
	memcpy(extend(text, length), bytes, length);
}

void dt_text__add(struct dt_text *text, const char *string)
{
	dt_text__add_bytes(text, string, strlen(string));
}

void dt_text__printf(struct dt_text *text, const char *format, ...)
{
	va_list arguments;
	char small[128];
	int length;

	va_start(arguments, format);
	length = vsnprintf(small, sizeof(small), format, arguments);
	va_end(arguments);
	if (length < (int)sizeof(small)) {
		dt_text__add_bytes(text, small, (size_t)DT_MAX(length, 0));
		return;
	}
	va_start(arguments, format);
	vsnprintf(extend(text, (size_t)length), (size_t)length + 1, format, arguments);
	va_end(arguments);
}

static bool is_harmless(u32 code)
{
	bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);

	return code >= 0xa0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) && !reorders;
}

static size_t printable_sequence(const u8 *at)
{
	static const u32 least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	size_t length = *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : 2;
	u32 code = *at & 0x7f >> length;

	for (size_t i = 1; i < length; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (at[i] & 0x3f);
	}
	return code >= least[length] && is_harmless(code) ? length : 0;
}

/* The length of the printable character that starts here, or 0. */
static inline size_t printable_length(const u8 *at)
{
	if (*at >= ' ' && *at < 0x7f)
		return 1;
	return *at < 0xc0 || *at > 0xf4 ? 0 : printable_sequence(at);
}

void dt_text__add_printable(struct dt_text *text, const char *name)
{
	while (*name) {
		size_t run = 0, length;

		while ((length = printable_length((const u8 *)name + run)))
			run += length;
		dt_text__add_bytes(text, name, run);
		name += run;
		if (*name)
			dt_text__printf(text, "\\x%02x", (u8)*name++);
	}
}

bool dt_is_printable(const char *name)
{
	for (size_t length; (length = printable_length((const u8 *)name));)
		name += length;
	return !*name;
}

void dt_text__pad(struct dt_text *text, size_t length)
{
	size_t more = length > text->length ? length - text->length : 0;

	memset(extend(text, more), ' ', more);
}

void dt_text__cut(struct dt_text *text, size_t length)
{
	if (length >= text->length)
		return;
	while (length && (text->bytes[length] & 0xc0) == 0x80)
		length--;
	text->bytes[length] = 0;
	text->length = length;
}

void dt_text__free(struct dt_text *text)
{
	free(text->bytes);
	*text = (struct dt_text){ 0 };
}
