// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/arm64.h"

#include <strings.h>

struct lowering {
	struct dt_program *program;
	struct dt_insn *insn;
	const char *name;
	struct dt_arm64_insn text;
	const struct dt_arm64_operand *op; /* the operands; the destination is first */
};

struct mnemonic {
	const char *name;
	void (*lower)(struct lowering *l);
	u16 flags;
};

static void emit(struct lowering *l, enum dt_op_kind kind, u8 reg, struct dt_sum sum)
{
	dt_program__emit(l->program, kind, reg, sum, 0);
}

static void lower_unknown(struct lowering *l)
{
	dt_program__clobber(l->program, l->op[0].reg);
}

static void lower_nothing(struct lowering *l)
{
	(void)l;
}

static void set_target(struct lowering *l, struct dt_sum sum)
{
	emit(l, l->op[0].width == 8 ? DT_OP_SET : DT_OP_NARROW, l->op[0].reg, sum);
}

/* A register as a 64-bit term: the scratch register, if it has to be extended first. */
static u8 widen(struct lowering *l, const struct dt_arm64_operand *operand)
{
	if (operand->width != 4 || operand->reg == DT_NO_REG)
		return operand->reg;
	emit(l, DT_OP_NARROW, DT_SCRATCH, dt_sum__of(operand->reg, 0));
	return DT_SCRATCH;
}

/* base plus `term` with the modifier after it. False if that is no multiplication. */
static bool add_term(u8 base, const struct dt_arm64_operand *term, s32 sign, struct dt_sum *sum)
{
	const struct dt_arm64_operand *modifier =
		term[1].kind == DT_ARM64_MODIFIER ? &term[1] : NULL;
	s64 shift = modifier ? modifier->number : 0;

	if ((u64)shift > 30 ||
	    (modifier && modifier->text[1] != 'x' && !dt_starts_with(modifier->text, "lsl")))
		return false;
	if (term->kind == DT_ARM64_GENERAL)
		*sum = dt_sum__indexed(base, term->reg, sign * (1 << shift));
	else
		*sum = dt_sum__of(base, dt_mul(term->number, sign * ((s64)1 << shift)));
	return term->kind == DT_ARM64_GENERAL || term->kind == DT_ARM64_NUMBER;
}

static void lower_add(struct lowering *l)
{
	struct dt_sum sum;

	if (!add_term(l->op[1].reg, &l->op[2], l->name[0] == 's' ? -1 : 1, &sum)) {
		lower_unknown(l);
		return;
	}
	if (l->op[0].width == 8 && l->op[2].kind == DT_ARM64_GENERAL)
		sum.index = widen(l, &l->op[2]);
	set_target(l, sum);
}

static void lower_move(struct lowering *l)
{
	s64 shift = l->op[2].number & 63;

	if (l->op[1].kind == DT_ARM64_NUMBER && l->name[3] == 'k')
		emit(l, DT_OP_INSERT, l->op[0].reg,
		     (struct dt_sum){ l->op[1].number, (s32)shift, l->op[0].reg, DT_NO_REG, 0 });
	else if (l->op[1].kind == DT_ARM64_NUMBER)
		set_target(l, dt_sum__of(DT_NO_REG, (s64)((u64)l->op[1].number << shift)));
	else if (l->op[1].kind == DT_ARM64_GENERAL)
		set_target(l, dt_sum__of(l->op[1].reg, 0));
	else
		lower_unknown(l);
}

static void lower_extend(struct lowering *l)
{
	emit(l, DT_OP_NARROW, l->op[0].reg, dt_sum__of(l->op[1].reg, 0));
}

static void lower_negate(struct lowering *l)
{
	struct dt_sum sum;

	if (add_term(DT_NO_REG, &l->op[1], -1, &sum))
		set_target(l, sum);
	else
		lower_unknown(l);
}

/* lsl, and sbfiz or ubfiz, which shift the low bits alone. */
static void lower_shift(struct lowering *l)
{
	u8 source = l->op[1].reg;

	if (l->op[2].kind != DT_ARM64_NUMBER || (u64)l->op[2].number > 30) {
		lower_unknown(l);
		return;
	}
	if (l->name[0] != 'l') {
		emit(l, DT_OP_NARROW, DT_SCRATCH, dt_sum__of(source, 0));
		source = DT_SCRATCH;
	}
	set_target(l, dt_sum__indexed(DT_NO_REG, source, 1 << l->op[2].number));
}

/* mul, madd, msub and their widening forms. */
static void lower_multiply(struct lowering *l)
{
	emit(l, DT_OP_PRODUCT, DT_SCRATCH, dt_sum__indexed(l->op[1].reg, l->op[2].reg, 1));
	set_target(l, dt_sum__indexed(l->op[3].reg, DT_SCRATCH, strstr(l->name, "sub") ? -1 : 1));
}

static void lower_and(struct lowering *l)
{
	if (l->op[2].kind == DT_ARM64_NUMBER)
		emit(l, DT_OP_AND, l->op[0].reg, dt_sum__of(l->op[1].reg, l->op[2].number));
	else
		lower_unknown(l);
}

static void lower_select(struct lowering *l)
{
	if (l->op[0].width == 8)
		emit(l, DT_OP_SELECT, l->op[0].reg, dt_sum__indexed(l->op[1].reg, l->op[2].reg, 1));
	else
		lower_unknown(l);
}

static void lower_address(struct lowering *l)
{
	struct dt_sum sum = dt_sum__special(DT_SPECIAL_IMAGE);

	sum.offset = l->op[1].number;
	set_target(l, sum);
}

static void lower_system_read(struct lowering *l)
{
	const char *name = l->op[1].text;

	if (!strncasecmp(name, "tpidr_el", 8))
		set_target(l, dt_sum__special(name[8] == '0' ? DT_SPECIAL_THREAD : DT_SPECIAL_CPU));
	else if (!strncasecmp(name, "sp_el0", 6))
		set_target(l, dt_sum__special(DT_SPECIAL_CURRENT));
	else
		lower_unknown(l);
}

static void lower_system_write(struct lowering *l)
{
	if (!strncasecmp(l->op[0].text, "daif", 4) && strncasecmp(l->op[0].text, "daifset", 7) != 0)
		l->insn->flags |= DT_UNMASKS;
}

static void lower_system_call(struct lowering *l)
{
	u8 results = strcmp(l->name, "svc") ? 18 : 2; /* firmware may change many more */

	for (u8 reg = 0; reg < results; reg++)
		dt_program__clobber(l->program, reg);
}

static void lower_transfer(struct lowering *l)
{
	const struct dt_arm64_operand *last = &l->op[l->text.count ? l->text.count - 1 : 0];
	bool is_always = l->name[0] == 'b' && l->name[1] != '.' && l->name[1] != 'c';

	l->insn->flow = !is_always	  ? DT_FLOW_BRANCH :
			l->name[1] == 'l' ? DT_FLOW_CALL :
					    DT_FLOW_JUMP;
	if (last->kind == DT_ARM64_NUMBER) {
		l->insn->target = (u64)last->number;
	} else {
		l->insn->flags |= DT_INDIRECT;
		l->insn->via = l->op[0].reg;
	}
}

static void lower_return(struct lowering *l)
{
	l->insn->flow = DT_FLOW_RETURN;
}

static void lower_trap(struct lowering *l)
{
	l->insn->flow = DT_FLOW_TRAP;
}

/* The size of each register's share of the memory. */
static u8 element_size(const struct lowering *l, const struct dt_arm64_operand *data)
{
	char last = l->name[strlen(l->name) - 1];

	if (data->kind != DT_ARM64_GENERAL)
		return data->width;
	return dt_ends_with(l->name, "sw") ? 4 : last == 'b' ? 1 : last == 'h' ? 2 : data->width;
}

static struct dt_sum memory_address(const struct lowering *l)
{
	const struct dt_arm64_operand *base = &l->op[l->text.memory];
	struct dt_sum sum = dt_sum__of(base->reg, 0);

	/* SVE counts in whole vectors, or has a vector of indexes. Both count for element 0. */
	if (base[1].kind == DT_ARM64_VECTOR || dt_starts_with(base[2].text, "mul")) {
		l->insn->flags |= DT_SCATTERS;
		return sum;
	}
	if (l->text.memory + 1 < l->text.memory_end && !add_term(base->reg, base + 1, 1, &sum)) {
		l->insn->flags |= DT_SCATTERS;
		return dt_sum__indexed(base->reg, DT_ARM64_LR, 1); /* some unknown distance */
	}
	if (sum.index != DT_NO_REG && base[1].width < 8)
		l->insn->flags |= DT_NARROW_INDEX;
	return sum;
}

static bool is_atomic_update(const char *name)
{
	static const char *const stems[] = { "add",  "clr",  "eor",  "set",
					     "smax", "smin", "umax", "umin" };

	for (size_t i = 0; i < DT_COUNT(stems); i++) {
		if (dt_starts_with(name + 2, stems[i]))
			return true;
	}
	return dt_starts_with(name, "swp") || dt_starts_with(name, "cas");
}

static void lower_atomic(struct lowering *l, struct dt_sum address)
{
	bool is_compare = l->name[0] == 'c', is_pair = dt_starts_with(l->name, "casp");
	u8 size = (u8)(element_size(l, l->op) << is_pair), result = is_compare ? l->op[0].reg :
								    l->text.memory > 1 ?
										 l->op[1].reg :
										 DT_NO_REG;

	l->insn->flags |= DT_READS | DT_WRITES | DT_ATOMIC;
	l->insn->size = size;
	dt_program__emit(l->program, DT_OP_LOAD, DT_SCRATCH, address, size);
	dt_program__emit(l->program, DT_OP_STORE, DT_NO_REG, address, size);
	emit(l, DT_OP_SET, result, dt_sum__of(DT_SCRATCH, 0));
	if (is_pair)
		dt_program__clobber(l->program, l->op[1].reg);
}

static void lower_transfers(struct lowering *l, struct dt_sum address)
{
	bool is_store = l->name[0] == 's', is_exclusive = strchr(l->name, 'x');
	unsigned int first = is_store && is_exclusive,
		     count = l->text.memory - DT_MIN(first, l->text.memory);
	u8 size = element_size(l, &l->op[first]);

	l->insn->flags |= (is_store ? DT_WRITES : DT_READS) | (is_exclusive ? DT_ATOMIC : 0);
	if (l->op[first].kind == DT_ARM64_VECTOR && (size == 4 || size == 8))
		l->insn->flags |= DT_FLOAT;
	l->insn->size = (u8)(size * count);
	/* The first of a pair may overwrite the base. */
	if (count > 1 && !is_store && l->op[0].reg == address.base) {
		emit(l, DT_OP_SET, DT_SCRATCH, address);
		address = dt_sum__of(DT_SCRATCH, 0);
	}
	for (unsigned int i = 0; i < count; i++) {
		dt_program__emit(l->program, is_store ? DT_OP_STORE : DT_OP_LOAD,
				 l->op[first + i].reg, address, size);
		address.offset = dt_add(address.offset, size);
	}
	if (first)
		lower_unknown(l);
}

static void lower_memory(struct lowering *l)
{
	struct dt_sum address = memory_address(l), after;
	u8 base = address.base;

	l->insn->memory = address;
	if (is_atomic_update(l->name))
		lower_atomic(l, address);
	else if (l->name[0] == 'p')
		l->insn->flags |= DT_READS; /* prfm */
	else
		lower_transfers(l, address);
	if (l->text.writes_back)
		emit(l, DT_OP_SET, base, address);
	else if (l->text.count > l->text.memory_end &&
		 add_term(base, &l->op[l->text.memory_end], 1, &after))
		emit(l, DT_OP_SET, base, after);
}

/* By name. Any other instruction writes its first operand. */
static const struct mnemonic mnemonics[] = {
	{ ".inst", lower_trap, DT_PADDING },
	{ ".word", lower_trap, DT_PADDING },
	{ "add", lower_add, 0 },
	{ "adds", lower_add, 0 },
	{ "adr", lower_address, 0 },
	{ "adrp", lower_address, 0 },
	{ "and", lower_and, 0 },
	{ "ands", lower_and, 0 },
	{ "b", lower_transfer, 0 },
	{ "bl", lower_transfer, 0 },
	{ "blr", lower_transfer, 0 },
	{ "br", lower_transfer, 0 },
	{ "brk", lower_trap, 0 },
	{ "cbnz", lower_transfer, 0 },
	{ "cbz", lower_transfer, 0 },
	{ "ccmn", lower_nothing, 0 },
	{ "ccmp", lower_nothing, 0 },
	{ "cmn", lower_nothing, 0 },
	{ "cmp", lower_nothing, 0 },
	{ "csel", lower_select, 0 },
	{ "eret", lower_return, 0 },
	{ "hvc", lower_system_call, DT_UNMASKS },
	{ "lsl", lower_shift, 0 },
	{ "madd", lower_multiply, 0 },
	{ "mov", lower_move, 0 },
	{ "movk", lower_move, 0 },
	{ "movz", lower_move, 0 },
	{ "mrs", lower_system_read, 0 },
	{ "msr", lower_system_write, 0 },
	{ "msub", lower_multiply, 0 },
	{ "mul", lower_multiply, 0 },
	{ "neg", lower_negate, 0 },
	{ "nop", lower_nothing, DT_PADDING },
	{ "ret", lower_return, 0 },
	{ "retaa", lower_return, 0 },
	{ "retab", lower_return, 0 },
	{ "sbfiz", lower_shift, 0 },
	{ "smaddl", lower_multiply, 0 },
	{ "smc", lower_system_call, DT_UNMASKS },
	{ "smsubl", lower_multiply, 0 },
	{ "smull", lower_multiply, 0 },
	{ "sub", lower_add, 0 },
	{ "subs", lower_add, 0 },
	{ "svc", lower_system_call, DT_UNMASKS },
	{ "sxtw", lower_extend, 0 },
	{ "tbnz", lower_transfer, 0 },
	{ "tbz", lower_transfer, 0 },
	{ "tst", lower_nothing, 0 },
	{ "ubfiz", lower_shift, 0 },
	{ "udf", lower_trap, DT_PADDING },
	{ "umaddl", lower_multiply, 0 },
	{ "umsubl", lower_multiply, 0 },
	{ "umull", lower_multiply, 0 },
	{ "wfi", lower_nothing, DT_UNMASKS },
};

static enum dt_condition find_condition(const struct lowering *l)
{
	const char *name = l->name;
	bool is_word = l->op[0].kind == DT_ARM64_GENERAL && l->op[0].width == 8;

	if (l->text.memory_end || dt_is_one_of(name, "mov add sub adrp"))
		return DT_COND_KEPT;
	if (name[0] == 'b')
		return !strcmp(name, "b.eq") ? DT_COND_IF_ZERO :
		       !strcmp(name, "b.ne") ? DT_COND_IF_NONZERO :
					       DT_COND_OTHER;
	if (!strcmp(name, "csel")) /* it selects its second source if the condition fails */
		return dt_starts_with(l->op[3].text, "ne") ? DT_COND_IF_ZERO :
		       dt_starts_with(l->op[3].text, "eq") ? DT_COND_IF_NONZERO :
							     DT_COND_OTHER;
	if (!is_word ||
	    !(dt_is_one_of(name, "cbz cbnz adds subs ands") ||
	      (!strcmp(name, "cmp") && l->op[1].kind == DT_ARM64_NUMBER && !l->op[1].number)))
		return DT_COND_OTHER;
	l->insn->tested = l->op[0].reg;
	return name[1] != 'b' ? DT_COND_TEST :
	       name[2] == 'z' ? DT_COND_IF_ZERO :
				DT_COND_IF_NONZERO;
}

void dt_arm64__lower(const struct dt_disasm_line *line, struct dt_program *program)
{
	const struct mnemonic *row = dt_arch__find_mnemonic(
		line->name, mnemonics, DT_COUNT(mnemonics), sizeof(*mnemonics));
	struct lowering l = { .program = program,
			      .insn = dt_vec__last(&program->insns),
			      .name = line->name };

	dt_arm64__parse(line, &l.text);
	l.op = l.text.operands;
	if (row) {
		l.insn->flags = row->flags;
		row->lower(&l);
	} else if (l.text.memory_end && strlen(l.name) > 2) {
		lower_memory(&l);
	} else if (dt_starts_with(l.name, "b.") || dt_starts_with(l.name, "bc.") ||
		   dt_starts_with(l.name, "blra") || dt_starts_with(l.name, "bra")) {
		lower_transfer(&l);
	} else {
		lower_unknown(&l);
	}
	l.insn->condition = find_condition(&l);
	if (line->operands[0] == 'w' ||
	    dt_is_one_of(l.name, "lsr asr lsl clz ubfx sbfx mul ldrsw ldrsh ldrsb"))
		l.insn->flags |= DT_GIVES_NUMBER;
}
