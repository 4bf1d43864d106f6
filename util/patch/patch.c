// SPDX-License-Identifier: GPL-2.0-or-later
#include "patch/patcher.h"

/* A line needs this much of the profile. */
#define MIN_LINE_PERCENT 1.0
#define MAX_LINES 24

static int compare_lines(const void *left, const void *right)
{
	const struct slow_line *a = left, *b = right;

	return a->percent != b->percent ? DT_COMPARE(b->percent, a->percent) :
	       a->file != b->file	? strcmp(a->file->path, b->file->path) :
					  DT_COMPARE(a->line, b->line);
}

static void add_line(slow_lines *lines, struct slow_line line)
{
	dt_vec_for_each(known, lines) {
		if (known->file == line.file && known->line == line.line) {
			known->percent += line.percent;
			return;
		}
	}
	dt_vec__add(lines, line);
}

/* The access itself; for one in a library or the kernel, the user's code that it works for. */
static const struct map_symbol *find_code(const struct evidence *e, const struct profile *profile)
{
	const struct map_symbol *own = e->key.client ?
					       &profile__location(profile, e->key.client)->blamed :
					       &e->location->blamed;

	return own->dso && !dso__is_installed(own->dso) ? own : evidence__code(e, profile);
}

void patcher__find_lines(struct patcher *p, slow_lines *lines, enum change_kind kind,
			 bool (*test)(const struct evidence *e, const struct hardware *hardware))
{
	const struct observations *seen = &p->review->seen;
	const struct profile *profile = seen->usage.profile;
	const char *obstacle = NULL;

	dt_table_for_each(const struct evidence, e, &seen->evidences.all) {
		const struct map_symbol *code = find_code(e, profile);
		double percent = usage__percent(&seen->usage, e->sum);
		struct dt_position position;
		struct source_file *file;
		const char *reason;

		if (!test(e, &seen->evidences.hardware) || !code->dso || !code->dso->object ||
		    dso__is_kernel(code->dso) || dso__is_installed(code->dso))
			continue;
		position = resolver__own_position(profile->resolver, code);
		reason = program_source__locate(p->source, profile, position, code->dso->object,
						&file);
		if (!reason)
			add_line(lines,
				 (struct slow_line){ file, (u32)position.line, percent, NULL });
		else if (percent >= MIN_LINE_PERCENT && !obstacle)
			obstacle = reason;
	}
	dt_vec__sort(lines, compare_lines);
	while (lines->count &&
	       (lines->count > MAX_LINES || dt_vec__last(lines)->percent < MIN_LINE_PERCENT))
		lines->count--;
	if (obstacle && kind == CHANGE_PREFETCH)
		dt_vec__add(&p->patch->all,
			    (struct patched){ kind, "Some slow code",
					      .summary = keep(p, "No patch: %s.", obstacle) });
}

static bool has_targets(const struct patcher *p)
{
	for_each_target(t, &p->survey, UINT64_MAX) return true;
	return false;
}

static bool is_needed(void *context, const struct command *command)
{
	struct patcher *p = context;
	bool is_needed = p->survey.variables.count && command->file && command->file->name;

	for_each_target(t, &p->survey, UINT64_MAX) is_needed |=
		command__uses(command, &p->source->files, t->file);
	dt_vec_for_each(slow, &p->loops.lines)
		is_needed |= command__uses(command, &p->source->files, slow->file);
	return is_needed;
}

/* A `void *` can take an object to any unit. */
static bool may_be_reached(void *context, const struct command *command)
{
	const struct patcher *p = context;

	return command->file && (has_targets(p) || (p->paged.count && command->unit));
}

static void read_unit(void *context, struct unit *unit)
{
	struct patcher *p = context;

	if (has_targets(p) || p->survey.variables.count)
		survey__read(&p->survey, unit);
	if (has_targets(p) || p->paged.count)
		flow_graph__read(&p->graph, unit);
	dt_vec_for_each(slow, &p->loops.lines) {
		if (dt_map__get(&unit->command->included, (uintptr_t)slow->file)) {
			prefetched_loops__read(&p->loops, unit);
			break;
		}
	}
}

static void read_units(struct patcher *p)
{
	program_source__read(p->source, (struct unit_visitor){ is_needed, read_unit, p });
	program_source__read(p->source, (struct unit_visitor){ may_be_reached, read_unit, p });
	if (!has_targets(p))
		return;
	survey__add_other_files(&p->survey);
	program_source__read(p->source, (struct unit_visitor){ may_be_reached, read_unit, p });
	survey__finish(&p->survey, &p->graph);
}

static void drop_broken(struct patcher *p)
{
	struct selection selection = patch__select_all(p->patch, DEFAULT_DISTANCE);

	if (!selection.owners || !program_source__check(p->source, &selection))
		return;
	selection.owners = 0;
	dt_vec_for_each(each, &p->patch->all) {
		const char *error;

		selection.owners |= each->owner;
		error = each->owner ? program_source__check(p->source, &selection) : NULL;
		if (error) {
			selection.owners &= ~each->owner;
			each->owner = 0;
			each->summary = keep(
				p,
				"No patch: the result would not compile, or not without a new warning (%s).",
				error);
		}
	}
}

static bool make_patch(struct patcher *p, struct dt_error *error)
{
	if (!p->options->nr_lines)
		patcher__find_structs(p);
	if (!p->options->only_layout && !patcher__find_misses(p, error))
		return false;
	if (!p->options->only_layout && !p->options->nr_lines)
		patcher__find_pages(p);
	if (has_targets(p) || p->survey.variables.count || p->loops.lines.count || p->paged.count) {
		if (!program_source__list(p->source, p->review->seen.usage.profile, error))
			return false;
		read_units(p);
	}
	patcher__plan_prefetches(p);
	patcher__plan_huge_pages(p);
	patcher__plan_structs(p);
	drop_broken(p);
	if (patch__select_all(p->patch, 0).owners && p->source->has_guesses && !p->options->flags)
		p->patch->note =
			"the debug info has no -D flags, so code under an #if may have been read only as text; compile_commands.json or --cflags gives them";
	return true;
}

bool patch__build(struct patch *patch, const struct review *review,
		  const struct patch_options *options, struct dt_error *error)
{
	struct program_source *source = dt_zalloc(1, sizeof(*source));
	struct patcher p = { patch, review, options, source,
			     .survey = { source, .files = &source->files } };
	bool ok;

	*patch = (struct patch){ .source = source };
	source->flags = options->flags;
	source->threads = review->seen.usage.profile->options->threads;
	ok = program_source__open(source, error) && make_patch(&p, error);
	survey__free(&p.survey);
	flow_graph__free(&p.graph);
	dt_vec__free(&p.loops.lines);
	dt_vec__free(&p.loops.all);
	dt_vec__free(&p.paged);
	return ok;
}

bool patch__add_diff(const struct patch *patch, const struct selection *selection,
		     struct dt_text *diff, struct dt_error *error)
{
	return source_files__add_diff(&patch->source->files, selection, diff, error);
}

void patch__free(struct patch *patch)
{
	dt_vec_for_each(each, &patch->all)
		dt_vec__free(&each->notes);
	dt_vec__free(&patch->all);
	if (patch->source)
		program_source__free(patch->source);
	free(patch->source);
}
