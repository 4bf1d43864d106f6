// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/stats.h"

#include "hist/coverage.h"
#include "view/output.h"

#define RULE "-----------------------------------------------------------\n"

static void print_totals(FILE *file, u64 total, u64 good, u64 bad)
{
	fprintf(file, "total %" PRIu64 ", ok %" PRIu64 " (%.1f%%), bad %" PRIu64 " (%.1f%%)\n",
		total, good, percent_of(good, total), bad, percent_of(bad, total));
}

static void print_reason(FILE *file, const struct profile *profile, struct verdict_count tally,
			 const char *name, const char *meaning)
{
	if (!tally.instructions)
		return;
	fprintf(file, "%10" PRIu64 " : %s", tally.instructions, name);
	if (profile->options->is_verbose)
		fprintf(file, " (%" PRIu64 " samples): %s", tally.samples, meaning);
	fputc('\n', file);
}

void print_type_stats(FILE *file, const struct profile *profile)
{
	struct verdict_counts counts = profile__count_verdicts(profile);

	fputs("Annotate data type stats:\n", file);
	print_totals(file, counts.total, counts.good, counts.bad);
	fputs(RULE, file);
	for (int verdict = 0; verdict < DT_VERDICTS; verdict++) {
		if (verdict > DT_STACK_CANARY || profile->options->is_verbose)
			print_reason(file, profile, counts.by_verdict[verdict],
				     dt_verdict__name(verdict), dt_verdict__meaning(verdict));
	}
	print_reason(file, profile, counts.tracked, "insn_track",
		     "it has a type that was followed through the code");
	fputc('\n', file);
}

void print_insn_stats(FILE *file, const struct profile *profile)
{
	struct mnemonic_count all;
	DT_SCOPED_TABLE by_name = profile__count_mnemonics(profile, &all);

	fputs("Annotate Instruction stats\n", file);
	print_totals(file, all.good + all.bad, all.good, all.bad);
	fprintf(file, "\n  %-20s: %5s %5s\n" RULE, "Name/opcode", "Good", "Bad");
	dt_table_for_each(const struct mnemonic_count, stat, &by_name) {
		fputs("  ", file);
		print_name(file, stat->name);
		fprintf(file, "%*s: %5" PRIu64 " %5" PRIu64 "\n", 20 - (int)strlen(stat->name), "",
			stat->good, stat->bad);
	}
	fputc('\n', file);
}
