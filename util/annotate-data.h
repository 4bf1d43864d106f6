/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The engine's front door. It answers one question: what does the instruction at this address of
 * this object touch? It knows nothing of recordings, options or printing.
 *
 * Its calls run inside the host's dt_try() (base/failure.h), and never end the process.
 */
#pragma once

#include "answer/address-expr.h"
#include "answer/block-accesses.h"
#include "answer/evidence.h"
#include "disasm/disassembler.h"
#include "path/path.h"

enum dt_verdict {
	DT_TYPED,
	DT_STACK_OPERATION,
	DT_STACK_CANARY,

	/* Why there is no type. Those up to DT_BAD_OFFSET are perf's own. */
	DT_NO_SYM,
	DT_NO_INSN,
	DT_NO_MEM_OPS,
	DT_NO_DBGINFO,
	DT_NO_CUINFO,
	DT_NO_VAR,
	DT_NO_TYPEINFO,
	DT_INVALID_SIZE,
	DT_BAD_OFFSET,
	DT_AMBIGUOUS,
	DT_SKID_UNKNOWN,
	DT_ASM_CODE,
	DT_BPF_CODE,
	DT_JIT_CODE,
	DT_NO_ARCH,
	DT_VERDICTS,
};

/* A word as --type-stat prints it, and a phrase that explains it. */
const char *dt_verdict__name(enum dt_verdict verdict);
const char *dt_verdict__meaning(enum dt_verdict verdict);

/* How an address moves from one run of its instruction to the next. */
enum dt_pattern {
	DT_PATTERN_FIXED,   /* it is given, as far as this function shows */
	DT_PATTERN_LOADED,  /* it is a pointer that was loaded */
	DT_PATTERN_INDEXED, /* it has an index that is computed */
	DT_PATTERN_SWEPT,   /* a loop adds a constant to it */
	DT_PATTERN_CHASED,  /* a loop loads each from where the last one points */
	DT_PATTERN_SWITCH,  /* it is in the table of a switch */
};

#define DT_MAX_ADDRESS_LOADS 3

struct dt_answer {
	u64 address; /* of the instruction that it is about, which skid or fusion may have moved */
	/* With DT_TYPED only. They last as long as the engine. */
	struct dt_type *type;
	u64 offset;
	const char *field; /* NULL if the type has no fields */
	dt_rules rules;
	struct dt_evidence evidence; /* the chain that was taken */

	const struct dt_path *path; /* where it was asked for, and the code could be read */
	const struct dt_address_expr *address_expr; /* where it was asked for, and there is one */
	/* The same: equal for the accesses of a block that go through one pointer, each this far
	 * from it. */
	u32 base_id;
	s32 base_offset;
	/* The same: the loads that its address waits for, in bytes from it; 0 after the last. */
	s16 address_loads[DT_MAX_ADDRESS_LOADS];
	u8 pattern;	  /* with a path */
	bool updates;	  /* the same: it loads what the code then changes and stores again */
	u64 data_address; /* in the object, of a global that all threads reach; else 0 */
	u32 block;	  /* equal for the instructions of a function that always run together */
	/* Of `address`, where the query looks around and that cost no further analysis; else NULL.
	 */
	const struct dt_block_accesses *block_accesses;

	u8 verdict;
	u8 size; /* 0 if unknown */
	bool reads, writes, is_atomic;
	bool repeats;	 /* it goes on through memory, as `rep stos` does */
	bool is_private; /* it is in this thread's frame or TLS, or is this CPU's copy */
	bool is_tracked; /* no variable names the address; it was followed through the code */
	char mnemonic[18];
};

/* The calls of a function, without their arguments. */
struct dt_calls {
	const struct dt_call_site *sites;
	struct dt_type *prototype; /* the function's own, or NULL */
	u32 count;
	bool is_known;
	bool makes_frame; /* and so shows in a chain of frame pointers */
};

enum dt_question {
	DT_ASK_TYPE,
	DT_ASK_PATH,	     /* and the type */
	DT_ASK_ADDRESS_EXPR, /* and both of those */
	DT_ASK_ARGUMENTS,    /* of the call that has a byte at `ip` */
	DT_ASK_CALLS,	     /* of the function around `ip` */
	DT_ASK_BLOCK,
};

/* A question, and its answer. */
struct data_loc_info {
	const struct dt_object *object;
	u64 ip;
	bool is_late;	/* `ip` is of the instruction after the one that was running */
	bool is_return; /* `ip` is where the call that was running returns to */
	bool wants_block;
	u8 question;
	union {
		struct dt_answer answer;
		const struct dt_call_site *site; /* or NULL */
		struct dt_calls calls;
		const struct dt_block_accesses *block_accesses; /* or NULL */
	};
};

struct dt_function;

/*
 * Answers for an instruction of an analysed function; all the calls below come to this. Returns
 * the index of the instruction that the answer is about, or UINT32_MAX if there is none.
 */
u32 find_data_type(const struct dt_function *fn, struct data_loc_info *dloc);

struct dt_engine_setup {
	/* Gives the source of disassembly for an architecture. */
	struct dt_disassembler disassembler;
	unsigned int threads;
	struct dt_store *store; /* for a cache, or NULL */
	/* These may be NULL. `progress` comes from the calling thread, `library` from any. */
	void (*progress)(void *context, size_t done, size_t total);
	const struct dt_object *(*library)(void *context, const struct dt_object *object,
					   size_t nth);
	void *context;
};

struct dt_engine *dt_engine__new(const struct dt_engine_setup *setup);
/* The objects that it was asked about must still be there. */
void dt_engine__delete(struct dt_engine *engine);

/*
 * Answers all queries, analysing each function once. The answers do not depend on the number of
 * threads, or on which other queries there are. They all have the same question. Fails only if the
 * disassembler does.
 */
bool dt_engine__resolve(struct dt_engine *engine, struct data_loc_info **queries, size_t count,
			struct dt_error *error);

/* Lists a function's instructions, and answers a query for each. The caller frees both. */
bool dt_engine__annotate(struct dt_engine *engine, const struct dt_object *object,
			 const struct dt_symbol *symbol, bool is_late, struct dt_listing *listing,
			 struct data_loc_info **queries, struct dt_error *error);

/* Answers one query with the whole evidence: also what was not taken, and why there is no type. */
bool dt_engine__explain(struct dt_engine *engine, struct data_loc_info *query,
			struct dt_error *error);

/* The calling thread's view of an object's debug info, for use between calls of the above. */
struct dt_debuginfo *dt_engine__debuginfo(struct dt_engine *engine, const struct dt_object *object);
/* The same, for names and source lines only. These may come from the cache. */
struct dt_debuginfo *dt_engine__sources(struct dt_engine *engine, const struct dt_object *object);
/* Gives the store the new answers, and what was read of their types and of the sources so far. */
void dt_engine__save(struct dt_engine *engine);
