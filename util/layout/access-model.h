/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the code asks of a struct's layout: which bytes of which members each user touches, and
 * which members must stay together or in place. cost.c says what a layout costs for it.
 */
#pragma once

#include "abi/layout.h"
#include "hist/usage.h"
#include "layout/constraints.h"

#define MAX_LINE_STARTS 8

/* Members that move as one: a member with the markers of no size before it, or some bit-fields. */
struct run {
	u32 first, count;
	u64 size, alignment;
	double presence, write_presence; /* the share of the type's weight that its users have */
	u32 user;			 /* the heaviest of those */
	bool is_hot;
	bool is_pinned;
	bool is_bound;		/* it must come before or after another */
	u64 hot_start, hot_end; /* its hot bytes, from its start */
	u64 group;		/* 0 if it is mostly read; else it depends on who writes it */
};

struct member_use {
	u32 user, member, run;
	bool is_hot;
	u64 offset, size; /* in the member */
	double likelihood, write_likelihood;
};

/* A place in a cache line at which objects start. */
struct line_start {
	u64 offset;
	double share;
};

struct line_starts {
	struct line_start at[MAX_LINE_STARTS]; /* the most common first */
	unsigned int count;
};

struct access_model {
	const struct type_usage *type;
	const struct abi_layout *abi;
	u64 line_size;
	DT_VEC(struct run) runs;
	u32 nr_head;			       /* runs that stay first */
	u32 nr_tail;			       /* and last */
	bool keeps_tail;		       /* whose members must also keep their distances */
	const struct constraints *constraints; /* or NULL */
	DT_VEC(struct member_use) uses;	       /* by user */
	double weight;			       /* of the users that have any */
	struct line_starts line_starts;
	bool parts_groups; /* hot runs of different groups must not share a line */
};

/* The ABI layout has members. */
void access_model__build(struct access_model *model, const struct abi_layout *abi,
			 const struct type_usage *type, const struct constraints *constraints,
			 u64 line_size);
void access_model__free(struct access_model *model);

struct layout_cost {
	u64 size;
	double hot_lines;     /* that hold hot bytes */
	double lines_per_use; /* that a user touches in one object, by the users' weights */
	double mixed_lines;   /* that hold hot bytes of different groups */
	u64 hot_span;
	unsigned int clashes; /* neighbours of different groups that may share a line */
};

/* For a layout of this size in which the members start at these bits. */
struct layout_cost access_model__cost(const struct access_model *model,
				      const struct line_starts *line_starts, const u64 *starts,
				      u64 size);
