// SPDX-License-Identifier: GPL-2.0-or-later
// The tracker's rules, one instruction at a time.
// build: gcc -O2
// build: clang -O2 -fno-pie -no-pie
#include "expect.h"

struct leaf {
	long id, count;
};
struct tree {
	long id;
	struct leaf *leaf;
	struct tree *next;
	int slots[8];
	char mark;
};
struct link {
	struct link *next;
};
struct job {
	long cost, priority;
	struct link queue;
};
struct hooks {
	long id;
	void (*run)(void);
};

CASE struct leaf *find(void)
{
	return HIDE((struct leaf *)0);
}

CASE void chains(struct tree *tree, long i)
{
	CODE(AT("mov 8(%%rdi),%%rax", "struct tree +0x8 (leaf)")
	     AT("addq $1,8(%%rax)", "struct leaf +0x8 (count)")
	     AT("lea 0x10(%%rdi),%%rdx", "no_mem_ops")
	     AT("mov (%%rdx),%%rdx", "struct tree +0x10 (next)")
	     AT("mov 0x18(%%rdx,%%rsi,4),%%ecx", "struct tree +0x18 (slots)")
	     I("shl $2,%%rsi")
	     AT("mov 0x18(%%rsi,%%rdx,1),%%ecx", "struct tree +0x18 (slots)")
	     AT("pushq 8(%%rax)", "struct leaf +0x8 (count)")
	     AT("pop %%rcx", "stack_op")
	     AT("movups (%%rax),%%xmm0", "struct leaf +0 (id)"));
}

CASE void what_a_type_cannot_hold(struct tree *tree, void *anything)
{
	CODE(AT("mov 0x3c(%%rdi),%%eax", "bad_offset")
	     AT("mov 0x40(%%rdi),%%rax", "bad_offset")
	     AT("mov -8(%%rdi),%%rax", "bad_offset")
	     AT("mov 8(%%rdi),%%eax", "bad_offset")
	     AT("mov 8(%%rsi),%%rax", "no_typeinfo"));
}

CASE void stale_types(struct tree *tree)
{
	CODE(I("mov 8(%%rdi),%%rax") I("mov %%rax,%%rdx") I("mov %%rax,%%rcx") I("mov %%eax,%%esi")
	     AT("mov 8(%%rsi),%%rsi", "no_var")
	     I("bswap %%rcx")
	     AT("mov 8(%%rcx),%%rcx", "no_var")
	     I("rdtsc")
	     AT("mov 8(%%rdx),%%rdx", "no_var"));
}

CASE void calls(struct tree *tree, struct hooks *hooks)
{
	CODE(AT("push %%rbx", "stack_op") I("sub $16,%%rsp")
	     I("mov %%rsi,%%rbx") I("mov 8(%%rdi),%%rcx")
	     AT("mov %%rcx,8(%%rsp)", "stack_op")
	     AT("call find", "stack_op")
	     AT("mov 8(%%rax),%%rax", "struct leaf +0x8 (count)")
	     /* A compiler reads it only if it knows that this callee keeps it. */
	     AT("mov 8(%%rcx),%%rax", "struct leaf +0x8 (count)")
	     I("call *%%r12")
	     AT("mov 8(%%rcx),%%rax", "no_var")
	     I("mov 8(%%rsp),%%rcx")
	     AT("mov (%%rcx),%%rax", "struct leaf +0 (id)")
	     I("movl $0,12(%%rsp)") I("mov 8(%%rsp),%%rcx")
	     AT("mov (%%rcx),%%rax", "no_var")
	     AT("call *8(%%rbx)", "struct hooks +0x8 (run)")
	     I("add $16,%%rsp") I("pop %%rbx"));
}

CASE void paths(struct tree *tree, struct leaf *leaf, int which)
{
	CODE(I("mov 8(%%rdi),%%rax") I("mov %%rdi,%%rcx") I("test %%edx,%%edx") I("je 1f")
	     I("mov %%rsi,%%rax") I("mov %%rsi,%%rcx") I("1:")
	     AT("mov 8(%%rax),%%rax", "struct leaf +0x8 (count)")
	     AT("mov 8(%%rcx),%%rax", "bad_offset")
	     I("xor %%eax,%%eax") I("cmovne %%rsi,%%rax")
	     AT("mov (%%rax),%%rax", "struct leaf +0 (id)")
	     I("2:")
	     AT("mov 0x10(%%rdi),%%rdi", "struct tree +0x10 (next)")
	     AT("cmpq $0,(%%rdi)", "struct tree +0 (id)")
	     AT("jne 2b", "struct tree +0 (id)"));
}

CASE void canary(void)
{
	CODE(I("sub $24,%%rsp")
	     AT("mov %%fs:0x28,%%rax", "stack_canary")
	     AT("mov %%rax,8(%%rsp)", "stack_canary")
	     AT("mov 8(%%rsp),%%rdx", "stack_canary")
	     AT("xor %%fs:0x28,%%rdx", "stack_canary")
	     I("add $24,%%rsp"));
}

struct pthread {
	void *self, *dtv;
	int multiple_threads;
};

CASE void thread_descriptor(struct pthread *unused)
{
	CODE(AT("cmpl $0,%%fs:0x10", "struct pthread +0x10 (multiple_threads)"));
}

/* Code that nothing reaches runs into the loop, which must not lose the frame for that. */
CASE void stray_code(struct tree *tree)
{
	CODE(I("sub $24,%%rsp") I("jmp 1f") I("inc %%rax") I("1:")
	     I("call find") I("mov %%rax,8(%%rsp)") I("call find")
	     I("mov 8(%%rsp),%%rcx") AT("mov 8(%%rcx),%%rax", "struct leaf +0x8 (count)")
	     I("add $24,%%rsp"));
}

struct reader {
	char *block, *file;
	long size;
};
struct flags {
	unsigned a : 3, b : 9, c : 20;
};

__asm__(".local tally.7\n.comm tally.7,64");

CASE void copies(long di, long si, struct reader *reader, struct leaf *leaf, struct flags *flags)
{
	CODE(AT("movups (%%rcx),%%xmm0", "path struct leaf.*")
	     AT("movups (%%rdx),%%xmm0", "path struct reader.block")
	     AT("movd (%%r8),%%xmm0", "path struct flags.(bit-fields)")
	     AT("mov tally.7(%%rip),%%eax", "path tally")
	     I("mov 8(%%rdx),%%rsi") I("mov (%%rdx),%%rdi")
	     AT("rep movsb", "path struct reader.block[] or struct reader.file[]"));
}

struct order {
	long id, price, count, owner;
};
struct frame {
	long number;
	char pixels[504];
};

CASE void long_copies(struct frame *frame, struct order *whole, struct order *half)
{
	CODE(AT("movups (%%rsi),%%xmm0", "path struct order.*")
	     AT("movups 16(%%rsi),%%xmm1", "path struct order.*")
	     AT("movups 16(%%rdx),%%xmm2", "path struct order.count")
	     AT("rep stosq", "path struct frame.*"));
}

__asm__(".local left,right\n.comm left,8192\n.comm right,8192");

/* The end of one array is the start of the next. */
CASE void from_the_end(void)
{
	CODE(I("lea right(%%rip),%%rcx") I("1: lea -8192(%%rcx),%%rax")
	     I("2:") AT("mov (%%rax),%%rdx", "path (unknown)") I("add $64,%%rax") I("cmp %%rcx,%%rax") I("jne 2b")
	     I("add $8,%%rcx") I("dec %%rsi") I("jnz 1b"));
}

CASE void strings(long di, long si, struct tree *to, struct leaf *from)
{
	CODE(I("lea 0x18(%%rdx),%%rdi") I("mov %%rcx,%%rsi")
	     AT("rep stosl", "struct tree +0x18 (slots)")
	     AT("mov (%%rdi),%%eax", "struct tree +0x18 (slots)")
	     AT("lodsq", "struct leaf +0 (id)")
	     AT("lodsq", "struct leaf +0x8 (count)"));
}

/* No variable holds the job that the link is in. */
CASE void container(struct job *first)
{
	CODE(I("mov 0x10(%%rdi),%%rax") AT("mov -8(%%rax),%%rax", "struct job +0x8 (priority)"));
}

/* A table's target is also reached by falling into it, with another type in %rcx. */
CASE void jump_table(struct tree *tree, long which)
{
	CODE(I("mov 8(%%rdi),%%rcx") I("lea 3f(%%rip),%%rdx") I("movslq (%%rdx,%%rsi,4),%%rax")
	     I("add %%rdx,%%rax") I("jmp *%%rax")
	     I(".pushsection .rodata") I("3: .long 1f - 3b, 2f - 3b, 0") I(".popsection")
	     I("1:") AT("mov 8(%%rcx),%%rax", "struct leaf +0x8 (count)") I("mov %%rdi,%%rcx")
	     I("2:") AT("mov 8(%%rcx),%%rax", "bad_offset"));
}

CASE void skid(struct tree *tree, long si, struct hooks *hooks)
{
	CODE(I("mov %%rdx,%%r8") I("mov 8(%%rdi),%%rax")
	     LATE("mov 8(%%rax),%%rdx", "struct tree +0x8 (leaf)")
	     LATE("inc %%rdx", "struct leaf +0x8 (count)")
	     LATE("mov (%%rdi),%%rdx", "no_mem_ops")
	     I("1:")
	     LATE("mov 0x10(%%rdi),%%rdi", "struct tree +0x38 (mark)")
	     I("cmpb $0,0x38(%%rdi)") I("jne 1b")
	     LATE("cmpq $0,(%%rax)", "struct tree +0x38 (mark)")
	     I("je 2f") I("mov (%%rdi),%%rdx") I("2:")
	     LATE("sti", "skid_unknown")
	     I("mov (%%rdi),%%rdx")
	     LATE("mov %%rax,%%rsi", "skid_unknown")
	     LATE("rep lodsq", "struct leaf +0 (id)")
	     I("call *8(%%r8)")
	     LATE("nop", "stack_op"));
}

CASE void escape(void *pointer)
{
	HIDE(pointer);
}

CASE long on_a_realigned_stack(void)
{
	struct leaf aligned __attribute__((aligned(128)));

	escape(&aligned);
	return HIDE(aligned.count); // => struct leaf +0x8 (count)
}

/* A vector of pointers goes by its first. */
CASE void gather(struct leaf **leaves)
{
	CODE(I("vmovdqu (%%rdi),%%ymm1") AT("vpgatherqq %%ymm2,8(,%%ymm1,1),%%ymm0", "struct leaf +0x8 (count)"));
}

CASE void gather_of_sums(struct leaf *leaves)
{
	CODE(I("vmovq %%rdi,%%xmm3") I("vpbroadcastq %%xmm3,%%ymm3") I("vpsllq $4,%%ymm1,%%ymm1") I("vpaddq %%ymm3,%%ymm1,%%ymm1")
	     AT("vpgatherqq %%ymm2,8(,%%ymm1,1),%%ymm0", "struct leaf +0x8 (count)"));
}

CASE void after_repeat(long di, struct tree *tree)
{
	CODE(I("mov %%rsi,%%rdi") I("mov $1,%%ecx") I("rep stosq") AT("mov %%rax,(%%rdi)", "struct tree +0x8 (leaf)"));
}

int main(void)
{
	return 0;
}
