// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * usage: particles [ROUNDS]
 * Moves many particles. Each step uses 7 members, which particle.h spreads over 7 cache lines.
 */
#include "particle.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define COUNT (1L << 15)
#define DEFAULT_ROUNDS 1000

__attribute__((noinline)) static void step(struct particle *p)
{
	p->x += p->speed_x;
	p->y += p->speed_y;
	p->bounces += p->x > 50;
	p->energy += p->mass * p->y;
}

int main(int argc, char **argv)
{
	struct particle *all = mmap(NULL, COUNT * sizeof(*all), PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_ROUNDS;

	if (all == MAP_FAILED)
		return 1;
	for (long i = 0; i < COUNT; i++) {
		all[i].speed_x = all[i].speed_y = (double)(i % 7);
		all[i].mass = 2;
	}
	for (long round = 0; round < rounds; round++) {
		for (long i = 0; i < COUNT; i++)
			step(&all[i]);
	}
	printf("energy %.0f, bounces %d\n", all[COUNT - 2].energy, all[COUNT - 2].bounces);
	return 0;
}
