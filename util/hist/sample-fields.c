// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/sample-fields.h"

#define NANOSECONDS 1000000000

static void add_name(struct dt_text *text, const char *name)
{
	dt_text__add_printable(text, name ? name : "");
}

static void add_time(struct dt_text *text, u64 time)
{
	if (time)
		dt_text__printf(text, "%" PRIu64 ".%06" PRIu64, time / NANOSECONDS,
				time % NANOSECONDS / 1000);
}

static void add_address(struct dt_text *text, u64 address)
{
	if (address)
		dt_text__printf(text, "0x%" PRIx64, address);
}

static void add_number(struct dt_text *text, s64 number)
{
	if (number >= 0)
		dt_text__printf(text, "%" PRId64, number);
}

static void add_build_id(struct dt_text *text, const struct dso *dso)
{
	char id[DT_BUILD_ID_TEXT];

	add_name(text, dso ? dt_build_id__format(&dso->build_id, id) : NULL);
}

static void add_line(struct dt_text *text, struct subject s)
{
	const struct dt_position *line = &s.location->line;

	if (!line->file)
		return;
	add_name(text, s.profile->options->shows_full_paths ? line->file : dt_basename(line->file));
	dt_text__printf(text, ":%d", line->line);
}

static const struct annotated_data_type *type_of(struct subject s)
{
	return s.location->data_type;
}

#define FIELD(name, how, ...)                                            \
	static void field_##name(struct dt_text *text, struct subject s, \
				 const struct logged_sample *sample)     \
	{                                                                \
		(void)s;                                                 \
		(void)sample;                                            \
		how(text, __VA_ARGS__);                                  \
	}

FIELD(time, add_time, sample->time)
FIELD(tod, add_time, session__time_of_day(s.profile->session, sample->time))
FIELD(host, add_name, s.profile->session->file.hostname)
FIELD(build_id, add_build_id, s.location->key.dso)
FIELD(event, add_name, s.profile->session->file.evlist.evsels.at[s.hit->event]->name)
FIELD(period, add_number, (s64)DT_MIN(sample->period, INT64_MAX))
FIELD(weight, add_number, (s64)DT_MIN(s.hit->weight, INT64_MAX))
FIELD(comm, add_name, s.hit->comm)
FIELD(pid, add_number, s.hit->thread->pid)
FIELD(tid, add_number, s.hit->thread->tid)
FIELD(cpu, add_number, s.hit->cpu)
FIELD(cgroup, add_name, machine__cgroup(&s.profile->session->machine, s.hit->cgroup))
FIELD(ip, add_address, sample->ip)
FIELD(dso, add_name, s.location->key.dso ? s.location->key.dso->path : NULL)
FIELD(sym, add_name, s.location->sampled.name)
FIELD(srcline, add_line, s)
FIELD(path, add_name, subject__path(s)->full_name)
FIELD(type, add_name, type_of(s)->name)
FIELD(offset, add_number,
      annotated_data_type__has_offsets(type_of(s)) ? (s64)s.location->answer.offset : -1)
FIELD(field, add_name, s.location->answer.field)
FIELD(cause, add_name, subject__cause(s))
FIELD(addr, add_address, sample->address)

static const struct sample_field all[] = {
	{ "time", 0, true, field_time },
	{ "tod", 0, true, field_tod },
	{ "host", 0, false, field_host },
	{ "build_id", 0, false, field_build_id },
	{ "event", 0, false, field_event },
	{ "period", 0, true, field_period },
	{ "weight", NEED_WEIGHT, true, field_weight },
	{ "comm", NEED_COMM, false, field_comm },
	{ "pid", NEED_THREAD, true, field_pid },
	{ "tid", NEED_THREAD, true, field_tid },
	{ "cpu", NEED_CPU, true, field_cpu },
	{ "cgroup", NEED_CGROUP, false, field_cgroup },
	{ "ip", 0, false, field_ip },
	{ "dso", 0, false, field_dso },
	{ "sym", NEED_SYMBOLS, false, field_sym },
	{ "srcline", NEED_LINES, false, field_srcline },
	{ "path", NEED_PATHS, false, field_path },
	{ "type", NEED_TYPES, false, field_type },
	{ "offset", NEED_TYPES, true, field_offset },
	{ "field", NEED_TYPES, false, field_field },
	{ "cause", NEED_CAUSES, false, field_cause },
	{ "addr", NEED_PATHS | NEED_ACCESSES, false, field_addr },
};

static bool change(sample_fields *fields, const char *word, struct dt_error *error)
{
	const char *name = word + !!strchr("+-", *word);
	const struct sample_field *field = NULL;
	DT_SCOPED_TEXT names = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < DT_COUNT(all); i++) {
		field = strcmp(all[i].name, name) ? field : &all[i];
		dt_text__printf(&names, "%s%s", i ? ", " : "", all[i].name);
	}
	if (!field)
		return dt_fail(error, "unknown field '%s'; the fields are %s", name, names.bytes);
	dt_vec_for_each(known, fields) {
		if (*known != field)
			fields->at[kept++] = *known;
	}
	fields->count = kept;
	if (*word != '-')
		dt_vec__add(fields, field);
	return true;
}

bool sample_fields__parse(sample_fields *fields, const char *list, struct dt_error *error)
{
	DT_SCOPED char *copy = dt_strdup(list);
	char *place;

	fields->count = *list == '+' || *list == '-' ? fields->count : 0;
	for (char *word = strtok_r(copy, ", ", &place); word; word = strtok_r(NULL, ", ", &place)) {
		if (!change(fields, word, error))
			return false;
	}
	return fields->count || dt_fail(error, "--fields needs at least one field, such as type");
}
