// SPDX-License-Identifier: GPL-2.0-or-later
#include "properties.h"

#include "base/failure.h"

#include <stdio.h>

#define MAX_SHOWN 20

static unsigned int seed = 1, failures;

void check(bool is_true, const char *what, const char *file, int line)
{
	if (!is_true && failures++ < MAX_SHOWN)
		printf("%s:%d: with SEED=%u: %s\n", file, line, seed, what);
}

u64 random_below(u64 limit)
{
	static u64 count;

	return dt_hash_mix(dt_hash_mix(seed, count++), seed) % limit;
}

static void run_all(void *unused)
{
	(void)unused;
	test_containers();
	test_cursor();
	test_maps();
	test_meet();
	test_arrangement();
	test_trials();
	test_order_of_queries();
	test_out_of_memory();
}

int main(void)
{
	const char *given = getenv("SEED");

	if (given)
		seed = (unsigned int)strtoul(given, NULL, 0);
	return dt_try(run_all, NULL) && !failures ? EXIT_SUCCESS : EXIT_FAILURE;
}
