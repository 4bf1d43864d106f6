/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * From one unit's syntax tree to the graph. Each expression is read once, for its value or for its
 * address. A reference counts as a pointer, and the node of an array is its address.
 */
#pragma once

#include "patch/flow/graph.h"

struct flow_reader {
	struct flow_graph *graph;
	struct unit *unit;
	bool is_other_program; /* the unit has a main(), and is not of the recorded one */
	struct dt_map nodes;   /* of declarations, by cursor__key() */
	struct flow_function {
		flow_id result;
		CXType type; /* of the result */
		bool is_of_library;
		CXCursor cursor; /* zeroed outside a function */
	} in;
	u64 tested; /* the cursor__key() of an expression that is only compared with 0 */
};

/* A call whose arguments have been read. */
struct flow_call {
	CXCursor cursor, callee; /* the second is null for a call through a pointer */
	CXType type;		 /* of the function */
	const char *name;
	flow_ids arguments;
	cursors written; /* the same as expressions; none where the callee's address is taken */
};

/* declarations.c. The struct that the type is, or that it points or refers to directly; or 0. */
flow_id flow__record(struct flow_reader *r, CXType type);
/* Calls `visit` for each struct that the type names, through any pointers and function types. */
void flow__visit_records(struct flow_reader *r, CXType type,
			 void (*visit)(struct flow_reader *r, flow_id record, void *context),
			 void *context);
/* A node for a value of this type; 0 for one that is neither a pointer nor an integer. */
flow_id flow__temporary(struct flow_reader *r, CXType type);
flow_id flow__variable(struct flow_reader *r, CXCursor declaration);
flow_id flow__function(struct flow_reader *r, CXCursor declaration);
/* What stands for all functions of a type whose address is taken. */
flow_id flow__signature(struct flow_reader *r, CXType type);
/* These take either of the two above, and its type. */
flow_id flow__parameter(struct flow_reader *r, flow_id function, CXType type, unsigned int index);
flow_id flow__result(struct flow_reader *r, flow_id function, CXType type);

/* expressions.c */
flow_id flow__value(struct flow_reader *r, CXCursor expression);
flow_id flow__address(struct flow_reader *r, CXCursor expression);
/* What a variable or parameter of this type gets from the expression. */
flow_id flow__initial_value(struct flow_reader *r, CXType type, CXCursor expression);

/* conversions.c */
flow_id flow__convert(struct flow_reader *r, CXCursor cast, CXCursor operand);
flow_id flow__address_of_cast(struct flow_reader *r, CXCursor cast);
/* operators.c */
flow_id flow__step(struct flow_reader *r, flow_id pointer, flow_id amount, CXType type,
		   CXCursor cursor);
flow_id flow__read_binary(struct flow_reader *r, CXCursor cursor);
flow_id flow__read_unary(struct flow_reader *r, CXCursor cursor, const char *name);

/* reader.c */
bool type__may_hold_address(CXType type);
flow_id flow__new_node(struct flow_reader *r);
flow_id flow__pointer_to(struct flow_reader *r, flow_id cell, CXCursor cursor);
/* What a pointer points to, as a value of this type. */
flow_id flow__load(struct flow_reader *r, flow_id pointer, CXType type, CXCursor cursor);
/* The edge gets the cursor's place. */
void flow__add_edge(struct flow_reader *r, struct flow_edge edge, CXCursor cursor);
void flow__assign(struct flow_reader *r, flow_id from, flow_id to, CXCursor cursor);
void flow__add_fact(struct flow_reader *r, struct flow_fact fact, CXCursor cursor);
void flow__add_unknown(struct flow_reader *r, flow_id node, const char *words, CXCursor cursor);
/* Notes a pointer that the cursor goes through, if its line is watched. */
void flow__watch(struct flow_reader *r, flow_id pointer, CXCursor cursor);

/* statements.c */
void flow__read(struct flow_reader *r, CXCursor cursor);
void flow__read_children(struct flow_reader *r, CXCursor cursor);
flow_id flow__read_list(struct flow_reader *r, CXCursor list);
void flow__read_lambda(struct flow_reader *r, CXCursor lambda);

/* calls.c. Returns the result, which is an address if `is_reference` is set. */
flow_id flow__read_call(struct flow_reader *r, CXCursor call, bool *is_reference);
void flow__take_address(struct flow_reader *r, CXCursor function, CXCursor cursor);
/* Calls of the one then run the other, which has its own type. */
void flow__forward_calls(struct flow_reader *r, flow_id from, CXType from_type, flow_id to,
			 CXType to_type, CXCursor cursor);
/* The function that an argument names, or else its signature, with its type. */
flow_id flow__callback(struct flow_reader *r, CXCursor argument, CXType *type);
/* The number that says how many bytes behind this argument the callee may use; or 0. */
flow_id flow__length_after(struct flow_reader *r, const struct flow_call *call, size_t index);

/* library.c. Returns false unless it knows the callee. */
bool flow__model_call(struct flow_reader *r, const struct flow_call *call, flow_id *result);
/* Whether the callee is known to hand a function that it is given only its other arguments. */
bool flow__takes_callback(const char *name);
/* `operands` start with the address of the atomic object. */
flow_id flow__read_atomic(struct flow_reader *r, const flow_ids *operands, CXType object,
			  CXCursor cursor);

/* Of the result of a lambda that has no parameters. */
static inline u64 lambda_key(CXType type)
{
	return dt_hash_mix(record_key(type), 2);
}

/* Of the one node for all that is passed as `...`. */
#define VARIADIC_KEY 1
