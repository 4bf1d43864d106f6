// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/x86.h"

#define BIT(reg) (1u << DT_X86_##reg)

struct lowering {
	struct dt_program *program;
	struct dt_insn *insn;
	struct dt_x86_insn text;
	/* The first and the last operand, and the one in memory, if any. */
	const struct dt_x86_operand *source, *target, *memory;
	u8 width; /* of the operation, from its suffix or a register */
};

struct mnemonic {
	const char *name;
	void (*lower)(struct lowering *l);
	u16 flags;
	u16 clobbers; /* registers that it writes without naming them */
	u8 size;      /* of its memory operand, where that is fixed */
};

static void emit(struct lowering *l, enum dt_op_kind kind, u8 reg, struct dt_sum sum)
{
	dt_program__emit(l->program, kind, reg, sum, l->insn->size);
}

static void emit_stack(struct lowering *l, enum dt_op_kind kind, u8 reg, s64 offset)
{
	dt_program__emit(l->program, kind, reg, dt_sum__of(DT_X86_SP, offset), 8);
}

static bool is_general(const struct dt_x86_operand *operand, u8 least_width)
{
	return operand->kind == DT_X86_GENERAL && operand->width >= least_width;
}

static bool holds_word(const struct dt_x86_operand *operand)
{
	return is_general(operand, 8) ||
	       (operand->kind == DT_X86_VECTOR && operand->reg != DT_NO_REG);
}

static void touch(struct lowering *l, const struct dt_x86_operand *operand, u16 how)
{
	if (operand && operand->kind == DT_X86_MEMORY) {
		l->insn->memory = operand->sum;
		l->insn->flags |= how;
	}
}

static void overwrite(struct lowering *l, const struct dt_x86_operand *operand)
{
	touch(l, operand, DT_WRITES);
	if (operand->kind == DT_X86_MEMORY)
		emit(l, DT_OP_STORE, DT_NO_REG, operand->sum);
	else
		dt_program__clobber(l->program, operand->reg);
}

/* Sets the target register to a sum, as wide as the register is. */
static void set_target(struct lowering *l, struct dt_sum sum)
{
	if (is_general(l->target, 4))
		emit(l, l->target->width == 8 ? DT_OP_SET : DT_OP_NARROW, l->target->reg, sum);
	else
		overwrite(l, l->target);
}

/* The register that holds an operand, after loading it if it is in memory. */
static u8 fetch(struct lowering *l, const struct dt_x86_operand *operand)
{
	touch(l, operand, DT_READS);
	if (operand->kind == DT_X86_MEMORY)
		emit(l, DT_OP_LOAD, DT_SCRATCH, operand->sum);
	else if (operand->kind == DT_X86_IMMEDIATE)
		emit(l, DT_OP_SET, DT_SCRATCH, dt_sum__of(DT_NO_REG, operand->sum.offset));
	else if (operand->reg == DT_NO_REG)
		dt_program__clobber(l->program, DT_SCRATCH);
	else
		return operand->reg;
	return DT_SCRATCH;
}

static void lower_read(struct lowering *l)
{
	touch(l, l->memory, DT_READS);
}

/* Loads the memory although nothing keeps it, so that a compare with the canary shows. */
static void lower_compare(struct lowering *l)
{
	if (l->memory && l->insn->size == 8)
		fetch(l, l->memory);
	lower_read(l);
}

static void lower_update(struct lowering *l)
{
	lower_read(l);
	overwrite(l, l->target);
}

static void lower_write(struct lowering *l)
{
	if (l->memory != l->target)
		lower_read(l);
	overwrite(l, l->target);
}

static void lower_nothing(struct lowering *l)
{
	(void)l;
}

static void lower_string(struct lowering *l)
{
	char family = l->text.name[0];
	/* A copy has two operands, and its destination is the one that the code names as a field.
	 */
	bool writes = family == 'm' || (family == 's' && l->text.name[1] == 't');
	u8 step = l->insn->size;

	touch(l, l->memory, writes ? DT_WRITES : DT_READS);
	if (l->text.repeats) {
		l->insn->flags |= DT_REPEATS | (family == 'm' ? DT_COPIES : 0);
		l->insn->via = family == 'm' ? DT_X86_SI : l->insn->via;
		l->insn->size = 0;
	}
	if (writes)
		emit(l, DT_OP_STORE, DT_NO_REG, dt_sum__of(DT_X86_DI, 0));
	for (unsigned int i = 0; i < l->text.count; i++) {
		u8 pointer = l->text.operands[i].sum.base;

		/* A search may end anywhere. */
		if (!step || pointer == DT_NO_REG || (l->text.repeats && !writes))
			dt_program__clobber(l->program, pointer);
		else
			emit(l, DT_OP_SET, pointer,
			     l->text.repeats ? dt_sum__indexed(pointer, DT_X86_CX, step) :
					       dt_sum__of(pointer, step));
	}
	if (l->text.repeats)
		dt_program__clobber(l->program, DT_X86_CX);
	if (family == 'l')
		dt_program__clobber(l->program, DT_X86_AX);
}

static void lower_move(struct lowering *l)
{
	const struct dt_x86_operand *source = l->source, *target = l->target;

	if (l->text.count != 2) {
		lower_write(l);
		return;
	}
	if (source->kind == DT_X86_MEMORY && target->kind == DT_X86_MEMORY) {
		lower_string(l); /* movsd and its like */
	} else if (target->kind == DT_X86_MEMORY && l->insn->size >= 8) {
		emit(l, DT_OP_STORE, fetch(l, source), target->sum);
		touch(l, target, DT_WRITES);
	} else if (source->kind == DT_X86_MEMORY && holds_word(target) && l->insn->size >= 8) {
		emit(l, DT_OP_LOAD, target->reg, source->sum);
		touch(l, source, DT_READS);
	} else if (source->kind == DT_X86_IMMEDIATE) {
		set_target(l, dt_sum__of(DT_NO_REG, source->sum.offset));
	} else if (holds_word(source) && holds_word(target)) {
		emit(l, DT_OP_SET, target->reg, dt_sum__of(source->reg, 0));
	} else if (is_general(source, 4)) {
		set_target(l, dt_sum__of(source->reg, 0));
	} else {
		lower_write(l);
	}
}

static void lower_extend(struct lowering *l)
{
	if (!l->text.count)
		emit(l, DT_OP_NARROW, DT_X86_AX, dt_sum__of(DT_X86_AX, 0));
	else if (is_general(l->source, 4))
		emit(l, DT_OP_NARROW, l->target->reg, dt_sum__of(l->source->reg, 0));
	else
		lower_write(l);
}

static void lower_lea(struct lowering *l)
{
	struct dt_sum sum = l->source->sum;

	if (sum.special != DT_SPECIAL_IMAGE)
		sum.special = DT_SPECIAL_NONE; /* lea ignores the segment */
	if (l->source->kind == DT_X86_MEMORY)
		set_target(l, sum);
	else
		overwrite(l, l->target);
}

static void lower_add(struct lowering *l)
{
	s32 sign = l->text.name[0] == 's' || l->text.name[0] == 'd' ? -1 : 1;
	u8 reg = l->target->reg;

	if (!is_general(l->target, 4))
		lower_update(l);
	else if (l->text.count == 1)
		set_target(l, dt_sum__of(reg, sign));
	else if (l->source->kind == DT_X86_IMMEDIATE)
		set_target(l, dt_sum__of(reg, dt_mul(l->source->sum.offset, sign)));
	else
		set_target(l, dt_sum__indexed(reg, fetch(l, l->source), sign));
}

static void lower_negate(struct lowering *l)
{
	if (is_general(l->target, 4))
		set_target(l, dt_sum__indexed(DT_NO_REG, l->target->reg, -1));
	else
		lower_update(l);
}

static void lower_shift_left(struct lowering *l)
{
	u64 bits = l->text.count == 1 ? 1 : (u64)l->source->sum.offset;

	if (is_general(l->target, 4) && bits < 31 &&
	    (l->text.count == 1 || l->source->kind == DT_X86_IMMEDIATE))
		set_target(l, dt_sum__indexed(DT_NO_REG, l->target->reg, 1 << bits));
	else
		lower_update(l);
}

static void lower_multiply(struct lowering *l)
{
	s64 factor = l->source->sum.offset;

	if (l->text.count == 1) {
		lower_read(l);
		dt_program__clobber(l->program, DT_X86_AX);
		dt_program__clobber(l->program, DT_X86_DX);
	} else if (l->source->kind == DT_X86_IMMEDIATE && factor == (s32)factor) {
		set_target(l,
			   dt_sum__indexed(DT_NO_REG, fetch(l, &l->text.operands[1]), (s32)factor));
	} else {
		lower_update(l);
	}
}

static void lower_and(struct lowering *l)
{
	s64 mask = l->source->sum.offset;

	if (is_general(l->source, 8) && is_general(l->target, 8)) {
		emit(l, DT_OP_AND, l->target->reg,
		     dt_sum__indexed(l->target->reg, l->source->reg, 1));
		return;
	}
	if (l->source->kind != DT_X86_IMMEDIATE || l->target->kind != DT_X86_GENERAL) {
		lower_update(l);
		return;
	}
	/* A write to a byte or a word leaves the rest of the register as it is. */
	if (l->target->width < 4)
		mask |= (s64)(~(u64)0 << 8 * l->target->width);
	else if (l->target->width == 4)
		mask = (u32)mask;
	emit(l, DT_OP_AND, l->target->reg, dt_sum__of(l->target->reg, mask));
}

/* Setting low bits is how hand-written code rounds an address up: x | m is (x & ~m) + m. */
static void lower_or(struct lowering *l)
{
	s64 bits = l->source->sum.offset;
	u8 reg = l->target->reg;

	if (l->source->kind != DT_X86_IMMEDIATE || !is_general(l->target, 8) || bits < 15 ||
	    bits > UINT8_MAX || bits & (bits + 1)) {
		lower_update(l);
		return;
	}
	emit(l, DT_OP_AND, reg, dt_sum__of(reg, ~bits));
	emit(l, DT_OP_SET, reg, dt_sum__of(reg, bits));
}

/* The first lane stands for all, as it does in the pointers that a gather goes through. */
static void lower_lanes(struct lowering *l)
{
	const struct dt_x86_operand *other = l->text.count > 2 ? &l->text.operands[1] : l->target;
	u64 bits = (u64)l->source->sum.offset;

	if (strstr(l->text.name, "padd") && holds_word(l->source) && holds_word(other))
		emit(l, DT_OP_SET, l->target->reg, dt_sum__indexed(other->reg, l->source->reg, 1));
	else if (l->source->kind == DT_X86_IMMEDIATE && bits < 31 && holds_word(other))
		emit(l, DT_OP_SET, l->target->reg,
		     dt_sum__indexed(DT_NO_REG, other->reg, 1 << bits));
	else
		lower_write(l);
}

/* It counts for element 0, unless it has no base, and so has a pointer in each lane. */
static void lower_gather(struct lowering *l)
{
	const char *kind = strstr(l->text.name, "er");

	for (unsigned int i = 0; i < l->text.count; i++) {
		struct dt_sum *sum = &l->text.operands[i].sum;

		if (l->text.operands[i].kind == DT_X86_MEMORY && sum->base == DT_NO_REG &&
		    sum->scale == 1 && kind && kind[2] == 'q')
			sum->base = sum->index;
		sum->index = DT_NO_REG;
	}
	lower_write(l);
}

static void lower_xor(struct lowering *l)
{
	if (is_general(l->source, 4) && l->source->reg == l->target->reg) {
		set_target(l, dt_sum__of(DT_NO_REG, 0));
		return;
	}
	lower_compare(l);
	overwrite(l, l->target);
}

static void lower_select(struct lowering *l)
{
	if (is_general(l->target, 8))
		emit(l, DT_OP_SELECT, l->target->reg,
		     dt_sum__indexed(l->target->reg, fetch(l, l->source), 1));
	else
		lower_write(l);
}

static void lower_exchange(struct lowering *l)
{
	const struct dt_x86_operand *reg = l->source->kind == DT_X86_MEMORY ? l->target : l->source;

	if (l->memory) {
		emit(l, DT_OP_LOAD, DT_SCRATCH, l->memory->sum);
		emit(l, DT_OP_STORE, l->text.name[1] == 'c' ? reg->reg : DT_NO_REG, l->memory->sum);
		emit(l, l->width == 8 ? DT_OP_SET : DT_OP_CLOBBER, reg->reg,
		     dt_sum__of(DT_SCRATCH, 0));
		touch(l, l->memory,
		      DT_READS | DT_WRITES | (l->text.name[1] == 'c' ? DT_ATOMIC : 0));
	} else if (l->source->reg == l->target->reg && l->width == 2) {
		l->insn->flags |= DT_PADDING;
	} else if (is_general(l->source, 8) && is_general(l->target, 8) && l->text.name[1] == 'c') {
		emit(l, DT_OP_SET, DT_SCRATCH, dt_sum__of(l->source->reg, 0));
		emit(l, DT_OP_SET, l->source->reg, dt_sum__of(l->target->reg, 0));
		emit(l, DT_OP_SET, l->target->reg, dt_sum__of(DT_SCRATCH, 0));
	} else {
		overwrite(l, l->source);
		overwrite(l, l->target);
	}
}

/* Whether it succeeds or not, %rax ends up with what the memory held. */
static void lower_compare_exchange(struct lowering *l)
{
	if (l->memory)
		emit(l, DT_OP_LOAD, DT_SCRATCH, l->memory->sum);
	lower_update(l);
	emit(l, l->memory ? DT_OP_SET : DT_OP_CLOBBER, DT_X86_AX, dt_sum__of(DT_SCRATCH, 0));
}

static void lower_two_results(struct lowering *l)
{
	lower_update(l);
	dt_program__clobber(l->program, l->text.operands[l->text.count > 1].reg);
}

static void lower_push(struct lowering *l)
{
	emit_stack(l, DT_OP_STORE, fetch(l, l->source), -8);
	emit_stack(l, DT_OP_SET, DT_X86_SP, -8);
}

static void lower_pop(struct lowering *l)
{
	emit_stack(l, DT_OP_LOAD, DT_SCRATCH, 0);
	emit_stack(l, DT_OP_SET, DT_X86_SP, 8);
	set_target(l, dt_sum__of(DT_SCRATCH, 0));
}

static void lower_leave(struct lowering *l)
{
	emit(l, DT_OP_SET, DT_X86_SP, dt_sum__of(DT_X86_BP, 8));
	dt_program__clobber(l->program, DT_X86_BP);
}

static void lower_transfer(struct lowering *l)
{
	const char *name = l->text.name;

	l->insn->flow = name[0] == 'c'			 ? DT_FLOW_CALL :
			name[0] == 'j' && name[1] == 'm' ? DT_FLOW_JUMP :
							   DT_FLOW_BRANCH;
	if (l->source->kind == DT_X86_TARGET) {
		l->insn->target = (u64)l->source->sum.offset;
	} else {
		l->insn->flags |= DT_INDIRECT;
		l->insn->via = fetch(l, l->source);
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

/* By name. A name may also come with one of the suffixes b, w, l and q. */
static const struct mnemonic mnemonics[] = {
	{ "(bad)", lower_trap, 0, 0, 0 },
	{ "add", lower_add, DT_FUSES, 0, 0 },
	{ "and", lower_and, DT_FUSES, 0, 0 },
	{ "bt", lower_read, 0, 0, 0 },
	{ "call", lower_transfer, DT_STACK, 0, 8 },
	{ "cbtw", lower_nothing, 0, BIT(AX), 0 },
	{ "clflush", lower_read, 0, 0, 1 },
	{ "cltd", lower_nothing, 0, BIT(DX), 0 },
	{ "cltq", lower_extend, 0, 0, 0 },
	{ "cmp", lower_compare, DT_FUSES, 0, 0 },
	{ "cmps", lower_string, 0, 0, 0 },
	{ "cmpxchg", lower_compare_exchange, 0, 0, 0 },
	{ "cmpxchg16b", lower_update, 0, BIT(AX) | BIT(DX), 16 },
	{ "cmpxchg8b", lower_update, 0, BIT(AX) | BIT(DX), 8 },
	{ "cpuid", lower_nothing, 0, BIT(AX) | BIT(BX) | BIT(CX) | BIT(DX), 0 },
	{ "cqto", lower_nothing, 0, BIT(DX), 0 },
	{ "cwtd", lower_nothing, 0, BIT(DX), 0 },
	{ "cwtl", lower_nothing, 0, BIT(AX), 0 },
	{ "dec", lower_add, DT_FUSES, 0, 0 },
	{ "div", lower_read, 0, BIT(AX) | BIT(DX), 0 },
	{ "endbr64", lower_nothing, 0, 0, 0 },
	{ "hlt", lower_nothing, DT_UNMASKS, 0, 0 },
	{ "idiv", lower_read, 0, BIT(AX) | BIT(DX), 0 },
	{ "imul", lower_multiply, 0, 0, 0 },
	{ "in", lower_nothing, 0, BIT(AX), 0 },
	{ "inc", lower_add, DT_FUSES, 0, 0 },
	{ "ins", lower_nothing, 0, BIT(DI) | BIT(CX), 0 },
	{ "int", lower_nothing, DT_UNMASKS, BIT(AX), 0 },
	{ "int3", lower_trap, DT_PADDING, 0, 0 },
	{ "iret", lower_return, DT_STACK, 0, 0 },
	{ "jmp", lower_transfer, 0, 0, 8 },
	{ "lahf", lower_nothing, 0, BIT(AX), 0 },
	{ "lea", lower_lea, 0, 0, 0 },
	{ "leave", lower_leave, DT_STACK, 0, 0 },
	{ "lods", lower_string, 0, 0, 0 },
	{ "loop", lower_transfer, 0, BIT(CX), 0 },
	{ "loope", lower_transfer, 0, BIT(CX), 0 },
	{ "loopne", lower_transfer, 0, BIT(CX), 0 },
	{ "lret", lower_return, DT_STACK, 0, 0 },
	{ "mov", lower_move, 0, 0, 0 },
	{ "movabs", lower_move, 0, 0, 0 },
	{ "movaps", lower_move, 0, 0, 0 },
	{ "movdqa", lower_move, 0, 0, 0 },
	{ "movdqu", lower_move, 0, 0, 0 },
	{ "movnti", lower_move, 0, 0, 0 },
	{ "movs", lower_string, 0, 0, 0 },
	{ "movsb", lower_move, 0, 0, 1 },
	{ "movsd", lower_move, DT_FLOAT, 0, 8 },
	{ "movsl", lower_move, 0, 0, 4 },
	{ "movslq", lower_extend, 0, 0, 4 },
	{ "movsw", lower_move, 0, 0, 2 },
	{ "movups", lower_move, 0, 0, 0 },
	{ "movzb", lower_write, 0, 0, 1 },
	{ "movzw", lower_write, 0, 0, 2 },
	{ "mul", lower_multiply, 0, 0, 0 },
	{ "mulx", lower_two_results, 0, 0, 0 },
	{ "mwait", lower_nothing, DT_UNMASKS, 0, 0 },
	{ "neg", lower_negate, 0, 0, 0 },
	{ "nop", lower_nothing, DT_PADDING, 0, 0 },
	{ "or", lower_or, 0, 0, 0 },
	{ "out", lower_nothing, 0, 0, 0 },
	{ "outs", lower_nothing, 0, BIT(SI) | BIT(CX), 0 },
	{ "pcmpestri", lower_read, 0, BIT(CX), 0 },
	{ "pcmpistri", lower_read, 0, BIT(CX), 0 },
	{ "pop", lower_pop, DT_STACK, 0, 8 },
	{ "popf", lower_pop, DT_STACK | DT_UNMASKS, 0, 8 },
	{ "push", lower_push, DT_STACK, 0, 8 },
	{ "pushf", lower_push, DT_STACK, 0, 8 },
	{ "rdmsr", lower_nothing, 0, BIT(AX) | BIT(DX), 0 },
	{ "rdpkru", lower_nothing, 0, BIT(AX) | BIT(DX), 0 },
	{ "rdpmc", lower_nothing, 0, BIT(AX) | BIT(DX), 0 },
	{ "rdtsc", lower_nothing, 0, BIT(AX) | BIT(DX), 0 },
	{ "rdtscp", lower_nothing, 0, BIT(AX) | BIT(CX) | BIT(DX), 0 },
	{ "ret", lower_return, DT_STACK, 0, 0 },
	{ "sal", lower_shift_left, 0, 0, 0 },
	{ "scas", lower_string, 0, 0, 0 },
	{ "shl", lower_shift_left, 0, 0, 0 },
	{ "sti", lower_nothing, DT_UNMASKS | DT_DELAYS, 0, 0 },
	{ "stos", lower_string, 0, 0, 0 },
	{ "sub", lower_add, DT_FUSES, 0, 0 },
	{ "syscall", lower_nothing, DT_UNMASKS, BIT(AX) | BIT(CX) | BIT(R11), 0 },
	{ "sysret", lower_return, 0, 0, 0 },
	{ "test", lower_read, DT_FUSES, 0, 0 },
	{ "ud0", lower_trap, 0, 0, 0 },
	{ "ud1", lower_trap, 0, 0, 0 },
	{ "ud2", lower_trap, 0, 0, 0 },
	{ "vmcall", lower_nothing, 0, BIT(AX), 0 },
	{ "vmmcall", lower_nothing, 0, BIT(AX), 0 },
	{ "xadd", lower_exchange, 0, 0, 0 },
	{ "xbegin", lower_transfer, 0, BIT(AX), 0 },
	{ "xchg", lower_exchange, 0, 0, 0 },
	{ "xgetbv", lower_nothing, 0, BIT(AX) | BIT(DX), 0 },
	{ "xlat", lower_nothing, 0, BIT(AX), 0 },
	{ "xor", lower_xor, 0, 0, 0 },
};

static const struct mnemonic *find_row(const char *name)
{
	return dt_arch__find_mnemonic(name, mnemonics, DT_COUNT(mnemonics), sizeof(*mnemonics));
}

static struct mnemonic classify_vector(const struct lowering *l, const char *name, u8 width)
{
	struct dt_x86_data data = dt_x86__vector_data(name, l->text.is_broadcast ? 0 : width);
	struct mnemonic row = { name, lower_write, data.is_float ? DT_FLOAT : 0, 0, data.size };

	if (dt_is_one_of(
		    name,
		    "movq movsd movaps movups movapd movupd movdqa movdqu movdqa64 movdqu64 movlps pbroadcastq"))
		row.lower = lower_move;
	else if (dt_is_one_of(name, "paddq psllq"))
		row.lower = lower_lanes;
	else if (strstr(name, "comis") || strstr(name, "test"))
		row.lower = lower_read;
	else if (strstr(name, "gather") || strstr(name, "scatter"))
		row = (struct mnemonic){ name, lower_gather, row.flags, 0,
					 dt_ends_with(name, "pd") || dt_ends_with(name, "q") ? 8 :
											       4 };
	else if (strstr(name, "stri"))
		row = *find_row("pcmpistri");
	return row;
}

static struct mnemonic classify_x87(const char *name)
{
	struct dt_x86_data data = dt_x86__x87_data(name);
	bool stores = dt_starts_with(name, "fst") || dt_starts_with(name, "fist") || name[1] == 'n';

	return (struct mnemonic){ name, stores ? lower_write : lower_read,
				  data.is_float ? DT_FLOAT : 0, 0, data.size };
}

static struct mnemonic classify(struct lowering *l)
{
	char *name = l->text.name, *last = name + strlen(name) - 1;
	const struct mnemonic *row;
	u8 vector_width = 0;

	if (!name[0])
		return *find_row("(bad)");
	if (name[0] == 'j')
		return *find_row("jmp");
	for (unsigned int i = 0; i < l->text.count; i++) {
		const struct dt_x86_operand *operand = &l->text.operands[i];

		if (operand->kind == DT_X86_VECTOR)
			vector_width = DT_MAX(vector_width, operand->width);
		else if (operand->kind == DT_X86_GENERAL)
			l->width = operand->width;
	}
	if (vector_width)
		return classify_vector(l, name + (name[0] == 'v'), vector_width);
	row = find_row(name);
	if (row)
		return *row;
	if (dt_starts_with(name, "cmov"))
		return (struct mnemonic){ name, lower_select, 0, 0, 0 };
	if (dt_starts_with(name, "set"))
		return (struct mnemonic){ name, lower_write, 0, 0, 1 };
	if (dt_starts_with(name, "prefetch"))
		return (struct mnemonic){ name, lower_read, 0, 0, 0 };
	if (name[0] == 'f')
		return classify_x87(name);
	if (dt_x86__suffix_width(*last)) {
		u8 width = dt_x86__suffix_width(*last);

		*last = 0;
		row = find_row(name);
		/* The register of a shift is its count, and says nothing of the memory. */
		if (row || !l->width || (l->memory == l->target && l->width == 1))
			l->width = width;
	}
	return row ? *row : (struct mnemonic){ name, lower_update, 0, 0, 0 };
}

static enum dt_condition find_condition(const struct lowering *l, const struct mnemonic *row)
{
	const char *name = l->text.name;
	bool is_word = is_general(l->target, 8);

	if (row->lower == lower_transfer || row->lower == lower_select) {
		name += name[0] == 'j' ? 1 : strnlen(name, strlen("cmov"));
		return dt_is_one_of(name, "e eq")   ? DT_COND_IF_ZERO :
		       dt_is_one_of(name, "ne neq") ? DT_COND_IF_NONZERO :
						      DT_COND_OTHER;
	}
	if (row->lower == lower_move || row->lower == lower_lea || row->lower == lower_pop)
		return DT_COND_KEPT;
	if (is_word && (row->lower == lower_add || row->lower == lower_and ||
			(name[0] == 't' && l->source->reg == l->target->reg))) {
		l->insn->tested = l->target->reg;
		return DT_COND_TEST;
	}
	return DT_COND_OTHER;
}

static bool gives_number(const struct lowering *l)
{
	static const char *const stems[] = { "shr",    "sar",  "shl",  "tzcnt", "lzcnt", "bs",
					     "popcnt", "imul", "movz", "movs",	"kmov" };

	for (size_t i = 0; l->target->width == 8 && i < DT_COUNT(stems); i++) {
		if (dt_starts_with(l->text.name, stems[i]))
			return l->target->kind == DT_X86_GENERAL;
	}
	return l->target->kind == DT_X86_GENERAL && l->target->width == 4;
}

/* The number of a bit may lead to any later word. A pop counts from the new stack pointer. */
static bool scatters(const struct lowering *l)
{
	const char *name = l->text.name;

	if (name[0] == 'v')
		return strstr(name, "gather") || strstr(name, "scatter");
	return (dt_starts_with(name, "bt") && l->source->kind == DT_X86_GENERAL) ||
	       dt_starts_with(name, "xlat") || !strcmp(name, "pop");
}

void dt_x86__lower(const struct dt_disasm_line *line, struct dt_program *program)
{
	static const struct dt_x86_operand absent = { .reg = DT_NO_REG };
	struct lowering l;
	struct mnemonic row;

	l.program = program;
	l.insn = dt_vec__last(&program->insns);
	l.source = l.target = &absent;
	l.memory = NULL;
	l.width = 0;
	dt_x86__parse(line, l.insn->address + l.insn->length, &l.text);
	for (unsigned int i = 0; i < l.text.count; i++) {
		l.source = &l.text.operands[0];
		l.target = &l.text.operands[i];
		if (l.target->kind == DT_X86_MEMORY)
			l.memory = l.target;
	}
	row = classify(&l);
	l.insn->flags = row.flags | (l.text.is_locked ? DT_ATOMIC : 0);
	l.insn->size =
		row.size || l.source->kind == DT_X86_VECTOR || l.target->kind == DT_X86_VECTOR ?
			row.size :
			l.width;
	row.lower(&l);
	l.insn->flags |= (gives_number(&l) ? DT_GIVES_NUMBER : 0) |
			 (l.memory && scatters(&l) ? DT_SCATTERS : 0);
	l.insn->condition = find_condition(&l, &row);
	for (u8 reg = 0; row.clobbers >> reg; reg++) {
		if (row.clobbers >> reg & 1)
			dt_program__clobber(program, reg);
	}
}
