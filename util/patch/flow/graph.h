/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where the pointers and numbers of a whole program come from and go to, whatever the order of its
 * statements.
 *
 * A node is a value: a variable, a member of all objects of a struct, a parameter, a result or an
 * expression. All pointers to one struct are one node, since their type says what they point to.
 * So the graph is mostly about `void *`, `char *` and integers:
 *
 *	void save(const void *bytes) { fwrite(bytes, ...); }	bytes: FACT_IO
 *	save(&account);						struct account -> bytes
 *
 * What the reader does not understand is a FACT_UNKNOWN, and never left out.
 */
#pragma once

#include "source/unit.h"

/* The number of a node, an edge or a fact. 0 is none. */
typedef u32 flow_id;
typedef DT_VEC(flow_id) flow_ids;

enum edge_kind {
	EDGE_ASSIGN,
	EDGE_ARGUMENT, /* into `call`, perhaps with a length as its `amount` */
	EDGE_RESULT,   /* out of `call` */
	EDGE_STEP,     /* to = from + amount * scale; the scale is 0 for what follows a struct */
	EDGE_CELL,     /* to is *from */
	EDGE_BYTES,    /* `amount` bytes behind the two are copied or compared */
	EDGE_BASE,     /* the language converts one struct to the other */
	EDGE_OVERLAY,  /* between a union and its members */
	EDGE_OPERAND,  /* a number that cannot be an address goes into `to` */
};

struct flow_edge {
	flow_id from, to, next_out, next_in;
	u32 call;
	flow_id amount;
	u32 scale;
	u8 kind;
	bool is_of_allocator; /* the callee is named as one, and `amount` has its numbers */
	bool is_of_library;   /* C++'s own converts between a struct and raw memory */
	struct source_location place;
};

enum fact_kind {
	/* What is done with a pointer. */
	FACT_UNKNOWN,  /* `words` says what; it holds unless `function` is defined */
	FACT_IO,       /* `amount` bytes are read or written */
	FACT_FILL,     /* `amount` bytes are set */
	FACT_ORDER,    /* its bytes decide which of two is less */
	FACT_ACCESS,   /* `size` bytes are loaded or stored */
	FACT_NUMBER,   /* it is taken as a number */
	FACT_COMPARED, /* it is found to be less or more than another */
	FACT_EQUALITY, /* its bytes decide whether two are equal */
	FACT_ALIGNED,  /* it must be a multiple of `size`, as for a vector */
	FACT_RELEASE,  /* it goes back to the allocator */
	/* Where it comes from. */
	FACT_ALLOCATION, /* of `amount` bytes, by the function `words` */
	FACT_SCALAR,  /* the object that has it, which may be a `record`, ends after `size` bytes */
	FACT_STORAGE, /* an array of scalars */
	FACT_CONTENT, /* such an array with values, a global one, or a member */
	FACT_PARAMETER, /* of a function that other code may call */
	FACT_MEMBER,	/* the member `words` of `record`, which has `size` bytes at `start` */
	/* What a number is. */
	FACT_CONSTANT, /* `size`; which is that of `record`, if there is one */
	FACT_OFFSET,   /* `size`, from offsetof() in `record` */
	FACT_BOUNDED,  /* it is tested or cut, as `words` say, so a larger one may act otherwise */
};

struct flow_fact {
	flow_id node, next, amount, function, record;
	u8 kind;
	bool is_of_system;  /* `function` is, so it knows no struct of the project */
	bool is_of_library; /* the place is in C++'s own */
	bool is_array;
	bool is_direct;	     /* an allocation is written at its place, and not in a macro */
	bool is_in_c_inline; /* that is not static, and so may call no static function */
	u64 start, size;
	const char *words;
	struct source_location place;
};

struct flow_definition {
	u64 size, used_size; /* the second is without the padding at its end */
	struct flow_member {
		u64 start, type; /* from type__hash() */
	} * members;
	size_t nr_members;
	struct source_location place;
	struct flow_definition *next; /* of the same name, in another file */
};

struct flow_record {
	struct flow_definition first;
	bool is_complete;
	flow_ids holders;   /* that have one as a member or a base */
	flow_ids referrers; /* that name it in any other way */
};

enum node_kind {
	NODE_LOCAL,
	NODE_STORED, /* it outlives a call */
	NODE_RECORD,
	NODE_SUM,
	NODE_PRODUCT,
	NODE_FUNCTION, /* also all functions of one type, or an extern variable */
};

struct flow_node {
	flow_id first_out, first_in, first_fact;
	u8 kind;
	bool is_defined, is_foreign; /* some definition was read; some is not the project's */
	struct flow_record *record;
};

/* A zeroed one is empty. */
struct flow_graph {
	DT_VEC(struct flow_node) nodes;
	DT_VEC(struct flow_edge) edges;
	DT_VEC(struct flow_fact) facts;
	struct dt_map by_key;
	struct dt_arena arena;
	u32 nr_calls;
	/* The caller fills the first with line_key(); the second gets the pointers used there. */
	struct dt_map watched_lines;
	DT_VEC(struct watched_pointer {
		flow_id node;
		void *line; /* its value in the map */
	})
	watched;
};

static inline u64 line_key(const struct source_file *file, u32 line)
{
	return dt_hash_mix(dt_hash_text(0, file->path), line);
}

/* statements.c */
void flow_graph__read(struct flow_graph *graph, struct unit *unit);
/* declarations.c. The node of a struct; 0 if no unit has used it. */
flow_id flow_graph__find_record(const struct flow_graph *graph, u64 key);
u64 record_key(CXType type);

flow_id flow_graph__add_node(struct flow_graph *graph, enum node_kind kind);
/* The one node with this key. */
flow_id flow_graph__node(struct flow_graph *graph, u64 key, enum node_kind kind);
/* These do nothing for the node 0. */
void flow_graph__add_edge(struct flow_graph *graph, struct flow_edge edge);
void flow_graph__add_fact(struct flow_graph *graph, struct flow_fact fact);
void flow_graph__free(struct flow_graph *graph);

static inline struct flow_node *flow_graph__at(const struct flow_graph *graph, flow_id node)
{
	return &graph->nodes.at[node - 1];
}

/* Whether a fact about an unknown function still holds, now that all units are read. */
static inline bool flow_fact__holds(const struct flow_fact *fact, const struct flow_graph *graph)
{
	return !fact->function || !flow_graph__at(graph, fact->function)->is_defined ||
	       flow_graph__at(graph, fact->function)->is_foreign;
}

#define FLOW_LIST(item, all, first, next)                                                     \
	for (const __typeof__(*(all).at) *item = (first) ? &(all).at[(first)-1] : NULL; item; \
	     item = item->next ? &(all).at[item->next - 1] : NULL)
#define for_each_fact(fact, graph, node) \
	FLOW_LIST(fact, (graph)->facts, flow_graph__at(graph, node)->first_fact, next)
#define for_each_edge_out(edge, graph, node) \
	FLOW_LIST(edge, (graph)->edges, flow_graph__at(graph, node)->first_out, next_out)
#define for_each_edge_in(edge, graph, node) \
	FLOW_LIST(edge, (graph)->edges, flow_graph__at(graph, node)->first_in, next_in)

#define IO_FUNCTIONS                                                                                      \
	"read write pread pwrite pread64 pwrite64 fread fwrite fread_unlocked fwrite_unlocked send recv " \
	"sendto recvfrom msgsnd msgrcv mq_send mq_receive ioctl setsockopt getsockopt gzread gzwrite "    \
	"SSL_read SSL_write sputn sgetn readsome"
