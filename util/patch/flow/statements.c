// SPDX-License-Identifier: GPL-2.0-or-later
/* Functions, statements and initializer lists. */
#include "patch/flow/reader.h"

static enum CXChildVisitResult read_child(CXCursor cursor, CXCursor parent, void *reader)
{
	(void)parent;
	flow__read(reader, cursor);
	return CXChildVisit_Continue;
}

void flow__read_children(struct flow_reader *r, CXCursor cursor)
{
	cx.visitChildren(cursor, read_child, r);
}

/* The field that an item of a list is for; a null cursor if missing braces hide that. */
static CXCursor field_of_item(CXCursor item, const cursors *fields, size_t *next)
{
	DT_SCOPED cursors parts =
		cursor__is_designated(item) ? cursor__children(item) : (cursors){ 0 };
	CXCursor field = *next < fields->count ? fields->at[(*next)++] : cx.getNullCursor();

	if (!parts.count)
		return field;
	field = cx.getCursorReferenced(parts.at[parts.count - 2]);
	for (*next = 0;
	     *next < fields->count && cursor__key(fields->at[(*next)++]) != cursor__key(field);)
		;
	return parts.at[parts.count - 2].kind == CXCursor_MemberRef ? field : cx.getNullCursor();
}

/* Else the item is for a part of the field, and those after it are out of step. An item may not
 * have been converted yet. */
static bool fits(CXType field, CXType item)
{
	return field.kind != CXType_Invalid &&
	       (field.kind == CXType_Record ? item.kind == CXType_Record || !cx.isPODType(field) :
					      !type__is_array(field) || type__is_array(item));
}

flow_id flow__read_list(struct flow_reader *r, CXCursor list)
{
	CXType type = cursor__type(list), element = type__element(type);
	DT_SCOPED cursors items = cursor__children(list), fields = type__fields(type);
	flow_id result = flow__temporary(r, type), cell = 0;
	bool is_aligned = true;
	size_t next = 0;

	if (type__is_array(type) && element.kind != CXType_Record)
		cell = flow__load(r, result, element, list);
	dt_vec_for_each(item, &items) {
		CXCursor value = cursor__is_designated(*item) ? cursor__last_child(*item) : *item,
			 field = cell ? cx.getNullCursor() : field_of_item(*item, &fields, &next);
		CXType own = cursor__type(value), wanted = cursor__type(field);
		flow_id node =
			cx.isExpression(value.kind) ? flow__initial_value(r, wanted, value) : 0;

		is_aligned |= cursor__is_designated(*item);
		if (cell && type__is_array(own))
			flow__assign(r, node,
				     own.kind == element.kind ||
						     value.kind == CXCursor_InitListExpr ?
					     result :
					     cell,
				     value);
		else if (cell)
			flow__assign(r, node, cell, value);
		else if ((is_aligned = is_aligned && fits(wanted, own)))
			flow__assign(r, node, flow__variable(r, field), value);
		else if (own.kind == CXType_Pointer)
			flow__add_unknown(r, node, "puts it in an initializer that lacks braces",
					  value);
	}
	return result;
}

/* A call of a virtual method may run any that overrides it. */
static void link_overridden(struct flow_reader *r, CXCursor method)
{
	unsigned int count;
	CXCursor *all;

	cx.getOverriddenCursors(method, &all, &count);
	for (unsigned int i = 0; i < count; i++)
		flow__forward_calls(r, flow__function(r, all[i]), cursor__type(all[i]),
				    flow__function(r, method), cursor__type(method), method);
	cx.disposeOverriddenCursors(all);
}

/* That one does a cast which the user chose. */
static bool is_of_library(CXCursor function)
{
	return cursor__is_standard(function) && !cursor__is_named(function, "static_pointer_cast");
}

static void read_function(struct flow_reader *r, CXCursor function)
{
	struct flow_function outer = r->in;
	DT_SCOPED cursors parts = { 0 };
	flow_id node;

	if (!cx.isCursorDefinition(function) || cursor__is_pattern(function))
		return;
	node = flow__function(r, function);
	if (flow_graph__at(r->graph, node)->is_defined && cursor__is_in_system_header(function))
		return;
	flow_graph__at(r->graph, node)->is_defined = true;
	r->in = (struct flow_function){ flow__result(r, node, cursor__type(function)),
					cx.getCanonicalType(cx.getCursorResultType(function)),
					is_of_library(function), function };
	link_overridden(r, function);
	parts = cursor__children(function);
	for (size_t i = 0; i < parts.count; i++) {
		CXCursor field = cx.getCursorReferenced(parts.at[i]);

		if (parts.at[i].kind == CXCursor_MemberRef && i + 1 < parts.count &&
		    cx.isExpression(parts.at[i + 1].kind))
			flow__assign(r, flow__initial_value(r, cursor__type(field), parts.at[++i]),
				     flow__variable(r, field), function);
		else
			flow__read(r, parts.at[i]);
	}
	r->in = outer;
}

/* The method of a lambda with no parameters has no cursor, so its result goes by its class. */
void flow__read_lambda(struct flow_reader *r, CXCursor lambda)
{
	DT_SCOPED cursors parts = cursor__children(lambda);
	struct flow_function outer = r->in;
	CXCursor method = cx.getNullCursor();

	dt_vec_for_each(part, &parts)
		method = part->kind == CXCursor_ParmDecl ? cx.getCursorSemanticParent(*part) :
							   method;
	if (cursor__is_function(method) && !cursor__is_pattern(method)) {
		flow__forward_calls(r, flow__signature(r, cursor__type(method)),
				    cursor__type(method), flow__function(r, method),
				    cursor__type(method), lambda);
		read_function(r, method);
	} else if (cx.Cursor_isNull(method)) {
		r->in.result =
			flow_graph__node(r->graph, lambda_key(cursor__type(lambda)), NODE_LOCAL);
		r->in.type = (CXType){ 0 };
		flow__read(r, *dt_vec__last(&parts));
		r->in = outer;
	}
}

static void read_assembly(struct flow_reader *r, CXCursor statement)
{
	DT_SCOPED cursors operands = cursor__children(statement);

	dt_vec_for_each(operand, &operands)
		flow__add_unknown(r, flow__value(r, *operand),
				  "hands it to assembly, which may know its offsets", statement);
}

void flow__read(struct flow_reader *r, CXCursor cursor)
{
	CXCursor part;

	if (cx.isExpression(cursor.kind)) {
		flow__value(r, cursor);
		return;
	}
	if (cursor__is_function(cursor)) {
		read_function(r, cursor);
		return;
	}
	switch (cursor.kind) {
	case CXCursor_FunctionTemplate:
	case CXCursor_ClassTemplate:
	case CXCursor_ClassTemplatePartialSpecialization:
	case CXCursor_TypedefDecl:
	case CXCursor_StaticAssert:
	case CXCursor_FieldDecl:
		break;
	case CXCursor_VarDecl:
		if ((cx.Cursor_getStorageClass(cursor) != CX_SC_Extern ||
		     cx.isCursorDefinition(cursor)) &&
		    !cursor__is_pattern(cursor))
			flow__variable(r, cursor);
		break;
	case CXCursor_ParmDecl:
		flow__variable(r, cursor);
		break;
	case CXCursor_ReturnStmt:
		part = cursor__first_child(cursor);
		if (cx.isExpression(part.kind))
			flow__assign(r, flow__initial_value(r, r->in.type, part), r->in.result,
				     cursor);
		break;
	case CXCursor_GCCAsmStmt:
		read_assembly(r, cursor);
		break;
	case CXCursor_IfStmt:
	case CXCursor_WhileStmt:
		r->tested = cursor__key(cursor__strip(cursor__first_child(cursor)));
		flow__read_children(r, cursor);
		break;
	default:
		flow__read_children(r, cursor);
	}
}

static bool defines_main(const struct unit *unit)
{
	DT_SCOPED cursors all = cursor__children(cx.getTranslationUnitCursor(unit->tree));

	dt_vec_for_each(each, &all) {
		if (each->kind == CXCursor_FunctionDecl && cx.isCursorDefinition(*each) &&
		    cursor__is_named(*each, "main"))
			return true;
	}
	return false;
}

void flow_graph__read(struct flow_graph *graph, struct unit *unit)
{
	struct flow_reader r = { .graph = graph,
				 .unit = unit,
				 .is_other_program = !unit->command->unit && defines_main(unit) };

	flow__read_children(&r, cx.getTranslationUnitCursor(unit->tree));
	dt_map__free(&r.nodes);
}
