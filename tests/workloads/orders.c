// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Settles a long list of orders that lie scattered in memory. Its time goes to two cache misses
 * for each: on the order's `next`, and on its customer's `balance`.
 */
#include <stdio.h>
#include <stdlib.h>

#define COUNT (1L << 20)
#define ROUNDS 3

struct customer {
	char name[56];
	long balance;
};

struct order {
	struct order *next;
	struct customer *customer;
	long amount;
	char note[40];
};

__attribute__((noinline)) static long count_orders(const struct order *order)
{
	long count = 0;

	for (; order; order = order->next)
		count++;
	return count;
}

__attribute__((noinline)) static void settle(const struct order *orders)
{
	for (long i = 0; i < COUNT; i++)
		__atomic_fetch_add(&orders[i].customer->balance, orders[i].amount,
				   __ATOMIC_SEQ_CST);
}

int main(void)
{
	struct customer *customers = calloc(COUNT, sizeof(*customers));
	struct order *orders = calloc(COUNT, sizeof(*orders));
	long total = 0;

	for (long i = 0; orders && customers && i < COUNT; i++) {
		long next = (i * 1664525 + 1013904223) % COUNT;

		orders[i] = (struct order){ next ? &orders[next] : NULL, &customers[next], i % 100,
					    "" };
	}
	for (int round = 0; orders && customers && round < ROUNDS; round++) {
		settle(orders);
		__asm__ volatile("" ::: "memory");
		total += count_orders(orders);
	}
	printf("%ld orders settled\n", total);
	free(orders);
	free(customers);
	return total ? 0 : 1;
}
