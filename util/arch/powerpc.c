// SPDX-License-Identifier: GPL-2.0-or-later
/* 64-bit little-endian powerpc, in the ELFv2 ABI. */
#include "arch/arch.h"

#include <ctype.h>
#include <elf.h>

#define SP 1
#define TOC 2
#define THREAD 13
#define FP 31
/* r2 holds the TOC throughout, so its place in a state is free for the count register. */
#define CTR TOC

struct operand {
	s64 number; /* the offset, for `offset(base)` */
	u8 reg;	    /* a general register, or the base */
	bool is_memory, is_number;
};

struct lowering {
	struct dt_program *program;
	struct dt_insn *insn;
	char name[16]; /* without the marks `.`, `+` and `-` */
	struct operand op[5];
	unsigned int count;
	bool is_prefixed; /* Power10's, with a long offset. The name is without its p. */
};

static u8 parse_register(const char *text)
{
	unsigned long number =
		text[0] == 'r' && isdigit((u8)text[1]) ? strtoul(text + 1, NULL, 10) : DT_NO_REG;

	return number < DT_SCRATCH ? (u8)number : DT_NO_REG;
}

static void parse(const struct dt_disasm_line *line, struct lowering *l)
{
	const char *text = line->operands;
	const char *name = line->name;

	l->is_prefixed =
		dt_starts_with(name, "pl") || dt_starts_with(name, "pst") || !strcmp(name, "paddi");
	name += l->is_prefixed;
	strncat(l->name, name, DT_MIN(strcspn(name + 1, ".+-") + 1, sizeof(l->name) - 1));
	for (size_t i = 0; i < DT_COUNT(l->op); i++)
		l->op[i].reg = DT_NO_REG;
	while (*text && l->count < DT_COUNT(l->op)) {
		struct operand *operand = &l->op[l->count++];
		size_t length = strcspn(text, ",<#");
		bool is_target = l->name[0] == 'b' && text[length] != ',';
		char *end;

		operand->number = (s64)strtoull(text, &end, is_target ? 16 : 0);
		operand->is_memory = *end == '(';
		operand->is_number = end != text && !operand->is_memory;
		operand->reg = parse_register(operand->is_memory ? end + 1 : text);
		if (text[length] != ',')
			break;
		text += length + 1 + strspn(text + length + 1, " ");
	}
}

static struct dt_sum sum_of(u8 base, u8 index, s32 scale, s64 offset)
{
	struct dt_sum sum = { offset, scale, base, index, DT_SPECIAL_NONE };

	if (index == THREAD && scale == 1)
		sum = (struct dt_sum){ offset, 1, index, base, DT_SPECIAL_NONE };
	if (sum.base == TOC || sum.base == THREAD) {
		sum.special = sum.base == TOC ? DT_SPECIAL_TOC : DT_SPECIAL_THREAD;
		sum.base = DT_NO_REG;
	}
	return sum;
}

static void emit(struct lowering *l, enum dt_op_kind kind, struct dt_sum sum)
{
	dt_program__emit(l->program, kind, l->op[0].reg == TOC ? DT_NO_REG : l->op[0].reg, sum,
			 l->insn->size);
}

static bool is(const struct lowering *l, const char *names)
{
	return dt_is_one_of(l->name, names);
}

static u8 access_size(const char *rest)
{
	static const char letters[] = "bhwdq";
	const char *letter = strchr(letters, *rest);

	if (rest[0] == 'f')
		return rest[1] == 'd' ? 8 : 4;
	if (dt_starts_with(rest, "xs"))
		return rest[2] == 'd' ? 8 : 0;
	if (rest[0] == 'v' || rest[0] == 'x')
		return strstr(rest, "ds") ? 8 : 16;
	return letter && *rest ? (u8)(1 << (letter - letters)) : 0;
}

/* Without a base register, a prefixed instruction counts from its own address. */
static struct dt_sum offset_address(const struct lowering *l)
{
	struct dt_sum sum = sum_of(l->op[1].reg, DT_NO_REG, 0, l->op[1].number);

	if (l->is_prefixed && l->op[1].reg == DT_NO_REG) {
		sum.special = DT_SPECIAL_IMAGE;
		sum.offset = dt_add(sum.offset, (s64)l->insn->address);
	}
	return sum;
}

/* l or st, a size, then z or a, u to update the base, and x for an index register. */
static void lower_memory(struct lowering *l)
{
	bool is_store = l->name[0] == 's';
	const char *rest = l->name + 1 + is_store;
	struct dt_sum address = l->op[1].is_memory || l->is_prefixed ?
					offset_address(l) :
					sum_of(l->op[1].reg, l->op[2].reg, 1, 0);

	l->insn->memory = address;
	l->insn->size = access_size(rest);
	l->insn->flags = (is_store ? DT_WRITES : DT_READS) | (rest[0] == 'f' ? DT_FLOAT : 0);
	/* These take their third operand for a length, or round the address down. */
	if (dt_ends_with(l->name, "xvl") || dt_ends_with(l->name, "xvll") ||
	    dt_starts_with(rest, "sw") || rest[0] == 'v')
		l->insn->flags |= DT_SCATTERS;
	if (dt_ends_with(l->name, "arx") || dt_ends_with(l->name, "cx"))
		l->insn->flags |= DT_ATOMIC;
	if (is_store)
		dt_program__emit(l->program, DT_OP_STORE,
				 l->op[0].reg == TOC ? DT_NO_REG : l->op[0].reg, address,
				 l->insn->size);
	else
		emit(l, DT_OP_LOAD, address);
	if (dt_ends_with(l->name, "u") || dt_ends_with(l->name, "ux"))
		dt_program__emit(l->program, DT_OP_SET, address.base, address, 0);
}

static void lower_branch(struct lowering *l)
{
	const struct operand *last = &l->op[l->count ? l->count - 1 : 0];

	if (is(l, "blr")) {
		l->insn->flow = DT_FLOW_RETURN;
	} else if (is(l, "bctr bctrl")) {
		l->insn->flow = l->name[4] ? DT_FLOW_CALL : DT_FLOW_JUMP;
		l->insn->flags = DT_INDIRECT;
		l->insn->via = CTR;
	} else if (last->is_number && !strstr(l->name, "lr") && !strstr(l->name, "ctr") &&
		   !is(l, "bcl")) {
		l->insn->flow = is(l, "b")  ? DT_FLOW_JUMP :
				is(l, "bl") ? DT_FLOW_CALL :
					      DT_FLOW_BRANCH;
		l->insn->target = (u64)last->number;
	}
}

/* Rotations that are a shift left, a mask, or the extension of a word. */
static void lower_rotate(struct lowering *l)
{
	u64 amount = (u64)l->op[2].number, edge = (u64)l->op[3].number;
	bool is_shift =
		is(l, "sldi slwi rldic extswsli") || (is(l, "rldicr") && amount + edge == 63);

	if (is_shift && amount < 31)
		emit(l, is(l, "slwi") ? DT_OP_NARROW : DT_OP_SET,
		     sum_of(DT_NO_REG, l->op[1].reg, 1 << amount, 0));
	else if (is(l, "clrldi") && amount == 32)
		emit(l, DT_OP_NARROW, dt_sum__of(l->op[1].reg, 0));
	else if (is(l, "clrrdi") && amount < 64)
		emit(l, DT_OP_AND, dt_sum__of(l->op[1].reg, (s64)(~(u64)0 << amount)));
	else if (is(l, "rldicr") && !amount && edge < 64)
		emit(l, DT_OP_AND, dt_sum__of(l->op[1].reg, (s64)(~(u64)0 << (63 - edge))));
	else
		emit(l, DT_OP_CLOBBER, dt_sum__of(DT_NO_REG, 0));
}

static void lower_arithmetic(struct lowering *l)
{
	const struct operand *op = l->op;

	if (is(l, "li lis"))
		emit(l, DT_OP_SET,
		     dt_sum__of(DT_NO_REG, dt_mul(op[1].number, l->name[2] ? 65536 : 1)));
	else if (is(l, "mr addi addic addis"))
		emit(l, DT_OP_SET,
		     sum_of(op[1].reg, DT_NO_REG, 0,
			    dt_mul(op[2].number, is(l, "addis") ? 65536 : 1)));
	else if (is(l, "add"))
		emit(l, DT_OP_SET, sum_of(op[1].reg, op[2].reg, 1, 0));
	else if (is(l, "subf"))
		emit(l, DT_OP_SET, sum_of(op[2].reg, op[1].reg, -1, 0));
	else if (is(l, "mulli"))
		emit(l, DT_OP_SET, sum_of(DT_NO_REG, op[1].reg, (s16)op[2].number, 0));
	else if (is(l, "mulld"))
		emit(l, DT_OP_PRODUCT, dt_sum__indexed(op[1].reg, op[2].reg, 1));
	else if (is(l, "extsw"))
		emit(l, DT_OP_NARROW, dt_sum__of(op[1].reg, 0));
	else if (dt_starts_with(l->name, "isel"))
		emit(l, DT_OP_SELECT, dt_sum__indexed(op[1].reg, op[2].reg, 1));
	else
		lower_rotate(l);
}

static void lower(const struct dt_disasm_line *line, struct dt_program *program)
{
	struct lowering l = { .program = program, .insn = dt_vec__last(&program->insns) };
	bool only_reads;

	parse(line, &l);
	only_reads = dt_starts_with(l.name, "cmp") || dt_starts_with(l.name, "mt") ||
		     dt_starts_with(l.name, "dcb") || l.name[0] == 't';
	if (is(&l, ".long trap")) {
		l.insn->flow = DT_FLOW_TRAP;
		l.insn->flags = l.name[0] == '.' ? DT_PADDING : 0;
	} else if (is(&l, "nop") ||
		   (is(&l, "ori") && l.op[0].reg == l.op[1].reg && !l.op[2].number)) {
		l.insn->flags = DT_PADDING;
	} else if (is(&l, "mtctr")) {
		dt_program__emit(program, DT_OP_SET, CTR, dt_sum__of(l.op[0].reg, 0), 0);
	} else if (is(&l, "sc scv")) {
		l.insn->flags = DT_UNMASKS;
		for (u8 reg = 3; reg < THREAD; reg++)
			dt_program__clobber(program, reg);
	} else if (is(&l, "la")) {
		emit(&l, DT_OP_SET, offset_address(&l));
	} else if (l.name[0] == 'b' && !is(&l, "bpermd")) {
		lower_branch(&l);
	} else if (l.count > 1 && (dt_starts_with(l.name, "st") ||
				   (l.name[0] == 'l' && !is(&l, "li lis lnia lvsl lvsr")))) {
		lower_memory(&l);
	} else if (!only_reads) {
		lower_arithmetic(&l);
	}
	if (is(&l,
	       "lbz lbzx lhz lhzx lwz lwzx lwa lwax rlwinm srwi srdi sradi srawi cntlzd cnttzd"))
		l.insn->flags |= DT_GIVES_NUMBER;
}

static enum dt_relocation relocation(u32 type)
{
	switch (type) {
	case R_PPC64_ADDR64:
		return DT_RELOC_ABS64;
	case R_PPC64_ADDR32:
		return DT_RELOC_ABS32;
	case R_PPC64_REL64:
		return DT_RELOC_PC64;
	case R_PPC64_REL32:
		return DT_RELOC_PC32;
	case R_PPC64_RELATIVE:
		return DT_RELOC_RELATIVE;
	case R_PPC64_GLOB_DAT:
	case R_PPC64_JMP_SLOT:
		return DT_RELOC_SLOT;
	case R_PPC64_TPREL64:
		return DT_RELOC_TLS_OFFSET;
	default:
		return DT_RELOC_OTHER;
	}
}

static const char *const reg_names[DT_SCRATCH] = {
	"r0",  "r1",  "r2",  "r3",  "r4",  "r5",  "r6",	 "r7",	"r8",  "r9",  "r10",
	"r11", "r12", "r13", "r14", "r15", "r16", "r17", "r18", "r19", "r20", "r21",
	"r22", "r23", "r24", "r25", "r26", "r27", "r28", "r29", "r30", "r31",
};

#define TEMPORARIES (DT_BIT(2) | DT_BIT(12) | DT_BIT(31))
#define R18_TO_R29 (DT_BIT(30) - DT_BIT(18))

const struct dt_arch dt_arch_powerpc = {
	.name = "powerpc64le",
	.unames = "ppc64le",
	.bfd_name = "powerpc:common64",
	.objdump = "powerpc64le-linux-gnu-objdump",
	.comment_marks = "/<",
	.machine = EM_PPC64,
	.reg_names = reg_names,
	.nr_sampled = 32,
	.sampled_ip = 32,
	.sampled_link = 36,
	.toc = TOC,
	.thread = THREAD,
	.sp = SP,
	.fp = FP,
	.tls_start = -0x7000,
	.user_canary = -0x7010,
.sampling_option = "--intr-regs=r0,r1,r2,r3,r4,r5,r6,r7,r8,r9,r10,r11,r12,r13,r14,r15,r16,r17,r18,r19,r20,r21,r22,r23,r24,r25,r26,r27,r28,r29,r30,r31,nip",
.needs_objdump = true,
.has_link_in_chains = true,
.cache_line = 128,
.modules = DT_MODULES_MAY_GROW,
.convention = {
		.rules = DT_ABI_ELFV2,
		.first_stacked = 96,
		.results = { 3, 4 },
		.args = { 3, 4, 5, 6, 7, 8, 9, 10 },
		.nr_args = 8,
		.result_address = DT_NO_REG,
		.caller_saved = 0x1ffd, /* r0, the count register, and r3 to r12 */
},
.go_convention = {
		.rules = DT_ABI_GO,
		.results = { 3, 4 },
		.args = { 3, 4, 5, 6, 7, 8, 9, 10 },
		.nr_args = 8,
		.result_address = DT_NO_REG,
		.self = 30,
		.caller_saved = 0xbfffdffd, /* all but r1, r13 and r30 */
.helper_clobbers = { 0, DT_BIT(11) | R18_TO_R29 | TEMPORARIES, DT_BIT(20) | TEMPORARIES, DT_BIT(5) | DT_BIT(20) | DT_BIT(21) | TEMPORARIES },
},
	.lower = lower,
	.relocation = relocation,
};
