// SPDX-License-Identifier: GPL-2.0-or-later
/* Casts, written or not. */
#include "patch/flow/reader.h"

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
	result = after ? after : flow__new_node(r);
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

flow_id flow__convert(struct flow_reader *r, CXCursor cursor, CXCursor operand)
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
		result = flow__new_node(r);
		flow__add_edge(r,
			       (struct flow_edge){ value, result, .kind = EDGE_STEP,
						   .amount = flow__new_node(r) },
			       cursor);
		return convert_pointer(r, result, (CXType){ 0 }, type__pointee(to), cursor);
	} else if (to.kind == CXType_Pointer) {
		return convert_pointer(r, value, type__pointee(from), type__pointee(to), cursor);
	} else if (!type__is_integer(to) || to.kind == CXType_Bool) {
		return to.kind == CXType_Atomic ? value : 0;
	} else if (type__pointee(from).kind != CXType_Invalid) {
		flow__add_fact(r, (struct flow_fact){ value, .kind = FACT_NUMBER }, cursor);
	} else if (type__size(to) >= type__size(from)) {
		return value ? value : flow__new_node(r);
	} else if (type__size(to) < sizeof(int)) {
		flow__add_fact(
			r,
			(struct flow_fact){
				value, .kind = FACT_BOUNDED,
				.words = "keeps a number that comes from its size in few bits" },
			cursor);
	}
	result = flow__new_node(r);
	flow__add_edge(r,
		       (struct flow_edge){ value, result,
					   .kind = type__may_hold_address(to) ||
								   to.kind == CXType_Pointer ?
							   EDGE_ASSIGN :
							   EDGE_OPERAND },
		       cursor);
	return result;
}

flow_id flow__address_of_cast(struct flow_reader *r, CXCursor cursor)
{
	CXCursor operand = cursor__last_child(cursor);
	CXType to = cursor__type(cursor), from = cursor__type(operand);
	bool is_reference = (cursor.kind == CXCursor_CXXReinterpretCastExpr ||
			     cursor.kind == CXCursor_CStyleCastExpr) &&
			    operand.kind != CXCursor_UnexposedExpr;

	/* The compiler points a std::initializer_list at the array that the braces make. */
	if (to.kind == CXType_Record && type__is_array(from)) {
		DT_SCOPED cursors fields = type__fields(to);

		flow__assign(r, flow__address(r, operand),
			     fields.count ? flow__variable(r, fields.at[0]) : 0, cursor);
		return flow__record(r, to);
	}
	if (to.kind == CXType_Record || from.kind == CXType_Record || is_reference ||
	    type__is_array(to) ||
	    (to.kind == from.kind && flow__record(r, to) == flow__record(r, from)))
		return convert_pointer(r, flow__address(r, operand), type__element(from),
				       type__element(to), cursor);
	return flow__pointer_to(r, flow__value(r, cursor), cursor);
}
