/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * For cases in assembly. A function's body is one asm statement, so its DWARF says only what the
 * arguments are:
 *
 *	CASE void load(struct leaf *leaf) { CODE(I("mov %%rdi,%%rax") AT("mov 8(%%rax),%%rax", "...")); }
 */
#pragma once

#define TEXT_OF(x) #x
#define TEXT(x) TEXT_OF(x)

#define I(insn) insn "\n"
#define EXPECT(insn, answer, is_late)                                                                    \
	"999: " insn "\n.pushsection .expect,\"a\"\n.long 999b - ., " TEXT(__LINE__) "\n.byte " #is_late \
										     "\n.asciz \"" answer "\"\n.popsection\n"
/* What an exact sample at the instruction gives, and what a timer sample there gives. */
#define AT(insn, answer) EXPECT(insn, answer, 0)
#define LATE(insn, answer) EXPECT(insn, answer, 1)

#ifdef __clang__
#define CASE __attribute__((noinline, used))
#else
#define CASE __attribute__((noipa, used))
#endif

/* Naming the argument registers as clobbered ends the arguments' locations at the first line. */
#if defined(__x86_64__)
#define CLOBBERS "rax", "rdi", "rsi", "rdx", "rcx"
#elif defined(__aarch64__)
#define CLOBBERS "x0", "x1", "x2", "x3"
#else
#define CLOBBERS "r3", "r4", "r5", "r6"
#endif
#define CODE(lines) __asm__ volatile(lines :: \
					     : "memory", CLOBBERS)

/* Keeps the compiler from knowing a value, or from dropping it. */
#define HIDE(value)                                       \
	({                                                \
		__typeof__((value) + 0) hidden = (value); \
		__asm__ volatile(""                       \
				 : "+r"(hidden));         \
		hidden;                                   \
	})
