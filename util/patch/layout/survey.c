// SPDX-License-Identifier: GPL-2.0-or-later
#include "patch/layout/survey.h"

/* In bytes. Padding can make a larger variable too large for a stack of some megabytes. */
#define MAX_GROWING_LOCAL (16 << 10)

struct walk {
	struct reader *reader;
	const struct node *parent;
};

static void note_name(struct reader *r, CXCursor variable)
{
	CXType type = type__referent(cursor__type(variable));

	for_each_target(t, r->survey, reader__held(r, type) | reader__held(r, type__pointee(type)))
		dt_map__set(&t->variables, string__hash(cx.getCursorSpelling(variable)), t);
}

static bool may_be_large(CXType type)
{
	return type__size(type) > MAX_GROWING_LOCAL || type.kind == CXType_VariableArray;
}

static void read_variable(struct reader *r, CXCursor cursor)
{
	note_name(r, cursor);
	if (!cx.Cursor_hasVarDeclGlobalStorage(cursor) && may_be_large(cursor__type(cursor))) {
		for_each_target(t, r->survey, reader__held(r, cursor__type(cursor)))
			target__forbid_growth(t, unit__place(r->unit, cursor),
					      "may have many on the stack");
	}
	dt_vec_for_each(variable, &r->survey->variables) {
		struct source_location start = unit__start(r->unit, cursor);

		if (!cursor__is_named(cursor, variable->name) ||
		    cx.Cursor_hasVarDeclGlobalStorage(cursor) != 1 || !start.file ||
		    !source_file__read(start.file, r->survey->files, r->unit->tree) ||
		    token_is(start.file, token_at(start.file, start.offset), "extern") ||
		    (start.file == variable->definition.file &&
		     start.offset == variable->definition.offset))
			continue;
		/* One that a macro defines counts as several, and is left alone. */
		variable->nr_definitions +=
			1 + !token_is(start.file,
				      token_at(start.file, unit__place(r->unit, cursor).offset),
				      variable->name);
		variable->definition = start;
	}
}

static void read_function(struct reader *r, CXCursor cursor)
{
	struct target *t;

	if (!cursor__is_named(cursor, "operator<=> operator=="))
		return;
	t = reader__defined(r, cx.getCursorSemanticParent(cursor));
	if (!t) {
		CXType first = cursor__type(cx.Cursor_getArgument(cursor, 0));

		t = reader__target(r, first.kind == CXType_Record ?
					      first :
					      cx.getCanonicalType(cx.getPointeeType(first)));
	}
	if (!t)
		return;
	t->comparison = unit__place(r->unit, cursor);
	if (cursor__is_named(cursor, "operator<=>"))
		target__pin(t, 0, SIZE_MAX, t->comparison, "may compare its members in order");
}

static void read_node(struct reader *r, const struct node *node)
{
	CXCursor cursor = node->cursor;
	struct target *t;

	switch ((int)cursor.kind) {
	case CXCursor_StructDecl:
	case CXCursor_ClassDecl:
	case CXCursor_UnionDecl:
		reader__held(r, cursor__type(cursor));
		if (cx.isCursorDefinition(cursor))
			dt_vec__add(&r->structs, cursor);
		break;
	case CXCursor_TypedefDecl:
	case CXCursor_TypeAliasDecl:
		t = reader__target(r, cx.getCanonicalType(cx.getTypedefDeclUnderlyingType(cursor)));
		if (t)
			target__add_name(t, string__keep(cx.getCursorSpelling(cursor),
							 &r->survey->files->arena));
		break;
	case CXCursor_FunctionDecl:
	case CXCursor_CXXMethod:
		read_function(r, cursor);
		break;
	case CXCursor_Constructor:
		read_constructor(r, cursor);
		break;
	case CXCursor_FieldDecl:
		read_default_value(r, cursor);
		note_name(r, cursor);
		break;
	case CXCursor_ParmDecl:
		note_name(r, cursor);
		break;
	case CXCursor_VarDecl:
		read_variable(r, cursor);
		break;
	case CXCursor_UnexposedDecl:
		read_binding(r, cursor);
		break;
	case CXCursor_InitListExpr:
	case CURSOR_PARENTHESIZED_LIST:
		read_braces(r, cursor);
		break;
	case CXCursor_MemberRef:
		read_offsetof(r, node);
		break;
	case CXCursor_UnaryExpr:
		read_sizeof(r, node);
		break;
	default:
		/* An instance of a template is met only as a type. */
		if (cx.isExpression(cursor.kind))
			reader__held(r, cursor__type(cursor).kind == CXType_Pointer ?
						type__pointee(cursor__type(cursor)) :
						cursor__type(cursor));
	}
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, void *context)
{
	const struct walk *walk = context;
	struct reader *r = walk->reader;
	struct node node = { cursor, walk->parent };
	bool was_in_instance = r->is_in_instance;

	(void)parent;
	if (cursor__is_function(cursor) && cursor__is_instance(cursor))
		r->is_in_instance = true;
	/* The system's own code knows a target only as the argument of a template. */
	else if (!walk->parent->parent &&
		 (cursor__is_in_system_header(cursor) || !cx.isDeclaration(cursor.kind)))
		return CXChildVisit_Continue;
	read_node(r, &node);
	cx.visitChildren(cursor, visit, &(struct walk){ r, &node });
	r->is_in_instance = was_in_instance;
	return CXChildVisit_Continue;
}

static void read_record(struct reader *r, CXCursor record)
{
	DT_SCOPED cursors fields = type__fields(cursor__type(record));

	if (record.kind == CXCursor_UnionDecl)
		read_union(r, record);
	for (size_t i = 0; i + 1 < fields.count; i++) {
		for_each_target(t, r->survey, reader__held(r, cursor__type(fields.at[i])))
			t->is_embedded = true;
	}
}

static bool is_template(const struct target *t)
{
	return strchr(t->usage->name, '<');
}

void survey__read(struct survey *survey, struct unit *unit)
{
	struct reader r = { .survey = survey, .unit = unit };
	struct node top = { cx.getTranslationUnitCursor(unit->tree), NULL };
	bool has_template = false;

	/* A template's own text comes before the instance that makes it known. */
	for_each_target(t, survey, UINT64_MAX) has_template |= is_template(t) && !t->is_found;
	for (int pass = 0; pass <= has_template; pass++)
		cx.visitChildren(top.cursor, visit, &(struct walk){ &r, &top });
	dt_vec_for_each(record, &r.structs)
		read_record(&r, *record);
	if (r.seen)
		note_skipped(unit);
	dt_vec__free(&r.structs);
	dt_map__free(&r.records);
}

static void add_holder(struct dt_map *held, flow_ids *all, flow_id node)
{
	if (!node || dt_map__get(held, node))
		return;
	dt_map__set(held, node, all);
	dt_vec__add(all, node);
}

static void finish(struct target *t, const struct flow_graph *graph)
{
	DT_SCOPED flow_ids holders = { 0 };
	DT_SCOPED_MAP held = { 0 };
	size_t last = SIZE_MAX;

	dt_vec_for_each(key, &t->keys)
		add_holder(&held, &holders, flow_graph__find_record(graph, *key));
	for (size_t i = 0; i < holders.count; i++) {
		dt_vec_for_each(holder, &flow_graph__at(graph, holders.at[i])->record->holders)
			add_holder(&held, &holders, *holder);
	}
	trace_objects(t, graph, &held, &holders);
	trace_members(t, graph, &held);
	trace_sizes(t, graph, &held);
	if (t->comparison.file && t->leaves_padding_unset)
		target__forbid_padding(t, t->comparison, "may compare all of its members");
	for (size_t i = 0; i < t->fields.count; i++) {
		if (t->fields.at[i].has_effects && last != SIZE_MAX)
			target__order(t, last, i);
		last = t->fields.at[i].has_effects ? i : last;
	}
}

void survey__finish(struct survey *survey, const struct flow_graph *graph)
{
	survey__refuse_unread(survey);
	read_skipped(survey);
	for_each_target(t, survey, UINT64_MAX)
	{
		if (t->is_found)
			finish(t, graph);
	}
}

void survey__free(struct survey *survey)
{
	dt_vec_for_each(target, &survey->targets)
		target__free(target);
	dt_vec__free(&survey->targets);
	dt_vec__free(&survey->variables);
}
