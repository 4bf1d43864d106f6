/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a program's units for all that relies on the order of its targets' members. */
#pragma once

#include "patch/flow/graph.h"
#include "patch/layout/target.h"
#include "source/program.h"

/* A global that is to start a cache line. */
struct lone_variable {
	const char *name;
	struct source_location definition;
	unsigned int nr_definitions;
};

struct survey {
	struct program_source *source;
	struct source_files *files;
	DT_VEC(struct target) targets;
	DT_VEC(struct lone_variable) variables;
};

/* One unit, while it is read. */
struct reader {
	struct survey *survey;
	struct unit *unit;
	bool is_in_instance; /* of a template */
	u64 seen;	     /* the targets that it defines */
	struct dt_map records;
	cursors structs;
};

/* A cursor, and those around it. */
struct node {
	CXCursor cursor;
	const struct node *parent;
};

#define for_each_target(target, survey, set)        \
	dt_vec_for_each(target, &(survey)->targets) \
		if ((target)->bit & (set) && !(target)->refusal)

void survey__read(struct survey *survey, struct unit *unit);
/* After all units. */
void survey__finish(struct survey *survey, const struct flow_graph *graph);
void survey__free(struct survey *survey);

/* reader.c. The target that a struct, or a template of one, defines; or NULL. */
struct target *reader__defined(struct reader *reader, CXCursor definition);
/* The target that the type is, or NULL. */
struct target *reader__target(struct reader *reader, CXType type);
/* The targets that an object of the type is or holds. */
u64 reader__held(struct reader *reader, CXType type);
/* The target and field that a reference or declaration is of, or NULL. */
struct target *reader__field(struct reader *reader, CXCursor cursor, size_t *field);
/* The targets that are held by a type whose size the expression takes. */
u64 reader__sized(struct reader *reader, CXCursor cursor);
/* The first around it that is neither a cast nor parentheses. */
const struct node *node__user(const struct node *node);

/* members.c */
void read_definition(struct reader *reader, struct target *target, CXCursor definition);
/* comments.c: what the author says of the order. `start` is the definition's first token. */
void read_comments(struct target *target, size_t start);
/* initializers.c */
void read_braces(struct reader *reader, CXCursor list);
void read_constructor(struct reader *reader, CXCursor constructor);
void read_default_value(struct reader *reader, CXCursor field);
void read_binding(struct reader *reader, CXCursor declaration);
/* offsets.c */
void read_offsetof(struct reader *reader, const struct node *node);
void read_sizeof(struct reader *reader, const struct node *node);
void read_union(struct reader *reader, CXCursor record);
/* objects.c and member-addresses.c: all that the graph shows to be done with either. `held` has the
 * nodes of the target and of the structs that hold it. */
void trace_objects(struct target *target, const struct flow_graph *graph, const struct dt_map *held,
		   const flow_ids *holders);
void trace_members(struct target *target, const struct flow_graph *graph,
		   const struct dt_map *held);
/* sizes.c: and with the size of any of them. */
void trace_sizes(struct target *target, const struct flow_graph *graph, const struct dt_map *held);
/* other-files.c. Adds commands for the files that no build is known to compile, and that may use a
 * target. Refuses one that a file in another language names. */
void survey__add_other_files(struct survey *survey);
/* After they were read. */
void survey__refuse_unread(struct survey *survey);
/* skipped.c: the code that an #if leaves out. */
void note_skipped(struct unit *unit);
void read_skipped(struct survey *survey);
