/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a program's units for all that relies on the order of its targets' members. */
#pragma once

#include "source/target.h"

/* A global that is to start a cache line. */
struct lone_variable {
	const char *name;
	struct source_location definition;
	unsigned int nr_definitions;
};

struct survey {
	struct source_files files;
	DT_VEC(struct target) targets;
	DT_VEC(struct lone_variable) variables;
	struct dt_map defined; /* functions, by the hash of their names */
	DT_VEC(struct blind_write {
		u64 length;
		struct source_location place;
	})
	blind_writes;	      /* of a constant length, to a `void *` */
	struct dt_map peeked; /* the scalar types that a `void *` is read as */
};

/* One unit, while it is read. */
struct reader {
	struct survey *survey;
	CXTranslationUnit unit;
	bool is_cxx, has_aligned_alloc;
	u64 seen; /* the targets that it defines */
	struct dt_map files, records;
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

/* Returns the targets that the unit defines. */
u64 survey__read(struct survey *survey, CXTranslationUnit unit, bool is_cxx);
/* After all units. */
void survey__finish(struct survey *survey);

/* reader.c. What a macro makes is at the macro's use. */
struct source_location reader__locate(struct reader *reader, CXSourceLocation location);
struct source_location reader__place(struct reader *reader, CXCursor cursor);
struct source_location reader__start(struct reader *reader, CXCursor cursor);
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
/* casts.c */
void read_conversion(struct reader *reader, const struct node *node);
void read_member_address(struct reader *reader, const struct node *node);
void read_offsetof(struct reader *reader, const struct node *node);
void read_sizeof(struct reader *reader, const struct node *node);
void read_record(struct reader *reader, CXCursor record);
/* calls.c */
void read_call(struct reader *reader, CXCursor call);
/* uncompiled.c: the code that no unit has compiled. */
void read_unseen(struct survey *survey, CXIndex index);

#define IO_FUNCTIONS                                                                                      \
	"read write pread pwrite pread64 pwrite64 fread fwrite fread_unlocked fwrite_unlocked send recv " \
	"sendto recvfrom msgsnd msgrcv mq_send mq_receive ioctl setsockopt getsockopt gzread gzwrite "    \
	"SSL_read SSL_write sputn sgetn"
