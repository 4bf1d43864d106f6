// SPDX-License-Identifier: GPL-2.0-or-later
// The kernel's idioms: per-CPU data from address 0, where Linux 6.15 put it, and in a module.
// build: gcc -O2 KERNEL -Wl,--defsym=PER_CPU_START=0 -DZERO_BASED $CASES/support/kernel-other.c
// build: gcc -O2 KERNEL $CASES/support/kernel-other.c
// build: clang -O2 KERNEL $CASES/support/kernel-other.c
// build: gcc -O2 -mcmodel=kernel -fno-pie -nostdlib -r -DMODULE
#include "support/kernel.h"
#include "expect.h"

#define READ_ONCE(x) (*(const volatile __typeof__(x) *)&(x))
#define LOCKED(insn, place) __asm__ volatile("lock " insn " %0" \
					     : "+m"(place))
#define container_of(pointer, type, member) ((type *)((char *)(pointer) - __builtin_offsetof(type, member)))

struct stats {
	long reads, writes;
};
struct device {
	long id;
	struct stats *percpu_stats;
	char name[16];
};
struct driver_data {
	long irq, queue;
};
struct rb_node {
	unsigned long parent;
	struct rb_node *right, *left;
};
struct hlist_node {
	struct hlist_node *next, **pprev;
};
struct entity {
	long weight;
	struct rb_node node;
	struct hlist_node hash;
	long key;
};

PER_CPU struct rq runqueues;
PER_CPU struct task_struct *current_task;
PER_CPU unsigned long this_cpu_off;
extern struct rq declared_rq;

CASE void this_cpu(struct device *device)
{
	CODE(AT("mov %%gs:runqueues+8,%%eax", "struct rq +0x8 (nr_running)")
	     AT("incl %%gs:runqueues+8(%%rip)", "struct rq +0x8 (nr_running)")
	     I("mov 8(%%rdi),%%rax")
	     AT("incq %%gs:8(%%rax)", "struct stats +0x8 (writes)")
	     AT("add %%gs:this_cpu_off(%%rip),%%rax", "~ +0 (no field)")
	     AT("incq (%%rax)", "struct stats +0 (reads)")
	     I("mov $runqueues,%%rdx") I("add %%gs:this_cpu_off(%%rip),%%rdx")
	     AT("mov 0x10(%%rdx),%%rdx", "struct rq +0x10 (curr)")
	     AT("incq %%gs:8(%%rcx)", "no_var")
	     AT("mov runqueues+8,%%eax", "no_var"));
}

CASE void current(void)
{
	CODE(AT("mov %%gs:current_task(%%rip),%%rax", "struct task_struct* +0 (no field)")
	     AT("mov 8(%%rax),%%eax", "struct task_struct +0x8 (state)"));
}

CASE void other_cpu(struct device *device, long cpu)
{
	CODE(I("mov $runqueues,%%rax") I("add __per_cpu_offset(,%%rsi,8),%%rax")
	     AT("mov 8(%%rax),%%eax", "struct rq +0x8 (nr_running)")
	     I("mov __per_cpu_offset(,%%rsi,8),%%rdx") I("mov %%rdx,%%rax") I("add $runqueues,%%rax")
	     AT("mov 8(%%rax),%%eax", "struct rq +0x8 (nr_running)")
	     I("mov $runqueues,%%rax")
	     AT("mov 8(%%rax,%%rdx,1),%%ecx", "struct rq +0x8 (nr_running)")
	     AT("mov 8(%%rdx,%%rax,1),%%ecx", "struct rq +0x8 (nr_running)")
	     I("add 8(%%rdi),%%rdx")
	     AT("mov 8(%%rdx),%%rax", "struct stats +0x8 (writes)"));
}

CASE void canary(void)
{
#if defined(ZERO_BASED) || defined(MODULE)
	CODE(AT("mov %%gs:0x28,%%rax", "stack_canary"));
#else
	CODE(AT("mov %%gs:__stack_chk_guard(%%rip),%%rax", "stack_canary"));
#endif
}

CASE int globals(void)
{
#ifndef MODULE
	CODE(AT("mov unmentioned_rq+8(%%rip),%%eax", "struct rq +0x8 (nr_running)"));
#endif
	return READ_ONCE(declared_rq.nr_running); // => struct rq +0x8 (nr_running)
}

static inline void atomic_inc(atomic_t *v)
{
	LOCKED("incl", v->counter); // => struct rq +0 (lock.val.counter)
}

static inline void set_bit(long nr, volatile unsigned long *word)
{
	LOCKED("btsq $3,", word[nr]); // => struct task_struct +0 (flags)
}

CASE int owners(struct rq *rq)
{
	atomic_inc(&rq->lock.val);
	set_bit(0, &rq->curr->flags);
	return READ_ONCE(rq->nr_running); // => struct rq +0x8 (nr_running)
}

CASE long walks(struct rb_node *node, struct hlist_node *first, long key)
{
	while (node) {
		struct entity *entity = container_of(node, struct entity, node);

		if (entity->key == key) // => struct entity +0x30 (key)
			return 0;
		node = READ_ONCE(node->left); // => ~left)
	}
	for (; first; first = first->next) {
		struct entity *entity = container_of(first, struct entity, hash);

		key += entity->weight; // => struct entity +0 (weight)
	}
	return key;
}

struct sk_buff {
	unsigned int end;
	unsigned char *head;
};
struct skb_shared_info {
	int flags, nr_frags;
} any_shared_info;

CASE void shared_info(struct sk_buff *skb)
{
	CODE(I("mov (%%rdi),%%eax") I("add 8(%%rdi),%%rax")
	     AT("mov 4(%%rax),%%eax", "struct skb_shared_info +0x4 (nr_frags) by known-sum"));
}

CASE long tail(struct device *device)
{
	struct driver_data *data = (void *)((char *)device + 64);

	return data->queue; // => struct driver_data +0x8 (queue)
}

static inline long past_its_end(struct stats *inner)
{
	return ((volatile long *)inner)[6]; // => bad_offset
}

CASE long outer_variable(struct entity *outer)
{
	return past_its_end((struct stats *)outer) + 1;
}

CASE void calls_that_keep_registers(struct rq *rq, struct task_struct *(*pick)(void))
{
	CODE(I("mov 0x10(%%rdi),%%rcx") I("call __fentry__")
	     AT("call *pv_ops+8(%%rip)", "stack_op")
	     AT("mov 8(%%rcx),%%eax", "struct task_struct +0x8 (state)")
	     I("mov %%rsi,%%rax") I("call __x86_indirect_thunk_rax")
	     AT("mov 8(%%rax),%%eax", "struct task_struct +0x8 (state)")
	     AT("jmp __x86_return_thunk", "stack_op"));
}

/* Each block after the return is reached only by a path that the code does not show. */
CASE void hidden_paths(struct rq *rq)
{
	CODE(I("mov 0x10(%%rdi),%%rcx")
	     I("1: nopl 0(%%rax,%%rax,1)")
	     I(".pushsection __jump_table,\"a\"") I(".long 1b - ., 2f - .") I(".quad 0") I(".popsection")
	     I("3: mov (%%rsi),%%rax")
	     I(".pushsection __ex_table,\"a\"") I(".long 3b - ., 4f - ., 0") I(".popsection")
	     I("jmp 5f")
	     I(".pushsection .altinstr_aux,\"ax\"") I("5: testb $1,pv_ops(%%rip)") I("jnz 6f") I("jmp 7f") I(".popsection")
	     I("6:") AT("mov 8(%%rcx),%%eax", "struct task_struct +0x8 (state)") I("ud2")
	     AT("mov (%%rcx),%%rax", "struct task_struct +0 (flags)") I("ret")
	     I("7:") AT("mov 8(%%rcx),%%eax", "struct task_struct +0x8 (state)") I("ret")
	     I("2:") AT("mov 8(%%rcx),%%eax", "struct task_struct +0x8 (state)") I("ret")
	     I("4:") AT("mov 8(%%rcx),%%eax", "struct task_struct +0x8 (state)"));
}

__attribute__((cold)) CASE void complain(long value)
{
	HIDE(value);
}

CASE int cold_part(struct rq *rq)
{
	if (rq->curr->flags) {
		complain(READ_ONCE(rq->curr->state)); // => struct task_struct +0x8 (state)
		complain(1);
	}
	return rq->nr_running;
}

unsigned long page_offset_base;

CASE char direct_map(unsigned long frame)
{
	return *(char *)(page_offset_base + HIDE(frame << 12)); // => path struct page.(contents)[]
}

CASE void clear_page_erms(void *page)
{
	*(long *)page = 0; // => path struct page.(contents)[]
}
