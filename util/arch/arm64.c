// SPDX-License-Identifier: GPL-2.0-or-later
/* arm64: registers, relocations and jump tables. */
#include "arch/arm64.h"
#include "base/cursor.h"

#include <elf.h>

#define MAX_LOOK_BACK 16

static const char *const reg_names[DT_SCRATCH] = {
	"x0",  "x1",  "x2",  "x3",  "x4",  "x5",  "x6",	 "x7",	"x8",  "x9",  "x10",
	"x11", "x12", "x13", "x14", "x15", "x16", "x17", "x18", "x19", "x20", "x21",
	"x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29", "x30", "sp",
};

static enum dt_relocation relocation(u32 type)
{
	switch (type) {
	case R_AARCH64_ABS64:
		return DT_RELOC_ABS64;
	case R_AARCH64_ABS32:
		return DT_RELOC_ABS32;
	case R_AARCH64_PREL64:
		return DT_RELOC_PC64;
	case R_AARCH64_PREL32:
		return DT_RELOC_PC32;
	case R_AARCH64_RELATIVE:
		return DT_RELOC_RELATIVE;
	case R_AARCH64_GLOB_DAT:
	case R_AARCH64_JUMP_SLOT:
		return DT_RELOC_SLOT;
	case R_AARCH64_IRELATIVE:
		return DT_RELOC_IFUNC;
	case R_AARCH64_TLS_TPREL:
		return DT_RELOC_TLS_OFFSET;
	case R_AARCH64_TLS_DTPMOD:
		return DT_RELOC_TLS_MODULE;
	case R_AARCH64_TLS_DTPREL:
		return DT_RELOC_TLS_DTPOFF;
	case R_AARCH64_TLSDESC:
		return DT_RELOC_TLS_DESC;
	default:
		return DT_RELOC_OTHER;
	}
}

static u32 with_field(u32 insn, unsigned int shift, unsigned int bits, u64 value)
{
	u32 mask = ((1u << bits) - 1) << shift;

	return (insn & ~mask) | ((u32)value << shift & mask);
}

static void relocate_insn(u32 type, u8 place[4], u64 address, u64 value)
{
	u64 pages = (value >> 12) - (address >> 12), words = (value - address) >> 2;
	u32 insn;

	memcpy(&insn, place, sizeof(insn));
	switch (type) {
	case R_AARCH64_CALL26:
	case R_AARCH64_JUMP26:
		/* An import is out of reach: aim at nothing, where wrapping might hit a function.
		 */
		insn = with_field(insn, 0, 26,
				  dt_abs((s64)(value - address)) >> 27 ? (u64)1 << 25 : words);
		break;
	case R_AARCH64_CONDBR19:
		insn = with_field(insn, 5, 19, words);
		break;
	case R_AARCH64_TSTBR14:
		insn = with_field(insn, 5, 14, words);
		break;
	case R_AARCH64_ADR_PREL_PG_HI21:
		insn = with_field(with_field(insn, 29, 2, pages), 5, 19, pages >> 2);
		break;
	case R_AARCH64_ADD_ABS_LO12_NC:
	case R_AARCH64_LDST8_ABS_LO12_NC:
		insn = with_field(insn, 10, 12, value);
		break;
	case R_AARCH64_LDST16_ABS_LO12_NC:
	case R_AARCH64_LDST32_ABS_LO12_NC:
	case R_AARCH64_LDST64_ABS_LO12_NC:
		insn = with_field(insn, 10, 12,
				  (value & 0xfff) >> (1 + type - R_AARCH64_LDST16_ABS_LO12_NC));
		break;
	default:
		break;
	}
	memcpy(place, &insn, sizeof(insn));
}

static enum dt_thunk thunk(const char *name, u8 *via)
{
	(void)via;
	return dt_is_one_of(name, "_mcount ftrace_caller") ? DT_THUNK_TRANSPARENT : DT_THUNK_NONE;
}

/* adrp x16, page; ldr x17, [x16, #offset] */
static u64 plt_slot(const u8 entry[16], u64 address)
{
	struct dt_cursor code = dt_cursor__new(entry, 16, false);
	u32 adrp = dt_cursor__u32(&code), load = dt_cursor__u32(&code);
	s64 pages = (s64)((u64)((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3)) << 43) >> 43;

	if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
		return 0;
	return (address & ~(u64)0xfff) + ((u64)pages << 12) + (u64)(load >> 10 & 0xfff) * 8;
}

/* b and bl */
static void find_calls(const u8 *bytes, u64 size, u64 address, dt_direct_calls *calls)
{
	for (struct dt_cursor code = dt_cursor__new(bytes, size, false);
	     dt_cursor__left(&code) >= 4; address += 4) {
		u32 insn = dt_cursor__u32(&code);

		if ((insn & 0x7c000000) == 0x14000000)
			dt_vec__add(calls, (struct dt_direct_call){
						   address + (u64)((s64)((u64)insn << 38) >> 36),
						   address, !(insn >> 31) });
	}
}

/* cmp w0, #last; ...; ldrb w1, [table, w0]; adr x2, origin; add x1, x2, w1, sxtb #2; br x1 */
static void shape_table(const struct dt_disasm_line *lines, size_t jump,
			struct dt_jump_table *table)
{
	bool has_add = false, has_origin = false;
	struct dt_arm64_insn insn;

	for (size_t back = 1; back <= jump && back < MAX_LOOK_BACK && !table->count; back++) {
		const struct dt_disasm_line *line = &lines[jump - back];

		dt_arm64__parse(line, &insn);
		if (!has_add && !strcmp(line->name, "add")) {
			has_add = true;
			table->shift = (u8)(insn.operands[3].number & 7);
			table->is_signed =
				insn.operands[3].text[0] == 's' || table->entry_size == 4;
		} else if (!has_origin && !strcmp(line->name, "adr")) {
			has_origin = true;
			table->origin = (u64)insn.operands[1].number;
		} else if (has_origin && !strcmp(line->name, "cmp") &&
			   insn.operands[1].kind == DT_ARM64_NUMBER &&
			   (dt_starts_with(line[1].name, "b.hi") ||
			    dt_starts_with(line[1].name, "b.ls"))) {
			table->count = (u32)insn.operands[1].number + 1;
		}
	}
}

#define TEMPORARIES (DT_BIT(16) | DT_BIT(17) | DT_BIT(27) | DT_BIT(30))

const struct dt_arch dt_arch_arm64 = {
	.name = "arm64",
	.unames = "aarch64 arm64",
	.bfd_name = "aarch64",
	.objdump = "aarch64-linux-gnu-objdump",
	.comment_marks = "/<",
	.machine = EM_AARCH64,
	.reg_names = reg_names,
	.nr_sampled = 32,
	.sampled_ip = 32,
	.sampled_link = 30,
	.sp = DT_ARM64_SP,
	.fp = DT_ARM64_FP,
	.watches_before_access = true,
	.tls_start = 16,
.sampling_option = "--intr-regs",
.signs_return_addresses = true,
.has_exact_traces = true,
.modules = DT_MODULES_GET_PLT,
.convention = {
		.rules = DT_ABI_AAPCS,
		.results = { 0, 1 },
		.args = { 0, 1, 2, 3, 4, 5, 6, 7 },
		.nr_args = 8,
		.result_address = 8,
		.caller_saved = 0x4007ffff, /* x0 to x18, and x30 */
		.may_be_kept = 0x4fffe,	    /* x1 to x15, and x18 */
},
.go_convention = {
		.rules = DT_ABI_GO,
		.results = { 0, 1 },
		.args = { 0, 1, 2, 3, 4, 5, 6, 7 },
		.nr_args = 8,
		.result_address = DT_NO_REG,
		.self = 28,
		.caller_saved = 0x4fffffff, /* x0 to x27, and x30 */
.helper_clobbers = { 0, DT_BIT(25) | TEMPORARIES, DT_BIT(20) | TEMPORARIES, DT_BIT(20) | DT_BIT(21) | DT_BIT(26) | TEMPORARIES },
},
	.lower = dt_arm64__lower,
	.bit_op = dt_arm64__bit_op,
	.relocation = relocation,
	.relocate_insn = relocate_insn,
	.thunk = thunk,
	.plt_slot = plt_slot,
	.find_calls = find_calls,
	.shape_table = shape_table,
};
