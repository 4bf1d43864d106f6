// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/next-command.h"

#include "symbol/find-files.h"

#include <sys/stat.h>
#include <unistd.h>

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:,+-"

/* $'\377' would be shorter, but dash, which is Debian's sh, lacks it. */
static void add_escaped(struct dt_text *text, const char *word)
{
	const char *end = word + strlen(word);

	while (end > word && end[-1] == '\n')
		end--;
	dt_text__add(text, "\"$(printf '");
	for (const char *at = word; at < end; at++) {
		bool is_plain = strchr(PLAIN_CHARACTERS, *at) && (at > word || *at != '-');

		dt_text__printf(text, is_plain ? "%c" : "\\%03o", (u8)*at);
	}
	dt_text__add(text, "')\"");
	/* $() drops the newlines at the end, so these have no other spelling. */
	for (; *end; end++)
		dt_text__add(text, "$'\\n'");
}

void add_shell_word(struct dt_text *text, const char *word)
{
	dt_text__add(text, " ");
	if (*word && !word[strspn(word, PLAIN_CHARACTERS)]) {
		dt_text__add(text, word);
	} else if (!dt_is_printable(word) || strchr(word, '\\')) {
		add_escaped(text, word);
	} else {
		dt_text__add(text, "'");
		for (const char *at = word; *at; at++)
			dt_text__printf(text, *at == '\'' ? "'\\%c'" : "%c", *at);
		dt_text__add(text, "'");
	}
}

/* perf takes this option before its command, and hands it on in the environment. */
static void add_build_id_cache(struct dt_text *text)
{
	const char *home = getenv("HOME");
	DT_SCOPED char *chosen = build_id_cache(),
		       *usual = dt_format("%s/.debug", home ? home : ".");

	if (strcmp(chosen, usual) != 0) {
		dt_text__add(text, " --buildid-dir");
		add_shell_word(text, chosen);
	}
}

/* A file that the shell opened for us has a name. A pipe must be given again. */
static void add_standard_input(struct dt_text *text, const struct profile_options *options)
{
	DT_SCOPED char *path = realpath("/proc/self/fd/0", NULL);
	struct stat opened, named;
	bool has_name = path && !fstat(STDIN_FILENO, &opened) && S_ISREG(opened.st_mode) &&
			!stat(path, &named) && named.st_dev == opened.st_dev &&
			named.st_ino == opened.st_ino;

	dt_text__add(text, " -i");
	add_shell_word(text, has_name ? path : "-");
	if (has_name && !options->force && named.st_uid && named.st_uid != geteuid())
		dt_text__add(text, " -f");
}

static void add_given(struct dt_text *text, const struct given_option *option)
{
	if (option->letter && !option->is_negated)
		dt_text__printf(text, " -%c", option->letter);
	else
		dt_text__printf(text, " --%s%s", option->is_negated ? "no-" : "", option->name);
	if (option->value)
		add_shell_word(text, option->value);
}

static void add_command_for_path(struct dt_text *text, const struct profile_options *options,
				 const char *words, const char *path)
{
	dt_text__add(text, "perf");
	add_build_id_cache(text);
	dt_text__printf(text, " data-type %s", words);
	if (options->inputs.count > 1) {
		dt_vec_for_each(input, &options->inputs) {
			dt_text__add(text, " -i");
			add_shell_word(text, *input);
		}
	} else if (options->input && !strcmp(options->input, "-")) {
		add_standard_input(text, options);
	} else if (options->input && strcmp(options->input, "perf.data") != 0) {
		dt_text__add(text, " -i");
		add_shell_word(text, options->input);
	}
	/* Paths add up, so the earlier ones would widen the new one. */
	dt_vec_for_each(option, &options->repeated) {
		if (!path || strcmp(option->name, "path") != 0)
			add_given(text, option);
	}
	if (path)
		add_given(text, &(struct given_option){ .name = "path", .value = path });
}

void add_command(struct dt_text *text, const struct profile_options *options, const char *words)
{
	add_command_for_path(text, options, words, NULL);
}

/* For a command that reads one recording. It gets the one that is open. */
static void add_command_for_one(struct dt_text *text, const struct profile_options *options,
				const char *words)
{
	struct profile_options one = *options;

	one.inputs.count = 0;
	add_command(text, &one, words);
}

void add_next_command(struct dt_text *text, const struct cure *cure, const struct path *path,
		      size_t most)
{
	const struct diagnosis *d = &cure->diagnosis;
	const struct profile_options *options = diagnosis__profile(d)->options;
	const char *command = cure->kind		? cure->kind->command :
			      d->cause == CAUSE_UNKNOWN ? "layout --suggest" :
							  NULL,
		   *name;
	const struct type_usage *type = command ? d->type : NULL;
	DT_SCOPED_TEXT word = { 0 };

	if (!path && d->finding) {
		add_command_for_one(text, options, "sharing");
		return;
	}
	if (!path && diagnosis__heaviest(d)->key.service) {
		add_command(text, options, "report -s cause,sym -g");
		return;
	}
	name = type ? type->name : path ? path->name : d->paths.at->path->name;
	if (type && dt_ends_with(command, "--patch") && !type_usage__can_be_patched(type))
		command = "layout --suggest";
	name += type && dt_starts_with(name, "struct ") ? strlen("struct ") : 0;
	add_shell_word(&word, name);
	/* A name that needs escapes is of more use in a list than in a command. */
	if (word.length > most || !dt_is_printable(name) || *name == '-') {
		add_command(text, options, type ? command : "report -H -s path,srcline");
	} else if (type) {
		add_command(text, options, command);
		dt_text__add(text, word.bytes);
	} else {
		add_command_for_path(text, options, "report -s srcline,caller", name);
	}
}
