/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One function under analysis, and the stages that fill it in, in order.
 *
 * The tracker first gives every value that the function computes a name, a node, so that a
 * register or stack slot at any instruction holds "node + constant". Copies, spills and pointer
 * arithmetic then vanish: in
 *
 *	mov  0x8(%rdi),%rbx	%rbx = n7		n7 = load(n3 + 8)
 *	lea  0x10(%rbx),%rsi	%rsi = n7 + 16
 *	mov  0x4(%rsi),%eax	touches n7 + 20
 *
 * all that is known of %rbx or %rsi, anywhere in the function, is known of n7. What is known is a
 * fact (a variable is there; it is passed as such an argument) or follows from the node's
 * definition (it was loaded from a field of pointer type). An access weighs them by where it is.
 *
 * Once dt_function__analyse() returns, the function is frozen: all that answers takes it as const.
 */
#pragma once

#include "abi/passing.h"
#include "answer/evidence.h"
#include "disasm/disassembler.h"
#include "runtime/runtime.h"
#include "types/locals.h"
#include "types/member-chain.h"

#define DT_NONE UINT32_MAX

/* A longer function gets no types. */
#define DT_MAX_FUNCTION_SIZE (4 << 20)

typedef DT_VEC(u32) dt_indexes;

struct dt_ref {
	u32 node;
	s32 offset;
};

enum dt_node_kind {
	/* There is one node of each of these kinds, whose index is the kind. */
	DT_NODE_NONE,	 /* nothing that the code may rely on */
	DT_NODE_ZERO,	 /* 0 */
	DT_NODE_CPU,	 /* __per_cpu_offset[n], for some n */
	DT_NODE_THREAD,	 /* the thread pointer */
	DT_NODE_CURRENT, /* the kernel's current task */
	DT_NODE_CANARY,	 /* the stack protector's secret */
	DT_NODE_CFA,	 /* the canonical frame address */

	DT_NODE_CONST,	 /* the number imm */
	DT_NODE_ADDRESS, /* the address imm in a position-independent object */
	DT_NODE_FRAME,	 /* the stack pointer after it was aligned, or moved by an unknown amount */
	DT_NODE_OPAQUE,	 /* what register a holds at `where`, or at the entry */
	DT_NODE_SUM,	 /* node a + node b * imm */
	DT_NODE_NARROW,	 /* the low half of node a + imm */
	DT_NODE_AND,	 /* inputs[0] & imm */
	DT_NODE_SELECT,	 /* inputs[0] or inputs[1] */
	DT_NODE_LOAD,	 /* what is at inputs[0]; inputs[1] if the function stored that there */
	DT_NODE_RESULT,	 /* the word at offset imm of the result of call a */
	DT_NODE_PHI,	 /* what location b holds at the start of block a, where paths differ */
};

struct dt_node_key {
	u32 kind;
	u32 where; /* the instruction that defines it */
	u32 a, b;
	s64 imm;
};

/* offset + n * stride, for some n */
struct dt_number {
	s64 offset;
	u32 stride;
};

struct dt_progress {
	u32 solved_at, changed_at; /* by a clock; 0 for never */
	u8 changes;
};

struct dt_node {
	union {
		struct dt_node_key key;
		struct {
			u32 kind, where, a, b;
			s64 imm;
		};
	};
	struct dt_ref inputs[2];
	u32 facts; /* 1 + the index of the newest, or 0 */
	u32 nr_facts;
	u32 variable; /* 1 + the outermost one that holds it as a pointer, or 0 */
	u32 piece;    /* where in that variable */

	struct dt_number number;
	struct dt_pointer *pointers; /* what follows from the definition */
	struct dt_progress progress;
	u8 nr_pointers;
	bool is_needed, has_number, is_void;
};

/* Over instructions [from, to), the node is (char *)&object + offset, for an object of the type. */
struct dt_fact {
	struct dt_type *type;
	s64 offset;
	u32 from, to;
	u32 variable; /* DT_NONE if it is about none */
	u32 next;
	dt_rules rules;
	u8 kind;	   /* a dt_link_kind, up to DT_FROM_FLOW */
	bool is_contested; /* it is about stack bytes that something else has at another time */
};

/* A number that an inlined call is given, and may turn into the pointer that it returns. */
struct dt_encoded {
	struct dt_ref value;
	u32 scope, insn;
};

/* A dt_location in terms of instructions. */
struct dt_location_range {
	u64 from; /* the sort key */
	u32 to;
	const struct dt_location *location;
};

struct dt_block {
	u32 first, end; /* instructions */
	u32 first_pred, nr_preds, first_succ, nr_succs;
	u32 rank; /* in reverse post-order; DT_NONE for padding that nothing reaches */
	u32 dominator;
	u32 guarded; /* the nearest dominator, or itself, that is entered only if `null` is 0; or
			DT_NONE */
	struct dt_ref null;
	/* 1 + the only entry of a jump table that leads here, and 1 + its load; or 0. */
	u32 table_entry, table_load;
	u32 enter, leave; /* a block dominates those whose interval lies in its own */
	bool is_root;	  /* the entry, or reached in some way that we cannot see */
};

struct dt_call {
	u32 insn;
	bool is_final;	  /* never returns */
	bool is_selected; /* the dynamic linker picks its code */
	bool is_vague;	  /* its arguments are solved for the callee, whose prototype does not type
			     them */
	const char *name;
	struct dt_type *callee; /* or NULL */
	u64 entry;		/* where its code starts, or 0 */
	u64 clobbers;
	struct dt_ref args[DT_ARG_REGISTERS];
	struct dt_ref stacked[DT_MAX_STACKED]; /* where its own block puts them there */
	struct dt_ref target;
};

/* For each instruction. */
struct dt_insn_refs {
	struct dt_ref address; /* of the memory that it touches */
	struct dt_ref stored;  /* the word that it stores there, or that it returns */
	struct dt_ref source;  /* the address that it copies from */
	struct dt_ref tested;  /* the value that it compares with 0, or that it goes by */
	u64 reads;	       /* registers */
	u32 block;
	u32 call;	/* or DT_NONE */
	u32 line;	/* in the listing */
	bool is_table;	/* it reads the table of a switch */
	bool is_canary; /* it loads the stack protector's secret */
};

struct dt_stack_slot {
	u64 key;	  /* from dt_slot_key() */
	bool is_named;	  /* part of a variable that lives in memory */
	bool has_escaped; /* other code may change it */
};

/* An address of data that an instruction builds or reads from. */
struct dt_data_ref {
	u64 address;
	u32 insn;
	u8 reg; /* that is set to it, or DT_NO_REG */
};

/* Through how many callers in a row, and how many callees, an analysis may look. */
struct dt_reach {
	u8 callers, callees;
};

/* What an analysis works with. */
struct dt_setting {
	struct dt_debuginfo *info;
	const struct dt_disassembler *disassembler;
	struct dt_reach reach;
	bool is_summarised;   /* it is for another function's sake */
	bool wants_arguments; /* of all its calls */
	bool wants_address_exprs;
};

struct dt_function {
	struct dt_debuginfo *info;
	const struct dt_object *object;
	const struct dt_arch *arch;
	const struct dt_convention *convention;
	const struct dt_runtime *runtime;
	const struct dt_language *language;
	const struct dt_disassembler *disassembler;
	struct dt_reach reach;
	bool is_summarised, wants_arguments, wants_address_exprs;
	struct dt_unit *unit; /* or NULL */
	struct dt_type *type; /* or NULL */
	u64 entry;
	bool is_folded; /* its code also stands for a function with other types */
	dt_ranges ranges;

	struct dt_listing listing;
	struct dt_program program;
	struct dt_insn_refs *refs;
	bool touches_stack; /* other than by pushing and popping */
	DT_VEC(struct dt_call) calls;

	struct dt_locals *locals;
	DT_VEC(struct dt_location_range) location_ranges;

	DT_VEC(struct dt_data_ref) data_refs; /* by address, once has_data_refs */
	bool has_data_refs;
	DT_VEC(struct dt_block) blocks;
	u32 *preds, *succs;
	DT_VEC(u32) order; /* blocks by rank */

	struct dt_table nodes;
	DT_VEC(struct dt_stack_slot) slots;
	u64 lowest_object; /* the key of the lowest place in the frame whose address is taken */
	u32 width;	   /* of a state: the registers, then the slots */
	struct dt_ref *entries, *exits; /* a state for each block */
	struct dt_ref body_sp, body_fp; /* between the prologue and the epilogue */

	DT_VEC(struct dt_fact) facts;
	DT_VEC(struct dt_encoded) encoded;
	dt_indexes solved; /* the nodes with a definition that matter, in the order of the code */
	struct dt_map address_exprs; /* by instruction */
	struct dt_map array_types;   /* bodies of types that the function steps through */
	u32 clock;
	struct dt_arena arena;
};

/* function.c. The outline is enough for the instructions that touch no memory. */
bool dt_function__outline(struct dt_function *fn, struct dt_setting setting,
			  const struct dt_symbol *symbol, struct dt_error *error);
void dt_function__free(struct dt_function *fn);

/* decode.c */
bool dt_function__decode(struct dt_function *fn, struct dt_error *error);
/* The instruction that starts at the address, or DT_NONE; and the first at or after it. */
u32 dt_function__insn_at(const struct dt_function *fn, u64 address);
u32 dt_function__insn_from(const struct dt_function *fn, u64 address);

/* scopes.c */
void dt_function__read_scopes(struct dt_function *fn);

/* calls.c */
void dt_function__find_calls(struct dt_function *fn);

/* cfg.c, dominators.c and jump-table.c */
bool dt_function__build_cfg(struct dt_function *fn);
void dt_function__order_blocks(struct dt_function *fn);
/* For each block, 1 + the first block of the outermost loop around it, or 0. The caller frees it.
 */
u32 *dt_function__find_loops(const struct dt_function *fn);
/* Appends the instructions that an indirect jump may go to. Returns the one that reads the table,
 * if they are surely its entries in order; else DT_NONE. */
u32 dt_function__jump_targets(struct dt_function *fn, u32 jump, dt_indexes *targets);

/* frame.c and values.c */
void dt_function__scan_frame(struct dt_function *fn);
bool dt_function__name_values(struct dt_function *fn);

static inline struct dt_node *dt_function__node(const struct dt_function *fn, u32 index)
{
	return (struct dt_node *)fn->nodes.records + index;
}

static inline struct dt_block *dt_function__block_of(const struct dt_function *fn, u32 insn)
{
	return &fn->blocks.at[fn->refs[insn].block];
}

/* False where the debug info has none for any function. */
static inline bool dt_function__knows_variables(const struct dt_function *fn)
{
	return !fn->unit || fn->unit->describes_variables;
}

static inline const struct dt_variable *dt_function__variable(const struct dt_function *fn,
							      u32 variable)
{
	return &fn->locals->variables.at[variable];
}

/* 1 for the function's own scope. */
static inline u32 dt_function__variable_depth(const struct dt_function *fn, u32 variable)
{
	return 1 + fn->locals->scopes.at[dt_function__variable(fn, variable)->scope].depth;
}

static inline struct dt_touch dt_insn__touch(const struct dt_insn *insn)
{
	return (struct dt_touch){ insn->size, insn->flags & DT_FLOAT };
}

/* The instruction's last effect on the register, or NULL. */
static inline const struct dt_op *dt_function__write_of(const struct dt_function *fn, u32 index,
							u8 reg)
{
	const struct dt_insn *insn = &fn->program.insns.at[index];

	for (u32 i = insn->nr_ops; i--;) {
		const struct dt_op *op = &fn->program.ops.at[insn->first_op + i];

		if (op->reg == reg && op->kind != DT_OP_STORE)
			return op;
	}
	return NULL;
}

static inline struct dt_bit_op dt_function__bit_op(const struct dt_function *fn, u32 insn)
{
	return fn->arch->bit_op ? fn->arch->bit_op(&fn->listing.lines.at[fn->refs[insn].line],
						   &fn->program.insns.at[insn]) :
				  (struct dt_bit_op){ 0 };
}

/* The word that the instruction loads or stores; DT_NODE_NONE if it is not followed. */
static inline struct dt_ref dt_function__word_moved(const struct dt_function *fn, u32 insn)
{
	const struct dt_node *node = dt_table__find(
		&fn->nodes, &(struct dt_node_key){ .kind = DT_NODE_LOAD, .where = insn });

	return node ? (struct dt_ref){ (u32)dt_table__index(&fn->nodes, node), 0 } :
		      fn->refs[insn].stored;
}

static inline bool dt_block__dominates(const struct dt_block *a, const struct dt_block *b)
{
	return a->enter <= b->enter && b->leave <= a->leave;
}

/* Whether every path to instruction `b` has come to `a`. */
static inline bool dt_function__comes_first(const struct dt_function *fn, u32 a, u32 b)
{
	if (fn->refs[a].block == fn->refs[b].block)
		return a <= b;
	return dt_block__dominates(dt_function__block_of(fn, a), dt_function__block_of(fn, b));
}
