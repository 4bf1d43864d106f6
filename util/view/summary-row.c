// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/summary-row.h"

#include "view/diagnosis.h"
#include "view/next-command.h"
#include "view/phrases.h"

#define MARGIN ((int)sizeof(SUMMARY_MARGIN) - 1)

struct describer {
	const struct profile *profile;
	struct source_cache *sources;
};

/* Adds as much of it as fits the line, and empties it. -v keeps all. */
static void add_line(const struct describer *p, struct dt_text *screen, struct dt_text *line)
{
	if (line->length > SUMMARY_WIDTH && !p->profile->options->is_verbose) {
		dt_text__cut(line, SUMMARY_WIDTH - strlen("..."));
		dt_text__add(line, "...");
	}
	while (line->length && line->bytes[line->length - 1] == ' ')
		dt_text__cut(line, line->length - 1);
	dt_text__printf(screen, "%s\n", dt_text__get(line));
	dt_text__free(line);
}

static void add_code(struct describer *p, struct dt_text *line, struct diagnosed_code place)
{
	const struct map_symbol *code = place.code;
	struct source_line source;

	dt_text__add(line, "in ");
	add_function(line, code);
	if (find_own_source(p->sources, p->profile, code, &source)) {
		/* The line matters more than the end of a long name. */
		if (line->length > SUMMARY_WIDTH / 2 && !p->profile->options->is_verbose)
			drop_arguments(line);
		if (line->length > SUMMARY_WIDTH * 2 / 3 && !p->profile->options->is_verbose) {
			dt_text__cut(line, SUMMARY_WIDTH * 2 / 3 - strlen("..."));
			dt_text__add(line, "...");
		}
		dt_text__add(line, " at ");
		dt_text__add_printable(line, dt_basename(source.path));
		dt_text__printf(line, ":%d", source.number);
	} else {
		source = (struct source_line){ 0 };
	}
	if (place.callee) {
		dt_text__add(line, ", through ");
		add_function(line, place.callee);
	} else if (source_line__shown(&source)) {
		dt_text__add(line, ": ");
		dt_text__add_printable(line, source_line__shown(&source));
	}
}

/* A command that is too long goes on in the next line, at a word that is not in quotes. It empties
 * it. */
static void add_command_lines(struct dt_text *screen, struct dt_text *command)
{
	const char *start = command->bytes, *space = NULL;
	bool is_quoted = false;

	dt_text__printf(screen, "%*s$ ", MARGIN, "");
	for (const char *at = start; *at; at++) {
		is_quoted ^= *at == '\'' && at[-1] != '\\';
		space = *at == ' ' && !is_quoted ? at : space;
		if (at - start >= SUMMARY_WIDTH - MARGIN - (int)strlen("$  \\") && space) {
			dt_text__printf(screen, "%.*s \\\n%*s", (int)(space - start), start,
					MARGIN + 2, "");
			start = space + 1;
			space = NULL;
		}
	}
	dt_text__printf(screen, "%s\n", start);
	dt_text__free(command);
}

/* The call gave the data its name, but the loop that a user would change may be in the callee. */
static void add_callee_line(struct describer *p, struct dt_text *screen,
			    struct diagnosed_code place)
{
	const struct map_symbol *code = place.callee;
	struct dt_text line = { 0 };
	struct source_line source;

	if (!code || place.is_bulk || code->dso != place.code->dso ||
	    !find_own_source(p->sources, p->profile, code, &source) || !source.text ||
	    dt_is_library_source(source.path))
		return;
	dt_text__add(&line, SUMMARY_MARGIN "at ");
	dt_text__add_printable(&line, dt_basename(source.path));
	dt_text__printf(&line, ":%d: ", source.number);
	dt_text__add_printable(&line, source.text);
	add_line(p, screen, &line);
}

static void add_place(struct describer *p, struct dt_text *screen, const struct diagnosis *d)
{
	struct diagnosed_code place = diagnosis__code(d);
	struct dt_text line = { 0 };

	dt_text__add(&line, SUMMARY_MARGIN);
	add_code(p, &line, place);
	add_line(p, screen, &line);
	add_callee_line(p, screen, place);
	if (p->profile->options->is_verbose)
		add_inlined_chain(&line, p->profile, place.callee ? place.callee : place.code);
	if (line.length)
		dt_text__printf(screen, SUMMARY_MARGIN "Inlined: %s\n", line.bytes);
	dt_text__free(&line);
}

/* What has no name at least has a pattern and a size. */
static void add_remarks(struct dt_text *text, const struct diagnosis *d)
{
	const struct evidence *e = diagnosis__heaviest(d);

	if (!e || e->key.service)
		return;
	if (e->key.path->kind >= DT_PATH_LOCAL && dt_rules__are_stacked(e->location->answer.rules))
		dt_text__add(text, " (guessed)");
	if (e->key.path->kind != DT_PATH_UNKNOWN || !evidence__touches_memory(e))
		return;
	dt_text__printf(text, ", %s", pattern__name(evidence__pattern(e)));
	if (e->location->answer.size)
		dt_text__printf(text, " of %u bytes", e->location->answer.size);
}

static void add_row(struct describer *p, struct dt_text *line, const struct cure *cure)
{
	const struct diagnosis *d = &cure->diagnosis;
	DT_SCOPED_TEXT end = { 0 };

	dt_text__add(line, SUMMARY_MARGIN);
	add_remarks(&end, d);
	if (cause__is_finding(d->cause)) {
		add_title(line, d);
		dt_text__add(line, ": ");
	} else {
		dt_text__add(&end, "  ");
		add_title(&end, d);
	}
	add_data(line, cure,
		 p->profile->options->is_verbose ? SIZE_MAX :
						   SUMMARY_WIDTH - line->length - end.length);
	dt_text__add(line, dt_text__get(&end));
}

static void add_command_for(struct describer *p, struct dt_text *screen, const struct cure *cure)
{
	struct dt_text command = { 0 };

	add_next_command(&command, cure, NULL,
			 p->profile->options->is_verbose ?
				 SIZE_MAX :
				 SUMMARY_WIDTH - MARGIN - strlen("$  \\"));
	add_command_lines(screen, &command);
}

struct summary_row summary_row__of(const struct cure *cure)
{
	const struct diagnosis *d = &cure->diagnosis;
	const struct evidence *e = diagnosis__heaviest(d);
	const struct dso *dso = diagnosis__code(d).code->dso;

	return (struct summary_row){ d->sum,
				     cure,
				     cause__is_finding(d->cause)	? ROW_FINDING :
				     e->key.path->kind >= DT_PATH_LOCAL ? ROW_NAMED :
				     e->location->blamed.symbol		? ROW_OF_CODE :
									  ROW_UNNAMED,
				     .is_sharing = d->finding,
				     .has_command = cause__is_finding(d->cause) ?
							    cure->kind && cure->kind->command :
							    d->cause == CAUSE_UNKNOWN && d->type,
				     .can_be_tried = dso && !dso__is_kernel(dso) };
}

void summary_row__describe(struct summary_row *row, const struct observations *seen,
			   struct source_cache *sources)
{
	const struct cure *cure = row->cure;
	struct describer p = { .sources = sources };
	struct dt_text line = { 0 }, with_code = { 0 };
	const struct diagnosis *d;

	if (!cure)
		return;
	row->cure = NULL;
	d = &cure->diagnosis;
	p.profile = diagnosis__profile(d);
	add_row(&p, &line, cure);
	dt_text__printf(&with_code, "%s ", line.bytes);
	add_code(&p, &with_code, diagnosis__code(d));
	add_line(&p, &row->title, &line);
	add_line(&p, &row->title_with_code, &with_code);
	add_place(&p, &row->place, d);
	add_command_for(&p, &row->command, cure);
	row->has_long_command = p.profile->options->inputs.count > 1 &&
				row->command.length > (size_t)2 * SUMMARY_WIDTH;
	if (row->kind == ROW_FINDING || evidence__touches_memory(diagnosis__heaviest(d)))
		add_grounds(&row->grounds, d, seen);
	dt_text__add(&row->remedy, dt_text__get(&cure->words));
}

void summary_row__free(struct summary_row *row)
{
	struct dt_text *texts[] = { &row->title,   &row->title_with_code, &row->place,
				    &row->command, &row->grounds,	  &row->remedy,
				    &row->origin };

	for (size_t i = 0; i < DT_COUNT(texts); i++)
		dt_text__free(texts[i]);
}
