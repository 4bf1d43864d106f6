// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Structs with all that makes an order hard to print or to keep valid. Most functions have one
 * basic block, and start with an access, so that a sample on its first instruction makes all of it
 * hot.
 */
#include <stddef.h>

#define USER __attribute__((noinline, used))

typedef float vector __attribute__((vector_size(16)));

struct wire {
	char kind;
	int length;
} __attribute__((packed));

struct zoo {
	long first;
	char flag;
	unsigned int a : 3, b : 14, c : 20;
	const char *const *volatile names;
	int (*(*table)[3])(const void *, ...);
	short grid[3][17];
	unsigned char early : 2;
	long second;
	unsigned char late : 5;
	union {
		struct {
			unsigned int x : 4, : 3, y : 6;
			unsigned long : 0;
			char z;
		};
		double whole;
	};
	enum {
		RED = -1,
		GREEN = 7
	} colour, shade;
	struct pen {
		int width;
		struct pen *next;
	} pens[2];
	struct pen *spare;
	struct wire wire;
	struct {
		char tag;
		long value;
	} __attribute__((packed)) unaligned;
	union {
		int narrow;
		long wide;
	} __attribute__((packed)) shifted; /* only its offset shows that it is packed */
	int __attribute__((aligned(2))) not_lowered;
	_Atomic struct wire *atomic_target;
	_Atomic long counter;
	_Complex double phase;
	long double precise;
	vector lanes;
	int __attribute__((vector_size(8))) pair;
	_Alignas(32) char aligned[5];
	void (*no_arguments)(void);
	char marker[0];
	int third;
	struct zoo *restrict self;
	size_t length;
	short tail[];
};

USER static long use_zoo(volatile struct zoo *zoo)
{
	long sum = zoo->first;

	return sum + zoo->second + zoo->third + zoo->early + zoo->late + zoo->b + zoo->y +
	       (long)zoo->length;
}

/* Only its holes can be gained. */
typedef struct {
	long hot;
	char one;
	long two;
	char three;
	long four;
	char old_tail[1];
} holey_t;

USER static long use_holey(holey_t *holey)
{
	return holey->hot;
}

struct tidy {
	long hot, cold;
};

USER static long use_tidy(struct tidy *tidy)
{
	return tidy->hot;
}

struct derived {
	struct tidy base;
	char gap[100];
	struct tidy inner;
	char more[100];
	long last;
};

USER static long use_derived(volatile struct derived *derived)
{
	long sum = derived->inner.cold;

	return sum + derived->last;
}

USER static int use_wire(struct wire *wire)
{
	return wire->length;
}

union either {
	long number;
	char *text;
};

USER static long use_either(union either *either)
{
	return either->number;
}

/* 128 bytes, of which 14 are holes. */
struct slot {
	long key;
	char state;
	long value;
	char colour;
	long stamp;
	char rest[88];
};

USER static long use_slot(volatile struct slot *slot)
{
	long sum = slot->key;

	return sum + slot->value + slot->stamp;
}

struct ticket {
	long first;
	char state;
	long rest[12];
	char colour;
	long last;
};

USER static long use_ticket(volatile struct ticket *ticket)
{
	long sum = ticket->first;

	return sum + ticket->last;
}

struct cell {
	long a, gap[15], b, more[15], c, rest[15], d;
};

/* One function with two uses, which the tests sample at these labels. */
USER static long fill_and_sum(volatile struct cell *cells, long count)
{
	long sum = 0;

	for (volatile struct cell *cell = cells; cell < cells + count; cell++) {
		__asm__ volatile(".globl filling\nfilling = .");
		cell->a = 0;
		cell->b = 0;
	}
	for (volatile struct cell *cell = cells; cell < cells + count; cell++) {
		__asm__ volatile(".globl summing\nsumming = .");
		sum += cell->c;
		sum += cell->d;
	}
	return sum;
}

struct config {
	long limit, hits;
	char name[112];
};

USER static long read_limit(struct config *config)
{
	return config->limit;
}

USER static void count_hit(struct config *config)
{
	config->hits++;
}

int main(void)
{
	return 0;
}
