// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/stack.h"

#include "record/unwind.h"

#include <linux/perf_event.h>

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

static const struct map *find_map(const struct sample_context *m, char level, u64 ip)
{
	struct maps *maps = level == 'k' ? &m->profile->session.machine.kernel_maps :
			    level == '.' ? m->thread->maps :
					   NULL;

	return maps__find(maps, ip, m->when);
}

struct location_key sample_context__locate(const struct sample_context *m, char level, u64 ip)
{
	const struct map *map = find_map(m, level, ip);

	return (struct location_key){ .dso = map ? map->dso : NULL,
				      .offset = map ? ip - map->start + map->pgoff : ip,
				      .level = (u32)level };
}

static void add_frame(const struct sample_context *m, char level, u64 ip, struct stack *stack)
{
	stack->frames[stack->count++] = sample_context__locate(m, level, ip);
}

static const struct dt_arch *arch_of(const struct sample_context *m, const struct location_key *key)
{
	if (key->dso && !key->dso->is_loaded)
		dso__load(key->dso, &m->profile->options->search);
	return key->dso && key->dso->object ? key->dso->object->arch : NULL;
}

static bool is_code(const struct sample_context *m, char level, u64 ip)
{
	const struct map *map = find_map(m, level, ip);

	return map && map->is_code;
}

static bool find_rule(const void *context, u64 ip, struct dt_frame_rule *rule)
{
	const struct sample_context *m = context;
	struct location_key key = sample_context__locate(m, '.', ip);
	u64 address;

	*rule = DT_NO_FRAME_RULE;
	if (!is_code(m, '.', ip))
		return false;
	if (!arch_of(m, &key) || !dso__address(key.dso, key.offset, &address))
		return true;
	if (!key.dso->frames)
		key.dso->frames = dt_frames__new(key.dso->object);
	*rule = dt_frames__rule(key.dso->frames, address);
	return true;
}

static u32 unwind(const struct sample_context *m, u64 frames[MAX_CHAIN], u32 most)
{
	return perf_sample__unwind(m->sample, dt_arch__of_uname(m->profile->session.file.arch),
				   (struct unwind_source){ find_rule, m }, frames,
				   DT_MIN(most, MAX_CHAIN));
}

static void add_recorded_calls(const struct sample_context *m, u32 most, struct stack *stack)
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

/* In code without frame pointers, the kernel follows the program's data and reports it as frames.
 */
static bool is_data(const struct sample_context *m, const struct stack *stack, char level, u64 ip)
{
	return level == '.' && stack->count && stack->frames[stack->count - 1].level == '.' &&
	       !is_code(m, level, ip - 1) && !is_code(m, level, ip);
}

void sample_context__read_chain(const struct sample_context *m, bool unwinds, struct stack *stack)
{
	struct dt_cursor chain = m->sample->callchain;
	char level = level_of_cpumode(m->sample->cpumode);
	u64 ip, frames[MAX_CHAIN];
	u32 count;

	stack->count = 0;
	while (stack->count < MAX_CHAIN && next_in_chain(&chain, &level, &ip) &&
	       !is_data(m, stack, level, ip))
		add_frame(m, level, ip, stack);
	if (!unwinds || stack->count == MAX_CHAIN ||
	    (stack->count && stack->frames[stack->count - 1].level == '.'))
		return;
	if (m->sample->evsel->sample_type & PERF_SAMPLE_STACK_USER &&
	    (count = unwind(m, frames, MAX_CHAIN - stack->count))) {
		for (u32 i = 0; i < count; i++)
			add_frame(m, '.', frames[i], stack);
	} else if (dt_cursor__left(&m->sample->calls)) {
		if (m->sample->cpumode == PERF_RECORD_MISC_USER)
			add_frame(m, '.', m->sample->ip, stack);
		add_recorded_calls(m, MAX_CHAIN, stack);
	}
}

/* With a precise event, the rest of a sample may be from a little later, and from another function.
 */
static bool is_in_sampled_function(const struct sample_context *m, char level, u64 ip)
{
	struct location_key own, other;
	u64 a, b;

	if (ip == m->sample->ip)
		return true;
	own = sample_context__locate(m, level, m->sample->ip);
	other = sample_context__locate(m, level, ip);
	return own.dso == other.dso && arch_of(m, &own) && dso__address(own.dso, own.offset, &a) &&
	       dso__address(own.dso, other.offset, &b) &&
	       dt_object__function(own.dso->object, a) == dt_object__function(own.dso->object, b);
}

/*
 * A function's return address is in the link register until it saves that. arm64's chains lack it.
 * powerpc's always have the register, and then the word on the stack: one of the two is stale.
 */
static void mend_first_caller(const struct sample_context *m, struct dt_cursor *chain,
			      struct stack *stack)
{
	struct location_key own =
		sample_context__locate(m, level_of_cpumode(m->sample->cpumode), m->sample->ip);
	const struct dt_arch *arch = arch_of(m, &own);
	struct dt_frame_rule rule;
	bool is_in_register;
	u64 link;

	if (!arch || !arch->sampled_link)
		return;
	is_in_register = own.level == '.' && find_rule(m, m->sample->ip, &rule) &&
			 rule.return_address.is_unchanged;
	if (arch->machine == EM_PPC64) {
		link = dt_cursor__u64(chain);
		if (is_in_register)
			dt_cursor__u64(chain);
	} else if (!sampled_regs__get(&m->sample->user_regs, arch->sampled_link, &link)) {
		return;
	}
	if (is_in_register && (link = unwind_source__code_address(
				       (struct unwind_source){ find_rule, m }, arch, link, &rule)))
		add_frame(m, '.', link - 1, stack);
}

void sample_context__read_callers(const struct sample_context *m, u32 most, struct stack *stack)
{
	char own = level_of_cpumode(m->sample->cpumode), level = own;
	struct dt_cursor chain = m->sample->callchain;
	u64 ip, frames[MAX_CHAIN];
	u32 count;

	stack->count = 0;
	stack->may_skip = false;
	stack->is_later = m->sample->is_precise;
	if (own == '.' && dt_cursor__left(&m->sample->stack) &&
	    (count = unwind(m, frames, most + 1))) {
		for (u32 i = 1; i < count && is_in_sampled_function(m, own, frames[0]); i++)
			add_frame(m, own, frames[i] - 1, stack);
	} else if (own == '.' && dt_cursor__left(&m->sample->calls)) {
		stack->is_later = false; /* the hardware freezes them with the sample */
		add_recorded_calls(m, most, stack);
	} else if (next_in_chain(&chain, &level, &ip) && level == own &&
		   is_in_sampled_function(m, own, ip)) {
		stack->may_skip = own != '.' || !(m->sample->evsel->marks & EVENT_UNWOUND);
		if (stack->may_skip)
			mend_first_caller(m, &chain, stack);
		while (stack->count < most && next_in_chain(&chain, &level, &ip) && level == own)
			add_frame(m, level, ip - 1, stack);
	}
}
