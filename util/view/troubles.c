// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/troubles.h"

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:,+-"

static const struct {
	const char *name, *sentence;
} troubles[TROUBLES] = {
	[TROUBLE_DIRECT] = { "direct",
			     "Direct access: the code is handed the object, and touches it." },
	[TROUBLE_POINTER] = { "pointer",
			      "Indirection: it is reached through a pointer that was just loaded." },
	[TROUBLE_LOOKUP] = { "lookup",
			     "Look-up: the code computes an index, so the CPU cannot fetch ahead." },
	[TROUBLE_SWEEP] = { "sweep", "Sweep: a loop goes through it in order." },
	[TROUBLE_CHAIN] = { "chain",
			    "Chain: each load waits for the one before, as along a list or down a tree." },
	[TROUBLE_SWITCH] = { "switch",
			     "A switch: the cost is in jumps that are hard to predict. Layout will not help." },
	[TROUBLE_BULK] = { "bulk",
			   "Runs of bytes: it is copied, cleared or compared. Do less of that." },
	[TROUBLE_ATOMIC] = { "atomic",
			     "Lock or atomic: that is slow by itself, and slower if threads contend." },
};

const char *trouble__name(enum trouble trouble)
{
	return troubles[trouble].name;
}

void add_trouble(struct dt_text *text, const struct diagnosis *diagnosis)
{
	dt_text__add(text, troubles[diagnosis->trouble].sentence);
}

/* Returns false, and adds nothing, if it cannot be typed as it is. */
static bool add_word(struct dt_text *text, const char *word)
{
	bool is_plain = *word && !word[strspn(word, PLAIN_CHARACTERS)];

	if (!dt_is_printable(word) || word[0] == '-')
		return false;
	dt_text__add(text, is_plain ? " " : " '");
	for (const char *at = word; *at; at++)
		dt_text__add_bytes(text, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
	dt_text__add(text, is_plain ? "" : "'");
	return true;
}

static void add_option(struct dt_text *text, const char *option, const char *value)
{
	size_t length = text->length;

	dt_text__printf(text, " %s", option);
	if (!value || !add_word(text, value))
		dt_text__cut(text, length);
}

void add_command(struct dt_text *text, const struct profile_options *options, const char *words)
{
	dt_text__printf(text, "perf data-type %s", words);
	add_option(text, "-i",
		   options->input && strcmp(options->input, "perf.data") != 0 ? options->input :
										NULL);
	add_option(text, "-k", options->search.vmlinux);
	add_option(text, "--symfs", options->search.symfs);
	add_option(text, "--kallsyms", options->search.kallsyms);
}

void add_next_command(struct dt_text *text, const struct profile *profile,
		      const struct path_usage *path, const struct diagnosis *diagnosis, size_t most)
{
	enum remedy remedy = diagnosis->remedy;
	const struct type_usage *type =
		remedy == REMEDY_NONE || remedy == REMEDY_PREFETCH ? NULL : diagnosis->type;
	const char *layout = remedy == REMEDY_OWN_ARRAY			  ? "layout" :
			     remedy && type && !dso__is_kernel(type->dso) ? "layout --patch" :
									    "layout --suggest";
	size_t start = text->length, word;
	bool is_whole;

	add_command(text, profile->options, type ? layout : "report -s srcline,caller");
	dt_text__add(text, type ? "" : " --path");
	word = text->length;
	is_whole = add_word(text, !type ? path->path->name :
					  type->name + (dt_starts_with(type->name, "struct ") ?
								strlen("struct ") :
								0));
	if (is_whole && text->length - word <= most)
		return;
	dt_text__cut(text, start);
	add_command(text, profile->options, type ? layout : "report -H -s path,srcline");
}
