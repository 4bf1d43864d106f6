// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/address.h"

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

static u64 bias_of(const struct moment *m, const struct location *location)
{
	u64 linked = 0;

	dso__address(location->key.dso, location->key.offset, &linked);
	return m->sample->ip - linked;
}

/* A fault stops its instruction before it runs. Other events must have been corrected for skid. */
static bool has_registers_of_its_moment(const struct perf_sample *sample,
					const struct location *location)
{
	const struct evsel *evsel = sample->evsel;

	if (location->key.is_late)
		return !sample->is_precise;
	return evsel->type == PERF_TYPE_SOFTWARE && !evsel__is_timer(evsel) &&
	       location->query.answer.address == location->query.ip;
}

static u64 compute(const struct moment *m, const struct location *location)
{
	const struct dt_recipe *recipe = location->query.answer.recipe;
	const struct perf_sample *sample = m->sample;
	bool is_user = sample->cpumode == PERF_RECORD_MISC_USER;
	struct reader reader = { .regs = sample->regs.mask || !is_user ? &sample->regs :
									 &sample->user_regs };
	u64 ip;

	if (!recipe || !reader.regs->mask || !has_registers_of_its_moment(sample, location))
		return 0;
	reader.arch = location->query.object->arch;
	reader.stack = is_user ? sample->stack : dt_cursor__new(NULL, 0, false);
	if (sampled_regs__get(reader.regs, reader.arch->sampled_ip, &ip) && ip != sample->ip)
		return 0;
	return dt_recipe__evaluate(
		recipe, &(struct dt_pantry){ read_register, read_stack, &reader,
					     recipe->is_in_object ? bias_of(m, location) : 0 });
}

/* An event names one of the bytes that were touched, or the start of the word that is watched. */
static bool agree(const struct perf_sample *sample, const struct dt_answer *answer, u64 computed)
{
	return sample->addr - computed < (answer->size ? answer->size : WIDEST_ACCESS) ||
	       (sample->evsel->type == PERF_TYPE_BREAKPOINT &&
		computed - sample->addr < DT_POINTER_SIZE);
}

u64 moment__address(const struct moment *m, const struct location *location)
{
	const struct dt_answer *answer = &location->query.answer;
	struct accesses *accesses = &m->profile->accesses;
	u64 computed = compute(m, location), given = m->sample->addr;

	if (computed && given) {
		accesses->nr_checked++;
		accesses->nr_differing += !agree(m->sample, answer, computed);
	}
	accesses->nr_wanted += given || answer->reads || answer->writes;
	accesses->nr_found += given || computed;
	return given ? given : computed;
}

static u32 number_of_space(struct profile *profile, u64 name)
{
	return dt_table__number(&profile->spaces, &name);
}

struct access moment__access(const struct moment *m, u64 address)
{
	struct access access = { .address = address, .time = m->when, .space = KERNEL_SPACE };
	const struct map *shared;

	if (address >> 63)
		return access;
	/* The names of files are odd, and so are never those of processes. */
	shared = maps__find_shared(m->thread->maps, address, m->when);
	access.space = number_of_space(m->profile,
				       shared ? shared->shared_file : (uintptr_t)m->thread->maps);
	if (shared)
		access.address += shared->shared_offset - shared->start;
	return access;
}

/* Zeroed data follows its file's last map, so the object of the code is asked first. */
static void find_object(const struct moment *m, const struct location *location,
			struct datum *datum)
{
	struct dso *dso = location->key.dso;
	struct location_key place;

	if (dso && dso->object && !dso->object->is_module &&
	    dt_object__section_at(dso->object, datum->address - bias_of(m, location))) {
		datum->object = dso->object;
		datum->linked = datum->address - bias_of(m, location);
		return;
	}
	place = moment__locate(m, datum->address >> 63 ? 'k' : '.', datum->address);
	if (place.dso && place.dso->is_loaded && place.dso->object &&
	    !place.dso->object->is_module && dso__address(place.dso, place.offset, &datum->linked))
		datum->object = place.dso->object;
	else
		datum->linked = 0;
}

u32 moment__datum(const struct moment *m, const struct location *location, u64 address)
{
	struct profile *profile = m->profile;
	struct datum datum = { .address = address };

	if (!address)
		return 0;
	find_object(m, location, &datum);
	if (!(profile->options->needs & NEED_BYTE)) {
		u64 in_line = address % profile->session.file.cache_line;

		datum.address -= in_line;
		datum.linked -= datum.object ? in_line : 0;
	}
	return dt_table__number(&profile->data, &datum);
}
