// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/phrases.h"
#include "view/type-layout.h"

#include "symbol/demangle.h"

#include <ctype.h>

const char *metric__heading(enum metric metric)
{
	static const char *const headings[METRICS] = {
		[METRIC_TIME] = "Where the time went",
		[METRIC_LATENCY] = "Where the latency went",
		[METRIC_COUNT] = "Where the samples fell",
	};

	return headings[metric];
}

const char *metric__caveat(enum metric metric)
{
	static const char *const caveats[METRICS] = {
		[METRIC_LATENCY] =
			"Shares are of the sampled accesses' latency, and do not show how much of the run waited for them.",
		[METRIC_COUNT] =
			"Shares are of these events, and do not show what each of them costs.",
	};

	return caveats[metric];
}

void add_samples(struct dt_text *text, u64 samples, const struct event_group *events)
{
	dt_text__printf(text, "%" PRIu64 " samples", samples);
	for (unsigned int i = 0; i < events->count; i++) {
		dt_text__add(text, i ? ", " : " of ");
		dt_text__add_printable(text, events->members[i]->name);
	}
}

void add_code_place(struct dt_text *text, const struct map_symbol *span)
{
	if (span->symbol)
		dt_text__add_printable(text, span->name);
	dt_text__printf(text, "%s0x%" PRIx64, span->symbol ? "+" : "",
			span->address - (span->symbol ? span->symbol->start : 0));
}

/* Disassembly in process has bare addresses, where objdump adds the symbol. */
static void add_target(struct dt_text *text, const struct profile *profile, struct dso *dso,
		       const char *instruction)
{
	const char *word = instruction + strlen(instruction);
	const struct dt_symbol *symbol;
	u64 address;

	while (word > instruction && isxdigit((u8)word[-1]))
		word--;
	if (word == instruction || !*word || !isblank((u8)word[-1]) || strchr(instruction, '<'))
		return;
	address = strtoull(word, NULL, 16);
	symbol = dso__symbol(dso, address);
	if (!symbol)
		symbol = dt_symtab__find(&dso->object->data, address);
	if (!symbol || address < 0x100)
		return;
	dt_text__add(text, " <");
	dt_text__add_printable(text,
			       symbol == dso__symbol(dso, address) ?
				       resolver__map_symbol(profile->resolver, dso, address).name :
				       symbol->name);
	if (address != symbol->start)
		dt_text__printf(text, "+0x%" PRIx64, address - symbol->start);
	dt_text__add(text, ">");
}

void add_instruction(struct dt_text *text, const struct profile *profile, struct dso *dso,
		     const char *instruction)
{
	DT_SCOPED char *spaced = dt_strdup(instruction);

	for (char *tab = spaced; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	dt_text__add_printable(text, spaced);
	add_target(text, profile, dso, spaced);
}

static void add_offset(struct dt_text *text, u64 offset, const char *field)
{
	dt_text__printf(text, " +%#" PRIx64, offset);
	if (field) {
		dt_text__add(text, " (");
		dt_text__add_printable(text, field);
		dt_text__add(text, ")");
	}
}

bool add_access(struct dt_text *text, const struct data_loc_info *line)
{
	const struct dt_answer *answer = &line->answer;

	if (answer->address != line->ip || answer->verdict > DT_STACK_CANARY ||
	    !(answer->reads || answer->writes))
		return false;
	if (!answer->type) {
		dt_text__add(text, answer->verdict == DT_STACK_CANARY ? stack_canary_type.name :
									stack_operation_type.name);
		return true;
	}
	add_type_in_code(text, answer->type);
	add_offset(text, answer->offset, answer->field);
	return true;
}

void add_field(struct dt_text *text, const struct field_usage *field)
{
	dt_text__add_printable(text, field->owner->name);
	if (field->owner->has_offsets)
		add_offset(text, field->span.offset, field->name);
}

void add_accessor(struct dt_text *text, struct accessor accessor)
{
	dt_text__printf(text, accessor.thread ? "%" PRId64 ":" : "CPU %" PRId64, accessor.id);
	if (accessor.thread)
		dt_text__add_printable(text, thread__comm(accessor.thread, UINT64_MAX));
}

bool find_source(struct source_cache *cache, const struct profile *profile, const struct dso *dso,
		 u64 address, struct source_line *line)
{
	return dso && dso->object &&
	       source_cache__find(cache, profile->options, dso->object,
				  resolver__position(profile->resolver, dso, address), line);
}

bool find_site_source(struct source_cache *cache, const struct profile *profile,
		      const struct site *site, struct source_line *line)
{
	const struct map_symbol *code = &site->location->blamed;

	if (!site->source)
		return find_source(cache, profile, code->dso, code->address, line);
	*line = *site->source;
	return line->path;
}

bool find_own_source(struct source_cache *cache, const struct profile *profile,
		     const struct map_symbol *code, struct source_line *line)
{
	return map_symbol__has_code(code) &&
	       source_cache__find(cache, profile->options, code->dso->object,
				  resolver__own_position(profile->resolver, code), line);
}

void add_function(struct dt_text *text, const struct map_symbol *code)
{
	DT_SCOPED char *bare = code->symbol && code->name != code->symbol->name ?
				       demangle_briefly(code->symbol->name) :
				       NULL;
	DT_SCOPED_TEXT brief = { 0 };

	if (code->symbol)
		dt_text__add_shortened(&brief, bare ? bare : code->name);
	else
		dt_text__printf(&brief, "[%s]", code->dso ? code->dso->short_name : "unknown");
	dt_text__add_printable(text, dt_text__get(&brief));
}

void add_inlined_chain(struct dt_text *text, const struct profile *profile,
		       const struct map_symbol *code)
{
	struct inlined_frames frames = resolver__inlined_frames(profile->resolver, code);

	for (size_t i = 0; frames.count > 1 && i < frames.count; i++) {
		const struct dt_position *position = &frames.at[i].position;

		dt_text__add(text, i ? " < " : "");
		if (i + 1 < frames.count)
			dt_text__add_printable(text, frames.at[i].name);
		else
			add_function(text, code);
		dt_text__add(text, " at ");
		dt_text__add_printable(text, position->file ? dt_basename(position->file) : "?");
		dt_text__printf(text, ":%d", position->line);
	}
}

void drop_arguments(struct dt_text *name)
{
	size_t kept = 0, depth = 0;

	for (size_t i = 0; i < name->length; i++) {
		char letter = name->bytes[i];

		depth -= letter == '>' && depth;
		if (!depth)
			name->bytes[kept++] = letter;
		depth += letter == '<' && strchr(name->bytes + i, '>');
	}
	dt_text__cut(name, kept);
}
