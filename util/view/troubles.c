// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/troubles.h"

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

void add_next_command(struct dt_text *text, const struct profile *profile,
		      const struct path_usage *path, const struct diagnosis *diagnosis, size_t most)
{
	enum remedy remedy = diagnosis->remedy;
	const struct type_usage *type =
		remedy == REMEDY_NONE || remedy == REMEDY_PREFETCH ? NULL : diagnosis->type;
	const char *layout = remedy == REMEDY_OWN_ARRAY			  ? "layout" :
			     remedy && type && !dso__is_kernel(type->dso) ? "layout --patch" :
									    "layout --suggest";
	const char *name = type ? type->name : path->path->name;
	struct dt_text word = { 0 };

	name += type && dt_starts_with(name, "struct ") ? strlen("struct ") : 0;
	add_shell_word(&word, name);
	/* A name that needs escapes is of more use in a list than in a command. */
	if (word.length > most || !dt_is_printable(name) || *name == '-') {
		add_command(text, profile->options, type ? layout : "report -H -s path,srcline");
	} else if (type) {
		add_command(text, profile->options, layout);
		dt_text__add(text, word.bytes);
	} else {
		add_command_for_path(text, profile->options, "report -s srcline,caller", name);
	}
	dt_text__free(&word);
}
