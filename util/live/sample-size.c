// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/sample-size.h"

#include <sys/resource.h>
#include <unistd.h>

#define DEFAULT_FREQUENCY 4000
#define DEFAULT_RING (512 << 10) /* which any user may have */
#define MAX_RING (8 << 20)
#define MAX_STACK 4096
#define MIN_STACK 512
#define REST_OF_SAMPLE 512
/* On a busy machine, perf may have to wait this part of a second for a CPU. */
#define RING_LASTS 8
/* In bytes a second from all CPUs. perf empties all buffers with one thread. */
#define MAX_RATE ((u64)400 << 20)

static u64 largest_ring(u64 cpus)
{
	struct rlimit locked;
	u64 ring = MAX_RING;

	while (ring > DEFAULT_RING && geteuid() && !getrlimit(RLIMIT_MEMLOCK, &locked) &&
	       (ring + (u64)getpagesize()) * cpus > locked.rlim_cur)
		ring /= 2;
	return ring;
}

struct sample_size choose_sample_size(const struct record_options *options, bool may_grow_ring)
{
	u64 cpus = (u64)DT_MAX(sysconf(_SC_NPROCESSORS_ONLN), 1), ring = DEFAULT_RING,
	    frequency = options->frequency ? options->frequency : DEFAULT_FREQUENCY,
	    most = may_grow_ring && !options->has_ring_size ? largest_ring(cpus) : DEFAULT_RING;
	struct sample_size size = { options->has_period ? MIN_STACK : MAX_STACK, 0 };

	while (size.stack > MIN_STACK &&
	       ((size.stack + REST_OF_SAMPLE) * frequency / RING_LASTS > most ||
		(size.stack + REST_OF_SAMPLE) * frequency * cpus > MAX_RATE))
		size.stack /= 2;
	if (options->stack_size >= 0)
		size.stack = dt_align((u64)options->stack_size, 8);
	if (options->has_chains || options->has_tracepoint || options->refuses_registers)
		size.stack = 0;
	/* A fixed period may give any rate. */
	while (ring < most && (options->has_period ||
			       ring < (size.stack + REST_OF_SAMPLE) * frequency / RING_LASTS))
		ring *= 2;
	size.ring_pages = ring > DEFAULT_RING ? ring / (u64)getpagesize() : 0;
	return size;
}
