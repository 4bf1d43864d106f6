// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/filter.h"

#include "base/lines.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>

#define FILE_PREFIX "file://"
#define NANOSECONDS 1000000000
#define WHOLE 1000000

static bool add_lines(struct name_list *list, const char *path, struct dt_error *error)
{
	struct lines reader = lines__read(fopen(path, "re"));
	bool ok;

	for (const char *line; (line = lines__next(&reader));)
		dt_vec__add(&list->names, dt_strdup(line));
	ok = !reader.has_failed ||
	     dt_fail(error, "cannot open the list of names %s: %s", path, strerror(errno));
	free(reader.text);
	return ok && (!reader.is_binary || dt_fail(error, "%s " NOT_TEXT, path));
}

bool name_list__parse(struct name_list *list, const char *text, struct dt_error *error)
{
	char *copy = dt_strdup(text), *place;
	bool ok = true;

	for (char *name = strtok_r(copy, ",", &place); name && ok;
	     name = strtok_r(NULL, ",", &place)) {
		if (dt_starts_with(name, FILE_PREFIX))
			ok = add_lines(list, name + strlen(FILE_PREFIX), error);
		else
			dt_vec__add(&list->names, dt_strdup(name));
	}
	free(copy);
	return ok;
}

bool name_list__passes(const struct name_list *list, const char *name)
{
	dt_vec_for_each(listed, &list->names) {
		if (!strcmp(*listed, name))
			return true;
	}
	return !list->names.count;
}

/* A decimal number times `unit`, a power of ten, without the rounding of floating point. */
static bool take_decimal(const char **text, u64 unit, u64 *value)
{
	const char *at = *text;

	for (*value = 0; isdigit((u8)*at); at++) {
		if (__builtin_mul_overflow(*value, 10, value) ||
		    __builtin_add_overflow(*value, (u64)(*at - '0') * unit, value))
			return false;
	}
	if (at == *text)
		return false;
	if (*at == '.' && unit > 1) {
		for (at++; isdigit((u8)*at); at++)
			*value += (u64)(*at - '0') * (unit /= 10);
	}
	*text = at;
	return true;
}

static bool take(const char **text, char wanted)
{
	bool is_there = **text == wanted;

	*text += is_there;
	return is_there;
}

static bool take_interval(const char **text, struct interval *interval)
{
	if (!take_decimal(text, 1, &interval->first))
		return false;
	interval->last = interval->first;
	return !take(text, '-') || take_decimal(text, 1, &interval->last);
}

static bool take_times(const char **text, struct interval *interval)
{
	*interval = (struct interval){ 0, UINT64_MAX };
	if (**text != ',' && !take_decimal(text, NANOSECONDS, &interval->first))
		return false;
	return !take(text, ',') || !**text || **text == ' ' ||
	       take_decimal(text, NANOSECONDS, &interval->last);
}

static bool take_share(const char **text, struct interval *interval)
{
	u64 size, nth = 1;

	if (!take_decimal(text, WHOLE / 100, &size) || !take(text, '%') || size > WHOLE)
		return false;
	if (take(text, '-')) {
		interval->first = size;
		return take_decimal(text, WHOLE / 100, &interval->last) && take(text, '%') &&
		       interval->last <= WHOLE;
	}
	if (take(text, '/') && (!take_decimal(text, 1, &nth) || !nth || nth > WHOLE))
		return false;
	*interval = (struct interval){ size * (nth - 1), size * nth };
	return interval->last <= WHOLE;
}

static bool take_all(struct interval_list *list, const char *text, char separator,
		     bool (*take_one)(const char **text, struct interval *interval))
{
	struct interval interval;

	do {
		if (!take_one(&text, &interval) || interval.first > interval.last)
			return false;
		dt_vec__add(&list->intervals, interval);
	} while (take(&text, separator));
	return !*text;
}

bool interval_list__parse(struct interval_list *list, const char *text, const char *option,
			  struct dt_error *error)
{
	return take_all(list, text, ',', take_interval) ||
	       dt_fail(error, "%s cannot use '%s'; give numbers such as 0,2-3", option, text);
}

bool interval_list__passes(const struct interval_list *list, u64 value)
{
	dt_vec_for_each(interval, &list->intervals) {
		if (value >= interval->first && value <= interval->last)
			return true;
	}
	return !list->intervals.count;
}

bool filter__parse_time(struct filter *filter, const char *text, struct dt_error *error)
{
	filter->time_text = text;
	if (strchr(text, '%') ? take_all(&filter->shares, text, ',', take_share) :
				take_all(&filter->times, text, ' ', take_times))
		return true;
	return dt_fail(
		error,
		"--time cannot use '%s'; give START,STOP in seconds, or a share such as 10%%/2 or 0%%-10%%",
		text);
}

static u64 time_at(u64 first, u64 last, u64 share)
{
	return first + (u64)((unsigned __int128)(last - first) * share / WHOLE);
}

void filter__set_time_span(struct filter *filter, u64 first, u64 last)
{
	/* Neighbouring shares must not both have the moment between them. */
	dt_vec_for_each(share, &filter->shares.intervals)
		dt_vec__add(&filter->times.intervals,
			    (struct interval){ time_at(first, last, share->first),
					       time_at(first, last, share->last) -
						       (share->last < WHOLE) });
}

static void free_names(struct name_list *list)
{
	dt_vec_for_each(name, &list->names)
		free(*name);
	dt_vec__free(&list->names);
}

void filter__free(struct filter *filter)
{
	free_names(&filter->dsos);
	free_names(&filter->symbols);
	free_names(&filter->comms);
	free_names(&filter->paths);
	dt_vec__free(&filter->cpus.intervals);
	dt_vec__free(&filter->pids.intervals);
	dt_vec__free(&filter->tids.intervals);
	dt_vec__free(&filter->times.intervals);
	dt_vec__free(&filter->shares.intervals);
}
