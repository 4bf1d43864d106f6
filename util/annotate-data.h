/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The engine's front door. It answers one question: what does the instruction at this address of
 * this object touch? It knows nothing of recordings, options or printing.
 *
 * Its calls run inside the host's dt_try() (base/failure.h), and never end the process.
 */
#pragma once

#include "answer/query.h"
#include "disasm/disassembler.h"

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
/* A view for names and source lines only. These may come from the cache. */
struct dt_debuginfo *dt_engine__sources(struct dt_engine *engine, const struct dt_object *object);
/* Gives the store the new answers, and what was read of their types and of the sources so far. */
void dt_engine__save(struct dt_engine *engine);
