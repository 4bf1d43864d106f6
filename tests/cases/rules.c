// SPDX-License-Identifier: GPL-2.0-or-later
// One case for each rule that applies with DWARF.
// build: gcc -O2
#include "expect.h"

struct link {
	struct link *next, *prev;
};
struct job {
	long priority, cost;
	struct link queue;
};
struct worker {
	long id;
	struct job *job;
	union {
		struct job *next_job;
		char *name;
	};
	struct job backlog[4];
	int loads[8];
};
struct header {
	int kind, size;
	long time;
};
struct message {
	struct header header;
	int sender, receiver;
};
struct message last_message;
struct rb_node {
	unsigned long __rb_parent_color;
	struct rb_node *right, *left;
};

CASE void run(struct job *job)
{
	HIDE(job);
}

CASE void plain(struct worker *worker)
{
	CODE(I("mov 8(%%rdi),%%rax") AT("mov 8(%%rax),%%rax", "struct job +0x8 (cost) by no rule"));
}

CASE void passed(long address)
{
	CODE(AT("mov 8(%%rdi),%%rax", "struct job +0x8 (cost) by passed") I("call run"));
}

CASE void stored(struct worker *worker, long address)
{
	CODE(AT("mov 8(%%rsi),%%rax", "struct job +0x8 (cost) by stored") I("mov %%rsi,8(%%rdi)"));
}

CASE struct job *returned(long address)
{
	CODE(AT("mov 8(%%rdi),%%rax", "struct job +0x8 (cost) by returned") I("mov %%rdi,%%rax") I("ret"));
	return 0;
}

CASE long flows(volatile long *first, long *second, int choice)
{
	struct job *job = (void *)second;

	if (choice) {
		long word = *first;

		__asm__ volatile(AT("cmpq $0,8(%0)", "struct job +0x8 (cost) by flows")::"r"(word));
		job = (void *)word;
		__asm__ volatile(""
				 : "+r"(job));
	}
	return HIDE(job)->priority;
}

CASE long elsewhere(long address, int choice)
{
	if (choice) {
		__asm__ volatile(AT("cmpq $0,8(%0)", "struct job +0x8 (cost) by elsewhere")::"r"(address));
		return 1;
	}
	struct job *job = (void *)address;

	return job->priority;
}

CASE void unset_variable(void)
{
	register struct job *job __asm__("rbx");

	__asm__ volatile(I("xor %%rax,%0") AT("cmpq $0,8(%0)", "struct job +0x8 (cost) by unset-variable")
			 : "=r"(job));
}

CASE void union_member(struct worker *worker)
{
	CODE(I("mov 16(%%rdi),%%rax") AT("mov 8(%%rax),%%rax", "struct job +0x8 (cost) by union-member"));
}

static inline struct header *as_header(struct job *job)
{
	return (struct header *)((unsigned long)job & ~1UL);
}

CASE long decoded(struct job *job)
{
	return as_header(job)->time; // => struct header +0x8 (time) by decoded
}

CASE void tag_bits(struct worker *worker)
{
	CODE(I("mov 8(%%rdi),%%rax") I("and $-4,%%rax") AT("mov 8(%%rax),%%rax", "struct job +0x8 (cost) by tag-bits"));
}

CASE void loop_step(struct worker *worker)
{
	CODE(I("lea 184(%%rdi),%%rax") I("1:") AT("mov -4(%%rax),%%ecx", "struct worker +0x98 (loads) by loop-step") I("sub $4,%%rax") I("dec %%rsi") I("jnz 1b"));
}

CASE void next_element(struct job *jobs, long n)
{
	CODE(I("mov %%rdi,%%rdx") I("shl $5,%%rsi") I("mov (%%rdi,%%rsi),%%rax")
	     AT("mov 40(%%rdx),%%rax", "struct job +0x8 (cost) by next-element"));
}

CASE void hidden_scale(struct worker *worker, long words)
{
	CODE(AT("mov 32(%%rdi,%%rsi,8),%%rax", "struct worker +0x20 (backlog[].cost) by hidden-scale"));
}

CASE void folded_index(struct worker *worker, long i)
{
	CODE(AT("mov 148(%%rdi,%%rsi,4),%%eax", "struct worker +0x98 (loads) by folded-index"));
}

CASE void container(struct link *link, struct job *other)
{
	CODE(AT("mov -8(%%rdi),%%rax", "struct job +0x8 (cost) by container"));
}

CASE void subclass(struct header *header)
{
	CODE(AT("mov 20(%%rdi),%%eax", "struct message +0x14 (receiver) by subclass"));
}

struct __attribute__((packed)) text {
	int length;
	char kind, bytes[];
} any_text;

CASE void header(char *bytes)
{
	CODE(AT("mov -5(%%rdi),%%eax", "struct text +0 (length) by header")
	     AT("movzbl -1(%%rdi),%%eax", "char +0 (no field) by no rule"));
}

static CASE void callers(void *context)
{
	CODE(AT("mov 8(%%rdi),%%rax", "struct job +0x8 (cost) by callers"));
}

static CASE void callers_that_differ(void *context)
{
	CODE(AT("mov 8(%%rdi),%%rax", "no_typeinfo"));
}

static CASE void *any_job(struct worker *worker)
{
	return worker->job;
}

CASE long callee(struct worker *worker)
{
	callers(worker->job);
	callers_that_differ(worker->job);
	callers_that_differ(worker);
	return ((volatile long *)any_job(worker))[1] + 1; // => struct job +0x8 (cost) by callee
}

CASE void stack_object(int choice)
{
	CODE(I("sub $40,%%rsp") I("test %%edi,%%edi") I("jz 1f")
	     AT("movq $0,8(%%rsp)", "struct job +0x8 (cost) by passed,stack-object") I("add $40,%%rsp") I("ret")
	     I("1: mov %%rsp,%%rdi") I("call run") I("add $40,%%rsp"));
}

int main(void)
{
	return 0;
}
