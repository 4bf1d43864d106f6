// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/format.h"

#include <strings.h>

#define PERFS_OTHER_KEYS                                                                                                          \
	"latency latency_children overhead_guest_sys overhead_guest_us weight1 weight2 weight3 ins_lat local_ins_lat retire_lat " \
	"local_retire_lat p_stage_cyc local_p_stage_cyc cache memory dtlb comm_nodigit parent socket transaction trace dso_size " \
	"cgroup_id ipc_null code_page_size addr simd parallelism dso_from dso_to symbol_from symbol_to mispredict abort "         \
	"in_tx cycles srcline_from srcline_to ipc_lbr addr_from addr_to callchain_branch_predicted callchain_branch_abort "       \
	"callchain_branch_cycles dso_daddr symbol_iaddr phys_daddr data_page_size blocked"

static const char *const number_names[] = {
	[NUMBER_OVERHEAD] = "overhead",	  [NUMBER_CHILDREN] = "overhead_children",
	[NUMBER_KERNEL] = "overhead_sys", [NUMBER_USER] = "overhead_us",
	[NUMBER_SAMPLES] = "sample",	  [NUMBER_PERIOD] = "period",
};

bool columns__has(const struct columns *columns, struct column column)
{
	for (unsigned int i = 0; i < columns->count; i++) {
		if (columns->at[i].number == column.number && columns->at[i].key == column.key)
			return true;
	}
	return false;
}

/* There are fewer distinct columns than there is room for. */
static void add(struct columns *columns, struct column column)
{
	if (!columns__has(columns, column))
		columns->at[columns->count++] = column;
}

static void add_all(struct columns *columns, const struct columns *more)
{
	for (unsigned int i = 0; i < more->count; i++)
		add(columns, more->at[i]);
}

static bool add_named(struct columns *columns, const char *name, const char *option,
		      struct dt_error *error)
{
	struct column column = { NUMBER_NONE, sort_key__find(name) };
	DT_SCOPED_TEXT known = { 0 };

	for (enum number number = NUMBER_PERIOD; !column.key && number > NUMBER_NONE; number--) {
		if (!strncasecmp(name, number_names[number], strlen(name)))
			column.number = number;
	}
	if (column.key || column.number) {
		add(columns, column);
		return true;
	}
	sort_key__list(&known);
	dt_error__set(error, "%s %s key '%s'; the keys are overhead, sample, period, %s",
		      dt_is_one_of(name, PERFS_OTHER_KEYS) ? "no support for perf's" : "unknown",
		      option, name, dt_text__get(&known));
	return false;
}

static bool add_list(struct columns *columns, const char *list, const char *option,
		     struct dt_error *error)
{
	char *copy = dt_strdup(list), *place, *name = strtok_r(copy, ", {}", &place);
	bool ok = name || dt_fail(error, "%s needs at least one key, such as type", option);

	for (; name && ok; name = strtok_r(NULL, ", {}", &place))
		ok = add_named(columns, name, option, error);
	free(copy);
	return ok;
}

/* A list that starts with + adds to the default. */
static bool replaces(const char *list)
{
	return list && list[0] != '+';
}

static void add_default_numbers(struct format *format, const struct format_options *options)
{
	if (options->shows_children)
		add(&format->shown, (struct column){ NUMBER_CHILDREN, NULL });
	add(&format->shown, (struct column){ NUMBER_OVERHEAD, NULL });
	format->order = format->shown;
	for (enum number number = NUMBER_KERNEL; options->shows_modes && number <= NUMBER_USER;
	     number++)
		add(&format->shown, (struct column){ number, NULL });
	if (options->shows_samples)
		add(&format->shown, (struct column){ NUMBER_SAMPLES, NULL });
	if (options->shows_period)
		add(&format->shown, (struct column){ NUMBER_PERIOD, NULL });
}

void format__add_key(struct format *format, const char *name)
{
	struct column column = { NUMBER_NONE, sort_key__find(name) };

	add(&format->shown, column);
	add(&format->order, column);
	add(&format->keys, column);
	format->needs |= column.key->needs;
}

bool format__parse(struct format *format, const struct format_options *options,
		   struct dt_error *error)
{
	const char *sort = options->sort, *fields = options->fields;
	struct columns keys = { 0 };

	*format = (struct format){ .first_member = options->first_member };
	if (!replaces(fields))
		add_default_numbers(format, options);
	/* As in perf, `-s time,overhead` goes by time first. */
	if (sort && !add_list(&keys, sort + !replaces(sort), "--sort", error))
		return false;
	if (columns__has(&keys, (struct column){ NUMBER_OVERHEAD, NULL }))
		format->order.count = 0;
	if (!replaces(sort) && (sort || !replaces(fields)))
		add_list(&format->order, options->default_sort, "--sort", error);
	add_all(&format->order, &keys);
	if (fields && !add_list(&format->shown, fields + !replaces(fields), "--fields", error))
		return false;
	add_all(&format->shown, &format->order);
	add_all(&format->order, &format->shown);
	for (unsigned int i = 0; i < format->order.count; i++) {
		struct column column = format->order.at[i];

		if (column.key)
			add(&format->keys, column);
		format->needs |= column.key			  ? column.key->needs :
				 column.number == NUMBER_CHILDREN ? NEED_CHAINS :
								    0;
	}
	return true;
}
