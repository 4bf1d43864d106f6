// SPDX-License-Identifier: GPL-2.0-or-later
#include <ctype.h>

#include "path/path.h"

#define MAX_DEPTH 32

static const char *const unspoken[] = {
	"__cxx11::", "__1::", "__ndk1::", "_V2::", "(anonymous namespace)::", "[abi:cxx11]",
};

/* No user writes these, unless to say what the default is. */
static const char *const defaults[] = {
	"std::allocator<",
	"std::char_traits<",
	"std::less<",
	"std::hash<",
	"std::equal_to<",
	"std::default_delete<",
	"alloc::alloc::Global",
	"std::hash::random::RandomState",
	"std::collections::hash::map::RandomState",
};

static bool is_default(const char *argument)
{
	for (size_t i = 0; i < DT_COUNT(defaults); i++) {
		if (dt_starts_with(argument, defaults[i]))
			return true;
	}
	return false;
}

static bool skip_unspoken(const char **at)
{
	for (size_t i = 0; i < DT_COUNT(unspoken); i++) {
		if (dt_starts_with(*at, unspoken[i])) {
			*at += strlen(unspoken[i]);
			return true;
		}
	}
	return false;
}

/* A static variable or a class within a function has that function's parameters in its name. */
static bool skip_parameters(struct dt_text *text, const char **at)
{
	const char *end = *at;

	if (**at != '(' || !text->length || strchr(" :<,", text->bytes[text->length - 1]))
		return false;
	for (int depth = 0; *end && (depth += (*end == '(') - (*end == ')'));)
		end++;
	if (!dt_starts_with(end, ")::"))
		return false;
	dt_text__add(text, "()");
	*at = end + 1;
	return true;
}

/* Go's names start with the package's import path, of which its author writes only the end. */
static bool skip_folder(const struct dt_text *text, const char **at)
{
	const char *end = *at;

	if (text->length && !strchr(" *[],", text->bytes[text->length - 1]))
		return false;
	while (isalnum((u8)*end) || (*end && strchr("._-~%", *end)))
		end++;
	if (end == *at || *end != '/' || !isalpha((u8)end[1]))
		return false;
	*at = end + 1;
	return true;
}

static void close_list(struct dt_text *text)
{
	static const char string[] = "basic_string<char";

	while (text->length && text->bytes[text->length - 1] == ' ')
		dt_text__cut(text, text->length - 1);
	if (!dt_ends_with(dt_text__get(text), string)) {
		dt_text__add(text, ">");
		return;
	}
	dt_text__cut(text, text->length - strlen(string));
	dt_text__add(text, "string");
}

/* Drops the argument that starts here, with its comma, if it is a default. */
static void end_argument(struct dt_text *text, size_t comma)
{
	if (comma && is_default(dt_skip_blanks(text->bytes + comma + 1)))
		dt_text__cut(text, comma);
}

void dt_text__add_shortened(struct dt_text *text, const char *name)
{
	size_t commas[MAX_DEPTH] = { 0 }; /* before the last argument of each open list */
	unsigned int depth = 0;

	for (const char *at = name; *at;) {
		if (skip_unspoken(&at) || skip_folder(text, &at) || skip_parameters(text, &at))
			continue;
		if (depth && (*at == ',' || *at == '>'))
			end_argument(text, commas[depth]);
		if (*at == '<' && depth + 1 < MAX_DEPTH)
			commas[++depth] = 0;
		else if (*at == ',')
			commas[depth] = text->length;
		if (*at == '>' && depth && at[-1] != '-') {
			close_list(text);
			depth--;
		} else {
			dt_text__add_bytes(text, at, 1);
		}
		at++;
	}
}
