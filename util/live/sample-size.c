// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/sample-size.h"

#include <sys/resource.h>
#include <unistd.h>

#define PERF_FREQUENCY 4000
/* A sample with the stack costs the program half as much again, and this rate makes up for that. */
#define TIMER_FREQUENCY 2500
#define DEFAULT_RING (512 << 10) /* which any user may have */
#define MAX_RING (8 << 20)
#define MAX_STACK 8192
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

static u64 bytes_a_second(const struct record_options *options, struct sample_size size)
{
	return (size.stack + REST_OF_SAMPLE) * (options->frequency ? options->frequency :
						size.frequency	   ? size.frequency :
								     PERF_FREQUENCY);
}

struct sample_size choose_sample_size(const struct record_options *options, bool may_grow_ring)
{
	u64 cpus = (u64)DT_MAX(sysconf(_SC_NPROCESSORS_ONLN), 1), ring = DEFAULT_RING,
	    most = may_grow_ring && !options->has_ring_size ? largest_ring(cpus) : DEFAULT_RING;
	struct sample_size size = { .stack = options->has_period ? MIN_STACK : MAX_STACK };

	if (!options->frequency && !options->has_period && !options->has_other_event)
		size.frequency = TIMER_FREQUENCY;
	while (size.stack > MIN_STACK && (bytes_a_second(options, size) / RING_LASTS > most ||
					  bytes_a_second(options, size) * cpus > MAX_RATE))
		size.stack /= 2;
	if (options->stack_size >= 0)
		size.stack = dt_align((u64)options->stack_size, 8);
	if (options->has_chains || options->has_tracepoint)
		size.stack = 0;
	/* A fixed period may give any rate. */
	while (ring < most &&
	       (options->has_period || ring < bytes_a_second(options, size) / RING_LASTS))
		ring *= 2;
	size.ring_pages = ring > DEFAULT_RING ? ring / (u64)getpagesize() : 0;
	return size;
}
