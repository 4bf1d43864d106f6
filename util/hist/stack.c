// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/stack.h"

#include "dwarf/frames.h"

#include <linux/perf_event.h>

/* arm64 may sign a return address in the bits above these. */
#define USER_ADDRESS_BITS 48

char level_of_cpumode(u8 cpumode)
{
	static const char levels[] = {
		[PERF_RECORD_MISC_KERNEL] = 'k',
		[PERF_RECORD_MISC_USER] = '.',
		[PERF_RECORD_MISC_GUEST_KERNEL] = 'g',
		[PERF_RECORD_MISC_GUEST_USER] = 'u',
	};

	return cpumode < sizeof(levels) && levels[cpumode] ? levels[cpumode] : 'H';
}

struct location_key moment__locate(const struct moment *m, char level, u64 ip)
{
	struct maps *maps = level == 'k' ? &m->profile->session.machine.kernel_maps :
			    level == '.' ? m->thread->maps :
					   NULL;
	const struct map *map = maps__find(maps, ip, m->when);

	return (struct location_key){ .dso = map ? map->dso : NULL,
				      .offset = map ? ip - map->start + map->pgoff : ip,
				      .level = (u32)level };
}

static void add_frame(const struct moment *m, char level, u64 ip, struct stack *stack)
{
	stack->frames[stack->count++] = moment__locate(m, level, ip);
}

static const struct dt_arch *arch_of(const struct moment *m, const struct location_key *key)
{
	if (key->dso && !key->dso->is_loaded)
		dso__load(key->dso, &m->profile->options->search);
	return key->dso && key->dso->object ? key->dso->object->arch : NULL;
}

static struct dt_frame_rule find_rule(const struct moment *m, u64 ip)
{
	struct location_key key = moment__locate(m, '.', ip);
	u64 address;

	if (!arch_of(m, &key) || !dso__address(key.dso, key.offset, &address))
		return (struct dt_frame_rule){ .base = DT_NO_REG };
	if (!key.dso->frames)
		key.dso->frames = dt_frames__new(key.dso->object);
	return dt_frames__rule(key.dso->frames, address);
}

/* What unwinding needs of the registers. One that is not known is 0. */
struct unwinder {
	const struct dt_arch *arch;
	u64 ip, sp, fp, link;
	u64 first_sp;
	struct dt_cursor bytes;
};

static u64 read_stack(const struct unwinder *u, u64 address)
{
	struct dt_cursor bytes = u->bytes;

	dt_cursor__take(&bytes, address - u->first_sp, 1);
	return dt_cursor__u64(&bytes);
}

static bool start_unwinding(const struct moment *m, struct unwinder *u)
{
	const struct sampled_regs *regs = &m->sample->user_regs;
	const struct dt_arch *arch = dt_arch__of_uname(m->profile->session.file.arch);

	*u = (struct unwinder){ .arch = arch, .bytes = m->sample->stack };
	if (!arch || !sampled_regs__get(regs, arch->sampled_ip, &u->ip) ||
	    !sampled_regs__get(regs, dt_arch__sampled_number(arch, arch->sp), &u->sp))
		return false;
	sampled_regs__get(regs, dt_arch__sampled_number(arch, arch->fp), &u->fp);
	if (arch->sampled_link)
		sampled_regs__get(regs, arch->sampled_link, &u->link);
	u->first_sp = u->sp;
	return true;
}

static u64 without_signature(const struct dt_arch *arch, u64 address)
{
	return arch->machine == EM_AARCH64 ? address & dt_low_bits(USER_ADDRESS_BITS) : address;
}

static bool step_out(struct unwinder *u, struct dt_frame_rule rule)
{
	u64 base = rule.base == u->arch->sp ? u->sp : rule.base == u->arch->fp ? u->fp : 0;
	u64 cfa = base + (u64)rule.offset;

	if (!base || cfa < u->sp)
		return false;
	u->ip = rule.return_address == DT_SAVED	    ? read_stack(u, cfa + (u64)rule.return_offset) :
		rule.return_address == DT_UNCHANGED ? u->link :
						      0;
	u->ip = without_signature(u->arch, u->ip);
	/* An epilogue's rules go on naming a slot that it has popped. */
	if (rule.fp == DT_SAVED && cfa + (u64)rule.fp_offset >= u->sp)
		u->fp = read_stack(u, cfa + (u64)rule.fp_offset);
	u->sp = cfa;
	u->link = 0;
	return u->ip;
}

/* Adds the callers, each by its return address less `back`. */
static void unwind(const struct moment *m, struct unwinder *u, u32 most, u64 back,
		   struct stack *stack)
{
	for (u64 ip = u->ip; stack->count < most && step_out(u, find_rule(m, ip)); ip = u->ip - 1)
		add_frame(m, '.', u->ip - back, stack);
}

static void add_recorded_calls(const struct moment *m, u32 most, struct stack *stack)
{
	struct dt_cursor calls = m->sample->calls;

	while (dt_cursor__left(&calls) && stack->count < most) {
		add_frame(m, '.', dt_cursor__u64(&calls), stack);
		dt_cursor__take(&calls, BRANCH_ENTRY_SIZE - 8, 1);
	}
}

/* Returns false at the end. */
static bool next_in_chain(struct dt_cursor *chain, char *level, u64 *ip)
{
	while (dt_cursor__left(chain)) {
		*ip = dt_cursor__u64(chain);
		if (*ip < (u64)PERF_CONTEXT_MAX)
			return true;
		*level = *ip == (u64)PERF_CONTEXT_KERNEL ? 'k' :
			 *ip == (u64)PERF_CONTEXT_USER	 ? '.' :
							   'H';
	}
	return false;
}

void moment__read_chain(const struct moment *m, bool unwinds, struct stack *stack)
{
	struct dt_cursor chain = m->sample->callchain;
	char level = level_of_cpumode(m->sample->cpumode);
	struct unwinder u;
	u64 ip;

	stack->count = 0;
	while (stack->count < MAX_CHAIN && next_in_chain(&chain, &level, &ip))
		add_frame(m, level, ip, stack);
	if (!unwinds || stack->count == MAX_CHAIN ||
	    (stack->count && stack->frames[stack->count - 1].level == '.'))
		return;
	if (dt_cursor__left(&m->sample->stack) && start_unwinding(m, &u)) {
		add_frame(m, '.', u.ip, stack);
		unwind(m, &u, MAX_CHAIN, 0, stack);
	} else if (dt_cursor__left(&m->sample->calls)) {
		if (m->sample->cpumode == PERF_RECORD_MISC_USER)
			add_frame(m, '.', m->sample->ip, stack);
		add_recorded_calls(m, MAX_CHAIN, stack);
	}
}

/* With a precise event, the rest of a sample may be from a little later, and from another function.
 */
static bool is_in_sampled_function(const struct moment *m, char level, u64 ip)
{
	struct location_key own, other;
	u64 a, b;

	if (ip == m->sample->ip)
		return true;
	own = moment__locate(m, level, m->sample->ip);
	other = moment__locate(m, level, ip);
	return own.dso == other.dso && arch_of(m, &own) && dso__address(own.dso, own.offset, &a) &&
	       dso__address(own.dso, other.offset, &b) &&
	       dt_object__function(own.dso->object, a) == dt_object__function(own.dso->object, b);
}

/*
 * A function's return address is in the link register until it saves that. arm64's chains lack it.
 * powerpc's always have the register, and then the word on the stack: one of the two is stale.
 */
static void mend_first_caller(const struct moment *m, struct dt_cursor *chain, struct stack *stack)
{
	struct location_key own =
		moment__locate(m, level_of_cpumode(m->sample->cpumode), m->sample->ip);
	const struct dt_arch *arch = arch_of(m, &own);
	bool is_in_register;
	u64 link;

	if (!arch || !arch->sampled_link)
		return;
	is_in_register =
		own.level == '.' && find_rule(m, m->sample->ip).return_address == DT_UNCHANGED;
	if (arch->machine == EM_PPC64) {
		link = dt_cursor__u64(chain);
		if (is_in_register)
			dt_cursor__u64(chain);
	} else if (!sampled_regs__get(&m->sample->user_regs, arch->sampled_link, &link)) {
		return;
	}
	if (is_in_register)
		add_frame(m, '.', without_signature(arch, link) - 1, stack);
}

void moment__read_callers(const struct moment *m, u32 most, struct stack *stack)
{
	char own = level_of_cpumode(m->sample->cpumode), level = own;
	struct dt_cursor chain = m->sample->callchain;
	struct unwinder u;
	u64 ip;

	stack->count = 0;
	stack->may_skip = false;
	if (own == '.' && dt_cursor__left(&m->sample->stack) && start_unwinding(m, &u)) {
		if (is_in_sampled_function(m, own, u.ip))
			unwind(m, &u, most, 1, stack);
	} else if (own == '.' && dt_cursor__left(&m->sample->calls)) {
		add_recorded_calls(m, most, stack);
	} else if (next_in_chain(&chain, &level, &ip) && level == own &&
		   is_in_sampled_function(m, own, ip)) {
		stack->may_skip = true;
		mend_first_caller(m, &chain, stack);
		while (stack->count < most && next_in_chain(&chain, &level, &ip) && level == own)
			add_frame(m, level, ip - 1, stack);
	}
}
