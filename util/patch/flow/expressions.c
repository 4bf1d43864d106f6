// SPDX-License-Identifier: GPL-2.0-or-later
/* The values and addresses of expressions. */
#include "patch/flow/reader.h"

static void match_size(struct flow_reader *r, flow_id record, void *context)
{
	struct flow_fact *fact = context;

	if (!fact->record && flow_graph__at(r->graph, record)->record->first.size == fact->size)
		fact->record = record;
}

/* libclang does not show the T of `sizeof(T)` in an instance. It is taken for the struct of that
 * size among the types of the function and its class. */
static void find_sized_argument(struct flow_reader *r, struct flow_fact *fact)
{
	CXType owner = cursor__type(cx.getCursorSemanticParent(r->in.cursor));

	flow__visit_records(r, cursor__type(r->in.cursor), match_size, fact);
	for (int i = 0; i < cx.Type_getNumTemplateArguments(owner); i++)
		flow__visit_records(r, cx.Type_getTemplateArgumentAsType(owner, (unsigned int)i),
				    match_size, fact);
}

/* `of` is the type that sizeof or offsetof is about. */
static flow_id constant(struct flow_reader *r, enum fact_kind kind, CXCursor cursor, CXType of)
{
	struct flow_fact fact = { flow__new_node(r), .kind = (u8)kind };
	s64 value;

	if (!cursor__evaluate(cursor, &value))
		return fact.node;
	fact.size = dt_abs(value);
	if (type__element(of).kind == CXType_Record &&
	    (kind == FACT_OFFSET || fact.size == type__size(of)))
		fact.record = flow__record(r, of);
	else if (cursor.kind == CXCursor_UnaryExpr && of.kind == CXType_Invalid &&
		 cursor__is_function(r->in.cursor) && cursor__is_instance(r->in.cursor))
		find_sized_argument(r, &fact);
	flow__add_fact(r, fact, cursor);
	return fact.node;
}

static flow_id subscript(struct flow_reader *r, CXCursor cursor)
{
	DT_SCOPED cursors parts = cursor__children(cursor);
	size_t base = type__is_integer(cursor__type(parts.at[0]));
	flow_id pointer = flow__value(r, parts.at[base]), index = flow__value(r, parts.at[!base]);

	flow__watch(r, pointer, cursor);
	return flow__step(r, pointer, index, cursor__type(parts.at[base]), cursor);
}

/* Reads what a name is a member of, and returns what it names. */
static CXCursor read_name(struct flow_reader *r, CXCursor cursor)
{
	CXCursor object = cursor.kind == CXCursor_MemberRefExpr ? cursor__first_child(cursor) :
								  cx.getNullCursor();

	if (cx.isExpression(object.kind)) {
		flow_id pointer = flow__value(r, object);

		if (cursor__strip(object).kind != CXCursor_CXXThisExpr)
			flow__watch(r, pointer, cursor);
	}
	return cx.getCursorReferenced(cursor);
}

/* The members of an anonymous struct or union belong to the record around it. */
static CXCursor named_owner(CXCursor field)
{
	CXCursor owner = cx.getCursorSemanticParent(field);

	while (cx.Cursor_isAnonymousRecordDecl(owner))
		owner = cx.getCursorSemanticParent(owner);
	return owner;
}

static void note_member(struct flow_reader *r, flow_id node, CXCursor field, CXCursor cursor)
{
	CXCursor owner = named_owner(field);
	const char *name = string__keep(cx.getCursorSpelling(field), &r->graph->arena);
	u64 start = (u64)cx.Cursor_getOffsetOfField(field);

	if (cx.Cursor_isAnonymousRecordDecl(cx.getCursorSemanticParent(field)))
		start = (u64)cx.Type_getOffsetOf(cursor__type(owner), name);
	flow__add_fact(r,
		       (struct flow_fact){ node, .kind = FACT_MEMBER, .words = name,
					   .record = flow__record(r, cursor__type(owner)),
					   .start = start / 8,
					   .size = type__size(cursor__type(field)),
					   .is_array = type__is_array(cursor__type(field)) },
		       cursor);
}

/* `named` is its declaration, or the expression if it has none. */
static flow_id address_of_scalar(struct flow_reader *r, flow_id value, CXCursor named,
				 CXCursor cursor)
{
	struct flow_fact fact = { flow__pointer_to(r, value, cursor), .kind = FACT_SCALAR,
				  .size = type__size(cursor__type(named)) };

	if (named.kind == CXCursor_FieldDecl) {
		fact.size = type__size(cursor__type(cx.getCursorSemanticParent(named))) -
			    (u64)cx.Cursor_getOffsetOfField(named) / 8;
		fact.record = flow__record(r, cursor__type(named_owner(named)));
	}
	if (!r->in.is_of_library)
		flow__add_fact(r, fact, cursor);
	return fact.node;
}

static flow_id address_of_name(struct flow_reader *r, CXCursor cursor)
{
	CXCursor declaration = read_name(r, cursor);
	CXType type = cursor__type(declaration);
	flow_id variable, address;

	if (cursor__is_function(declaration)) {
		flow__take_address(r, declaration, cursor);
		return 0;
	}
	variable = flow__variable(r, declaration);
	if (type__is_reference(type))
		return variable;
	if (type.kind != CXType_Record && !type__is_array(type)) {
		address = address_of_scalar(r, variable, declaration, cursor);
	} else if (declaration.kind == CXCursor_FieldDecl && !r->in.is_of_library) {
		address = flow__new_node(r);
		flow__assign(r, variable, address, cursor);
	} else {
		return variable;
	}
	if (declaration.kind == CXCursor_FieldDecl && !r->in.is_of_library)
		note_member(r, address, declaration, cursor);
	return address;
}

static bool is_cast(CXCursor cursor)
{
	return cursor__only_converts(cursor) || cursor.kind == CXCursor_CXXDynamicCastExpr;
}

static flow_id merge(struct flow_reader *r, CXCursor cursor,
		     flow_id (*read)(struct flow_reader *r, CXCursor expression))
{
	DT_SCOPED cursors parts = cursor__children(cursor);
	flow_id result = flow__new_node(r);

	r->tested = cursor__key(cursor__strip(parts.at[0]));
	flow__value(r, parts.at[0]);
	for (size_t i = 1; i < parts.count; i++)
		flow__assign(r, read(r, parts.at[i]), result, cursor);
	return result;
}

/* va_arg(), an atomic operation, `a ?: b`, _Generic, and whatever else has no kind of its own. */
static flow_id read_other(struct flow_reader *r, CXCursor cursor)
{
	DT_SCOPED cursors parts = cursor__children(cursor);
	CXType type = cursor__type(cursor),
	       first = parts.count ? cursor__type(parts.at[0]) : (CXType){ 0 };
	DT_SCOPED flow_ids operands = { 0 };
	flow_id result = flow__temporary(r, type);

	dt_vec_for_each(part, &parts) {
		if (cx.isExpression(part->kind))
			dt_vec__add(&operands, flow__value(r, *part));
		else
			flow__read(r, *part);
	}
	if (cursor.kind == CXCursor_UnexposedExpr && operands.count > 1 &&
	    first.kind == CXType_Pointer && type__is_integer(cursor__type(parts.at[1])) &&
	    first.data[0] != type.data[0]) {
		flow__assign(r, flow__read_atomic(r, &operands, type__pointee(first), cursor),
			     result, cursor);
		return result;
	}
	dt_vec_for_each(operand, &operands) {
		if (type.kind == CXType_Pointer || type__is_integer(type))
			flow__add_edge(r,
				       (struct flow_edge){ *operand, result,
							   .kind = type__may_hold_address(type) ?
									   EDGE_ASSIGN :
									   EDGE_OPERAND },
				       cursor);
	}
	if (type__is_integer(type))
		flow__assign(r, constant(r, FACT_CONSTANT, cursor, (CXType){ 0 }), result, cursor);
	return result;
}

static bool is_va_arg(struct flow_reader *r, CXCursor cursor)
{
	CXCursor list = cursor__last_child(cursor);

	return cursor.kind == CXCursor_UnexposedExpr && cx.isExpression(list.kind) &&
	       flow__record(r, cursor__type(list)) &&
	       flow__record(r, cursor__type(list)) != flow__record(r, cursor__type(cursor)) &&
	       cursor__is_named(cx.getTypeDeclaration(cursor__type(list).kind == CXType_Record ?
							      cursor__type(list) :
							      type__pointee(cursor__type(list))),
				"__va_list_tag __va_list");
}

static flow_id read_new(struct flow_reader *r, CXCursor cursor)
{
	DT_SCOPED cursors parts = cursor__children(cursor);
	flow_id memory = flow__new_node(r), result = flow__temporary(r, cursor__type(cursor));
	bool is_placed = false;

	dt_vec_for_each(part, &parts) {
		flow_id value = cx.isExpression(part->kind) ? flow__value(r, *part) : 0;

		if (part == parts.at && type__pointee(cursor__type(*part)).kind == CXType_Void) {
			flow__assign(r, value, memory, cursor);
			is_placed = true;
		}
	}
	if (!is_placed)
		flow__add_fact(
			r, (struct flow_fact){ memory, .kind = FACT_ALLOCATION, .words = "new" },
			cursor);
	flow__assign(r, memory, result, cursor);
	return result;
}

/* The value of `({ ...; x; })`. */
static flow_id read_block(struct flow_reader *r, CXCursor cursor)
{
	DT_SCOPED cursors statements = cursor__children(cursor__first_child(cursor));
	flow_id value = 0;

	dt_vec_for_each(statement, &statements) {
		if (cx.isExpression(statement->kind))
			value = flow__value(r, *statement);
		else
			flow__read(r, *statement);
	}
	return value;
}

static flow_id read_variable(struct flow_reader *r, CXCursor cursor)
{
	CXCursor declaration = cx.getCursorReferenced(cursor);
	CXType type = cursor__type(cursor);

	if (declaration.kind == CXCursor_EnumConstantDecl)
		return constant(r, FACT_CONSTANT, cursor, (CXType){ 0 });
	if (type__is_reference(cursor__type(declaration)) || cursor__is_function(declaration))
		return flow__load(r, address_of_name(r, cursor), type, cursor);
	return flow__variable(r, read_name(r, cursor));
}

flow_id flow__value(struct flow_reader *r, CXCursor cursor)
{
	CXType type = cursor__type(cursor);
	bool is_reference;
	const char *name;
	flow_id result;

	if (is_va_arg(r, cursor)) {
		result = flow__temporary(r, type);
		if (type__may_hold_address(type))
			flow__assign(r, flow_graph__node(r->graph, VARIADIC_KEY, NODE_STORED),
				     result, cursor);
		return result;
	}
	if (type.kind == CXType_Record || type__is_array(type))
		return flow__address(r, cursor);
	if (cursor__is_offsetof(cursor, NULL))
		return constant(r, FACT_OFFSET, cursor, cursor__type(cursor__first_child(cursor)));
	if (is_cast(cursor))
		return flow__convert(r, cursor, cursor__last_child(cursor));
	switch (cursor.kind) {
	case CXCursor_IntegerLiteral:
		return constant(r, FACT_CONSTANT, cursor, (CXType){ 0 });
	case CXCursor_UnaryExpr:
		return constant(r, FACT_CONSTANT, cursor, cursor__type(cursor__last_child(cursor)));
	case CXCursor_DeclRefExpr:
	case CXCursor_MemberRefExpr:
		return read_variable(r, cursor);
	case CXCursor_ArraySubscriptExpr:
		return flow__load(r, subscript(r, cursor), type, cursor);
	case CXCursor_UnaryOperator:
		name = unit__operator(r->unit, cursor);
		return *name == '*' ? flow__load(r, flow__address(r, cursor), type, cursor) :
				      flow__read_unary(r, cursor, name);
	case CXCursor_BinaryOperator:
	case CXCursor_CompoundAssignOperator:
		return flow__read_binary(r, cursor);
	case CXCursor_ConditionalOperator:
		return merge(r, cursor, flow__value);
	case CXCursor_CallExpr:
		result = flow__read_call(r, cursor, &is_reference);
		return is_reference ? flow__load(r, result, type, cursor) : result;
	case CXCursor_CXXNewExpr:
		return read_new(r, cursor);
	case CXCursor_StmtExpr:
		return read_block(r, cursor);
	case CXCursor_BuiltinBitCastExpr:
		flow__add_unknown(r, flow__address(r, cursor__last_child(cursor)),
				  "casts its bytes to another type", cursor);
		return 0;
	default:
		return read_other(r, cursor);
	}
}

/* A struct or an array that no name has. */
static flow_id address_of_temporary(struct flow_reader *r, CXCursor cursor)
{
	flow_id result = flow__temporary(r, cursor__type(cursor));

	switch ((int)cursor.kind) {
	case CXCursor_InitListExpr:
	case CURSOR_PARENTHESIZED_LIST:
		return flow__read_list(r, cursor);
	case CXCursor_CompoundLiteralExpr:
		return flow__address(r, cursor__last_child(cursor));
	case CXCursor_StringLiteral:
		flow__add_fact(r, (struct flow_fact){ result, .kind = FACT_CONTENT }, cursor);
		break;
	case CXCursor_LambdaExpr:
		flow__read_lambda(r, cursor);
		break;
	case CXCursor_BuiltinBitCastExpr:
		flow__add_unknown(r, flow__address(r, cursor__last_child(cursor)),
				  "casts its bytes to another type", cursor);
		flow__add_unknown(r, result, "casts its bytes from another type", cursor);
		break;
	default:
		flow__read_children(r, cursor);
	}
	return result;
}

flow_id flow__address(struct flow_reader *r, CXCursor cursor)
{
	CXType type = cursor__type(cursor);
	bool is_reference;
	flow_id result;

	if (is_cast(cursor) && !is_va_arg(r, cursor))
		return flow__address_of_cast(r, cursor);
	switch (cursor.kind) {
	case CXCursor_DeclRefExpr:
	case CXCursor_MemberRefExpr:
		return address_of_name(r, cursor);
	case CXCursor_ArraySubscriptExpr:
		return subscript(r, cursor);
	case CXCursor_ConditionalOperator:
		return merge(r, cursor, flow__address);
	case CXCursor_CallExpr:
		result = flow__read_call(r, cursor, &is_reference);
		return is_reference || type.kind == CXType_Record ?
			       result :
			       flow__pointer_to(r, result, cursor);
	case CXCursor_UnaryOperator:
		if (*unit__operator(r->unit, cursor) != '*')
			break;
		result = flow__value(r, cursor__first_child(cursor));
		flow__watch(r, result, cursor);
		return result;
	default:
		break;
	}
	return type.kind == CXType_Record || type__is_array(type) ?
		       address_of_temporary(r, cursor) :
		       address_of_scalar(r, flow__value(r, cursor), cursor, cursor);
}

flow_id flow__initial_value(struct flow_reader *r, CXType type, CXCursor expression)
{
	return type__is_reference(type) ? flow__address(r, expression) : flow__value(r, expression);
}
