// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/sharing.h"

#include "view/phrases.h"

#define MOST_ACTORS 4 /* named, without -v */

struct printer {
	FILE *file;
	const struct usage *usage;
	struct source_cache sources;
	bool shows_hitm;
};

static void add_users(struct printer *p, struct dt_text *line, const struct party *party)
{
	const struct map_symbol *code = &party->heaviest->location->blamed;
	size_t most = p->usage->profile->options->is_verbose ? SIZE_MAX : MOST_ACTORS;
	struct source_line source;

	for (size_t i = 0; i < DT_MIN(party->actors.count, most); i++) {
		dt_text__add(line, i ? ", " : "by ");
		add_actor(line, party->actors.at[i]);
	}
	if (party->actors.count > most)
		dt_text__printf(line, " and %zu more", party->actors.count - most);
	dt_text__add(line, "; most in ");
	add_code_place(line, code);
	if (find_source(&p->sources, p->usage->profile, code->dso, code->address, &source)) {
		dt_text__add(line, " at ");
		dt_text__add_printable(line, dt_basename(source.path));
		dt_text__printf(line, ":%d", source.number);
	}
}

static void print_party(struct printer *p, const struct party *party)
{
	struct dt_text line = { 0 };
	int margin;

	dt_text__printf(&line, "  %8" PRIu64 " %8" PRIu64, heat__reads(party->heat),
			party->heat.writes);
	if (p->shows_hitm)
		dt_text__printf(&line, " %8" PRIu64, party->hitms);
	dt_text__add(&line, "  ");
	margin = (int)line.length;
	add_field(&line, party->field);
	if (party->variable) {
		dt_text__add(&line, " of variable ");
		dt_text__add_printable(&line, party->variable);
	}
	dt_text__printf(&line, "\n%*s  ", margin, "");
	add_users(p, &line, party);
	fprintf(p->file, "%s\n", line.bytes);
	dt_text__free(&line);
}

static void print_finding(struct printer *p, const struct finding *finding)
{
	fprintf(p->file, "%s: %.2f%%, %" PRIu64 " samples", finding__title(finding),
		usage__percent(p->usage, finding->heat), finding->heat.samples);
	if (finding->nr_lines)
		fprintf(p->file, " in %" PRIu64 " cache line%s", finding->nr_lines,
			finding->nr_lines > 1 ? "s" : "");
	fprintf(p->file, "\n     Reads   Writes%s  Field\n", p->shows_hitm ? "     HITM" : "");
	dt_vec_for_each(party, &finding->parties)
		print_party(p, party);
	fprintf(p->file, "  Why: %s\n  Fix: %s\n\n", finding__grounds(finding),
		finding__cure(finding));
}

void print_sharing(FILE *file, const struct sharing *sharing, const struct usage *usage)
{
	struct printer p = { .file = file, .usage = usage, .shows_hitm = sharing->has_hitm };
	bool is_quiet = usage->profile->options->is_quiet, has_false = false;

	if (!is_quiet)
		fprintf(file,
			"# Samples: %" PRIu64 ", threads or CPUs that touch data: %zu\n# %s\n\n",
			usage->samples, sharing->nr_actors,
			!sharing->has_addresses ?
				"The samples have no data addresses, so these are suspects. Memory samples would settle them." :
			sharing->has_hitm ? "The samples have data addresses and HITM." :
					    "The samples have data addresses, and no HITM.");
	dt_vec_for_each(finding, &sharing->findings) {
		has_false |= finding->kind == SHARING_FALSE;
		print_finding(&p, finding);
	}
	if (sharing->nr_dropped && !is_quiet)
		fprintf(file, "Findings below --percent-limit, and left out: %zu.\n",
			sharing->nr_dropped);
	else if (sharing->nr_actors < 2 && !sharing->findings.count && !is_quiet)
		fputs("No false sharing was found, but fewer than two threads or CPUs have samples with a type.\n",
		      file);
	else if (!has_false && !is_quiet)
		fputs(sharing->findings.count ? "No false sharing was found.\n" :
						"No false sharing and no true sharing was found.\n",
		      file);
	source_cache__free(&p.sources);
}
