/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * All that the engine knows of an architecture: its registers, calls and relocations, and how to
 * lower its instructions. A new one fills a dt_arch, and gets a row in arch.c.
 */
#pragma once

#include "arch/convention.h"
#include "arch/listing.h"

enum dt_relocation {
	DT_RELOC_OTHER,
	DT_RELOC_ABS32, /* symbol + addend */
	DT_RELOC_ABS64,
	DT_RELOC_PC32, /* symbol + addend - place */
	DT_RELOC_PC64,
	DT_RELOC_RELATIVE,   /* load address + addend */
	DT_RELOC_SLOT,	     /* the symbol, in the GOT */
	DT_RELOC_IFUNC,	     /* what the function at addend returns */
	DT_RELOC_TLS_OFFSET, /* the symbol's distance from the thread pointer */
	DT_RELOC_TLS_MODULE, /* the first word of __tls_get_addr()'s argument */
	DT_RELOC_TLS_DTPOFF, /* the second */
	DT_RELOC_TLS_DESC,   /* a function that returns the symbol's DT_RELOC_TLS_OFFSET */
};

/* Entry n leads to origin + (entries[n] << shift). */
struct dt_jump_table {
	u64 address, origin;
	u32 count; /* 0 if the code does not tell */
	u8 entry_size, shift;
	bool is_signed;
};

struct dt_direct_call {
	u64 target; /* the sort key */
	u64 address;
	bool is_jump;
};

typedef DT_VEC(struct dt_direct_call) dt_direct_calls;

/* What a call or jump to a helper of the compiler or kernel stands for. */
enum dt_thunk {
	DT_THUNK_NONE,
	DT_THUNK_RETURN,
	DT_THUNK_INDIRECT,
	DT_THUNK_TRANSPARENT, /* changes no register */
};

#define DT_IN_MEMORY 0xfe /* in place of a register: the instruction's memory operand */

/* What an instruction does with single bits. It is worked out only for the few that matter. */
struct dt_bit_op {
	enum {
		DT_BITS_OTHER,
		DT_BITS_MASK,	 /* target = source >> shift & other; a test has no target */
		DT_BITS_OR,	 /* target = source | other */
		DT_BITS_COMPARE, /* source with other */
	} kind;
	u8 target, source, other; /* `other` is DT_NO_REG for the number */
	int shift;		  /* to the left, if negative */
	u64 number;
};

static inline u64 dt_low_bits(u64 count)
{
	return count < 64 ? ((u64)1 << count) - 1 : UINT64_MAX;
}

struct dt_arch {
	const char *name;
	const char *unames; /* a list */
	const char *bfd_name;
	const char *objdump;
	const char *comment_marks; /* each starts what a disassembler adds after the operands */
	bool needs_objdump;	   /* perf's own disassembly gives no text for it */
	u16 machine;

	const char *const *reg_names; /* DT_SCRATCH of them */
	u8 sp, fp;
	u8 toc, thread; /* the general registers that hold those DT_SPECIAL values; else 0 */
	/* The numbers that perf gives registers. `sampled_link` is 0 if calls push their return
	 * address. */
	const u8 *sampled_regs; /* by ours; NULL if they are the same */
	u8 nr_sampled, sampled_ip, sampled_link;
	const char
		*sampling_option; /* that asks perf for those, and for no vector or PMU registers */
	u8 dwarf_ip;		  /* where unwind tables use the instruction pointer; else 0 */
	bool signs_return_addresses;
	bool has_link_in_chains; /* the kernel's call chains have the link register */
	u16 cache_line;		 /* of its usual CPUs; 0 for 64 */
	struct dt_convention convention, go_convention;
	s32 entry_cfa; /* the CFA less the stack pointer, at a function's entry */

	bool has_exact_traces; /* what perf decodes from one is exact, also where it is no access */
	bool has_precise_events;    /* elsewhere the kernel takes `:pp`, and ignores it */
	bool watches_before_access; /* a watchpoint stops its instruction; elsewhere it follows it
				     */

	bool tls_below;	   /* the program's TLS ends at the thread pointer */
	s32 tls_start;	   /* else it starts this far from it */
	s32 user_canary;   /* from the thread pointer; 0 if it is a variable */
	s32 kernel_canary; /* in per-CPU data that starts at address 0 */

	/* What the kernel does to a module's sections of code, as symbol/module-text.c has to. */
	enum {
		DT_MODULES_PACKED,
		DT_MODULES_MAY_GROW,
		DT_MODULES_GET_PLT
	} modules;

	/* Fills the program's last instruction, whose address and length are set. */
	void (*lower)(const struct dt_disasm_line *line, struct dt_program *program);
	enum dt_relocation (*relocation)(u32 type);

	/* The rest may be NULL. */
	/* Applies a relocation to an instruction, for the types that `relocation` cannot describe.
	 */
	void (*relocate_insn)(u32 type, u8 place[4], u64 address, u64 value);
	struct dt_bit_op (*bit_op)(const struct dt_disasm_line *line, const struct dt_insn *insn);
	enum dt_thunk (*thunk)(const char *name, u8 *via);
	/* The GOT slot that the PLT entry in these 16 bytes jumps through, or 0. */
	u64 (*plt_slot)(const u8 entry[16], u64 address);
	/*
	 * Appends the direct calls and unconditional jumps in these bytes, without disassembling
	 * them. Where instructions vary in length, it also finds some that are not there.
	 */
	void (*find_calls)(const u8 *bytes, u64 size, u64 address, dt_direct_calls *calls);
	/* Whether these bytes may compute the target's address other than to call it. */
	bool (*may_refer)(const u8 *bytes, u64 size, u64 address, u64 target);
	/* Where a run-time CPU feature test in these 32 bytes goes. */
	bool (*feature_test)(const u8 code[32], u64 address, u64 targets[2]);
	/* Corrects what is assumed of the table behind the indirect jump at this line. */
	void (*shape_table)(const struct dt_disasm_line *lines, size_t jump,
			    struct dt_jump_table *table);
};

extern const char dt_arch_names[]; /* of those that are supported, for a message */

/* NULL for an architecture that is not supported. */
const struct dt_arch *dt_arch__find(u16 machine);
/* `name` is what uname says, or NULL. */
const struct dt_arch *dt_arch__of_uname(const char *name);
const char *dt_arch__machine_name(u16 machine);

static inline u8 dt_arch__sampled_number(const struct dt_arch *arch, u8 reg)
{
	return arch->sampled_regs ? arch->sampled_regs[reg] : reg;
}

/* A bit for each register that a sample is to have, by perf's numbers. */
u64 dt_arch__sampled_mask(const struct dt_arch *arch);

/* Mnemonics are rows of a table, sorted by name, whose first member is the name. */
const void *dt_arch__find_mnemonic(const char *name, const void *rows, size_t count, size_t size);
