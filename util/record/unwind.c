// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/unwind.h"

/* One frame's registers. Those that are not known are 0. */
struct unwinder {
	const struct perf_sample *sample;
	const struct dt_arch *arch;
	u64 sp, fp, link, cfa;
	u64 first_sp;
	bool is_first; /* so that all of the sample's registers hold */
};

static u64 sampled_register(const struct unwinder *u, u8 reg)
{
	u64 value = 0;

	if (reg < u->arch->nr_sampled)
		sampled_regs__get(&u->sample->user_regs, dt_arch__sampled_number(u->arch, reg),
				  &value);
	return value;
}

static u64 address_of(const struct unwinder *u, struct dt_frame_value value)
{
	u64 base = value.base == DT_FRAME_CFA ? u->cfa :
		   value.base == u->arch->sp  ? u->sp :
		   value.base == u->arch->fp  ? u->fp :
		   u->is_first		      ? sampled_register(u, value.base) :
						0;

	return base ? base + (u64)value.offset : 0;
}

static u64 evaluate(const struct unwinder *u, struct dt_frame_value value)
{
	struct dt_cursor stack = u->sample->stack;
	u64 address = address_of(u, value);

	if (!value.is_loaded)
		return address;
	dt_cursor__take(&stack, address - u->first_sp, 1);
	return dt_cursor__u64(&stack);
}

/* Returns the word that stands for the return address, or 0. */
static u64 step_out(struct unwinder *u, const struct dt_frame_rule *rule)
{
	u64 word;

	u->cfa = 0;
	u->cfa = evaluate(u, rule->cfa);
	if (!u->cfa || (u->cfa < u->sp && !rule->is_signal))
		return 0;
	word = rule->return_address.is_unchanged ? u->link : evaluate(u, rule->return_address);
	/* An epilogue's rules go on naming a slot that it has popped. */
	if (!rule->fp.is_unchanged && rule->fp.base != DT_NO_REG &&
	    address_of(u, rule->fp) >= u->sp)
		u->fp = evaluate(u, rule->fp);
	u->sp = u->cfa;
	u->link = 0;
	u->is_first = false;
	return word;
}

/* A signature starts above the kernel's size of a user address, which no recording states. */
u64 unwind_source__code_address(struct unwind_source source, const struct dt_arch *arch, u64 word,
				struct dt_frame_rule *rule)
{
	static const u8 address_bits[] = { 64, 48, 47, 42, 39 };
	size_t count = arch && arch->signs_return_addresses ? DT_COUNT(address_bits) : 1;

	for (size_t i = 0; word && i < count; i++) {
		u64 address = word & dt_low_bits(address_bits[i]);

		if (source.find_rule(source.context, address - 1, rule))
			return address;
	}
	return 0;
}

u32 perf_sample__unwind(const struct perf_sample *sample, const struct dt_arch *arch,
			struct unwind_source source, u64 *frames, u32 most)
{
	struct unwinder u = { .sample = sample, .arch = arch, .is_first = true };
	struct dt_frame_rule rule;
	u32 count = 1;

	if (!arch || !most || !sampled_regs__get(&sample->user_regs, arch->sampled_ip, frames))
		return 0;
	u.first_sp = u.sp = sampled_register(&u, arch->sp);
	u.fp = sampled_register(&u, arch->fp);
	if (arch->sampled_link)
		sampled_regs__get(&sample->user_regs, arch->sampled_link, &u.link);
	if (!source.find_rule(source.context, frames[0], &rule))
		return count;
	for (; count < most; count++) {
		/* A signal stops the code before an instruction, and not within a call. */
		u64 word = step_out(&u, &rule), past = word && rule.is_signal;

		frames[count] = unwind_source__code_address(source, arch, word + past, &rule);
		if (!frames[count])
			break;
		frames[count] -= past;
	}
	return count;
}
