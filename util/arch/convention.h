/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A calling convention: where arguments and results go, and what a call keeps. */
#pragma once

#include "arch/insn.h"

#define DT_BIT(reg) ((u64)1 << (reg))
#define DT_MAX_ARGS 8
/* In a list of a call's arguments, the address for its result follows the others. */
#define DT_RESULT_ADDRESS DT_MAX_ARGS
#define DT_ARG_REGISTERS (DT_MAX_ARGS + 1)

/* How many of the words that a call passes on the stack are followed. */
#define DT_MAX_STACKED 6

/* Whose text says how a struct is passed. */
enum dt_psabi {
	DT_ABI_SYSV,
	DT_ABI_AAPCS,
	DT_ABI_ELFV2,
	DT_ABI_GO,
};

/* Routines of Go's runtime that keep most registers. */
enum dt_helper_kind {
	DT_HELPER_KEEPS_ALL,
	DT_HELPER_WRITE_BARRIER,
	DT_HELPER_ZERO,
	DT_HELPER_COPY,
	DT_HELPERS,
};

struct dt_convention {
	u8 results[2];
	u8 args[DT_MAX_ARGS], nr_args;
	u8 result_address; /* where a result in memory goes; DT_NO_REG for the first argument */
	u8 self;	   /* the register that holds the runtime's record of the thread; or 0 */
	u8 first_stacked;  /* from the stack pointer at a call to the first argument that has no
			      register */
	enum dt_psabi rules;
	u64 caller_saved, helper_clobbers[DT_HELPERS];
	u64 may_be_kept; /* those of them that hold no first result, and so may outlast a local call
			  */
};

/* The register of a place in a list of arguments, or DT_NO_REG. */
static inline u8 dt_convention__register(const struct dt_convention *convention, unsigned int place)
{
	return place == DT_RESULT_ADDRESS  ? convention->result_address :
	       place < convention->nr_args ? convention->args[place] :
					     DT_NO_REG;
}
