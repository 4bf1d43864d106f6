// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/sample-address.h"

#include "types/type.h"

#include <linux/perf_event.h>

/* The most that one instruction touches, where its text does not say. */
#define WIDEST_ACCESS 64

struct reader {
	const struct dt_arch *arch;
	const struct sampled_regs *regs;
	struct dt_cursor stack;
};

static bool read_register(const void *context, u8 reg, u64 *value)
{
	const struct reader *reader = context;

	return reg < reader->arch->nr_sampled &&
	       sampled_regs__get(reader->regs, dt_arch__sampled_number(reader->arch, reg), value);
}

static bool read_stack(const void *context, s64 offset, u64 *value)
{
	struct dt_cursor stack = ((const struct reader *)context)->stack;

	dt_cursor__take(&stack, (u64)offset, 1);
	*value = dt_cursor__u64(&stack);
	return !stack.overrun;
}

/* A fault stops its instruction before it runs. Other events must have been corrected for skid. */
bool perf_sample__has_timely_registers(const struct perf_sample *sample, bool is_late)
{
	return is_late ?
		       !sample->is_precise :
		       sample->evsel->type == PERF_TYPE_SOFTWARE && !evsel__is_timer(sample->evsel);
}

u64 perf_sample__compute_address(const struct perf_sample *sample, const struct dt_arch *arch,
				 const struct dt_address_expr *expr, u64 bias)
{
	bool is_user = sample->cpumode == PERF_RECORD_MISC_USER;
	/* A user may have asked for only a few of the one kind. */
	bool has_more = __builtin_popcountll(sample->user_regs.mask) >
			__builtin_popcountll(sample->regs.mask);
	struct reader reader = { arch, is_user && has_more ? &sample->user_regs : &sample->regs,
				 is_user ? sample->stack : dt_cursor__new(NULL, 0, false) };
	u64 ip;

	if (!reader.regs->mask ||
	    (sampled_regs__get(reader.regs, arch->sampled_ip, &ip) && ip != sample->ip))
		return 0;
	return dt_address_expr__evaluate(
		expr, &(struct dt_sample_state){ read_register, read_stack, &reader, bias });
}

/* An event names one of the bytes that were touched, or the start of the word that is watched. */
bool perf_sample__agrees_with(const struct perf_sample *sample, u64 computed, u8 size)
{
	return sample->addr - computed < (size ? size : WIDEST_ACCESS) ||
	       (sample->evsel->type == PERF_TYPE_BREAKPOINT &&
		computed - sample->addr < DT_POINTER_SIZE);
}
