// SPDX-License-Identifier: GPL-2.0-or-later
/* The values and addresses of expressions. */
#include "patch/flow/reader.h"

static bool is_record(const struct flow_reader *r, flow_id node)
{
	return node && flow_graph__at(r->graph, node)->kind == NODE_RECORD;
}

void flow__add_edge(struct flow_reader *r, struct flow_edge edge, CXCursor cursor)
{
	bool converts = is_record(r, edge.from) || is_record(r, edge.to);

	if (!edge.from || !edge.to || (edge.from == edge.to && edge.kind != EDGE_BYTES))
		return;
	edge.is_of_library = converts && edge.kind != EDGE_CELL && r->in.is_of_library;
	if (converts || edge.amount)
		edge.place = unit__start(r->unit, cursor);
	flow_graph__add_edge(r->graph, edge);
}

void flow__assign(struct flow_reader *r, flow_id from, flow_id to, CXCursor cursor)
{
	flow__add_edge(r, (struct flow_edge){ from, to, .kind = EDGE_ASSIGN }, cursor);
}

void flow__add_fact(struct flow_reader *r, struct flow_fact fact, CXCursor cursor)
{
	fact.is_of_library = r->in.is_of_library;
	if (fact.kind != FACT_CONSTANT)
		fact.place = unit__start(r->unit, cursor);
	flow_graph__add_fact(r->graph, fact);
}

void flow__add_unknown(struct flow_reader *r, flow_id node, const char *words, CXCursor cursor)
{
	flow__add_fact(r, (struct flow_fact){ node, .kind = FACT_UNKNOWN, .words = words }, cursor);
}

void flow__watch(struct flow_reader *r, flow_id pointer, CXCursor cursor)
{
	struct source_location place = pointer && r->graph->watched_lines.count ?
					       unit__place(r->unit, cursor) :
					       (struct source_location){ 0 };
	void *line = place.file ? dt_map__get(&r->graph->watched_lines,
					      line_key(place.file, place.line)) :
				  NULL;

	if (line)
		dt_vec__add(&r->graph->watched, (struct watched_pointer){ pointer, line });
}

static flow_id new_node(struct flow_reader *r)
{
	return flow_graph__add_node(r->graph, NODE_LOCAL);
}

static flow_id constant(struct flow_reader *r, enum fact_kind kind, CXCursor cursor, CXType of)
{
	flow_id node = new_node(r);
	s64 value;

	if (cursor__evaluate(cursor, &value))
		flow__add_fact(r,
			       (struct flow_fact){
				       node, .kind = (u8)kind, .size = dt_abs(value),
				       .record = type__element(of).kind == CXType_Record &&
								 (kind == FACT_OFFSET ||
								  (u64)value == type__size(of)) ?
							 flow__record(r, of) :
							 0 },
			       cursor);
	return node;
}

static flow_id pointer_to(struct flow_reader *r, flow_id cell, CXCursor cursor)
{
	flow_id pointer = new_node(r);

	flow__add_edge(r, (struct flow_edge){ pointer, cell, .kind = EDGE_CELL }, cursor);
	return pointer;
}

static bool may_be_address(CXType type)
{
	return type.kind == CXType_Pointer || type.kind == CXType_Atomic ||
	       (type__is_integer(type) && type__size(type) == sizeof(void *));
}

flow_id flow__load(struct flow_reader *r, flow_id pointer, CXType type, CXCursor cursor)
{
	flow_id cell;

	if (type.kind == CXType_Record || type__is_array(type) || type__is_function(type))
		return pointer;
	cell = flow__temporary(r, type);
	flow__add_fact(r,
		       (struct flow_fact){ pointer, .kind = FACT_ACCESS, .size = type__size(type) },
		       cursor);
	if (may_be_address(type))
		flow__add_edge(r, (struct flow_edge){ pointer, cell, .kind = EDGE_CELL }, cursor);
	return cell;
}

/* Steps over whole structs keep their type. What is cast after one step is what follows the struct.
 */
static flow_id step(struct flow_reader *r, flow_id pointer, flow_id amount, CXType type,
		    CXCursor cursor)
{
	u64 scale = type__size(cx.getCanonicalType(cx.getPointeeType(type)));
	flow_id result = flow__temporary(r, type);

	flow__add_edge(r,
		       (struct flow_edge){ pointer, result,
					   .kind = flow__record(r, type) ? EDGE_ASSIGN : EDGE_STEP,
					   .amount = amount ? amount : new_node(r),
					   .scale = (u32)DT_MAX(scale, 1) },
		       cursor);
	return result;
}

static flow_id subscript(struct flow_reader *r, CXCursor cursor)
{
	DT_SCOPED cursors parts = cursor__children(cursor);
	size_t base = type__is_integer(cursor__type(parts.at[0]));
	flow_id pointer = flow__value(r, parts.at[base]), index = flow__value(r, parts.at[!base]);

	flow__watch(r, pointer, cursor);
	return step(r, pointer, index, cursor__type(parts.at[base]), cursor);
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

static void note_member(struct flow_reader *r, flow_id node, CXCursor field, CXCursor cursor)
{
	CXCursor owner = cx.getCursorSemanticParent(field);
	const char *name = string__keep(cx.getCursorSpelling(field), &r->graph->arena);
	u64 start = (u64)cx.Cursor_getOffsetOfField(field);

	if (cx.Cursor_isAnonymousRecordDecl(owner)) {
		while (cx.Cursor_isAnonymousRecordDecl(owner))
			owner = cx.getCursorSemanticParent(owner);
		start = (u64)cx.Type_getOffsetOf(cursor__type(owner), name);
	}
	flow__add_fact(r,
		       (struct flow_fact){ node, .kind = FACT_MEMBER, .words = name,
					   .record = flow__record(r, cursor__type(owner)),
					   .start = start / 8,
					   .size = type__size(cursor__type(field)),
					   .is_array = type__is_array(cursor__type(field)) },
		       cursor);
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
		address = pointer_to(r, variable, cursor);
	} else if (declaration.kind == CXCursor_FieldDecl && !r->in.is_of_library) {
		address = new_node(r);
		flow__assign(r, variable, address, cursor);
	} else {
		return variable;
	}
	if (declaration.kind == CXCursor_FieldDecl && !r->in.is_of_library)
		note_member(r, address, declaration, cursor);
	return address;
}

static bool is_in_union(CXType member, CXType holder)
{
	DT_SCOPED cursors fields = cx.getTypeDeclaration(holder).kind == CXCursor_UnionDecl ?
					   type__fields(holder) :
					   (cursors){ 0 };

	dt_vec_for_each(field, &fields) {
		if (type__hash(cursor__type(*field)) == type__hash(member))
			return true;
	}
	return false;
}

/* `from` and `to` are the types that the pointer points to, before and after. */
static flow_id convert_pointer(struct flow_reader *r, flow_id pointer, CXType from, CXType to,
			       CXCursor cursor)
{
	flow_id before = from.kind == CXType_Record ? flow__record(r, from) : 0,
		after = to.kind == CXType_Record ? flow__record(r, to) : 0, result;
	bool is_written = cursor.kind == CXCursor_CStyleCastExpr ||
			  cursor.kind == CXCursor_CXXReinterpretCastExpr;
	bool is_base = before && after &&
		       ((r->unit->is_cxx && !is_written) || is_in_union(from, to) ||
			is_in_union(to, from));

	if (before == after)
		return pointer;
	result = after ? after : new_node(r);
	flow__add_edge(
		r, (struct flow_edge){ pointer, result, .kind = is_base ? EDGE_BASE : EDGE_ASSIGN },
		cursor);
	return result;
}

static void convert_function(struct flow_reader *r, CXType from, CXType to, CXCursor cursor)
{
	CXCursor operand = cursor__strip(cursor);
	flow_id signature = flow__signature(r, to);
	s64 value;

	if (type__is_function(from) && signature != flow__signature(r, from))
		flow__forward_calls(r, signature, to, flow__signature(r, from), from, cursor);
	else if (!type__is_function(from) && operand.kind != CXCursor_CXXNullPtrLiteralExpr &&
		 operand.kind != CXCursor_GNUNullExpr && !cursor__evaluate(operand, &value))
		flow_graph__at(r->graph, signature)->is_foreign = true;
}

/* As `p + 1`. */
static bool is_after_object(struct flow_reader *r, CXCursor operand)
{
	s64 count;

	operand = cursor__strip(operand);
	return operand.kind == CXCursor_BinaryOperator && flow__record(r, cursor__type(operand)) &&
	       !strcmp(unit__operator(r->unit, operand), "+") &&
	       cursor__evaluate(cursor__last_child(operand), &count) && count == 1;
}

static flow_id convert(struct flow_reader *r, CXCursor cursor, CXCursor operand)
{
	CXType to = cursor__type(cursor), from = cursor__type(operand);
	flow_id value, result;

	/* As in `reinterpret_cast<long &>(object)`. */
	if (from.kind == CXType_Record && to.kind != CXType_Void)
		return flow__load(r, flow__address(r, cursor), to, cursor);
	value = flow__value(r, operand);
	if (type__is_function(type__pointee(to))) {
		convert_function(r, from.kind == CXType_Pointer ? type__pointee(from) : from,
				 type__pointee(to), cursor);
	} else if (to.kind == CXType_Pointer && to.data[0] != from.data[0] &&
		   flow__record(r, to) != flow__record(r, from) && is_after_object(r, operand)) {
		/* What follows one struct is no part of it, but comes from the same place. */
		result = new_node(r);
		flow__add_edge(r,
			       (struct flow_edge){ value, result, .kind = EDGE_STEP,
						   .amount = new_node(r) },
			       cursor);
		return convert_pointer(r, result, (CXType){ 0 }, type__pointee(to), cursor);
	} else if (to.kind == CXType_Pointer) {
		return convert_pointer(r, value, type__pointee(from), type__pointee(to), cursor);
	} else if (!type__is_integer(to) || to.kind == CXType_Bool) {
		return to.kind == CXType_Atomic ? value : 0;
	} else if (type__pointee(from).kind != CXType_Invalid) {
		flow__add_fact(r, (struct flow_fact){ value, .kind = FACT_NUMBER }, cursor);
	} else if (type__size(to) >= type__size(from)) {
		return value ? value : new_node(r);
	}
	result = new_node(r);
	flow__add_edge(r,
		       (struct flow_edge){ value, result,
					   .kind = may_be_address(to) || to.kind == CXType_Pointer ?
							   EDGE_ASSIGN :
							   EDGE_OPERAND },
		       cursor);
	return result;
}

static bool is_cast(CXCursor cursor)
{
	return cursor__only_converts(cursor) || cursor.kind == CXCursor_CXXDynamicCastExpr;
}

static flow_id address_of_cast(struct flow_reader *r, CXCursor cursor)
{
	CXCursor operand = cursor__last_child(cursor);
	CXType to = cursor__type(cursor), from = cursor__type(operand);
	bool is_reference = (cursor.kind == CXCursor_CXXReinterpretCastExpr ||
			     cursor.kind == CXCursor_CStyleCastExpr) &&
			    operand.kind != CXCursor_UnexposedExpr;

	if (to.kind == CXType_Record || from.kind == CXType_Record || is_reference ||
	    type__is_array(to) ||
	    (to.kind == from.kind && flow__record(r, to) == flow__record(r, from)))
		return convert_pointer(r, flow__address(r, operand), type__element(from),
				       type__element(to), cursor);
	return pointer_to(r, flow__value(r, cursor), cursor);
}

static flow_id merge(struct flow_reader *r, CXCursor cursor,
		     flow_id (*read)(struct flow_reader *r, CXCursor expression))
{
	DT_SCOPED cursors parts = cursor__children(cursor);
	flow_id result = new_node(r);

	r->tested = cursor__key(cursor__strip(parts.at[0]));
	flow__value(r, parts.at[0]);
	for (size_t i = 1; i < parts.count; i++)
		flow__assign(r, read(r, parts.at[i]), result, cursor);
	return result;
}

static flow_id combine(struct flow_reader *r, const char *name, flow_id left, flow_id right,
		       CXCursor cursor)
{
	DT_SCOPED cursors parts = cursor__children(cursor);
	CXType type = cursor__type(cursor);
	bool is_sum = *name == '+' || *name == '-', is_product = *name == '*';
	flow_id operands[] = { left ? left : new_node(r), right ? right : new_node(r) }, result;

	if (type.kind == CXType_Pointer) {
		size_t base = cursor__type(parts.at[0]).kind != CXType_Pointer;

		return step(r, operands[base], operands[!base], type, cursor);
	}
	if (!type__is_integer(type) || dt_is_one_of(name, "< > <= >= == != && ||"))
		return 0;
	result = flow_graph__add_node(r->graph, is_sum	   ? NODE_SUM :
						is_product ? NODE_PRODUCT :
							     NODE_LOCAL);
	if (cursor__type(parts.at[0]).kind == CXType_Pointer) {
		for (size_t i = 0; i < 2; i++)
			flow__add_fact(r, (struct flow_fact){ operands[i], .kind = FACT_NUMBER },
				       cursor);
		return new_node(r);
	}
	/* Other operators give a number that is not known, but a tag or a mask keeps an address. */
	if (!is_sum && !is_product)
		flow__add_edge(r, (struct flow_edge){ new_node(r), result, .kind = EDGE_OPERAND },
			       cursor);
	for (size_t i = 0; i < 2; i++) {
		bool keeps_address =
			may_be_address(type) && !is_product && *name != '/' && *name != '%';

		flow__add_edge(r,
			       (struct flow_edge){ operands[i], result,
						   .kind = !keeps_address   ? EDGE_OPERAND :
							   is_sum || !*name ? EDGE_STEP :
									      EDGE_ASSIGN,
						   .amount = keeps_address && (is_sum || !*name) ?
								     operands[!i] :
								     0,
						   .scale = 1 },
			       cursor);
	}
	return result;
}

/* All other operators load their left operand first, which is a cast. */
static bool may_assign(CXCursor left)
{
	while (left.kind == CXCursor_ParenExpr)
		left = cursor__first_child(left);
	return left.kind == CXCursor_DeclRefExpr || left.kind == CXCursor_MemberRefExpr ||
	       left.kind == CXCursor_ArraySubscriptExpr || left.kind == CXCursor_UnaryOperator ||
	       left.kind == CXCursor_CallExpr;
}

static flow_id read_binary(struct flow_reader *r, CXCursor cursor)
{
	DT_SCOPED cursors parts = cursor__children(cursor);
	const char *name = unit__operator(r->unit, cursor);
	flow_id operands[2], result;

	for (size_t i = 0; i < 2; i++) {
		if (dt_is_one_of(name, "== != && ||"))
			r->tested = cursor__key(cursor__strip(parts.at[i]));
		operands[i] = flow__value(r, parts.at[i]);
	}
	if (*name == ',' || (!*name && cursor__type(parts.at[0]).kind == CXType_Void))
		return operands[1];
	if (cursor.kind == CXCursor_BinaryOperator &&
	    (!strcmp(name, "=") ||
	     (!*name && may_assign(parts.at[0]) &&
	      cursor__type(parts.at[0]).kind == cursor__type(parts.at[1]).kind))) {
		flow__assign(r, operands[1], operands[0], cursor);
		if (*name || !type__is_integer(cursor__type(cursor)))
			return operands[0];
	}
	result = combine(r, name, operands[0], operands[1], cursor);
	if (cursor.kind == CXCursor_CompoundAssignOperator)
		flow__assign(r, result, operands[0], cursor);
	return result;
}

static flow_id read_unary(struct flow_reader *r, CXCursor cursor, const char *name)
{
	CXCursor operand = cursor__first_child(cursor);
	CXType type = cursor__type(cursor);
	flow_id value;

	if (*name == '&')
		return flow__address(r, operand);
	if (*name == '!')
		r->tested = cursor__key(cursor__strip(operand));
	value = flow__value(r, operand);
	if (dt_is_one_of(name, "+ - __extension__"))
		return value;
	if (dt_is_one_of(name, "! ~"))
		return flow__temporary(r, type);
	/* It steps a variable, any number of times. */
	flow__assign(r, type.kind == CXType_Pointer ? step(r, value, 0, type, cursor) : new_node(r),
		     value, cursor);
	return value;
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
							   .kind = may_be_address(type) ?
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
	flow_id memory = new_node(r), result = flow__temporary(r, cursor__type(cursor));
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
		if (may_be_address(type))
			flow__assign(r, flow_graph__node(r->graph, VARIADIC_KEY, NODE_STORED),
				     result, cursor);
		return result;
	}
	if (type.kind == CXType_Record || type__is_array(type))
		return flow__address(r, cursor);
	if (cursor__is_offsetof(cursor, NULL))
		return constant(r, FACT_OFFSET, cursor, cursor__type(cursor__first_child(cursor)));
	if (is_cast(cursor))
		return convert(r, cursor, cursor__last_child(cursor));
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
				      read_unary(r, cursor, name);
	case CXCursor_BinaryOperator:
	case CXCursor_CompoundAssignOperator:
		return read_binary(r, cursor);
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
		return address_of_cast(r, cursor);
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
		return is_reference || type.kind == CXType_Record ? result :
								    pointer_to(r, result, cursor);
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
		       pointer_to(r, flow__value(r, cursor), cursor);
}

flow_id flow__initial_value(struct flow_reader *r, CXType type, CXCursor expression)
{
	return type__is_reference(type) ? flow__address(r, expression) : flow__value(r, expression);
}
