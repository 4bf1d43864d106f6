// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses how many rows fit the screen, and how much is said of each. */
#include "view/summary.h"

#include "view/diagnosis.h"
#include "view/phrases.h"

/* A screen has 40 lines. One is left for the command, and one for the prompt. */
#define HEIGHT 38
#define MIN_NOTE_LINES 3
#define MAX_NOTE_LINES 10
#define MAX_WORDS (4 * (SUMMARY_WIDTH - 2 * strlen(SUMMARY_MARGIN)))
/* So many findings, and so many of the hot other rows, are shown before anything else gets room. */
#define SURE_FINDINGS 6
#define SURE_OTHERS 3
#define MIN_PERCENT 1.0
#define HOT_PERCENT 3.0

typedef DT_VEC(struct summary_row *) row_list;

/* How much is said of a row that is no finding. */
enum detail {
	DETAIL_NAME,
	DETAIL_CODE,
	DETAIL_GROUNDS,
};

/* The first so many of the two lists. */
struct choice {
	size_t nr_findings, nr_others;
	enum detail detail;
};

struct printer {
	const struct summary *summary;
	bool is_verbose;
	struct source_cache sources;
	row_list findings, others;
	struct dt_text heading, ending;
};

static double percent_of_row(const struct printer *p, const struct summary_row *row)
{
	return usage__percent(&p->summary->seen->usage, row->sum);
}

static size_t count_lines(const struct dt_text *text)
{
	size_t count = 0;

	for (size_t i = 0; i < text->length; i++)
		count += text->bytes[i] == '\n';
	return count;
}

/* The first line starts with the label, and the others below where that ends. */
static void add_wrapped(struct dt_text *screen, const char *label, const char *words)
{
	size_t margin = strlen(label);

	for (const char *at = words; *at; at += strspn(at, " "), label = "") {
		DT_SCOPED_TEXT part = { 0 };
		const char *space;

		dt_text__add(&part, at);
		dt_text__cut(&part, SUMMARY_WIDTH - margin);
		if (at[part.length] && at[part.length] != ' ' && (space = strrchr(part.bytes, ' ')))
			dt_text__cut(&part, (size_t)(space - part.bytes));
		dt_text__printf(screen, "%-*s%s\n", (int)margin, label, part.bytes);
		at += part.length;
	}
}

/* It empties the words. */
static void add_paragraph(struct dt_text *screen, const char *margin, struct dt_text *words)
{
	add_wrapped(screen, margin, dt_text__get(words));
	dt_text__free(words);
}

static void add_heading(const struct summary *summary, struct dt_text *screen)
{
	static const char *const names[SHARES] = { "named data", "stack", "no memory", "unknown" };
	const struct usage *usage = &summary->seen->usage;

	add_wrapped(screen, "", summary->overview.bytes);
	if (!summary->options->is_verbose)
		return;
	dt_text__printf(screen, "%s:", metric__heading(usage->weighing.metric));
	for (enum share share = 0; share < SHARES; share++)
		dt_text__printf(screen, "%s %.1f%% %s", share ? "," : "",
				usage__percent(usage, summary->shares[share]), names[share]);
	dt_text__add(screen, "\n");
}

static void add_first_line(struct printer *p, struct dt_text *screen, struct summary_row *row,
			   const struct dt_text *line)
{
	summary_row__describe(row, p->summary->seen, &p->sources);
	dt_text__printf(screen, "%5.1f%%  %s", percent_of_row(p, row),
			line->bytes + strlen(SUMMARY_MARGIN));
}

/* Words that an earlier finding has are not said again. */
static void add_finding(struct printer *p, struct dt_text *screen, struct summary_row *row,
			struct dt_map *said)
{
	const struct summary_row *earlier;
	struct dt_text words = { 0 };
	u64 key;

	add_first_line(p, screen, row, &row->title);
	dt_text__add(screen, row->place.bytes);
	key = dt_hash_text(0, dt_text__get(&row->remedy));
	earlier = dt_map__get(said, key);
	dt_text__printf(&words, "%s%s", dt_text__get(&row->origin), dt_text__get(&row->grounds));
	if (earlier)
		dt_text__printf(&words, " Its cure is that of the %.1f%% above.",
				percent_of_row(p, earlier));
	else if (row->remedy.length)
		dt_text__printf(&words, " %s", row->remedy.bytes);
	if (!earlier && row->remedy.length > SUMMARY_WIDTH / 2)
		dt_map__set(said, key, row);
	dt_text__cut(&words, p->is_verbose ? words.length : row->origin.length + MAX_WORDS);
	add_paragraph(screen, SUMMARY_MARGIN, &words);
	if (p->is_verbose ||
	    (row->is_sharing ?
		     !dt_map__get(said, 0) :
		     !row->has_long_command && (row->has_command || row == p->findings.at[0])))
		dt_text__add(screen, row->command.bytes);
	if (row->is_sharing)
		dt_map__set(said, 0, p);
}

static void add_other(struct printer *p, struct dt_text *screen, struct summary_row *row,
		      enum detail detail)
{
	struct dt_text words = { 0 };

	add_first_line(p, screen, row, detail == DETAIL_NAME ? &row->title_with_code : &row->title);
	if (detail >= DETAIL_CODE)
		dt_text__add(screen, row->place.bytes);
	if (detail < DETAIL_GROUNDS)
		return;
	if (row->grounds.length)
		dt_text__printf(&words, "%s%s", dt_text__get(&row->origin), row->grounds.bytes);
	add_paragraph(screen, SUMMARY_MARGIN, &words);
	if (row->has_command && !row->has_long_command)
		dt_text__add(screen, row->command.bytes);
}

static struct dt_text make_screen(struct printer *p, struct choice choice)
{
	struct dt_text screen = { 0 };
	DT_SCOPED_MAP said = { 0 };

	dt_text__printf(&screen, "%s%s", p->heading.bytes, choice.nr_findings ? "\n" : "");
	for (size_t i = 0; i < choice.nr_findings; i++)
		add_finding(p, &screen, p->findings.at[i], &said);
	dt_text__add(&screen, dt_text__get(&p->ending));
	dt_text__add(&screen, choice.nr_others ? "\n" : "");
	for (size_t i = 0; i < choice.nr_others; i++)
		add_other(p, &screen, p->others.at[i], choice.detail);
	if (!choice.nr_findings && !p->summary->shares[SHARE_NAMED].samples)
		dt_text__add(&screen, "\nNo sample is on data that has a name.\n");
	return screen;
}

static size_t height_of(struct printer *p, struct choice choice)
{
	DT_SCOPED_TEXT screen = make_screen(p, choice);

	return count_lines(&screen);
}

/* One row more: the heavier of the next two. Returns false if there is none. */
static bool grow(const struct printer *p, struct choice *choice)
{
	const struct summary_row *finding = choice->nr_findings < p->findings.count ?
						    p->findings.at[choice->nr_findings] :
						    NULL,
				 *other = choice->nr_others < p->others.count ?
						  p->others.at[choice->nr_others] :
						  NULL;

	if (finding && (!other || finding->sum.weight >= other->sum.weight))
		choice->nr_findings++;
	else if (other)
		choice->nr_others++;
	return finding || other;
}

static struct choice choose_least(struct printer *p)
{
	struct choice choice = { DT_MIN(p->findings.count, SURE_FINDINGS), 0, DETAIL_CODE };

	while (choice.nr_others < DT_MIN(p->others.count, SURE_OTHERS) &&
	       percent_of_row(p, p->others.at[choice.nr_others]) >= HOT_PERCENT)
		choice.nr_others++;
	if (height_of(p, choice) > HEIGHT - MIN_NOTE_LINES)
		choice.detail = DETAIL_NAME;
	while (choice.nr_findings > 1 && height_of(p, choice) > HEIGHT - MIN_NOTE_LINES + 1)
		choice.nr_findings--;
	return choice;
}

static struct choice fill(struct printer *p, struct choice choice, size_t room)
{
	struct choice larger = choice;

	while (grow(p, &larger) && height_of(p, larger) <= room)
		choice = larger;
	larger = choice;
	larger.detail = DETAIL_GROUNDS;
	return height_of(p, larger) <= room ? larger : choice;
}

/* A profile with no finding shows its heaviest data however light that is. */
static void list_rows(struct printer *p, bool wants_all)
{
	bool has_named = false;

	dt_vec_for_each(row, &p->summary->rows) {
		double percent = percent_of_row(p, row);

		if (row->kind == ROW_FINDING) {
			if (wants_all || percent >= MIN_PERCENT || row->is_sharing)
				dt_vec__add(&p->findings, row);
		} else if (row->kind == ROW_NAMED) {
			if (wants_all || percent >= MIN_PERCENT ||
			    (!has_named && !p->findings.count))
				dt_vec__add(&p->others, row);
			has_named = true;
		} else if (!wants_all && percent >= HOT_PERCENT && row->kind == ROW_OF_CODE) {
			dt_vec__add(&p->others, row);
		}
	}
}

static void add_notes(struct printer *p, struct dt_text *screen, size_t room)
{
	const struct notes *notes = &p->summary->notes;

	dt_text__add(screen, notes->all.count ? "\n" : "");
	dt_vec_for_each(note, &notes->all) {
		struct dt_text text = { 0 };
		size_t length = screen->length;
		bool is_last = note == dt_vec__last(&notes->all);

		dt_text__add_printable(&text, *note);
		add_paragraph(screen, "Note:   ", &text);
		if (count_lines(screen) + !is_last > room && !p->is_verbose) {
			dt_text__cut(screen, length);
			dt_text__add(
				screen,
				"Note:   Some things are missing; -v says which, and how to get them.\n");
			break;
		}
	}
}

static bool has_cure_to_try(const struct printer *p)
{
	dt_vec_for_each(row, &p->findings) {
		if ((*row)->can_be_tried && percent_of_row(p, *row) >= HOT_PERCENT)
			return true;
	}
	return false;
}

void summary__build(struct summary *summary, const struct review *review)
{
	const struct observations *seen = &review->seen;

	*summary = (struct summary){ seen->usage.profile->options, seen,
				     .shares = review->paths.shares };
	add_overview(&summary->overview, review);
	add_huge_page_hint(&summary->hint, review);
	dt_vec_for_each(cure, &review->cures)
		dt_vec__add(&summary->rows, summary_row__of(cure));
	if (summary->options->is_quiet)
		return;
	notes__add_size(&summary->notes, seen->usage.samples);
	notes__collect(&summary->notes, seen->usage.profile);
}

void summary__free(struct summary *summary)
{
	dt_vec_for_each(row, &summary->rows)
		summary_row__free(row);
	dt_vec__free(&summary->rows);
	dt_text__free(&summary->overview);
	dt_text__free(&summary->hint);
	notes__free(&summary->notes);
}

void print_summary(FILE *file, const struct summary *summary, size_t most_rows)
{
	struct printer p = { summary, .is_verbose = summary->options->is_verbose };
	DT_SCOPED_TEXT screen = { 0 }, notes = { 0 };
	struct choice choice = { .detail = DETAIL_GROUNDS };

	add_heading(summary, &p.heading);
	add_wrapped(&p.ending, "Also:   ", dt_text__get(&summary->hint));
	list_rows(&p, most_rows);
	if (has_cure_to_try(&p))
		add_wrapped(
			&p.ending, "Next:   ",
			"'perf data-type try --build make -- COMMAND' times cures, and keeps those that pay.");
	if (!most_rows)
		choice = choose_least(&p);
	if (!summary->options->is_quiet)
		add_notes(&p, &notes,
			  most_rows ? MAX_NOTE_LINES :
				      DT_MIN(HEIGHT - DT_MIN(height_of(&p, choice), HEIGHT),
					     MAX_NOTE_LINES));
	if (!most_rows)
		choice = fill(&p, choice, HEIGHT - DT_MIN(count_lines(&notes), HEIGHT));
	while (choice.nr_findings + choice.nr_others < most_rows && grow(&p, &choice))
		;
	screen = make_screen(&p, choice);
	fprintf(file, "%s%s", screen.bytes, dt_text__get(&notes));
	source_cache__free(&p.sources);
	dt_vec__free(&p.findings);
	dt_vec__free(&p.others);
	dt_text__free(&p.heading);
	dt_text__free(&p.ending);
}
