// SPDX-License-Identifier: GPL-2.0-or-later
// arm64's own instructions, and its kernel's idioms.
// build: aarch64-linux-gnu-gcc -O2 -march=armv8.1-a -nostdlib -static -fno-pie -Wl,-T,$CASES/support/kernel.lds,-e,pairs
// build: aarch64-linux-gnu-gcc -O2 -march=armv8.1-a -nostdlib -fno-pie -r
#include "expect.h"
#include "support/kernel.h"

struct leaf {
	long id, count;
};
struct tree {
	struct tree *next;
	struct leaf *leaf;
	int slots[8];
};

PER_CPU struct rq runqueues;
struct leaf totals;

__asm__(".pushsection .init.text,\"ax\"\nnop\n.popsection");

#ifdef __aarch64__
CASE void pairs(struct tree *tree, struct leaf *leaves, long i)
{
	CODE(I("mov x4, x0")
	     AT("ldp x4, x5, [x4]", "struct tree +0 (next)")
	     AT("ldr x6, [x5, #8]", "struct leaf +0x8 (count)")
	     AT("ldr x6, [x4, #8]!", "struct tree +0x8 (leaf)")
	     AT("ldr x6, [x4], #8", "struct tree +0x8 (leaf)")
	     AT("ldr w6, [x4, w2, sxtw #2]", "struct tree +0x10 (slots)")
	     AT("stp x4, x5, [sp, #-16]!", "stack_op")
	     I("ldp x6, x7, [sp], #16")
	     AT("ldr x6, [x7]", "struct leaf +0 (id)")
	     I("mov w6, #16") I("umaddl x6, w2, w6, x1")
	     AT("ldr x6, [x6, #8]", "struct leaf +0x8 (count)"));
}

CASE void atomics(struct tree *tree, struct leaf *leaf)
{
	CODE(I("add x4, x1, #8")
	     AT("ldaddal x5, x6, [x4]", "struct leaf +0x8 (count)")
	     AT("ldxr x5, [x0]", "struct tree +0 (next)")
	     AT("stxr w4, x6, [x5]", "struct tree +0 (next)")
	     AT("ldr x4, [x4]", "no_var"));
}

CASE void kernel(struct task_struct *unused)
{
	CODE(I("mrs x4, sp_el0")
	     AT("ldr w5, [x4, #8]", "struct task_struct +0x8 (state)")
	     I("adrp x4, runqueues") I("add x4, x4, :lo12:runqueues") I("mrs x5, tpidr_el1") I("add x4, x4, x5")
	     AT("ldr w5, [x4, #8]", "struct rq +0x8 (nr_running)")
	     I("adrp x4, totals+8")
	     AT("ldr x4, [x4, :lo12:totals+8]", "struct leaf +0x8 (count)"));
}
#endif
