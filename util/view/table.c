// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/table.h"

#define INDENT 3 /* for each level of a hierarchy */
#define PERCENT_WIDTH 8
#define COUNT_WIDTH 12

struct laid_column {
	struct column column;
	const char *header;
	int width;
	int member_width; /* of a number, for one event */
};

struct table {
	FILE *file;
	const struct hists *hists;
	const struct table_options *options;
	const char *separator;
	struct laid_column columns[MAX_COLUMNS];
	unsigned int count;
	struct namesakes namesakes;
	struct dt_text line;
};

static u64 total_of(const struct table *t, unsigned int member)
{
	return hists__total(t->hists, member, &t->options->limits);
}

static struct laid_column lay_out(const struct table *t, struct column column, int wanted)
{
	static const char *const headers[] = {
		[NUMBER_OVERHEAD] = "Overhead", [NUMBER_CHILDREN] = "Children",
		[NUMBER_KERNEL] = "sys",	[NUMBER_USER] = "usr",
		[NUMBER_SAMPLES] = "Samples",	[NUMBER_PERIOD] = "Period"
	};
	struct laid_column laid = { column,
				    column.key ? column.key->header : headers[column.number],
				    wanted, 0 };

	if (!column.key) {
		int usual = column.number >= NUMBER_SAMPLES ? COUNT_WIDTH : PERCENT_WIDTH;
		int events = (int)t->hists->group->count;

		if (column.number == NUMBER_OVERHEAD && hists__has_children(t->hists))
			laid.header = "Self";
		laid.member_width = wanted ? wanted : usual;
		laid.width = DT_MAX(laid.member_width,
				    events > 1 ? usual * events : (int)strlen(laid.header));
	} else if (!wanted) {
		laid.width = DT_MAX(column.key->width, (int)strlen(laid.header));
		for (size_t i = 0; column.key->measure && i < t->hists->all.count; i++) {
			int width = column.key->measure(t->hists->all.at[i]->subject,
							t->options->is_verbose);

			laid.width = DT_MAX(laid.width, width);
		}
	}
	return laid;
}

static void add_number(struct table *t, const struct laid_column *laid,
		       const struct hist_entry *entry)
{
	int width = t->options->separator ? 0 : laid->member_width;

	for (unsigned int i = 0; i < t->hists->group->count; i++) {
		u64 value = stat_entry__value(&entry->stats[i], laid->column.number);

		if (laid->column.number >= NUMBER_SAMPLES)
			dt_text__printf(&t->line, " %*" PRIu64, DT_MAX(width - 1, 0), value);
		else
			dt_text__printf(&t->line, " %*.2f%%", DT_MAX(width - 2, 0),
					percent_of(value, total_of(t, i)));
	}
}

static void add_cell(struct table *t, const struct laid_column *laid,
		     const struct hist_entry *entry, bool is_padded)
{
	struct cell cell = { &t->line, laid->width, entry->stats[0].samples, t->options->is_verbose,
			     &t->namesakes };
	size_t start = t->line.length;

	if (laid->column.number) {
		add_number(t, laid, entry);
	} else {
		laid->column.key->print(entry->subject, &cell);
		/* As in perf, so that a name cannot add a column. */
		for (char *at = t->line.bytes + start;
		     t->options->separator && *t->separator && (at = strchr(at, *t->separator));
		     at++)
			*at = '.';
	}
	if (is_padded)
		dt_text__pad(&t->line, start + (size_t)laid->width);
}

static void end_line(struct table *t)
{
	dt_text__add(&t->line, "\n");
	fwrite(t->line.bytes, 1, t->line.length, t->file);
	dt_text__cut(&t->line, 0);
}

static void add_dots(struct table *t, size_t count)
{
	size_t start = t->line.length;

	dt_text__pad(&t->line, start + count);
	memset(t->line.bytes + start, '.', count);
}

static void add_header(struct table *t, const struct laid_column *laid)
{
	dt_text__printf(&t->line, laid->column.key ? "%-*.*s" : "%*.*s", laid->width, laid->width,
			laid->header);
}

static void print_flat_header(struct table *t)
{
	for (unsigned int i = 0; i < t->count; i++) {
		dt_text__add(&t->line, i ? t->separator : "# ");
		add_header(t, &t->columns[i]);
	}
	end_line(t);
	if (t->options->separator)
		return;
	for (unsigned int i = 0; i < t->count; i++) {
		dt_text__add(&t->line, i ? t->separator : "# ");
		add_dots(t, (size_t)t->columns[i].width);
	}
	end_line(t);
	fputs("#\n", t->file);
}

static void print_flat(struct table *t)
{
	dt_vec_for_each(entry, &t->hists->root.below) {
		if (!hist_entry__is_shown(*entry, (size_t)(entry - t->hists->root.below.at),
					  &t->options->limits))
			continue;
		for (unsigned int i = 0; i < t->count; i++) {
			if (i || !t->options->separator)
				dt_text__add(&t->line, t->separator);
			add_cell(t, &t->columns[i], *entry, i + 1 < t->count);
		}
		end_line(t);
		print_callchain(t->file, *entry, total_of(t, 0), &t->options->chains);
		if (ferror(t->file))
			return;
	}
}

static unsigned int count_levels(const struct table *t)
{
	return t->hists->format->keys.count;
}

/* How far the deepest level is indented, which the others make up for after their numbers. */
static size_t hierarchy_slack(const struct table *t)
{
	return t->options->separator || !count_levels(t) ? 0 :
							   (size_t)(count_levels(t) - 1) * INDENT;
}

static const struct laid_column *column_of_level(const struct table *t, unsigned int level)
{
	const struct laid_column *laid = t->columns;

	while (laid->column.key != t->hists->format->keys.at[level].key)
		laid++;
	return laid;
}

static void print_hierarchy_header(struct table *t)
{
	size_t numbers, keys, widest = 0;

	dt_text__printf(&t->line, "# %*s", (int)hierarchy_slack(t), "");
	for (unsigned int i = 0; i < t->count; i++) {
		if (t->columns[i].column.number) {
			add_header(t, &t->columns[i]);
			dt_text__add(&t->line, t->separator);
		}
	}
	numbers = t->line.length;
	for (unsigned int level = 0; level < count_levels(t); level++) {
		const struct laid_column *laid = column_of_level(t, level);

		dt_text__printf(&t->line, "%s%s", level ? " / " : "",
				laid->header + strspn(laid->header, " "));
		widest = DT_MAX(widest, (size_t)(level * INDENT + laid->width));
	}
	keys = t->line.length - numbers;
	end_line(t);
	dt_text__add(&t->line, "# ");
	add_dots(t, numbers - DT_MIN(numbers, strlen("# ") + strlen(t->separator)));
	dt_text__add(&t->line, t->separator);
	add_dots(t, DT_MAX(keys, widest));
	end_line(t);
	fputs("#\n", t->file);
}

static int notice_margin(const struct table *t, unsigned int level)
{
	int margin = 2 + (t->options->separator ? 0 : (int)(hierarchy_slack(t) + level * INDENT));

	for (unsigned int i = 0; i < t->count; i++)
		margin += t->columns[i].column.number ? t->columns[i].width + 2 : 0;
	return margin;
}

static void print_level(struct table *t, const struct hist_entry *parent, unsigned int level)
{
	bool has_shown = false;

	dt_vec_for_each(entry, &parent->below) {
		bool is_first = true;
		size_t key;

		if (!hist_entry__is_shown(*entry, (size_t)(entry - parent->below.at),
					  &t->options->limits))
			continue;
		has_shown = true;
		dt_text__pad(&t->line, (size_t)level * INDENT);
		for (unsigned int i = 0; i < t->count; i++) {
			if (!t->columns[i].column.number)
				continue;
			if (!is_first || !t->options->separator)
				dt_text__add(&t->line, t->separator);
			add_cell(t, &t->columns[i], *entry, true);
			is_first = false;
		}
		dt_text__printf(&t->line, "%*s%s", (int)hierarchy_slack(t), "", t->separator);
		key = t->line.length;
		add_cell(t, column_of_level(t, level), *entry, false);
		for (char *start = t->line.bytes + key; *start == ' '; t->line.length--)
			memmove(start, start + 1, t->line.length - key);
		end_line(t);
		if (level + 1 < count_levels(t))
			print_level(t, *entry, level + 1);
		else
			print_callchain(t->file, *entry, total_of(t, 0), &t->options->chains);
	}
	if (!has_shown && level)
		fprintf(t->file, "%*sno entry >= %.2f%%\n", notice_margin(t, level), "",
			t->options->limits.percent);
}

/* In a hierarchy, a row has only the key of its level, and else all of them. */
static bool lists_type(const struct table *t, unsigned int level)
{
	for (unsigned int i = 0; i < count_levels(t); i++) {
		if ((i == level || !t->hists->is_hierarchy) &&
		    t->hists->format->keys.at[i].key->names_type)
			return true;
	}
	return false;
}

static void add_listed_types(struct table *t, const struct hist_entry *parent, unsigned int level)
{
	bool has_type = lists_type(t, level);

	dt_vec_for_each(entry, &parent->below) {
		if (!hist_entry__is_shown(*entry, (size_t)(entry - parent->below.at),
					  &t->options->limits))
			continue;
		if (has_type)
			namesakes__add(&t->namesakes, (*entry)->subject.location);
		if ((*entry)->below.count)
			add_listed_types(t, *entry, level + 1);
	}
}

void print_table(FILE *file, const struct hists *hists, const struct table_options *options)
{
	struct table t = { .file = file,
			   .hists = hists,
			   .options = options,
			   .separator = options->separator ? options->separator : "  " };
	const struct columns *shown = &hists->format->shown;
	bool is_hierarchy = options->is_hierarchy && count_levels(&t);

	for (unsigned int i = 0; i < shown->count; i++) {
		if (is_hierarchy || !columns__has(&options->elided, shown->at[i]))
			t.columns[t.count++] = lay_out(&t, shown->at[i], options->widths[i]);
	}
	add_listed_types(&t, &hists->root, 0);
	namesakes__label(&t.namesakes);
	if (!options->is_quiet)
		(is_hierarchy ? print_hierarchy_header : print_flat_header)(&t);
	if (is_hierarchy)
		print_level(&t, &hists->root, 0);
	else
		print_flat(&t);
	namesakes__free(&t.namesakes);
	dt_text__free(&t.line);
}
