// SPDX-License-Identifier: GPL-2.0-or-later
/* The nodes of structs, variables and functions. Those that units share go by clang's USR. */
#include "patch/flow/reader.h"

/* The members of the system's structs that it hands back as it got them. */
#define OPAQUE_MEMBERS "ptr u64 sival_ptr opaque"

static u64 key_of(CXCursor declaration)
{
	return string__hash(cx.getCursorUSR(declaration));
}

static flow_id recall(struct flow_reader *r, CXCursor declaration)
{
	const flow_id *node = dt_map__get(&r->nodes, cursor__key(declaration));

	return node ? *node : 0;
}

static flow_id remember(struct flow_reader *r, CXCursor declaration, flow_id node)
{
	dt_map__set(&r->nodes, cursor__key(declaration),
		    dt_arena__copy(&r->graph->arena, &node, 1, sizeof(node)));
	return node;
}

/* Two unnamed unions of one struct have one USR, which only joins their nodes. */
u64 record_key(CXType type)
{
	return key_of(cx.getTypeDeclaration(type));
}

flow_id flow_graph__find_record(const struct flow_graph *graph, u64 key)
{
	const flow_id *node = dt_map__get(&graph->by_key, key);

	return node ? *node : 0;
}

void flow__visit_records(struct flow_reader *r, CXType type,
			 void (*visit)(struct flow_reader *r, flow_id record, void *context),
			 void *context)
{
	type = type__element(cx.getCanonicalType(type));
	if (type.kind == CXType_Record) {
		visit(r, flow__record(r, type), context);
	} else if (type.kind == CXType_Pointer || type__is_reference(type)) {
		flow__visit_records(r, cx.getPointeeType(type), visit, context);
	} else if (type.kind == CXType_Atomic) {
		flow__visit_records(r, cx.Type_getValueType(type), visit, context);
	} else if (type__is_function(type)) {
		flow__visit_records(r, cx.getResultType(type), visit, context);
		for (int i = 0; i < cx.getNumArgTypes(type); i++)
			flow__visit_records(r, cx.getArgType(type, (unsigned int)i), visit,
					    context);
	}
}

static void add_referrer(struct flow_reader *r, flow_id record, void *referrer)
{
	dt_vec__add(&flow_graph__at(r->graph, record)->record->referrers, *(flow_id *)referrer);
}

static void add_part(struct flow_reader *r, flow_id whole, CXType type, bool is_inside)
{
	flow_id part = type__element(type).kind == CXType_Record ? flow__record(r, type) : 0;

	if (part && is_inside)
		dt_vec__add(&flow_graph__at(r->graph, part)->record->holders, whole);
	else
		flow__visit_records(r, type, add_referrer, &whole);
}

static struct flow_definition describe(struct flow_reader *r, CXCursor definition)
{
	CXType type = cursor__type(definition);
	DT_SCOPED cursors fields = type__fields(type);
	struct flow_definition d = { .size = type__size(type),
				     .place = unit__place(r->unit, definition) };

	d.used_size = fields.count ? 0 : d.size;
	d.members = dt_arena__alloc(&r->graph->arena, fields.count, sizeof(*d.members));
	dt_vec_for_each(field, &fields) {
		u64 start = (u64)cx.Cursor_getOffsetOfField(*field) / 8;

		d.members[d.nr_members++] =
			(struct flow_member){ start, type__hash(cursor__type(*field)) };
		d.used_size =
			DT_MAX(d.used_size, start + DT_MAX(type__size(cursor__type(*field)), 1));
	}
	return d;
}

static void read_parts(struct flow_reader *r, flow_id node, CXCursor definition)
{
	CXType type = cursor__type(definition);
	DT_SCOPED cursors fields = type__fields(type);
	DT_SCOPED type_list bases = type__bases(type);

	dt_vec_for_each(field, &fields)
		add_part(r, node, cursor__type(*field), true);
	dt_vec_for_each(base, &bases)
		add_part(r, node, *base, true);
	for (int i = 0; i < cx.Type_getNumTemplateArguments(type); i++)
		add_part(r, node,
			 cx.getCanonicalType(
				 cx.Type_getTemplateArgumentAsType(type, (unsigned int)i)),
			 false);
}

/* Two files may each define a struct of one name, which then has one node. */
static void add_definition(struct flow_reader *r, flow_id node, CXCursor definition)
{
	struct flow_record *record = flow_graph__at(r->graph, node)->record;
	struct flow_definition *known = &record->first, new;
	const struct source_file *file;

	if (!record->is_complete) {
		record->is_complete = true;
		record->first = describe(r, definition);
		read_parts(r, node, definition);
		return;
	}
	if (r->is_other_program || cursor__is_in_system_header(definition))
		return;
	file = unit__place(r->unit, definition).file;
	while (known->place.file != file && known->next)
		known = known->next;
	if (known->place.file == file)
		return;
	new = describe(r, definition);
	known->next = dt_arena__copy(&r->graph->arena, &new, 1, sizeof(new));
	read_parts(r, node, definition);
}

flow_id flow__record(struct flow_reader *r, CXType type)
{
	CXCursor declaration;
	flow_id node;

	if (type.kind == CXType_Pointer || type__is_reference(type))
		type = cx.getCanonicalType(cx.getPointeeType(type));
	type = type__element(type);
	if (type.kind != CXType_Record)
		return 0;
	declaration = cx.getTypeDeclaration(type);
	node = recall(r, declaration);
	if (node)
		return node;
	node = remember(r, declaration, flow_graph__node(r->graph, record_key(type), NODE_RECORD));
	if (type__size(type))
		add_definition(r, node, cx.getCursorDefinition(declaration));
	return node;
}

static bool is_followed(CXType type)
{
	return type.kind == CXType_Pointer || type.kind == CXType_Atomic ||
	       type__is_reference(type) || type__is_array(type) || type__is_integer(type);
}

flow_id flow__temporary(struct flow_reader *r, CXType type)
{
	flow_id record = flow__record(r, type);

	return record || !is_followed(type) ? record : flow_graph__add_node(r->graph, NODE_LOCAL);
}

static flow_id shared_node(struct flow_reader *r, CXType type, u64 key, enum node_kind kind)
{
	flow_id record = flow__record(r, type);

	return record || !is_followed(type) ? record : flow_graph__node(r->graph, key, kind);
}

flow_id flow__function(struct flow_reader *r, CXCursor declaration)
{
	flow_id node = recall(r, declaration);

	return node ? node :
		      remember(r, declaration,
			       flow_graph__node(r->graph, key_of(declaration), NODE_FUNCTION));
}

static u64 hash_of_type(struct flow_reader *r, CXType type)
{
	type = cx.getCanonicalType(type);
	return dt_hash_mix(dt_hash_mix(type.kind, flow__record(r, type)),
			   type.kind == CXType_Pointer ? type__pointee(type).kind : 0);
}

flow_id flow__signature(struct flow_reader *r, CXType type)
{
	u64 key = hash_of_type(r, cx.getResultType(type));

	for (int i = 0; i < cx.getNumArgTypes(type); i++)
		key = dt_hash_mix(key, hash_of_type(r, cx.getArgType(type, (unsigned int)i)));
	return flow_graph__node(r->graph, key, NODE_FUNCTION);
}

flow_id flow__parameter(struct flow_reader *r, flow_id function, CXType type, unsigned int index)
{
	CXType own = cx.getCanonicalType(cx.getArgType(type, index));
	u64 key = dt_hash_mix(dt_hash_mix(0, function), index + 1);

	/* A declaration with no prototype does not give the type. */
	return own.kind == CXType_Invalid ? flow_graph__node(r->graph, key, NODE_LOCAL) :
					    shared_node(r, own, key, NODE_LOCAL);
}

flow_id flow__result(struct flow_reader *r, flow_id function, CXType type)
{
	return shared_node(r, cx.getCanonicalType(cx.getResultType(type)),
			   dt_hash_mix(dt_hash_mix(0, function), 0), NODE_LOCAL);
}

static flow_id find_parameter(struct flow_reader *r, CXCursor declaration)
{
	CXCursor function = cx.getCursorSemanticParent(declaration);
	flow_id record = flow__record(r, cursor__type(declaration));
	DT_SCOPED cursors all = call__arguments(function);

	for (unsigned int i = 0; i < all.count; i++) {
		flow_id passed;

		if (cursor__key(all.at[i]) != cursor__key(declaration))
			continue;
		passed = flow__parameter(r, flow__function(r, function), cursor__type(function), i);
		flow__assign(r, passed, record, declaration);
		if (!record && function.kind == CXCursor_FunctionDecl &&
		    cx.getCursorLinkage(function) == CXLinkage_External)
			flow__add_fact(r, (struct flow_fact){ passed, .kind = FACT_PARAMETER },
				       declaration);
		return record ? record : passed;
	}
	return flow__temporary(r, cursor__type(declaration));
}

/* What is stored through one member of a union may be read through another. */
static void overlay(struct flow_reader *r, CXCursor field, flow_id node)
{
	CXCursor owner = cx.getCursorSemanticParent(field);
	CXType type = cursor__type(field);
	flow_id all;

	if (owner.kind != CXCursor_UnionDecl || r->in.is_of_library ||
	    (type.kind != CXType_Pointer &&
	     !(type__is_integer(type) && type__size(type) == sizeof(void *))))
		return;
	all = flow_graph__node(r->graph, dt_hash_mix(key_of(owner), 1), NODE_STORED);
	flow__add_edge(r, (struct flow_edge){ node, all, .kind = EDGE_OVERLAY }, field);
	flow__add_edge(r, (struct flow_edge){ all, node, .kind = EDGE_OVERLAY }, field);
}

static flow_id find_field(struct flow_reader *r, CXCursor field)
{
	CXType type = cursor__type(field);
	flow_id node = remember(r, field, shared_node(r, type, key_of(field), NODE_STORED));
	CXCursor value = cursor__last_child(field);

	overlay(r, field, node);
	if (!node || flow__record(r, type) || cursor__is_standard(field))
		return node;
	if (type__is_array(type) && type__element(type).kind != CXType_Pointer)
		flow__add_fact(r, (struct flow_fact){ node, .kind = FACT_CONTENT }, field);
	else if (cursor__is_in_system_header(field) && !cursor__is_named(field, OPAQUE_MEMBERS) &&
		 cx.isPODType(cursor__type(cx.getCursorSemanticParent(field))) &&
		 !cursor__is_instance(field))
		flow__add_unknown(r, node, "puts it in a struct that the system reads", field);
	else if (r->unit->is_cxx && cx.isExpression(value.kind) && !cx.Cursor_isBitField(field))
		flow__assign(r, flow__initial_value(r, type, value), node, field);
	return node;
}

static void note_extern(struct flow_reader *r, flow_id node, void *fact)
{
	struct flow_fact copy = *(struct flow_fact *)fact;

	copy.node = node;
	flow_graph__add_fact(r->graph, copy);
}

/* A variable that no unit defines is in code that has no source here. */
static void note_linkage(struct flow_reader *r, CXCursor variable, flow_id node)
{
	struct flow_fact fact = { .kind = FACT_UNKNOWN,
				  .function = flow_graph__node(r->graph,
							       dt_hash_mix(key_of(variable), 1),
							       NODE_FUNCTION),
				  .is_of_system = cursor__is_in_system_header(variable),
				  .words = "declares it in a variable that has no definition here",
				  .place = unit__place(r->unit, variable) };

	if (cx.Cursor_getStorageClass(variable) != CX_SC_Extern ||
	    cx.isCursorDefinition(variable)) {
		flow_graph__at(r->graph, fact.function)->is_defined = true;
		return;
	}
	if (!flow__record(r, cursor__type(variable)))
		note_extern(r, node, &fact);
	flow__visit_records(r, cursor__type(variable), note_extern, &fact);
}

static flow_id find_variable(struct flow_reader *r, CXCursor variable)
{
	CXType type = cursor__type(variable);
	CXCursor value = cx.Cursor_getVarDeclInitializer(variable);
	bool is_global = cx.Cursor_hasVarDeclGlobalStorage(variable) == 1;
	flow_id node = remember(r, variable,
				is_global ? shared_node(r, type, key_of(variable), NODE_STORED) :
					    flow__temporary(r, type));
	s64 first = 0;

	if (is_global)
		note_linkage(r, variable, node);
	if (!cx.Cursor_isNull(value))
		flow__assign(r, flow__initial_value(r, type, value), node, variable);
	if (type__is_array(type) && !flow__record(r, type)) {
		DT_SCOPED cursors items =
			cx.Cursor_isNull(value) ? (cursors){ 0 } : cursor__children(value);
		bool has_content =
			type__element(type).kind != CXType_Pointer &&
			(items.count > 1 || cx.getCursorLinkage(variable) == CXLinkage_External ||
			 (items.count && !(cursor__evaluate(items.at[0], &first) && !first)));

		flow__add_fact(r,
			       (struct flow_fact){ node, .kind = has_content ? FACT_CONTENT :
									       FACT_STORAGE },
			       variable);
	}
	return node;
}

flow_id flow__variable(struct flow_reader *r, CXCursor declaration)
{
	const flow_id *known = dt_map__get(&r->nodes, cursor__key(declaration));
	flow_id node;

	if (known)
		return *known;
	switch (declaration.kind) {
	case CXCursor_ParmDecl:
		return remember(r, declaration, find_parameter(r, declaration));
	case CXCursor_FieldDecl:
		return find_field(r, declaration);
	case CXCursor_VarDecl:
		return find_variable(r, declaration);
	default:
		node = flow__temporary(r, cursor__type(declaration));
		if (cursor__type(declaration).kind == CXType_Pointer &&
		    !flow__record(r, cursor__type(declaration)))
			flow__add_unknown(r, node, "has it in a name that cannot be followed",
					  declaration);
		return remember(r, declaration, node);
	}
}
