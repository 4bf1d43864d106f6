// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/evidence.h"

#include "view/output.h"

static const char *const phrases[] = {
	[DT_FROM_VARIABLE] = "from variable",
	[DT_FROM_PLACE] = "the place of variable",
	[DT_FROM_SPILL] = "the spill of variable",
	[DT_FROM_PARAMETER] = "the parameter in",
	[DT_FROM_CALLERS] = "what the callers pass in",
	[DT_FROM_CALLEE] = "as it is made by",
	[DT_FROM_HOLDING] = "around the object that is used",
	[DT_FROM_TESTING] = "as its type was tested",
	[DT_FROM_PASSING] = "as it is passed",
	[DT_FROM_STORING] = "as it is stored",
	[DT_FROM_RETURNING] = "as it is returned",
	[DT_FROM_FLOW] = "as it flows into a variable",
	[DT_FROM_GLOBAL] = "the global",
	[DT_FROM_RESULT] = "returned to",
	[DT_FROM_ENTRY] = "what the caller left in",
	[DT_FROM_UNFOLLOWED] = "a value that was not followed, before",
	[DT_FROM_FRAME] = "the stack frame",
	[DT_FROM_CPU] = "a per-CPU offset",
	[DT_FROM_THREAD] = "the thread pointer",
	[DT_FROM_NUMBER] = "a number",
	[DT_FROM_LOAD] = "loaded by",
	[DT_FROM_MASK] = "masked by",
	[DT_FROM_SELECT] = "chosen by",
	[DT_FROM_MERGE] = "where paths meet at",
	[DT_FROM_SUM] = "a sum of",
};

static void add_place(struct dt_text *text, const struct dt_object *object, u64 address,
		      const char *instruction)
{
	const struct dt_symbol *symbol = dt_symtab__find(&object->functions, address);

	dt_text__add_printable(text, symbol ? symbol->name : "");
	dt_text__printf(text, "+0x%" PRIx64 "%s", address - (symbol ? symbol->start : 0),
			instruction ? ": " : "");
	dt_text__add_printable(text, instruction ? instruction : "");
}

static void add_target(struct dt_text *text, const struct dt_link *link)
{
	static const char *const roles[] = { [DT_TAKEN] = "",
					     [DT_OWNER] = "inside ",
					     [DT_ALTERNATIVE] = "or ",
					     [DT_REJECTED] = "not taken: " };

	if (!link->type || link->type->kind == DT_TYPE_VOID) {
		dt_text__add(text, link->type ? "a void pointer: " : "no type: ");
		return;
	}
	dt_text__add(text, roles[link->role]);
	dt_text__add_printable(text, dt_type__name(link->type));
	dt_text__printf(text, " %c%#" PRIx64, link->offset < 0 ? '-' : '+', dt_abs(link->offset));
	if (link->stride)
		dt_text__printf(text, " + n * %u", link->stride);
	dt_text__add(text, link->is_one_of_several ? " (perhaps), " : ", ");
}

static void add_link(struct dt_text *text, const struct dt_object *object,
		     const struct dt_link *link)
{
	dt_text__pad(text, text->length + 2 * ((size_t)link->depth + 1));
	add_target(text, link);
	dt_text__add(text, phrases[link->source]);
	if (link->source == DT_FROM_PARAMETER || link->source == DT_FROM_ENTRY ||
	    link->source == DT_FROM_CALLERS)
		dt_text__printf(text, " %s", object->arch->reg_names[link->reg]);
	if (link->name && !link->instruction) {
		dt_text__add(text, link->source == DT_FROM_PASSING ? " to '" : " '");
		dt_text__add_printable(text, link->name);
		dt_text__add(text, "'");
	}
	if (link->address) {
		dt_text__add(text, link->instruction ? " " : " at ");
		add_place(text, object, link->address, link->instruction);
	}
	if (link->rules) {
		dt_text__add(text, " [");
		dt_rules__add_names(link->rules, text);
		dt_text__add(text, "]");
	}
	dt_text__add(text, "\n");
}

void add_evidence(struct dt_text *text, const struct explanation *explanation)
{
	const struct dt_evidence *evidence = &explanation->answer.evidence;
	const struct dt_object *object = explanation->place.dso->object;

	if (!evidence->instruction)
		return;
	add_place(text, object, explanation->answer.address, evidence->instruction);
	dt_text__add(text, "\n");
	for (u32 i = 0; i < evidence->count; i++)
		add_link(text, object, &evidence->links[i]);
}

static void print_paths(FILE *file, const struct explanation *e)
{
	const struct dt_path *path = e->answer.addressing ? &e->answer.addressing->path : NULL;

	if (e->path->kind != DT_PATH_NO_MEMORY && e->path->kind != DT_PATH_STACK) {
		fputs("\n   path: ", file);
		print_name(file, e->path->name);
		if (path && path->root.arguments)
			fputs(", unless a sample's callers say more", file);
	}
	for (unsigned int i = 0; i < DT_CALL_VALUES; i++) {
		u8 reg = e->passed[i] ? dt_convention__register(e->convention, i) : DT_NO_REG;

		if (!e->passed[i])
			continue;
		if (i == DT_CALL_RESULT)
			fputs("\n   its result is used as: ", file);
		else if (reg == DT_NO_REG)
			fputs("\n   it passes on the stack: ", file);
		else
			fprintf(file, "\n   it passes in %s: ",
				e->place.dso->object->arch->reg_names[reg]);
		print_name(file, e->passed[i]->name);
	}
}

static void print_cause(FILE *file, const struct evidence *e, const struct observations *seen)
{
	DT_SCOPED_TEXT grounds = { 0 };

	evidence__add_grounds(e, &grounds, seen);
	fprintf(file, "\n   cause: %s. %s\n   samples: %" PRIu64, cause__kind(e->cause)->name,
		grounds.bytes, e->sum.samples);
	if (e->stall_ratio > 0)
		fprintf(file, ", at least %.1f times those of a neighbour that touches no memory",
			e->stall_ratio);
	if (e->footprint.samples)
		fprintf(file, "\n   addresses: %" PRIu64 " in %" PRIu64 " cache lines%s",
			e->footprint.samples, e->footprint.nr_lines,
			e->accesses.count && e->accesses.count < e->footprint.samples ?
				", with those of its path" :
				"");
}

void print_evidence(FILE *file, const struct explanation *explanation,
		    const struct observations *seen)
{
	const struct dt_answer *answer = &explanation->answer;
	const struct dso *dso = explanation->place.dso;
	struct dt_text story = { 0 };

	add_evidence(&story, explanation);
	fputs(dt_text__get(&story), file);
	dt_text__free(&story);
	fputs("=> ", file);
	if (answer->type) {
		print_name(file, dt_type__name(answer->type));
		fprintf(file, " +%#" PRIx64 " (", answer->offset);
		print_name(file, answer->field ? answer->field : "no field");
		fprintf(file, "), %s",
			answer->reads && answer->writes ? "read and written" :
			answer->writes			? "written" :
							  "read");
	} else {
		fprintf(file, "%s: %s", dt_verdict__name(answer->verdict),
			dt_verdict__meaning(answer->verdict));
	}
	for (enum dt_rule rule = 0; rule < DT_RULES; rule++) {
		if (answer->rules >> rule & 1)
			fprintf(file, "\n   guessed by the rule '%s': %s", dt_rule__name(rule),
				dt_rule__meaning(rule));
	}
	if (answer->verdict > DT_STACK_CANARY && dso->problem) {
		fputs("\n   ", file);
		print_name(file, dso->problem);
	}
	print_paths(file, explanation);
	if (observations__at(seen, &explanation->place))
		print_cause(file, observations__at(seen, &explanation->place), seen);
	fputs("\n\n", file);
}
