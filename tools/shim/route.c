// SPDX-License-Identifier: GPL-2.0-or-later
#include "route.h"

#include <string.h>
#include <strings.h>

/* The letters of options that take a value, which is the rest of the word or else the next. */
#define REPORT_VALUE_LETTERS "cCdFikMpsStw"
#define MEM_VALUE_LETTERS "cCdFikMsStwx"

/* perf takes any start of a long option that no other shares; `shortest` is that for this one. */
static bool is_option(const char *word, const char *name, const char *shortest)
{
	size_t length = strcspn(word, "=");

	return length >= strlen(shortest) && length <= strlen(name) && !strncmp(word, name, length);
}

static bool has_type_key(const char *keys)
{
	/* A shorter start would mean one of perf's own keys. */
	static const struct {
		const char *name;
		size_t shortest;
	} ours[] = {
		{ "typeoff", 2 }, { "typecln", 2 }, { "path", 3 }, { "caller", 5 }, { "cause", 3 }
	};

	while (keys && *(keys += strspn(keys, "+, {}"))) {
		size_t length = strcspn(keys, ", {}");

		for (size_t i = 0; i < sizeof(ours) / sizeof(ours[0]); i++) {
			if (length >= ours[i].shortest && length <= strlen(ours[i].name) &&
			    !strncasecmp(keys, ours[i].name, length))
				return true;
		}
		keys += length;
	}
	return false;
}

struct wishes {
	const char *sort, *fields; /* the last of each counts */
	bool has_type_profile;
};

/* Each of these returns how many more words it used. */
static int read_long_option(char **word, struct wishes *wishes)
{
	const char *equals = strchr(*word, '='), **value;

	wishes->has_type_profile |= is_option(*word, "--type-profile", "--type-");
	if (is_option(*word, "--sort", "--sor"))
		value = &wishes->sort;
	else if (is_option(*word, "--fields", "--fields"))
		value = &wishes->fields;
	else
		return !equals && word[1] && is_option(*word, "--input", "--inp");
	*value = equals ? equals + 1 : word[1];
	return !equals && word[1];
}

static int read_letters(char **word, const char *value_letters, struct wishes *wishes)
{
	for (const char *letter = *word + 1; *letter && *letter != 'g'; letter++) {
		wishes->has_type_profile |= *letter == 'T';
		if (!strchr(value_letters, *letter))
			continue;
		if (*letter == 's' || *letter == 'F')
			*(*letter == 's' ? &wishes->sort : &wishes->fields) =
				letter[1] ? letter + 1 : word[1];
		return !letter[1] && word[1];
	}
	return 0;
}

static bool report_asks(char **argv, bool is_mem)
{
	struct wishes wishes = { 0 };
	const char *subcommand = NULL;

	for (char **word = argv + 1; *word && strcmp(*word, "--") != 0; word++) {
		if (!strncmp(*word, "--", 2))
			word += read_long_option(word, &wishes);
		else if (**word == '-')
			word += read_letters(
				word, is_mem ? MEM_VALUE_LETTERS : REPORT_VALUE_LETTERS, &wishes);
		else if (!subcommand &&
			 (is_option(*word, "report", "rep") || is_option(*word, "record", "rec")))
			subcommand = *word;
	}
	if (is_mem && (!subcommand || subcommand[2] != 'p'))
		return false;
	return (is_mem && wishes.has_type_profile) || has_type_key(wishes.sort) ||
	       has_type_key(wishes.fields);
}

static bool annotate_asks(char **argv)
{
	for (char **word = argv + 1; *word && strcmp(*word, "--") != 0; word++) {
		if (is_option(*word, "--data-type", "--da") ||
		    is_option(*word, "--code-with-type", "--co"))
			return true;
	}
	return false;
}

/* With one of these, perf prints something else in place of its report. */
static bool asks_for_dump(char **argv)
{
	for (char **word = argv + 1; *word && strcmp(*word, "--") != 0; word++) {
		if (!strcmp(*word, "-D") || is_option(*word, "--dump-raw-trace", "--du") ||
		    is_option(*word, "--dump-raw-samples", "--du") ||
		    is_option(*word, "--stats", "--sta") || is_option(*word, "--tasks", "--ta") ||
		    is_option(*word, "--mmaps", "--mm"))
			return true;
	}
	return false;
}

bool asks_for_data_types(char **argv)
{
	if (!*argv || asks_for_dump(argv))
		return false;
	if (!strcmp(*argv, "annotate"))
		return annotate_asks(argv);
	return (!strcmp(*argv, "report") || !strcmp(*argv, "mem")) &&
	       report_asks(argv, **argv == 'm');
}
