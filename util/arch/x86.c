// SPDX-License-Identifier: GPL-2.0-or-later
/* x86-64: registers, relocations and thunks. */
#include "arch/x86.h"
#include "base/cursor.h"

#include <elf.h>

static const char *const reg_names[DT_SCRATCH] = {
	"%rax",	 "%rdx",  "%rcx",  "%rbx",   "%rsi",   "%rdi",	 "%rbp",   "%rsp",
	"%r8",	 "%r9",	  "%r10",  "%r11",   "%r12",   "%r13",	 "%r14",   "%r15",
	"%rip",	 "%xmm0", "%xmm1", "%xmm2",  "%xmm3",  "%xmm4",	 "%xmm5",  "%xmm6",
	"%xmm7", "%xmm8", "%xmm9", "%xmm10", "%xmm11", "%xmm12", "%xmm13", "%xmm14",
};

static enum dt_relocation relocation(u32 type)
{
	static const u8 kinds[] = {
		[R_X86_64_64] = DT_RELOC_ABS64,
		[R_X86_64_32] = DT_RELOC_ABS32,
		[R_X86_64_32S] = DT_RELOC_ABS32,
		[R_X86_64_PC32] = DT_RELOC_PC32,
		[R_X86_64_PLT32] = DT_RELOC_PC32,
		[R_X86_64_PC64] = DT_RELOC_PC64,
		[R_X86_64_RELATIVE] = DT_RELOC_RELATIVE,
		[R_X86_64_GLOB_DAT] = DT_RELOC_SLOT,
		[R_X86_64_JUMP_SLOT] = DT_RELOC_SLOT,
		[R_X86_64_IRELATIVE] = DT_RELOC_IFUNC,
		[R_X86_64_TPOFF64] = DT_RELOC_TLS_OFFSET,
		[R_X86_64_DTPMOD64] = DT_RELOC_TLS_MODULE,
		[R_X86_64_DTPOFF64] = DT_RELOC_TLS_DTPOFF,
		[R_X86_64_TLSDESC] = DT_RELOC_TLS_DESC,
	};

	return type < DT_COUNT(kinds) ? kinds[type] : DT_RELOC_OTHER;
}

static enum dt_thunk thunk(const char *name, u8 *via)
{
	struct dt_x86_operand operand;

	if (dt_ends_with(name, "_return_thunk"))
		return DT_THUNK_RETURN;
	if (dt_starts_with(name, "__x86_indirect_") || dt_starts_with(name, "__llvm_retpoline_")) {
		dt_x86__parse_register(strrchr(name, '_') + 1, &operand);
		*via = operand.reg;
		return operand.kind == DT_X86_GENERAL ? DT_THUNK_INDIRECT : DT_THUNK_NONE;
	}
	/* The kernel calls these from inline assembly that names no register as clobbered. */
	if (dt_starts_with(name, "__raw_callee_save___pv_queued") ||
	    dt_is_one_of(
		    name,
		    "__fentry__ mcount __SCT__preempt_schedule __SCT__preempt_schedule_notrace "
		    "preempt_schedule_thunk preempt_schedule_notrace_thunk"))
		return DT_THUNK_TRANSPARENT;
	return DT_THUNK_NONE;
}

/* The address that a 32-bit displacement, which ends at `end`, leads to. */
static u64 displaced(const u8 *code, size_t end, u64 address)
{
	struct dt_cursor cursor = dt_cursor__new(code + end - 4, 4, false);

	return address + end + (u64)dt_cursor__number(&cursor, 4, true);
}

/* [endbr64] [bnd] jmp *slot(%rip) */
static u64 plt_slot(const u8 entry[16], u64 address)
{
	size_t at = memcmp(entry, "\xf3\x0f\x1e\xfa", 4) ? 0 : 4;

	at += entry[at] == 0xf2;
	return entry[at] == 0xff && entry[at + 1] == 0x25 ? displaced(entry, at + 6, address) : 0;
}

static void find_calls(const u8 *bytes, u64 size, u64 address, dt_direct_calls *calls)
{
	for (u64 at = 0; at + 2 <= size; at++) {
		if ((bytes[at] & 0xfe) == 0xe8 && at + 5 <= size)
			dt_vec__add(calls,
				    (struct dt_direct_call){ displaced(bytes + at, 5, address + at),
							     address + at, bytes[at] == 0xe9 });
		else if (bytes[at] == 0xeb) /* a short jump reaches the next function */
			dt_vec__add(calls, (struct dt_direct_call){ address + at + 2 +
									    (u64)(s8)bytes[at + 1],
								    address + at, true });
	}
}

/* lea disp(%rip),reg */
static bool may_refer(const u8 *bytes, u64 size, u64 address, u64 target)
{
	for (const u8 *at = bytes;
	     size >= 6 && (at = memchr(at, 0x8d, (size_t)(bytes + size - 5 - at))); at++) {
		if ((at[1] & 0xc7) == 0x05 &&
		    displaced(at, 6, address + (u64)(at - bytes)) == target)
			return true;
	}
	return false;
}

/* static_cpu_has() jumps to: testb $bit, feature; jnz yes; jmp no */
static bool feature_test(const u8 code[32], u64 address, u64 targets[2])
{
	size_t at = code[1] == 0x05 ? 7 : 8;

	if (code[0] != 0xf6 || code[at] != 0x0f || code[at + 1] != 0x85 || code[at + 6] != 0xe9)
		return false;
	targets[0] = displaced(code, at + 6, address);
	targets[1] = displaced(code, at + 11, address);
	return true;
}

const struct dt_arch dt_arch_x86_64 = {
	.name = "x86-64",
	.unames = "x86_64",
	.bfd_name = "i386:x86-64",
	.objdump = "x86_64-linux-gnu-objdump",
	.comment_marks = "#<",
	.machine = EM_X86_64,
	.reg_names = reg_names,
	.sp = DT_X86_SP,
	.fp = DT_X86_BP,
	.sampled_regs = (const u8[]){ 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23 },
	.nr_sampled = 16,
	.sampled_ip = 8,
	.entry_cfa = 8,
	.has_precise_events = true,
	.tls_below = true,
	.user_canary = 0x28,
	.kernel_canary = 0x28,
.sampling_option = "--intr-regs=ax,bx,cx,dx,si,di,bp,sp,ip,r8,r9,r10,r11,r12,r13,r14,r15",
.dwarf_ip = 16,
.convention = {
		.rules = DT_ABI_SYSV,
		.results = { DT_X86_AX, DT_X86_DX },
		.args = { DT_X86_DI, DT_X86_SI, DT_X86_DX, DT_X86_CX, DT_X86_R8, DT_X86_R9 },
		.nr_args = 6,
		.result_address = DT_NO_REG,
		.caller_saved = 0xffff0f37, /* all but %rbx, %rbp, %rsp and %r12 to %r15 */
		.may_be_kept = 0xf36,
},
.go_convention = {
		/* Go's ABIInternal. Its ninth and further arguments are not followed. */
		.rules = DT_ABI_GO,
		.results = { DT_X86_AX, DT_X86_BX },
		.args = { DT_X86_AX, DT_X86_BX, DT_X86_CX, DT_X86_DI, DT_X86_SI, DT_X86_R8,
			  DT_X86_R9, 10 },
		.nr_args = 8,
		.result_address = DT_NO_REG,
		.self = 14,
		.caller_saved = 0xffffbf3f, /* all but %rbp, %rsp and %r14 */
.helper_clobbers = { 0, DT_BIT(11), DT_BIT(5), DT_BIT(4) | DT_BIT(5) | DT_BIT(16) },
},
	.lower = dt_x86__lower,
	.bit_op = dt_x86__bit_op,
	.relocation = relocation,
	.thunk = thunk,
	.plt_slot = plt_slot,
	.find_calls = find_calls,
	.may_refer = may_refer,
	.feature_test = feature_test,
};
