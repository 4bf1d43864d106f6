// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/address.h"

#include "record/sample-address.h"

static u64 bias_of(const struct sample_context *m, const struct location *location)
{
	u64 linked = 0;

	dso__address(location->key.dso, location->key.offset, &linked);
	return m->sample->ip - linked;
}

static u64 compute(const struct sample_context *m, const struct location *location)
{
	const struct dt_address_expr *expr = location->query.answer.address_expr;
	bool is_late = location->key.is_late;

	if (!expr || !perf_sample__has_timely_registers(m->sample, is_late) ||
	    (!is_late && location->query.answer.address != location->query.ip))
		return 0;
	return perf_sample__compute_address(m->sample, location->query.object->arch, expr,
					    expr->is_in_object ? bias_of(m, location) : 0);
}

/* `record` chose the instruction that stalled without debug info, and may have known less. */
static bool is_about_an_access(const struct perf_sample *sample, const struct location *location)
{
	const struct dt_answer *answer = &location->query.answer;

	if (!sample->is_exact && !location->key.is_late)
		return false;
	return answer->reads || answer->writes || !location->query.object;
}

u64 sample_context__address(const struct sample_context *m, const struct location *location)
{
	const struct dt_answer *answer = &location->query.answer;
	const struct perf_sample *sample = m->sample;
	struct accesses *accesses = &m->profile->accesses;
	u64 computed = 0, given = sample->addr;

	if (sample->marks & SAMPLE_COMPUTED) {
		computed = is_about_an_access(sample, location) ? given : 0;
		given = 0;
	} else if (sample->evsel->marks & EVENT_COMPUTES_ADDRESSES) {
		accesses->nr_checked += !!(sample->marks & SAMPLE_CHECKED);
		accesses->nr_differing += !!(sample->marks & SAMPLE_DIFFERS);
	} else if ((computed = compute(m, location)) && given) {
		accesses->nr_checked++;
		accesses->nr_differing += !perf_sample__agrees_with(sample, computed, answer->size);
	}
	accesses->nr_wanted += given || computed || answer->reads || answer->writes;
	accesses->nr_found += given || computed;
	return given ? given : computed;
}

static u32 number_of_space(struct profile *profile, u64 name)
{
	return dt_table__number(&profile->spaces, &name);
}

struct access sample_context__access(const struct sample_context *m, u64 address)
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
void sample_context__find_object(const struct sample_context *m, const struct location *location,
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
	place = sample_context__locate(m, datum->address >> 63 ? 'k' : '.', datum->address);
	if (place.dso && place.dso->is_loaded && place.dso->object &&
	    !place.dso->object->is_module && dso__address(place.dso, place.offset, &datum->linked))
		datum->object = place.dso->object;
	else
		datum->linked = 0;
}

u32 sample_context__datum(const struct sample_context *m, const struct location *location,
			  u64 address)
{
	struct profile *profile = m->profile;
	struct datum datum = { .address = address };

	if (!address)
		return 0;
	sample_context__find_object(m, location, &datum);
	if (!(profile->options->needs & NEED_BYTE)) {
		u64 in_line = address % profile->session.file.cache_line;

		datum.address -= in_line;
		datum.linked -= datum.object ? in_line : 0;
	}
	return dt_table__number(&profile->data, &datum);
}
