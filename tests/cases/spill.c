// SPDX-License-Identifier: GPL-2.0-or-later
// The rule `spill`. clang puts a variable in its slot only after the store; gcc does not need it.
// build: clang -O2
#include "expect.h"

struct job {
	long cost;
};

CASE struct job *spill(void)
{
	struct job *kept;

	/* The expectation falls on the store that the compiler adds. */
	__asm__ volatile(I("xor %0,%0") AT("", "struct job* +0 (no field) by spill")
			 : "=r"(kept));
	__asm__ volatile("" ::
				 : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15");
	return kept;
}

int main(void)
{
	return 0;
}
