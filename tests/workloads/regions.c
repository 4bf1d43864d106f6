// SPDX-License-Identifier: GPL-2.0-or-later
/* Touches fresh pages in an OpenMP region. */
#include <stdlib.h>

struct cell {
	double heat, flow;
};

int main(int argc, char **argv)
{
	struct cell *cells = calloc(100000, sizeof(*cells));
	int status;

	(void)argv;
#pragma omp parallel for num_threads(1)
	for (long i = 1000; i < 100000; i += 1000)
		cells[i].flow = argc;
	status = cells[1000].flow != argc;
	free(cells);
	return status;
}
