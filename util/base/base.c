// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/base.h"

#include <stdarg.h>
#include <stdio.h>

static void *checked(void *memory)
{
	if (!memory)
		dt_out_of_memory();
	return memory;
}

void *dt_zalloc(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size ? size : 1));
}

void *dt_realloc(void *memory, size_t count, size_t size)
{
	return checked(reallocarray(memory, count ? count : 1, size ? size : 1));
}

char *dt_strdup(const char *text)
{
	return checked(strdup(text));
}

char *dt_format(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	va_end(arguments);
	return checked(text);
}

void dt_error__set(struct dt_error *error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(error->message, sizeof(error->message), format, arguments);
	va_end(arguments);
}

bool dt_is_one_of(const char *name, const char *words)
{
	size_t length = strlen(name);

	for (const char *at = words; length && (at = strstr(at, name)); at += length) {
		if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
			return true;
	}
	return false;
}
