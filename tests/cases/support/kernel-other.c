// SPDX-License-Identifier: GPL-2.0-or-later
#include "kernel.h"

/* The first 48 bytes of zero-based per-CPU data hold the canary. */
__attribute__((section(".data..percpu.first"))) char fixed_percpu_data[4096];
struct rq declared_rq, unmentioned_rq;
unsigned long __per_cpu_offset[64], __stack_chk_guard;
void (*pv_ops[4])(void);

/* Some kernels' .data is executable, and still holds variables. */
__asm__(".pushsection .writable.code,\"awx\"\n.byte 0\n.popsection");

__asm__(".pushsection .init.text,\"ax\"\n"
	".globl _text, __fentry__, __x86_return_thunk, __x86_indirect_thunk_rax\n"
	"_text: nop\n"
	"__fentry__: ret\n"
	"__x86_return_thunk: ret\n"
	"__x86_indirect_thunk_rax: jmp *%rax\n.skip 16\n"
	".popsection");
