// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/address.h"

#include "record/sample-address.h"

static u64 bias_of(const struct sample_context *at)
{
	u64 linked = 0;

	dso__address(at->location.dso, at->location.offset, &linked);
	return at->sample->ip - linked;
}

static u64 compute(const struct sample_context *at)
{
	const struct dt_address_expr *expr = at->query->answer.address_expr;
	bool is_late = at->location.is_late;

	if (!expr || !perf_sample__has_timely_registers(at->sample, is_late) ||
	    (!is_late && at->query->answer.address != at->query->ip))
		return 0;
	return perf_sample__compute_address(at->sample, at->query->object->arch, expr,
					    expr->is_in_object ? bias_of(at) : 0);
}

/* `record` chose the instruction that stalled without debug info, and may have known less. */
static bool is_about_an_access(const struct sample_context *at)
{
	const struct dt_answer *answer = &at->query->answer;

	if (!at->sample->is_exact && !at->location.is_late)
		return false;
	return answer->reads || answer->writes || !at->query->object;
}

u64 sample_context__address(const struct sample_context *at)
{
	const struct dt_answer *answer = &at->query->answer;
	const struct perf_sample *sample = at->sample;
	struct accesses *accesses = &at->counts->accesses;
	u64 computed = 0, given = sample->addr;

	if (sample->marks & SAMPLE_COMPUTED) {
		computed = is_about_an_access(at) ? given : 0;
		given = 0;
	} else if (sample->evsel->marks & EVENT_COMPUTES_ADDRESSES) {
		accesses->nr_checked += !!(sample->marks & SAMPLE_CHECKED);
		accesses->nr_differing += !!(sample->marks & SAMPLE_DIFFERS);
	} else if ((computed = compute(at)) && given) {
		accesses->nr_checked++;
		accesses->nr_differing += !perf_sample__agrees_with(sample, computed, answer->size);
	}
	accesses->nr_wanted += given || computed || answer->reads || answer->writes;
	accesses->nr_found += given || computed;
	return given ? given : computed;
}

struct access sample_context__access(const struct sample_context *at, u64 address)
{
	struct access access = { .address = address,
				 .time = at->when,
				 .space = KERNEL_SPACE,
				 .marks = (u8)at->sample->marks };
	const struct map *shared;

	if (address >> 63)
		return access;
	/* The names of files are odd, and so are never those of processes. */
	shared = maps__find_shared(at->thread->maps, address, at->when);
	access.space = dt_table__number(
		&at->counts->spaces,
		&(u64){ shared ? shared->shared_file : (uintptr_t)at->thread->maps });
	access.is_shared = shared;
	if (shared)
		access.address += shared->shared_offset - shared->start;
	return access;
}

/* Zeroed data follows its file's last map, so the object of the code is asked first. */
void sample_context__find_object(const struct sample_context *at, struct datum *datum)
{
	struct dso *dso = at->location.dso;
	struct location_key place;

	if (dso && dso->object && !dso->object->is_module &&
	    dt_object__section_at(dso->object, datum->address - bias_of(at))) {
		datum->object = dso->object;
		datum->linked = datum->address - bias_of(at);
		return;
	}
	place = sample_context__locate(at, datum->address >> 63 ? 'k' : '.', datum->address);
	if (place.dso && place.dso->is_loaded && place.dso->object &&
	    !place.dso->object->is_module && dso__address(place.dso, place.offset, &datum->linked))
		datum->object = place.dso->object;
	else
		datum->linked = 0;
}

u32 sample_context__datum(const struct sample_context *at, u64 address)
{
	struct datum datum = { .address = address };

	if (!address)
		return 0;
	sample_context__find_object(at, &datum);
	if (!(at->counts->needs & NEED_BYTE)) {
		u64 in_line = address % at->resolver->session->file.cache_line;

		datum.address -= in_line;
		datum.linked -= datum.object ? in_line : 0;
	}
	return dt_table__number(&at->counts->data, &datum);
}
