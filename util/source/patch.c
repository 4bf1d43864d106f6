// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/patch.h"

#include "source/original.h"
#include "source/parse.h"
#include "types/source-form.h"

#include <errno.h>

/* Unless it is named or a limit is given, a struct needs this much of the profile, and this many
 * samples. */
#define MIN_PERCENT 1.0
#define MIN_SAMPLES 30

struct patcher {
	struct patch *patch;
	const struct review *review;
	struct program_source source;
	u64 changed; /* the owners of the edits to make */
};

#define keep(p, ...) dt_arena__format(&(p)->patch->arena, __VA_ARGS__)

static bool is_contended(const struct review *review, const struct type_usage *type)
{
	return sharing__is_shared(&review->seen.sharing, type) ||
	       sharing__between_objects(&review->seen.sharing, type->type);
}

/* Such as the C library. */
static bool is_installed(const struct dso *dso)
{
	static const char *const folders[] = { "/lib/", "/lib32/", "/lib64/", "/libx32/",
					       "/libexec/" };
	const char *path = dso->path + (dt_starts_with(dso->path, "/usr/") ? strlen("/usr") : 0);

	for (size_t i = 0; i < DT_COUNT(folders); i++) {
		if (dt_starts_with(path, folders[i]))
			return true;
	}
	return false;
}

/* Returns why its definition cannot be edited, or NULL. */
static const char *locate(struct patcher *p, struct target *t)
{
	struct dt_position position = dt_type__position(t->abi.body);
	const struct dt_object *object = t->abi.body->info->object;
	const char *path;

	if (!position.file)
		return "its debug info names no source file";
	path = source_path__find(position, object, &p->patch->arena);
	t->file = source_files__find(t->files, path);
	t->line = (u32)position.line;
	if (dt_starts_with(path, "/usr/include/") || dt_starts_with(path, "/usr/lib/") ||
	    (t->file && dt_starts_with(t->file->path, "/usr/include/")))
		return keep(p, "%s is a system header", path);
	if (!t->file)
		return keep(p, "%s is missing; run this where the program was built", path);
	if (!t->file->name || !dt_is_printable(t->file->name))
		return keep(
			p,
			"a diff cannot name %s from the current folder; run this from a folder above it",
			t->file->path);
	if (source_path__state(t->file->path, position, object,
			       &p->review->seen.usage.profile->options->search) != SOURCE_AS_BUILT)
		return keep(p, "%s has changed since the build; build and record again",
			    t->file->name);
	return NULL;
}

/* Returns why it is not worth a change, or NULL. If the search without constraints gains nothing,
 * the source need not be parsed. */
static const char *find_no_gain(struct patcher *p, struct type_usage *type)
{
	const struct objects *objects = object_counts__of(&p->review->object_counts, type);
	const char *reason = NULL;
	const struct suggestion *suggestion = advisor__suggestion(&p->review->advisor, &type, 1);

	if (suggestion->verdict != SUGGESTION_REORDER)
		reason = keep(p, "%s", suggestion->summary);
	else if (!p->review->seen.usage.options.type_name && !is_contended(p->review, type) &&
		 p->review->advisor.parts_writes <= 0 && objects &&
		 objects__fit_first_cache(objects, &p->review->seen.usage.profile->session->file))
		reason =
			"Its objects fit in the first cache, so no order will help. Name it to patch it all the same.";
	return reason;
}

static void add_target(struct patcher *p, struct type_usage *type)
{
	struct survey *survey = &p->source.survey;
	struct target t = { .usage = type,
			    .files = &survey->files,
			    .bit = (u64)1 << survey->targets.count };
	const char *reason;

	if (survey->targets.count == MAX_TARGETS ||
	    (is_installed(type->dso) && !p->review->seen.usage.options.type_name) ||
	    (!p->review->seen.usage.options.type_name && p->review->percent_limit <= 0 &&
	     (type->sum.samples < MIN_SAMPLES ||
	      usage__percent(&p->review->seen.usage, type->sum) < MIN_PERCENT)))
		return;
	reason = find_no_gain(p, type);
	if (reason) {
		dt_vec__add(&p->patch->all,
			    (struct patched){ .name = type->name, .summary = reason });
		return;
	}
	suggestion__read_abi(&t.abi, type->type);
	t.constraints.members = dt_arena__alloc(&survey->files.arena, t.abi.members.count,
						sizeof(*t.constraints.members));
	t.refusal = locate(p, &t);
	dt_vec__add(&survey->targets, t);
}

static void add_variables(struct patcher *p, const struct finding *finding)
{
	for (size_t i = 0; finding->placement.kind == PLACED_BY_CHANCE && i < finding->fields.count;
	     i++) {
		const char *name = finding->fields.at[i].variable;

		dt_vec_for_each(known, &p->source.survey.variables)
			name = name && !strcmp(known->name, name) ? NULL : name;
		if (name)
			dt_vec__add(&p->source.survey.variables,
				    (struct lone_variable){ .name = name });
	}
}

static bool has_work(const struct survey *survey)
{
	for_each_target(t, survey, UINT64_MAX) return true;
	return survey->variables.count;
}

static bool is_public(const struct target *t)
{
	const char *object = dt_basename(t->usage->dso->path),
		   *suffix = strrchr(t->file->name, '.');

	return suffix && suffix[1] == 'h' &&
	       (strstr(t->file->path, "/include/") || strstr(object, ".so"));
}

static struct patched plan(struct patcher *p, struct target *t)
{
	struct patched result = { .name = t->usage->name };
	struct suggestion suggestion;

	if (!t->is_found && !t->refusal)
		t->refusal = keep(
			p,
			"%s:%u does not define it, so that file has changed since the build, or defines it through a template or macro",
			t->file->name, t->line);
	if (t->refusal) {
		result.summary = keep(p, "No patch: %s.", t->refusal);
		return result;
	}
	/* What holds it was laid out for its size. */
	t->constraints.keeps_size |= t->is_embedded && !is_contended(p->review, t->usage);
	suggestion__build(&suggestion, &p->review->advisor, t->usage, &t->constraints);
	result.is_changed =
		suggestion.verdict == SUGGESTION_REORDER &&
		(!t->constraints.keeps_size || suggestion.after.size == suggestion.before.size);
	result.summary =
		!result.is_changed ?
			"No patch: the source allows no order that gains anything." :
			keep(p,
			     "%s Cache lines that a loop or function touches in an object: %.2f, then %.2f. Bytes: %" PRIu64
			     ", then %" PRIu64 ".",
			     suggestion.summary, suggestion.before.lines_per_use,
			     suggestion.after.lines_per_use, suggestion.before.size,
			     suggestion.after.size);
	dt_vec_for_each(reason, &t->reasons)
		dt_vec__add(&result.notes, keep(p, "%s.", *reason));
	if (result.is_changed && is_public(t))
		dt_vec__add(
			&result.notes,
			keep(p,
			     "Warning: %s may be a library's public interface. All that is built against it must be built again.",
			     t->file->name));
	if (result.is_changed) {
		target__rewrite(t, &suggestion);
		p->changed |= t->bit;
	}
	suggestion__free(&suggestion);
	return result;
}

static struct patched plan_variable(struct patcher *p, const struct lone_variable *variable)
{
	struct source_location place = variable->definition;

	if (variable->nr_definitions != 1 || !place.file->name ||
	    !dt_is_printable(place.file->name))
		return (struct patched){
			.name = variable->name,
			.summary =
				"No patch: it has no single plain definition under the current folder."
		};
	source_file__put(place.file, &p->source.survey.files, VARIABLES_BIT,
			 (struct span){ place.offset, place.offset },
			 keep(p, "__attribute__((aligned(%u))) ", p->review->seen.usage.line_size));
	p->changed |= VARIABLES_BIT;
	return (struct patched){
		.name = variable->name,
		.is_changed = true,
		.summary = "This alignment parts it from the variable that shared its line."
	};
}

/* The results of the targets start at `first`, and those of the variables follow. */
static void drop_broken(struct patcher *p, size_t first)
{
	const struct survey *survey = &p->source.survey;
	u64 wanted = p->changed;

	if (!wanted || !program_source__check(&p->source, wanted))
		return;
	p->changed = 0;
	for (size_t i = 0; first + i < p->patch->all.count; i++) {
		u64 bit = i < survey->targets.count ? survey->targets.at[i].bit : VARIABLES_BIT;
		const char *error =
			bit & wanted ? program_source__check(&p->source, p->changed | bit) : NULL;

		p->changed |= error ? 0 : bit & wanted;
		if (error) {
			p->patch->all.at[first + i].is_changed = false;
			p->patch->all.at[first + i].summary =
				keep(p, "No patch: the result would not compile (%s).", error);
		}
	}
}

static int compare_files(const void *left, const void *right)
{
	return strcmp((*(struct source_file *const *)left)->path,
		      (*(struct source_file *const *)right)->path);
}

static void add_units(struct patcher *p, const struct dt_object *object)
{
	struct dt_arena *arena = &p->source.survey.files.arena;
	size_t first = p->source.units.count;

	dt_object__source_units(object, arena, &p->source.units);
	for (size_t i = first; i < p->source.units.count; i++) {
		struct dt_source_unit *unit = &p->source.units.at[i];
		struct dt_position each = { .file = unit->path, .folder = unit->folder };

		unit->path = source_path__find(each, object, arena);
		for (size_t j = 0; j < unit->nr_files; j++) {
			each.file = unit->files[j];
			unit->files[j] = source_path__find(each, object, arena);
		}
		unit->folder = source_path__find((struct dt_position){ .file = unit->folder },
						 object, arena);
	}
}

static bool make_patch(struct patcher *p, const char *flags, struct dt_error *error)
{
	struct survey *survey = &p->source.survey;
	size_t first;

	dt_vec_for_each(type, &p->review->types)
		add_target(p, *type);
	for (size_t i = 0;
	     !p->review->seen.usage.options.type_name && i < p->review->seen.sharing.findings.count;
	     i++)
		add_variables(p, &p->review->seen.sharing.findings.at[i]);
	if (has_work(survey)) {
		dt_vec_for_each(dso, &p->review->seen.usage.profile->session->machine.dsos) {
			if ((*dso)->object && !is_installed(*dso))
				add_units(p, (*dso)->object);
		}
		if (!program_source__read(&p->source, flags, error))
			return false;
	}
	first = p->patch->all.count;
	dt_vec_for_each(target, &survey->targets)
		dt_vec__add(&p->patch->all, plan(p, target));
	dt_vec_for_each(variable, &survey->variables)
		dt_vec__add(&p->patch->all, plan_variable(p, variable));
	drop_broken(p, first);
	if (p->changed && p->source.has_guesses && !flags)
		p->patch->note =
			"the debug info has no -D flags, so code under an #if may have been read only as text; compile_commands.json or --cflags gives them";
	dt_vec__sort(&survey->files.all, compare_files);
	dt_vec_for_each(file, &survey->files.all) {
		if (source_file__is_edited(*file, p->changed) &&
		    !source_file__add_diff(*file, p->changed, &p->patch->diff, error))
			return false;
	}
	return true;
}

bool patch__build(struct patch *patch, const struct review *review, const char *flags,
		  struct dt_error *error)
{
	struct patcher p = { .patch = patch,
			     .review = review,
			     .source.threads = review->seen.usage.profile->options->threads };
	bool ok;

	*patch = (struct patch){ 0 };
	p.source.survey.files.folder = realpath(".", NULL);
	if (!p.source.survey.files.folder)
		return dt_fail(error, "cannot find the current folder: %s", strerror(errno));
	ok = clang__load(error) && make_patch(&p, flags, error);
	program_source__free(&p.source);
	return ok;
}
