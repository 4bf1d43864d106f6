/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A struct that is to be patched, and what the source says of it. Its fields are numbered as they
 * are declared. Each file here that reads the source adds to what must stay, or refuses the struct.
 */
#pragma once

#include "layout/suggestion.h"
#include "source/file.h"

/* Sets of targets are the bits of a word, which leaves some for the other changes. */
#define MAX_TARGETS 32

struct source_field {
	const char *name; /* empty if it has none */
	u64 start, size;  /* in bytes */
	u64 type;	  /* from type__hash() */
	u32 member;	  /* of the ABI layout, with which it moves */
	struct span text; /* with its comments; equal for fields that are declared together */
	enum CX_CXXAccessSpecifier access;
	bool is_float, is_bits;
	bool has_effects; /* making or destroying it runs code */
};

/* A place that lists fields, whose text has to follow a new order. */
struct field_list {
	struct source_file *file;
	bool takes_names; /* it is C, whose items can stay if they name their fields */
	struct listed_field {
		struct span text;
		u32 field;
	} * items;
	size_t count;
};

typedef DT_VEC(struct source_location) source_places;

struct target {
	const struct type_usage *usage;
	struct source_files *files;
	u64 bit;
	struct abi_layout abi;
	struct source_file *file; /* of its definition, where the debug info has it */
	u32 line;

	bool is_found, is_cxx, has_pointers, has_constructor;
	bool has_constant_constructor; /* which has to set each member */
	bool is_template; /* then all its instances count as one, and only names mean the same in
			     each */
	bool is_c89;	  /* in some unit */
	/* Padding gets no `= {}`, which would make a plain struct need a constructor. */
	bool leaves_padding_unset;
	struct source_location comparison; /* an operator that may compare all members; or zeroed */
	DT_VEC(u64) keys;		   /* from record_key() */
	u32 keyword_end;		   /* after `struct` */
	DT_VEC(struct source_field) fields;
	DT_VEC(const char *) names; /* its tag and typedefs */
	struct dt_map variables;    /* that are one or point to one, by the hash of their names */
	struct constraints constraints;
	DT_VEC(const char *) reasons; /* for the members that stay */
	const char *size_reason;      /* the first that limits its size or its padding; or NULL */
	const char *refusal;	      /* or NULL */
	DT_VEC(struct field_list) lists;
	source_places mallocs;
	bool is_embedded; /* in another struct, before other members */
};

/* `why` goes on from "file:line", as in "casts it to another type". */
void target__refuse(struct target *target, struct source_location place, const char *why);
/* Pins the fields [first, end). */
void target__pin(struct target *target, size_t first, size_t end, struct source_location place,
		 const char *why);
/* Pins the fields that have any of the bytes [start, end). */
void target__pin_bytes(struct target *target, u64 start, u64 end, struct source_location place,
		       const char *why);
/* Pins the fields of one type that lie beside this one, and so can be read as an array. */
void target__pin_alike(struct target *target, size_t field, struct source_location place,
		       const char *why);
void target__keep_size(struct target *target, struct source_location place, const char *why);
void target__forbid_growth(struct target *target, struct source_location place, const char *why);
/* Each object of an array stays as aligned as it is. */
void target__keep_stride(struct target *target, struct source_location place, const char *why);
void target__forbid_padding(struct target *target, struct source_location place, const char *why);
/* The two keep their order. */
void target__order(struct target *target, size_t a, size_t b);
/* Its number, or the number of fields. */
size_t target__field_named(const struct target *target, const char *name);
void target__add_name(struct target *target, const char *name);
void target__free(struct target *target);

/* rewrite.c: plans the edits that make the advice. */
void target__rewrite(struct target *target, const struct suggestion *suggestion);
