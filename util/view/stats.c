// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/stats.h"

#include "view/output.h"

#define RULE "-----------------------------------------------------------\n"

static bool is_good(enum dt_verdict verdict)
{
	return verdict <= DT_STACK_CANARY;
}

static bool is_bad(enum dt_verdict verdict)
{
	return !is_good(verdict) && verdict != DT_NO_MEM_OPS;
}

static void print_totals(FILE *file, u64 total, u64 good, u64 bad)
{
	fprintf(file, "total %" PRIu64 ", ok %" PRIu64 " (%.1f%%), bad %" PRIu64 " (%.1f%%)\n",
		total, good, percent_of(good, total), bad, percent_of(bad, total));
}

struct verdict_count {
	u64 instructions, samples;
};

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
	struct verdict_count by_verdict[DT_VERDICTS] = { { 0 } }, tracked = { 0 };
	u64 total = 0, good = 0, bad = 0;

	dt_vec_for_each(location, &profile->locations) {
		const struct dt_answer *answer = &location->answer;

		if (!location->samples)
			continue;
		total++;
		good += is_good(answer->verdict);
		bad += is_bad(answer->verdict);
		by_verdict[answer->verdict].instructions++;
		by_verdict[answer->verdict].samples += location->samples;
		tracked.instructions += answer->is_tracked;
		tracked.samples += answer->is_tracked ? location->samples : 0;
	}
	fputs("Annotate data type stats:\n", file);
	print_totals(file, total, good, bad);
	fputs(RULE, file);
	for (int verdict = 0; verdict < DT_VERDICTS; verdict++) {
		if (!is_good(verdict) || profile->options->is_verbose)
			print_reason(file, profile, by_verdict[verdict], dt_verdict__name(verdict),
				     dt_verdict__meaning(verdict));
	}
	print_reason(file, profile, tracked, "insn_track",
		     "it has a type that was followed through the code");
	fputc('\n', file);
}

struct mnemonic_stat {
	u64 hash;
	const char *name;
	u64 good, bad;
};

static int compare_mnemonics(const void *left, const void *right)
{
	const struct mnemonic_stat *a = left, *b = right;
	int order = DT_COMPARE(b->good + b->bad, a->good + a->bad);

	return order ? order : strcmp(a->name, b->name);
}

void print_insn_stats(FILE *file, const struct profile *profile)
{
	struct dt_table by_name = DT_TABLE(struct mnemonic_stat, u64);
	u64 good = 0, bad = 0;

	dt_vec_for_each(location, &profile->locations) {
		const struct dt_answer *answer = &location->answer;
		u64 hash = dt_hash_text(0, answer->mnemonic);
		struct mnemonic_stat *stat;

		if (!answer->mnemonic[0] || answer->verdict == DT_NO_MEM_OPS)
			continue;
		stat = dt_table__findnew(&by_name, &hash);
		stat->name = answer->mnemonic;
		stat->good += is_good(answer->verdict);
		stat->bad += is_bad(answer->verdict);
		good += is_good(answer->verdict);
		bad += is_bad(answer->verdict);
	}
	if (by_name.count)
		qsort(by_name.records, by_name.count, sizeof(struct mnemonic_stat),
		      compare_mnemonics);
	fputs("Annotate Instruction stats\n", file);
	print_totals(file, good + bad, good, bad);
	fprintf(file, "\n  %-20s: %5s %5s\n" RULE, "Name/opcode", "Good", "Bad");
	dt_table_for_each(const struct mnemonic_stat, stat, &by_name) {
		fputs("  ", file);
		print_name(file, stat->name);
		fprintf(file, "%*s: %5" PRIu64 " %5" PRIu64 "\n", 20 - (int)strlen(stat->name), "",
			stat->good, stat->bad);
	}
	fputc('\n', file);
	dt_table__free(&by_name);
}
