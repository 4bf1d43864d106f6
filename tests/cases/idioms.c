// SPDX-License-Identifier: GPL-2.0-or-later
// C as systems programmers write it.
// build: gcc -O2
// build: gcc -O2 -gdwarf-4
// build: clang -O2
// build: aarch64-linux-gnu-gcc -O2 -mno-outline-atomics
// build: powerpc64le-linux-gnu-gcc -O2
#include "expect.h"

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

struct link {
	struct link *next, *prev;
};
struct job {
	long priority, cost;
	struct link queue;
};
struct head {
	long kind;
	char mark;
};
struct text {
	long kind;
	char mark;
	int length;
};
struct counter {
	int value;
};
struct socket {
	long id;
	struct counter users;
};
struct flags {
	long id;
	unsigned ready : 8, retries : 7;
};
struct ring {
	long size;
	struct {
		long key, value;
	} entries[];
};
struct old_ring {
	long size;
	int entries[1];
};
struct grid {
	long id;
	struct {
		int x, y;
	} cells[8][8];
};
struct value {
	long tag;
	union {
		char small;
		long whole;
		double real;
		struct job *job;
	};
};
struct hooks {
	long id;
	struct job *(*next)(void);
};
struct span {
	struct text *text;
	struct job *job;
};
struct pair {
	long id, pad;
	int first[6], second[6];
};

CASE void submit(struct job *job)
{
	HIDE(job);
}

CASE long list_walk(struct link *list)
{
	long sum = 0;

	for (struct link *at = list->next; at != list; at = at->next) {
		struct job *job = (void *)((char *)at - offsetof(struct job, queue));

		sum += job->cost; // => struct job +0x8 (cost)
	}
	return sum;
}

CASE int downcast(struct head *head)
{
	struct text *text = (struct text *)head;

	return HIDE(text->length); // => struct text +0xc (length)
}

struct codec {
	long id, flags;
};
struct table_codec {
	struct codec base;
	long misses;
	char kinds[256];
};
struct table_codec a_codec;

/* No variable has the real type, but only one struct starts with a codec. */
CASE int subclass(struct codec *codec, long byte)
{
	HIDE(((struct table_codec *)codec)->misses); // => struct table_codec +0x10 (misses)
	return HIDE(((struct table_codec *)codec)->kinds[byte]); // => struct table_codec +0x18 (kinds)
}

CASE long from_void(void *data, int is_job)
{
	if (is_job) {
		struct job *job = data;

		return HIDE(job->cost); // => struct job +0x8 (cost)
	}
	struct socket *socket = data;

	return HIDE(socket->users.value); // => struct socket +0x8 (users.value)
}

CASE void typed_by_its_use(void)
{
	void *memory = HIDE(malloc(sizeof(struct job)));

	((long *)memory)[1] = 3; // => struct job +0x8 (cost)
	submit(memory);
}

CASE void take_int(int *value)
{
	HIDE(value);
}

CASE void beside_an_argument(void *memory)
{
	((int *)memory)[2] = 3; // => no_typeinfo
	take_int((int *)memory + 8);
}

static inline void increment(struct counter *counter)
{
	__atomic_fetch_add(&counter->value, 1, __ATOMIC_SEQ_CST); // => struct socket +0x8 (users.value)
}

CASE void owner(struct socket *socket)
{
	increment(&socket->users);
}

// clang 19 gives the load no line, so it has that of the instruction before.
#define ON_THIS_LINE(value) ({ __asm__ volatile("nop" ::: "memory"); value; })

CASE int bit_field(struct flags *flags)
{
	return HIDE(ON_THIS_LINE(flags->ready)); // => struct flags +0x8 (ready:8)
}

CASE long arrays(struct ring *ring, struct old_ring *old, struct grid *grid, long i, long j)
{
	HIDE(ring->entries[i].value); // => struct ring +0x10 (entries[].value)
	HIDE(old->entries[9]); // => struct old_ring +0x2c (entries)
	return HIDE(grid->cells[i][j].y); // => struct grid +0xc (cells[].y)
}

CASE int index_less_one(struct pair *pair, long i)
{
	return HIDE(pair->second[i - 1]); // => struct pair +0x28 (second)
}

CASE double by_size(struct value *a, struct value *b, struct value *c)
{
	HIDE(a->small); // => struct value +0x8 (small)
	HIDE(b->job->cost); // => struct job +0x8 (cost)
	return c->real; // => struct value +0x8 (real)
}

CASE void reduced_loop(struct job *all, long n)
{
	for (long i = 0; i < n; i++)
		HIDE(all[i].cost); // => struct job +0x8 (cost)
}

CASE long through_a_pointer(struct hooks *hooks)
{
	return HIDE(hooks->next()->cost); // => struct job +0x8 (cost)
}

CASE long in_registers(struct span span)
{
	return HIDE(span.job->cost); // => struct job +0x8 (cost)
}

CASE long masks(struct job *tagged, struct job *inside)
{
	HIDE(((long *)((uintptr_t)tagged & ~(uintptr_t)3))[1]); // => struct job +0x8 (cost)
	return HIDE(((long *)((uintptr_t)inside & ~(uintptr_t)4095))[1]); // => no_var
}

CASE long jump_table(struct span *span, int which)
{
	switch (which) {
	case 0:
		return HIDE(span->job->priority); // => struct job +0 (priority)
	case 1:
		return span->job->cost + 1; // => struct job +0x8 (cost)
	case 2:
		return HIDE(span->text->length); // => struct text +0xc (length)
	case 3:
		return HIDE(span->text->mark); // => struct text +0x8 (mark)
	case 4:
		return HIDE((long)span->job->queue.prev * 3); // => struct job +0x18 (queue.prev)
	default:
		return 0;
	}
}

struct counters {
	union {
		struct {
			long reads, writes;
		} named;
		long all[2];
	};
};

CASE long counter_by_number(struct counters *counters, long which)
{
	return HIDE(counters->all[which]) + 1; // => struct counters +0 (all)
}

int main(void)
{
	return 0;
}
