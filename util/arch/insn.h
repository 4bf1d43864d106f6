/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The machine-neutral form of an instruction: the memory that it touches, where control goes
 * next, and a few effects on registers and memory. Nothing above util/arch/ reads assembly text.
 *
 * Registers have their DWARF numbers.
 */
#pragma once

#include "base/vec.h"

#define DT_SCRATCH 32 /* a register for the lowering's own use */
#define DT_REGS 33
#define DT_NO_REG 0xff

/* Values that no general register holds. */
enum dt_special {
	DT_SPECIAL_NONE,
	DT_SPECIAL_IMAGE,   /* where the object is loaded: the sum is an address in it */
	DT_SPECIAL_THREAD,  /* the thread pointer */
	DT_SPECIAL_CPU,	    /* this CPU's offset for per-CPU data */
	DT_SPECIAL_CURRENT, /* the kernel's current task */
	DT_SPECIAL_TOC,	    /* powerpc's table of contents */
};

/* special + base + index * scale + offset */
struct dt_sum {
	s64 offset;
	s32 scale;
	u8 base, index, special;
};

enum dt_op_kind {
	DT_OP_SET,     /* reg = sum */
	DT_OP_NARROW,  /* reg = the low 32 bits of sum: a number, never a pointer */
	DT_OP_AND,     /* reg = sum.base & sum.offset; or & sum.index, if it has one */
	DT_OP_SELECT,  /* reg = sum.base or sum.index */
	DT_OP_INSERT,  /* reg = sum.base with the 16 bits at sum.scale replaced by sum.offset */
	DT_OP_PRODUCT, /* reg = sum.base * sum.index */
	DT_OP_LOAD,    /* reg = the `size` bytes at sum */
	DT_OP_STORE,   /* the `size` bytes at sum = reg, or something unknown for DT_NO_REG */
	DT_OP_CLOBBER, /* reg = something unknown */
};

struct dt_op {
	struct dt_sum sum;
	u8 kind, reg, size;
};

enum dt_flow {
	DT_FLOW_NEXT,
	DT_FLOW_BRANCH, /* to the target, or on */
	DT_FLOW_JUMP,
	DT_FLOW_CALL,
	DT_FLOW_RETURN,
	DT_FLOW_TRAP, /* goes on only if a handler says so, as after the kernel's WARN */
};

enum dt_insn_flag {
	DT_READS = 1 << 0,
	DT_WRITES = 1 << 1,
	DT_FLOAT = 1 << 2,    /* the memory holds floating-point data */
	DT_STACK = 1 << 3,    /* pushes, pops, calls or returns */
	DT_PADDING = 1 << 4,  /* does nothing */
	DT_REPEATS = 1 << 5,  /* can be interrupted in its own middle */
	DT_FUSES = 1 << 6,    /* retires together with a conditional branch after it */
	DT_UNMASKS = 1 << 7,  /* lets pending interrupts in, or returns from the kernel */
	DT_INDIRECT = 1 << 8, /* goes to the address in `via`, after its ops */
	DT_DELAYS = 1 << 9,   /* lets them in only after the next instruction */
	DT_ATOMIC = 1 << 10,
	DT_GIVES_NUMBER = 1 << 11, /* what it leaves in a register is no pointer */
	DT_PATCHED = 1 << 12,	   /* other instructions stand in its bytes when it runs */
	DT_SCATTERS = 1 << 13, /* `memory` is only where it starts counting from, as for a gather */
	DT_NARROW_INDEX = 1 << 14, /* only the low half of `memory.index` counts */
	DT_COPIES = 1 << 15,	   /* it repeats, and reads from the address in `via` */
};

/* What an instruction has to do with a test of a register against 0. */
enum dt_condition {
	DT_COND_OTHER, /* it may set the condition codes in some other way */
	DT_COND_KEPT,
	DT_COND_TEST, /* of `tested`, after its ops */
	/* It branches, or selects sum.index, by `tested` if it has that, else by the last test. */
	DT_COND_IF_ZERO,
	DT_COND_IF_NONZERO,
};

struct dt_insn {
	u64 address;
	u64 target;	      /* of a direct branch, jump or call */
	struct dt_sum memory; /* with DT_READS or DT_WRITES; in the registers from before the ops */
	u32 first_op;
	u16 flags;
	u8 nr_ops, flow, length, via;
	u8 condition, tested;
	u8 size; /* of the memory touched; 0 if the text does not tell */
};

static inline bool dt_insn__touches_memory(const struct dt_insn *insn)
{
	return insn->flags & (DT_READS | DT_WRITES);
}

/* A function's instructions by address, and the ops that they index. */
struct dt_program {
	DT_VEC(struct dt_insn) insns;
	DT_VEC(struct dt_op) ops;
};

static inline struct dt_sum dt_sum__of(u8 base, s64 offset)
{
	return (struct dt_sum){ .base = base, .index = DT_NO_REG, .offset = offset };
}

static inline struct dt_sum dt_sum__indexed(u8 base, u8 index, s32 scale)
{
	return (struct dt_sum){ .base = base, .index = index, .scale = scale };
}

static inline struct dt_sum dt_sum__special(enum dt_special special)
{
	return (struct dt_sum){ .base = DT_NO_REG, .index = DT_NO_REG, .special = special };
}

/* Adds an op to the last instruction. One that sets an untracked register is dropped. */
static inline void dt_program__emit(struct dt_program *program, enum dt_op_kind kind, u8 reg,
				    struct dt_sum sum, u8 size)
{
	if (reg >= DT_REGS && kind != DT_OP_STORE)
		return;
	dt_vec__add(&program->ops, (struct dt_op){ sum, kind, reg, size });
	dt_vec__last(&program->insns)->nr_ops++;
}

static inline void dt_program__clobber(struct dt_program *program, u8 reg)
{
	dt_program__emit(program, DT_OP_CLOBBER, reg, dt_sum__of(DT_NO_REG, 0), 0);
}
