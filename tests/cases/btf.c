// SPDX-License-Identifier: GPL-2.0-or-later
// With BTF, which has no variables: what prototypes give, and one case for each rule that adds to it.
// build: gcc -O2 KERNEL BTF -Wl,--defsym=PER_CPU_START=0 -DZERO_BASED $CASES/support/kernel-other.c
#include "expect.h"
#include "support/kernel.h"

struct link {
	struct link *next, *prev;
};
struct timer {
	long expires, period;
};
struct job {
	long priority, cost;
	struct timer timer;
	struct job *parent;
};
struct lease {
	int owner, seconds;
	struct timer timer;
};
struct rb_node {
	unsigned long __rb_parent_color;
	struct rb_node *right, *left;
};
struct filter {
	short code, skip;
	int operand;
};
struct totals {
	long reads, writes, others[6];
};

struct totals totals;
struct lease one_lease;
struct job unnamed;
PER_CPU struct rq runqueues;

CASE struct job *next_job(struct job *job)
{
	CODE(AT("mov 8(%%rdi),%%rax", "struct job +0x8 (cost) by no rule")
	     I("mov 32(%%rdi),%%rax") AT("mov (%%rax),%%rcx", "struct job +0 (priority) by no rule")
	     AT("mov (%%rsi),%%rcx", "no_var"));
	return 0;
}

CASE void result(void)
{
	CODE(I("call next_job") AT("mov 16(%%rax),%%rax", "struct job +0x10 (timer.expires) by no rule"));
}

CASE void per_cpu(void)
{
	CODE(AT("mov %%gs:runqueues+8,%%eax", "struct rq +0x8 (nr_running) by no rule"));
}

CASE void global_name(void)
{
	CODE(AT("mov totals+8(%%rip),%%rax", "struct totals +0x8 (writes) by global-name")
	     AT("mov unnamed+8(%%rip),%%rax", "no_var"));
}

CASE void tagged_word(struct rb_node *node)
{
	CODE(I("mov (%%rdi),%%rax") I("and $-4,%%rax") AT("mov 8(%%rax),%%rax", "struct rb_node +0x8 (right) by tag-bits,tagged-word"));
}

CASE void holder(struct timer *timer)
{
	CODE(AT("mov -4(%%rdi),%%eax", "struct lease +0x4 (seconds) by holder"));
}

CASE void no_holder(struct timer *timer)
{
	CODE(AT("mov -64(%%rdi),%%eax", "bad_offset"));
}

/* A clone's arguments need not be those of its prototype. */
static void callers(long address) __asm__("callers.isra.0");
static CASE void callers(long address)
{
	CODE(AT("mov 8(%%rdi),%%rax", "struct job +0x18 (timer.period) by callers"));
}

CASE void a_caller(struct job *job)
{
	CODE(I("add $16,%%rdi") I("call callers.isra.0"));
}

__asm__(".type finish.isra.0, @function\nfinish.isra.0: mov %rsi,%rdi\njmp next_job\n.size finish.isra.0, . - finish.isra.0\n");

CASE void callee(long address)
{
	CODE(I("mov %%rdi,%%rsi") AT("mov 8(%%rsi),%%rax", "struct job +0x8 (cost) by passed,callee") I("call finish.isra.0"));
}

CASE void array(struct filter *code)
{
	CODE(I("movw $1,(%%rdi)") I("movl $2,4(%%rdi)") I("movw $1,8(%%rdi)")
	     AT("movl $2,12(%%rdi)", "struct filter +0x4 (operand) by array"));
}

CASE void one_path(struct job *job, long address)
{
	CODE(I("test %%rdx,%%rdx") I("jz 1f") I("mov (%%rsi),%%rdi")
	     I("1:") AT("mov 8(%%rdi),%%rax", "struct job +0x8 (cost) by one-path"));
}

/* Where the code has just found a pointer to be NULL, that path says nothing of the type. */
CASE void null_path(struct job *job, struct timer *timer)
{
	CODE(I("test %%rsi,%%rsi") I("jz 1f") I("mov %%rdi,%%rsi")
	     I("1:") AT("mov 8(%%rsi),%%rax", "struct job +0x8 (cost) by no rule"));
}
