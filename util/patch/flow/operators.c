// SPDX-License-Identifier: GPL-2.0-or-later
/* Assignments and arithmetic. */
#include "patch/flow/reader.h"

/* Steps over whole structs keep their type. What is cast after one step is what follows the struct.
 */
flow_id flow__step(struct flow_reader *r, flow_id pointer, flow_id amount, CXType type,
		   CXCursor cursor)
{
	u64 scale = type__size(cx.getCanonicalType(cx.getPointeeType(type)));
	flow_id result = flow__temporary(r, type);

	flow__add_edge(r,
		       (struct flow_edge){ pointer, result,
					   .kind = flow__record(r, type) ? EDGE_ASSIGN : EDGE_STEP,
					   .amount = amount ? amount : flow__new_node(r),
					   .scale = (u32)DT_MAX(scale, 1) },
		       cursor);
	return result;
}

static bool is_zero(CXCursor operand)
{
	s64 value;

	return cursor__evaluate(operand, &value) && !value;
}

/* Two sizes grow together, as in the length of an array, and no size becomes 0. */
static void note_bounds(struct flow_reader *r, const char *name, const flow_id *operands,
			const cursors *parts, CXCursor cursor)
{
	if (!type__is_integer(cursor__type(parts->at[0])) ||
	    !dt_is_one_of(name, "< > <= >= / % & /= %= &=") || is_zero(parts->at[1]) ||
	    (cursor__strip(parts->at[0]).kind == CXCursor_UnaryExpr &&
	     cursor__strip(parts->at[1]).kind == CXCursor_UnaryExpr))
		return;
	for (size_t i = 0; i < 2; i++)
		flow__add_fact(
			r,
			(struct flow_fact){
				operands[i], .kind = FACT_BOUNDED,
				.words =
					strchr("<>", *name) ?
						"compares a number that comes from its size" :
						"divides or masks a number that comes from its size" },
			cursor);
}

static flow_id combine(struct flow_reader *r, const char *name, flow_id left, flow_id right,
		       CXCursor cursor)
{
	DT_SCOPED cursors parts = cursor__children(cursor);
	CXType type = cursor__type(cursor);
	bool is_sum = *name == '+' || *name == '-', is_product = *name == '*';
	flow_id operands[] = { left ? left : flow__new_node(r), right ? right : flow__new_node(r) },
		result;

	if (type.kind == CXType_Pointer) {
		size_t base = cursor__type(parts.at[0]).kind != CXType_Pointer;

		return flow__step(r, operands[base], operands[!base], type, cursor);
	}
	note_bounds(r, name, operands, &parts, cursor);
	if (dt_is_one_of(name, "< > <= >=") && cursor__type(parts.at[0]).kind == CXType_Pointer) {
		for (size_t i = 0; i < 2; i++)
			flow__add_fact(r, (struct flow_fact){ operands[i], .kind = FACT_COMPARED },
				       cursor);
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
		return flow__new_node(r);
	}
	/* Other operators give a number that is not known, but a tag or a mask keeps an address. */
	if (!is_sum && !is_product)
		flow__add_edge(
			r, (struct flow_edge){ flow__new_node(r), result, .kind = EDGE_OPERAND },
			cursor);
	for (size_t i = 0; i < 2; i++) {
		bool keeps_address =
			type__may_hold_address(type) && !is_product && *name != '/' && *name != '%';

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

flow_id flow__read_binary(struct flow_reader *r, CXCursor cursor)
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

flow_id flow__read_unary(struct flow_reader *r, CXCursor cursor, const char *name)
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
	flow__assign(r,
		     type.kind == CXType_Pointer ? flow__step(r, value, 0, type, cursor) :
						   flow__new_node(r),
		     value, cursor);
	return value;
}
