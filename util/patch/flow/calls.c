// SPDX-License-Identifier: GPL-2.0-or-later
/* Calls: direct, virtual, through a pointer, and of functions that have no source. */
#include "patch/flow/reader.h"

/* They are in C++'s library, but show a struct as something else. */
#define REINTERPRETERS \
	"bit_cast as_bytes as_writable_bytes reinterpret_pointer_cast start_lifetime_as"

static unsigned int count_parameters(CXType type)
{
	return (unsigned int)DT_MAX(cx.getNumArgTypes(type), 0);
}

void flow__forward_calls(struct flow_reader *r, flow_id from, CXType from_type, flow_id to,
			 CXType to_type, CXCursor cursor)
{
	flow_graph__at(r->graph, from)->is_defined = true;
	for (unsigned int i = 0; i < count_parameters(to_type); i++)
		flow__assign(r, flow__parameter(r, from, from_type, i),
			     flow__parameter(r, to, to_type, i), cursor);
	flow__assign(r, flow__result(r, to, to_type), flow__result(r, from, from_type), cursor);
}

flow_id flow__callback(struct flow_reader *r, CXCursor argument, CXType *type)
{
	CXCursor inner = cursor__strip(argument), function;

	inner = inner.kind == CXCursor_UnaryOperator ? cursor__strip(cursor__first_child(inner)) :
						       inner;
	function = cx.getCursorReferenced(inner);
	if (inner.kind == CXCursor_DeclRefExpr && cursor__is_function(function)) {
		*type = cursor__type(function);
		return flow__function(r, function);
	}
	*type = type__pointee(cursor__type(argument));
	return flow__signature(r, *type);
}

flow_id flow__length_after(struct flow_reader *r, const struct flow_call *call, size_t index)
{
	size_t count =
		dt_starts_with(call->name, "fread") || dt_starts_with(call->name, "fwrite") ? 2 : 1;
	flow_id product = flow_graph__add_node(r->graph, NODE_PRODUCT);

	for (size_t i = index + 1; i <= index + count; i++) {
		if (i >= call->written.count ||
		    !type__is_integer(cursor__type(call->written.at[i])))
			return 0;
		flow__add_edge(
			r,
			(struct flow_edge){ call->arguments.at[i], product, .kind = EDGE_OPERAND },
			call->cursor);
	}
	return product;
}

static void add_to_record(struct flow_reader *r, flow_id record, void *fact)
{
	struct flow_fact copy = *(struct flow_fact *)fact;

	copy.node = record;
	flow_graph__add_fact(r->graph, copy);
}

/* All of it holds only if no unit turns out to define the callee. */
static void note_unknown_callee(struct flow_reader *r, const struct flow_call *call,
				flow_id function, flow_id result)
{
	bool reinterprets =
		dt_is_one_of(call->name, REINTERPRETERS) && cursor__is_standard(call->callee);
	struct flow_fact fact = {
		.kind = FACT_UNKNOWN,
		.function = reinterprets ? 0 : function,
		.is_of_system = !reinterprets && cursor__is_in_system_header(call->callee),
		.is_of_library = r->in.is_of_library,
		.words =
			cx.Cursor_isNull(call->callee) ?
				"hands it to or from a function pointer whose targets have no source here" :
				dt_arena__format(
					&r->graph->arena,
					reinterprets ?
						"hands it to %s(), which shows its bytes" :
						"hands it to or from %s(), which is assembly or has no source here",
					call->name),
		.place = unit__start(r->unit, call->cursor)
	};

	if (reinterprets || !cursor__is_standard(call->callee)) {
		flow__visit_records(r, call->type, add_to_record, &fact);
		if (call->callee.kind != CXCursor_FunctionDecl && !cx.Cursor_isNull(call->callee))
			flow__visit_records(r,
					    cursor__type(cx.getCursorSemanticParent(call->callee)),
					    add_to_record, &fact);
	}
	if (!flow__record(r, cx.getCanonicalType(cx.getResultType(call->type))))
		add_to_record(r, result, &fact);
	for (size_t i = 0; i < call->arguments.count; i++) {
		CXType given = i < call->written.count ? cursor__type(call->written.at[i]) :
							 (CXType){ 0 },
		       type;
		flow_id callback = type__is_function(type__pointee(given)) ?
					   flow__callback(r, call->written.at[i], &type) :
					   0;

		fact.amount = flow__length_after(r, call, i);
		if (!flow__record(r, given) || i >= count_parameters(call->type))
			add_to_record(r, call->arguments.at[i], &fact);
		fact.amount = 0;
		for (unsigned int n = 0; callback && n < count_parameters(type); n++)
			add_to_record(r, flow__parameter(r, callback, type, n), &fact);
		if (callback)
			add_to_record(r, flow__result(r, callback, type), &fact);
	}
}

static bool has_source(const struct flow_call *call)
{
	CXCursor callee = call->callee;

	return !cx.Cursor_isNull(callee) && !dt_is_one_of(call->name, REINTERPRETERS) &&
	       (!cx.Cursor_isNull(cx.getCursorDefinition(callee)) ||
		(callee.kind != CXCursor_FunctionDecl && cx.CXXMethod_isDefaulted(callee)));
}

static bool is_allocator(const char *name)
{
	return strcasestr(name, "alloc") || strcasestr(name, "free") ||
	       dt_starts_with(name, "operator new") || dt_starts_with(name, "operator delete");
}

static bool is_raw(CXType type)
{
	type = type__pointee(cx.getCanonicalType(type));
	return type.kind == CXType_Void || type__is_byte(type);
}

static flow_id apply(struct flow_reader *r, const struct flow_call *call)
{
	flow_id function = cx.Cursor_isNull(call->callee) ? flow__signature(r, call->type) :
							    flow__function(r, call->callee),
		result;
	struct flow_edge edge = { .call = ++r->graph->nr_calls,
				  .is_of_allocator = is_allocator(call->name) };
	bool is_lambda = !strcmp(call->name, "operator()") && !count_parameters(call->type);

	if (flow__model_call(r, call, &result))
		return result;
	result = flow__temporary(r, cx.getCanonicalType(cx.getResultType(call->type)));
	edge.amount = edge.is_of_allocator ? flow_graph__add_node(r->graph, NODE_LOCAL) : 0;
	for (unsigned int i = 0; i < call->arguments.count; i++) {
		bool is_variadic = call->type.kind == CXType_FunctionProto &&
				   i >= count_parameters(call->type);

		edge.from = call->arguments.at[i];
		edge.to = !is_variadic ? flow__parameter(r, function, call->type, i) :
			  cursor__is_in_system_header(call->callee) ?
					 0 :
					 flow_graph__node(r->graph, VARIADIC_KEY, NODE_STORED);
		edge.kind = EDGE_ARGUMENT;
		if (!edge.is_of_allocator)
			edge.amount = is_raw(cx.getArgType(call->type, i)) ?
					      flow__length_after(r, call, i) :
					      0;
		flow__add_edge(r, edge, call->cursor);
		if (edge.is_of_allocator && i < call->written.count &&
		    type__is_integer(cursor__type(call->written.at[i])))
			flow__add_edge(
				r,
				(struct flow_edge){ edge.from, edge.amount, .kind = EDGE_OPERAND },
				call->cursor);
		else if (is_raw(cx.getArgType(call->type, i)) && strcasestr(call->name, "realloc"))
			flow__assign(r, edge.from, result, call->cursor);
	}
	edge.from = flow__result(r, function, call->type);
	edge.to = result;
	edge.amount = edge.is_of_allocator ? edge.amount : 0;
	edge.kind = EDGE_RESULT;
	flow__add_edge(r, edge, call->cursor);
	if (is_lambda)
		flow__assign(r,
			     flow_graph__node(r->graph,
					      lambda_key(cursor__type(
						      cx.getCursorSemanticParent(call->callee))),
					      NODE_LOCAL),
			     result, call->cursor);
	if (!has_source(call))
		note_unknown_callee(r, call, function, result);
	return result;
}

/* It is as if all calls through a pointer of its type went on to call it. */
void flow__take_address(struct flow_reader *r, CXCursor function, CXCursor cursor)
{
	DT_SCOPED_ARENA arena = { 0 };
	struct flow_call call = { cursor, function, cursor__type(function),
				  .name = string__keep(cx.getCursorSpelling(function), &arena) };
	flow_id signature = flow__signature(r, call.type);

	flow_graph__at(r->graph, signature)->is_defined = true;
	for (unsigned int i = 0; i < count_parameters(call.type); i++)
		dt_vec__add(&call.arguments, flow__parameter(r, signature, call.type, i));
	flow__assign(r, apply(r, &call), flow__result(r, signature, call.type), cursor);
	dt_vec__free(&call.arguments);
}

/* Reads the children that are no arguments, and returns the type of what is called. */
static CXType read_callee(struct flow_reader *r, const struct flow_call *call)
{
	DT_SCOPED cursors parts = cursor__children(call->cursor);
	CXType type = cursor__type(call->callee);

	dt_vec_for_each(part, &parts) {
		bool is_argument = !cx.isExpression(part->kind);
		CXCursor inner = cursor__strip(*part);

		dt_vec_for_each(argument, &call->written)
			is_argument |= cursor__key(*argument) == cursor__key(*part);
		if (is_argument)
			continue;
		if (!cx.Cursor_isNull(call->callee)) {
			flow__read_children(r, inner);
			continue;
		}
		flow__value(r, *part);
		type = cursor__type(*part);
		/* The right side of `object.*method`. */
		if (inner.kind == CXCursor_BinaryOperator && type.kind != CXType_Pointer)
			type = cursor__type(cursor__last_child(inner));
		type = type__is_function(type) ? type :
						 cx.getCanonicalType(cx.getPointeeType(type));
	}
	return type;
}

flow_id flow__read_call(struct flow_reader *r, CXCursor cursor, bool *is_reference)
{
	DT_SCOPED_ARENA arena = { 0 };
	struct flow_call call = { cursor, call__callee(cursor), .written = call__arguments(cursor),
				  .name = string__keep(cx.getCursorSpelling(cursor), &arena) };
	u64 tested = r->tested;
	flow_id result;

	call.type = read_callee(r, &call);
	/* An operator that is a method has its object as the first argument. */
	if (call.callee.kind == CXCursor_CXXMethod &&
	    call.written.count > count_parameters(call.type) &&
	    dt_starts_with(call.name, "operator")) {
		flow__value(r, call.written.at[0]);
		memmove(call.written.at, call.written.at + 1,
			--call.written.count * sizeof(CXCursor));
	}
	for (unsigned int i = 0; i < call.written.count; i++) {
		CXType wanted = cx.getCanonicalType(cx.getArgType(call.type, i));
		bool is_named_callback =
			type__is_function(type__pointee(wanted)) &&
			flow__takes_callback(call.name) &&
			cursor__strip(call.written.at[i]).kind == CXCursor_DeclRefExpr;

		dt_vec__add(&call.arguments,
			    is_named_callback ? 0 :
						flow__initial_value(r, wanted, call.written.at[i]));
	}
	r->tested = tested;
	*is_reference = type__is_reference(cx.getCanonicalType(cx.getResultType(call.type)));
	/* A copy that is left out has no callee. */
	result = cx.Cursor_isNull(call.callee) && call.type.kind == CXType_Invalid &&
				 cursor__type(cursor).kind == CXType_Record ?
			 0 :
			 apply(r, &call);
	if (*is_reference)
		flow__watch(r, result, cursor);
	dt_vec__free(&call.arguments);
	dt_vec__free(&call.written);
	return cursor__type(cursor).kind == CXType_Record && !*is_reference ?
		       flow__record(r, cursor__type(cursor)) :
		       result;
}
