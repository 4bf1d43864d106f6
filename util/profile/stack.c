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

static const struct map *find_map(const struct sample_context *at, char level, u64 ip)
{
	struct maps *maps = level == 'k' ? &at->resolver->session->machine.kernel_maps :
			    level == '.' ? at->thread->maps :
					   NULL;

	return maps__find(maps, ip, at->when);
}

struct location_key sample_context__locate(const struct sample_context *at, char level, u64 ip)
{
	const struct map *map = find_map(at, level, ip);

	return (struct location_key){ .dso = map ? map->dso : NULL,
				      .offset = map ? ip - map->start + map->pgoff : ip,
				      .level = (u32)level };
}

static void add_frame(const struct sample_context *at, char level, u64 ip, struct stack *stack)
{
	stack->frames[stack->count++] = sample_context__locate(at, level, ip);
}

static const struct dt_arch *arch_of(const struct sample_context *at,
				     const struct location_key *key)
{
	if (key->dso && !key->dso->is_loaded)
		dso__load(key->dso, &at->resolver->options->search);
	return key->dso && key->dso->object ? key->dso->object->arch : NULL;
}

static bool is_code(const struct sample_context *at, char level, u64 ip)
{
	const struct map *map = find_map(at, level, ip);

	return map && map->is_code;
}

static bool find_rule(const void *context, u64 ip, struct dt_frame_rule *rule)
{
	const struct sample_context *at = context;
	struct location_key key = sample_context__locate(at, '.', ip);
	u64 address;

	*rule = DT_NO_FRAME_RULE;
	if (!is_code(at, '.', ip))
		return false;
	if (!arch_of(at, &key) || !dso__address(key.dso, key.offset, &address))
		return true;
	if (!key.dso->frames)
		key.dso->frames = dt_frames__new(key.dso->object);
	*rule = dt_frames__rule(key.dso->frames, address);
	return true;
}

static u32 unwind(const struct sample_context *at, u64 frames[MAX_CHAIN], u32 most)
{
	return perf_sample__unwind(at->sample, dt_arch__of_uname(at->resolver->session->file.arch),
				   (struct unwind_source){ find_rule, at }, frames,
				   DT_MIN(most, MAX_CHAIN));
}

static void add_recorded_calls(const struct sample_context *at, u32 most, struct stack *stack)
{
	struct dt_cursor calls = at->sample->calls;

	while (dt_cursor__left(&calls) && stack->count < most) {
		add_frame(at, '.', dt_cursor__u64(&calls), stack);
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
static bool is_data(const struct sample_context *at, const struct stack *stack, char level, u64 ip)
{
	return level == '.' && stack->count && stack->frames[stack->count - 1].level == '.' &&
	       !is_code(at, level, ip - 1) && !is_code(at, level, ip);
}

void sample_context__read_chain(const struct sample_context *at, bool unwinds, struct stack *stack)
{
	struct dt_cursor chain = at->sample->callchain;
	char level = level_of_cpumode(at->sample->cpumode);
	u64 ip, frames[MAX_CHAIN];
	u32 count;

	stack->count = 0;
	while (stack->count < MAX_CHAIN && next_in_chain(&chain, &level, &ip) &&
	       !is_data(at, stack, level, ip))
		add_frame(at, level, ip, stack);
	if (!unwinds || stack->count == MAX_CHAIN ||
	    (stack->count && stack->frames[stack->count - 1].level == '.'))
		return;
	if (at->sample->evsel->sample_type & PERF_SAMPLE_STACK_USER &&
	    (count = unwind(at, frames, MAX_CHAIN - stack->count))) {
		for (u32 i = 0; i < count; i++)
			add_frame(at, '.', frames[i], stack);
	} else if (dt_cursor__left(&at->sample->calls)) {
		if (at->sample->cpumode == PERF_RECORD_MISC_USER)
			add_frame(at, '.', at->sample->ip, stack);
		add_recorded_calls(at, MAX_CHAIN, stack);
	}
}

/* With a precise event, the rest of a sample may be from a little later, and from another function.
 */
static bool is_in_sampled_function(const struct sample_context *at, char level, u64 ip)
{
	struct location_key own, other;
	u64 a, b;

	if (ip == at->sample->ip)
		return true;
	own = sample_context__locate(at, level, at->sample->ip);
	other = sample_context__locate(at, level, ip);
	return own.dso == other.dso && arch_of(at, &own) && dso__address(own.dso, own.offset, &a) &&
	       dso__address(own.dso, other.offset, &b) &&
	       dt_object__function(own.dso->object, a) == dt_object__function(own.dso->object, b);
}

/*
 * A function's return address is in the link register until it saves that. arm64's chains lack it.
 * powerpc's always have the register, and then the word on the stack: one of the two is stale.
 */
static void mend_first_caller(const struct sample_context *at, struct dt_cursor *chain,
			      struct stack *stack)
{
	struct location_key own =
		sample_context__locate(at, level_of_cpumode(at->sample->cpumode), at->sample->ip);
	const struct dt_arch *arch = arch_of(at, &own);
	struct dt_frame_rule rule;
	bool is_in_register;
	u64 link;

	if (!arch || !arch->sampled_link)
		return;
	is_in_register = own.level == '.' && find_rule(at, at->sample->ip, &rule) &&
			 rule.return_address.is_unchanged;
	if (arch->has_link_in_chains) {
		link = dt_cursor__u64(chain);
		if (is_in_register)
			dt_cursor__u64(chain);
	} else if (!sampled_regs__get(&at->sample->user_regs, arch->sampled_link, &link)) {
		return;
	}
	if (is_in_register && (link = unwind_source__code_address(
				       (struct unwind_source){ find_rule, at }, arch, link, &rule)))
		add_frame(at, '.', link - 1, stack);
}

void sample_context__read_callers(const struct sample_context *at, u32 most, struct stack *stack)
{
	char own = level_of_cpumode(at->sample->cpumode), level = own;
	struct dt_cursor chain = at->sample->callchain;
	u64 ip, frames[MAX_CHAIN];
	u32 count;

	stack->count = 0;
	stack->may_skip = false;
	stack->is_later = at->sample->is_precise;
	if (own == '.' && dt_cursor__left(&at->sample->stack) &&
	    (count = unwind(at, frames, most + 1))) {
		for (u32 i = 1; i < count && is_in_sampled_function(at, own, frames[0]); i++)
			add_frame(at, own, frames[i] - 1, stack);
	} else if (own == '.' && dt_cursor__left(&at->sample->calls)) {
		stack->is_later = false; /* the hardware freezes them with the sample */
		add_recorded_calls(at, most, stack);
	} else if (next_in_chain(&chain, &level, &ip) && level == own &&
		   is_in_sampled_function(at, own, ip)) {
		stack->may_skip = own != '.' || !(at->sample->evsel->marks & EVENT_UNWOUND);
		if (stack->may_skip)
			mend_first_caller(at, &chain, stack);
		while (stack->count < most && next_in_chain(&chain, &level, &ip) && level == own)
			add_frame(at, level, ip - 1, stack);
	}
}

void sample_context__read_user_callers(const struct sample_context *at, u32 most,
				       struct stack *stack)
{
	u32 first = 0, count = 0;

	sample_context__read_chain(at, true, stack);
	while (first < stack->count && stack->frames[first].level != '.')
		first++;
	for (u32 i = first + 1; i < stack->count && count < most; i++) {
		stack->frames[count] = stack->frames[i];
		stack->frames[count++].offset--;
	}
	stack->count = count;
	stack->may_skip =
		!(at->sample->evsel->marks & EVENT_UNWOUND) && !dt_cursor__left(&at->sample->stack);
	stack->is_later = false;
}
