// SPDX-License-Identifier: GPL-2.0-or-later
/* Which structs to reorder and which variables to align, and what to say of them. */
#include "patch/patcher.h"
#include "types/source-form.h"

/* Unless it is named or a limit is given, a struct needs this much of the profile, and this many
 * samples. */
#define MIN_PERCENT 1.0
#define MIN_SAMPLES 30
/* Of the profile, in percent, and of its own samples. */
#define MIN_WAITING 1.0
#define MIN_WAITING_SHARE 0.2

static bool is_contended(const struct type_usage *type)
{
	return type->facts.is_shared || type->facts.has_shared_neighbours;
}

/* Returns why the recording rules out a change, or NULL. */
static const char *find_other_user(struct patcher *p, const struct type_usage *type)
{
	if (type->facts.is_in_shared_memory)
		return "the recording has its objects in a mapped file or in shared memory, which other programs may read";
	return type->facts.other_user ?
		       keep(p, "%s also uses it, and is not built from this folder",
			    type->facts.other_user) :
		       NULL;
}

/* Returns why it is not worth a change, or NULL. If the search without constraints gains nothing,
 * the source need not be parsed. */
static const char *find_no_gain(struct patcher *p, struct type_usage *type)
{
	const char *reason = NULL;
	const struct suggestion *suggestion = advisor__suggestion(&p->review->advisor, &type, 1);

	if (suggestion->verdict != SUGGESTION_REORDER)
		reason = keep(p, "%s", suggestion->summary);
	else if (p->review->seen.usage.options.type_name || is_contended(type) ||
		 p->review->advisor.parts_writes > 0)
		reason = NULL;
	else if (type->facts.fits_first_cache)
		reason =
			"Its objects fit in the first cache, so no order will help. Name it to patch it all the same.";
	else if (usage__percent(&p->review->seen.usage, type->facts.waiting) <
			 DT_MAX(MIN_WAITING,
				MIN_WAITING_SHARE *
					usage__percent(&p->review->seen.usage, type->sum)) &&
		 p->review->percent_limit <= 0)
		reason =
			"Little time waits for its members, so no order will help. Name it to patch it all the same.";
	return reason;
}

static void add_target(struct patcher *p, struct type_usage *type)
{
	struct survey *survey = &p->survey;
	struct target t = { .usage = type,
			    .files = survey->files,
			    .bit = (u64)1 << survey->targets.count };
	struct dt_position position;
	const char *reason;

	if (survey->targets.count == MAX_TARGETS ||
	    (dso__is_installed(type->dso) && !p->review->seen.usage.options.type_name) ||
	    (!p->review->seen.usage.options.type_name && p->review->percent_limit <= 0 &&
	     (type->sum.samples < MIN_SAMPLES ||
	      usage__percent(&p->review->seen.usage, type->sum) < MIN_PERCENT)))
		return;
	reason =
		type_usage__can_be_patched(type) ?
			find_no_gain(p, type) :
			"No patch: only programs in C and C++ are edited. 'layout --suggest' prints an order.";
	if (reason) {
		dt_vec__add(&p->patch->all,
			    (struct patched){ .name = type->name, .summary = reason });
		return;
	}
	suggestion__read_abi(&t.abi, type->type);
	t.constraints.members = dt_arena__alloc(&survey->files->arena, t.abi.members.count,
						sizeof(*t.constraints.members));
	position = dt_type__position(t.abi.body);
	t.line = (u32)position.line;
	t.refusal = program_source__locate(p->source, p->review->seen.usage.profile, position,
					   t.abi.body->info->object, &t.file);
	t.refusal = t.refusal ? t.refusal : find_other_user(p, type);
	dt_vec_for_each(other, &survey->targets) {
		if (!t.refusal && other->file == t.file && other->line == t.line &&
		    !other->refusal && other->abi.members.count == t.abi.members.count &&
		    strchr(type->name, '<'))
			t.refusal = keep(p, "its template gets the order that suits %s",
					 other->usage->name);
	}
	p->nr_owners++;
	dt_vec__add(&survey->targets, t);
}

static void add_variables(struct patcher *p, const struct finding *finding)
{
	for (size_t i = 0; finding->placement.kind == PLACED_BY_CHANCE && i < finding->fields.count;
	     i++) {
		const char *name = finding->fields.at[i].variable;

		dt_vec_for_each(known, &p->survey.variables)
			name = name && !strcmp(known->name, name) ? NULL : name;
		if (name)
			dt_vec__add(&p->survey.variables, (struct lone_variable){ .name = name });
	}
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
	bool is_changed;

	if (!t->is_found && !t->refusal)
		t->refusal = keep(
			p,
			"%s:%u does not define it, so that file has changed since the build, or defines it through a macro",
			t->file->name, t->line);
	if (t->refusal) {
		result.summary = keep(p, "No patch: %s.", t->refusal);
		return result;
	}
	/* What holds it was laid out for its size. */
	t->constraints.keeps_size |= t->is_embedded && !is_contended(t->usage);
	suggestion__build(&suggestion, &p->review->advisor, t->usage, &t->constraints);
	is_changed = suggestion.verdict == SUGGESTION_REORDER &&
		     constraints__allow_size(&t->constraints, suggestion.before.size,
					     suggestion.after.size);
	result.summary =
		!is_changed ?
			"No patch: the source allows no order that gains anything." :
			keep(p,
			     "%s Cache lines that a loop or function touches in an object: %.2f, then %.2f. Bytes: %" PRIu64
			     ", then %" PRIu64 ".",
			     suggestion.summary, suggestion.before.lines_per_use,
			     suggestion.after.lines_per_use, suggestion.before.size,
			     suggestion.after.size);
	dt_vec_for_each(reason, &t->reasons)
		dt_vec__add(&result.notes, keep(p, "%s.", *reason));
	if (!is_changed && t->size_reason)
		dt_vec__add(&result.notes, keep(p, "%s.", t->size_reason));
	if (is_changed && is_public(t))
		dt_vec__add(
			&result.notes,
			keep(p,
			     "Warning: %s may be a library's public interface. All that is built against it must be built again.",
			     t->file->name));
	if (is_changed) {
		target__rewrite(t, &suggestion);
		result.owner = t->bit;
	}
	suggestion__free(&suggestion);
	return result;
}

static struct patched plan_variable(struct patcher *p, const struct lone_variable *variable)
{
	struct source_location place = variable->definition;
	u64 owner = patcher__new_owner(p);

	if (variable->nr_definitions != 1 || !owner || !place.file->name ||
	    place.file->is_generated || !dt_is_printable(place.file->name))
		return (struct patched){
			.name = variable->name,
			.summary =
				"No patch: it has no single plain definition under the current folder."
		};
	source_file__put(place.file, &p->source->files, owner,
			 (struct span){ place.offset, place.offset },
			 keep(p, "__attribute__((aligned(%u))) ", p->review->seen.usage.line_size));
	return (struct patched){
		.name = variable->name,
		.owner = owner,
		.summary = "This alignment parts it from the variable that shared its line."
	};
}

void patcher__find_structs(struct patcher *p)
{
	patch__find_facts(p->review);
	dt_vec_for_each(type, &p->review->types)
		add_target(p, *type);
	dt_vec_for_each(finding, &p->review->seen.sharing.findings) {
		if (!p->review->seen.usage.options.type_name)
			add_variables(p, finding);
	}
}

void patcher__plan_structs(struct patcher *p)
{
	dt_vec_for_each(target, &p->survey.targets)
		dt_vec__add(&p->patch->all, plan(p, target));
	dt_vec_for_each(variable, &p->survey.variables)
		dt_vec__add(&p->patch->all, plan_variable(p, variable));
}
