// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/sharing.h"

#include "cure/cure.h"

#include "view/output.h"
#include "view/phrases.h"

#define MIN_UNJUDGED 1.0 /* percent */
#define MAX_ACCESSORS 4	 /* named, without -v */

struct printer {
	FILE *file;
	const struct usage *usage;
	struct source_cache sources;
	bool shows_hitm;
};

static void add_users(struct printer *p, struct dt_text *line, const struct finding_field *shared)
{
	const struct map_symbol *code = profile__code_of(p->usage->profile, &shared->heaviest->key,
							 shared->heaviest->location);
	size_t most = p->usage->profile->options->is_verbose ? SIZE_MAX : MAX_ACCESSORS;
	struct source_line source;

	for (size_t i = 0; i < DT_MIN(shared->accessors.count, most); i++) {
		dt_text__add(line, i ? ", " : "by ");
		add_accessor(line, shared->accessors.at[i]);
	}
	if (shared->accessors.count > most)
		dt_text__printf(line, " and %zu more", shared->accessors.count - most);
	dt_text__add(line, "; most in ");
	add_code_place(line, code);
	if (find_own_source(&p->sources, p->usage->profile, code, &source)) {
		dt_text__add(line, " at ");
		dt_text__add_printable(line, dt_basename(source.path));
		dt_text__printf(line, ":%d", source.number);
	}
}

/* Bytes, a lock's insides and what has no type say less than the way to them. */
static bool is_told_by_path(const struct finding_field *shared)
{
	struct dt_type *type = shared->field->owner->type;

	return shared->path->kind >= DT_PATH_LOCAL && !shared->variable &&
	       (!type || !shared->field->name || dt_type__only_wraps(type));
}

static void print_field(struct printer *p, const struct finding_field *shared)
{
	DT_SCOPED_TEXT line = { 0 };
	int margin;

	dt_text__printf(&line, "  %8" PRIu64 " %8" PRIu64, sample_sum__reads(shared->sum),
			shared->sum.writes);
	if (p->shows_hitm)
		dt_text__printf(&line, " %8" PRIu64, shared->hitms);
	dt_text__add(&line, "  ");
	margin = (int)line.length;
	if (is_told_by_path(shared))
		dt_text__add_printable(&line, p->usage->profile->options->is_verbose ?
						      shared->path->full_name :
						      shared->path->name);
	else
		add_field(&line, shared->field);
	if (shared->variable) {
		dt_text__add(&line, " of variable ");
		dt_text__add_printable(&line, shared->variable);
	}
	dt_text__printf(&line, "\n%*s  ", margin, "");
	add_users(p, &line, shared);
	fprintf(p->file, "%s\n", line.bytes);
}

static void print_finding(struct printer *p, const struct finding *finding)
{
	struct cure cure = cure__of_finding(finding, p->usage);

	fprintf(p->file, "%s: %.2f%%, %" PRIu64 " samples", finding__title(finding),
		usage__percent(p->usage, finding->sum), finding->sum.samples);
	if (finding->nr_lines)
		fprintf(p->file, " in %" PRIu64 " cache line%s", finding->nr_lines,
			finding->nr_lines > 1 ? "s" : "");
	fprintf(p->file, "\n     Reads   Writes%s  Field\n", p->shows_hitm ? "     HITM" : "");
	dt_vec_for_each(shared, &finding->fields)
		print_field(p, shared);
	fprintf(p->file, "  Why: %s\n  Fix: %s\n\n", finding__grounds(finding), cure.words.bytes);
	dt_text__free(&cure.words);
}

static void print_heading(FILE *file, const struct sharing *sharing, const struct usage *usage)
{
	const struct accesses *accesses = &usage->profile->accesses;

	fprintf(file, "# Samples: %" PRIu64 ", threads or CPUs that touch data: %zu\n",
		usage->samples, sharing->nr_accessors);
	if (metric__caveat(usage->weighing.metric))
		fprintf(file, "# %s\n", metric__caveat(usage->weighing.metric));
	if (sharing->has_addresses)
		fprintf(file, "# Of the samples that touch memory, %.1f%% have a data address%s.\n",
			percent_of(accesses->nr_found, accesses->nr_wanted),
			sharing->has_hitm ? ", and some have HITM" : "");
	else
		fputs("# The samples have no data addresses, so these are suspects. 'perf data-type record' would settle them.\n",
		      file);
	if (accesses->nr_checked && usage->profile->options->is_verbose)
		fprintf(file,
			"# Of %" PRIu64
			" that have one from both their event and their registers, %" PRIu64
			" differ.\n",
			accesses->nr_checked, accesses->nr_differing);
	fputc('\n', file);
}

void print_sharing(FILE *file, const struct sharing *sharing, const struct usage *usage)
{
	struct printer p = { .file = file, .usage = usage, .shows_hitm = sharing->has_hitm };
	bool is_quiet = usage->profile->options->is_quiet, has_false = false;

	if (!is_quiet)
		print_heading(file, sharing, usage);
	dt_vec_for_each(finding, &sharing->findings) {
		has_false |= finding->kind == SHARING_FALSE;
		print_finding(&p, finding);
	}
	if (sharing->nr_dropped && !is_quiet)
		fprintf(file, "Findings below --percent-limit, and left out: %zu.\n",
			sharing->nr_dropped);
	else if (sharing->nr_accessors < 2 && !sharing->findings.count && !is_quiet)
		fputs("No false sharing was found, but fewer than two threads or CPUs have samples with a type.\n",
		      file);
	else if (!has_false && !is_quiet)
		fputs(sharing->findings.count ? "No false sharing was found.\n" :
						"No false sharing and no true sharing was found.\n",
		      file);
	if (sharing->near_miss.path && !sharing->findings.count && !is_quiet) {
		fputs("A close call: threads write ", file);
		print_name(file, sharing->near_miss.path->name);
		fprintf(file,
			" of objects that are only %" PRIu64
			" bytes apart. A line's border lay between them this time. To be safe, align each to a line.\n",
			sharing->near_miss.distance);
	}
	if (sharing->unjudged * 100 > MIN_UNJUDGED * usage->weight && !is_quiet)
		fprintf(file,
			"In %.1f%% of the samples, several threads or CPUs write a field of the same name. Only addresses can tell whether they share it.\n",
			100 * sharing->unjudged / usage->weight);
	source_cache__free(&p.sources);
}
