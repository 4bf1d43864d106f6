// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/summary.h"

#include "view/diagnosis.h"
#include "view/next-command.h"
#include "view/notes.h"
#include "view/phrases.h"

#define WIDTH 100
/* A screen has 40 lines. One is left for the command, and one for the prompt. */
#define HEIGHT 38
#define MARGIN 8
#define MARGIN_TEXT "        "
#define MIN_NOTE_LINES 3
#define MAX_NOTE_LINES 10
#define MAX_WORDS ((size_t)4 * (WIDTH - 2 * MARGIN))
/* So many findings, and so many of the hot other rows, are shown before anything else gets room. */
#define SURE_FINDINGS 6
#define SURE_OTHERS 3
#define MIN_PERCENT 1.0
#define HOT_PERCENT 3.0

typedef DT_VEC(const struct cure *) cure_list;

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
	const struct review *review;
	const struct profile *profile;
	struct source_cache sources;
	cure_list findings, others;
	struct dt_text heading, ending;
};

static size_t count_lines(const struct dt_text *text)
{
	size_t count = 0;

	for (size_t i = 0; i < text->length; i++)
		count += text->bytes[i] == '\n';
	return count;
}

/* Adds as much of it as fits the line, and empties it. -v keeps all. */
static void add_line(struct printer *p, struct dt_text *screen, struct dt_text *line)
{
	if (line->length > WIDTH && !p->profile->options->is_verbose) {
		dt_text__cut(line, WIDTH - strlen("..."));
		dt_text__add(line, "...");
	}
	while (line->length && line->bytes[line->length - 1] == ' ')
		dt_text__cut(line, line->length - 1);
	dt_text__printf(screen, "%s\n", dt_text__get(line));
	dt_text__free(line);
}

/* The first line starts with the label, and the others below where that ends. */
static void add_wrapped(struct dt_text *screen, const char *label, const char *words)
{
	size_t margin = strlen(label);

	for (const char *at = words; *at; at += strspn(at, " "), label = "") {
		DT_SCOPED_TEXT part = { 0 };
		const char *space;

		dt_text__add(&part, at);
		dt_text__cut(&part, WIDTH - margin);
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

static void add_shares_of_paths(struct printer *p, struct dt_text *screen)
{
	static const char *const names[SHARES] = { "named data", "stack", "no memory", "unknown" };
	const struct usage *usage = &p->review->seen.usage;

	dt_text__printf(screen, "%s:", metric__heading(usage->weighing.metric));
	for (enum share share = 0; share < SHARES; share++)
		dt_text__printf(screen, "%s %.1f%% %s", share ? "," : "",
				usage__percent(usage, p->review->paths.shares[share]),
				names[share]);
	dt_text__add(screen, "\n");
}

static void add_heading(struct printer *p, struct dt_text *screen)
{
	const struct observations *seen = &p->review->seen;
	const struct weighing *weighing = &seen->usage.weighing;
	struct dt_text line = { 0 };
	u64 beside = 0;

	add_shares_of_causes(&line, seen);
	dt_text__add(&line, " ");
	add_scatter(&line, p->review);
	dt_text__add(&line, dt_ends_with(line.bytes, " ") ? "Percentages are of " :
							    " Percentages are of ");
	add_samples(&line, seen->usage.samples, &weighing->events);
	dt_text__add(&line, " in ");
	dt_text__add_printable(&line, p->profile->session->file.path);
	for (unsigned int i = 0; i < weighing->memory.count; i++)
		beside += weighing->memory.members[i]->nr_samples;
	if (beside)
		dt_text__printf(&line, ", beside %" PRIu64 " memory samples", beside);
	dt_text__add(&line, ". ");
	add_total_size(&line, seen);
	dt_text__add(&line, dt_ends_with(line.bytes, " ") ? "" : " ");
	add_phases(&line, seen);
	dt_text__cut(&line, line.length - dt_ends_with(line.bytes, " "));
	add_paragraph(screen, "", &line);
	if (p->profile->options->is_verbose)
		add_shares_of_paths(p, screen);
}

static void add_code(struct printer *p, struct dt_text *line, struct diagnosed_code place)
{
	const struct map_symbol *code = place.code;
	struct source_line source;

	dt_text__add(line, "in ");
	add_function(line, code);
	if (find_own_source(&p->sources, p->profile, code, &source)) {
		/* The line matters more than the end of a long name. */
		if (line->length > WIDTH / 2 && !p->profile->options->is_verbose)
			drop_arguments(line);
		if (line->length > WIDTH * 2 / 3 && !p->profile->options->is_verbose) {
			dt_text__cut(line, WIDTH * 2 / 3 - strlen("..."));
			dt_text__add(line, "...");
		}
		dt_text__add(line, " at ");
		dt_text__add_printable(line, dt_basename(source.path));
		dt_text__printf(line, ":%d", source.number);
	} else {
		source = (struct source_line){ 0 };
	}
	if (place.callee) {
		dt_text__add(line, ", through ");
		add_function(line, place.callee);
	} else if (source_line__shown(&source)) {
		dt_text__add(line, ": ");
		dt_text__add_printable(line, source_line__shown(&source));
	}
}

/* A command that is too long goes on in the next line, at a word that is not in quotes. It empties
 * it. */
static void add_command_lines(struct dt_text *screen, struct dt_text *command)
{
	const char *start = command->bytes, *space = NULL;
	bool is_quoted = false;

	dt_text__printf(screen, "%*s$ ", MARGIN, "");
	for (const char *at = start; *at; at++) {
		is_quoted ^= *at == '\'' && at[-1] != '\\';
		space = *at == ' ' && !is_quoted ? at : space;
		if (at - start >= WIDTH - MARGIN - (int)strlen("$  \\") && space) {
			dt_text__printf(screen, "%.*s \\\n%*s", (int)(space - start), start,
					MARGIN + 2, "");
			start = space + 1;
			space = NULL;
		}
	}
	dt_text__printf(screen, "%s\n", start);
	dt_text__free(command);
}

/* The call gave the data its name, but the loop that a user would change may be in the callee. */
static void add_callee_line(struct printer *p, struct dt_text *screen, struct diagnosed_code place)
{
	const struct map_symbol *code = place.callee;
	struct dt_text line = { 0 };
	struct source_line source;

	if (!code || place.is_bulk || code->dso != place.code->dso ||
	    !find_own_source(&p->sources, p->profile, code, &source) || !source.text ||
	    dt_is_library_source(source.path))
		return;
	dt_text__add(&line, MARGIN_TEXT "at ");
	dt_text__add_printable(&line, dt_basename(source.path));
	dt_text__printf(&line, ":%d: ", source.number);
	dt_text__add_printable(&line, source.text);
	add_line(p, screen, &line);
}

static void add_place(struct printer *p, struct dt_text *screen, const struct diagnosis *d)
{
	struct diagnosed_code place = diagnosis__code(d);
	struct dt_text line = { 0 };

	dt_text__add(&line, MARGIN_TEXT);
	add_code(p, &line, place);
	add_line(p, screen, &line);
	add_callee_line(p, screen, place);
	if (p->profile->options->is_verbose)
		add_inlined_chain(&line, p->profile, place.callee ? place.callee : place.code);
	if (line.length)
		dt_text__printf(screen, MARGIN_TEXT "Inlined: %s\n", line.bytes);
	dt_text__free(&line);
}

/* What has no name at least has a pattern and a size. */
static void add_remarks(struct dt_text *text, const struct diagnosis *d)
{
	const struct evidence *e = diagnosis__heaviest(d);

	if (!e || e->key.service)
		return;
	if (e->key.path->kind >= DT_PATH_LOCAL && dt_rules__are_stacked(e->location->answer.rules))
		dt_text__add(text, " (guessed)");
	if (e->key.path->kind != DT_PATH_UNKNOWN || !evidence__touches_memory(e))
		return;
	dt_text__printf(text, ", %s", pattern__name(evidence__pattern(e)));
	if (e->location->answer.size)
		dt_text__printf(text, " of %u bytes", e->location->answer.size);
}

static void add_row(struct printer *p, struct dt_text *line, const struct cure *cure)
{
	const struct diagnosis *d = &cure->diagnosis;
	DT_SCOPED_TEXT end = { 0 };

	dt_text__printf(line, "%5.1f%%  ", diagnosis__percent(d));
	add_remarks(&end, d);
	if (cause__is_finding(d->cause)) {
		add_title(line, d);
		dt_text__add(line, ": ");
	} else {
		dt_text__add(&end, "  ");
		add_title(&end, d);
	}
	add_data(line, cure,
		 p->profile->options->is_verbose ? SIZE_MAX : WIDTH - line->length - end.length);
	dt_text__add(line, dt_text__get(&end));
}

static void add_command_for(struct printer *p, struct dt_text *screen, const struct cure *cure)
{
	struct dt_text command = { 0 };

	add_next_command(&command, cure, NULL,
			 p->profile->options->is_verbose ? SIZE_MAX :
							   WIDTH - MARGIN - strlen("$  \\"));
	add_command_lines(screen, &command);
}

/* Words that an earlier finding has are not said again. */
static void add_finding(struct printer *p, struct dt_text *screen, const struct cure *cure,
			struct dt_map *said)
{
	u64 key = dt_hash_text(0, dt_text__get(&cure->words));
	const struct cure *earlier = dt_map__get(said, key);
	struct dt_text line = { 0 };

	add_row(p, &line, cure);
	add_line(p, screen, &line);
	add_place(p, screen, &cure->diagnosis);
	add_grounds(&line, &cure->diagnosis, &p->review->seen);
	if (earlier)
		dt_text__printf(&line, " Its cure is that of the %.1f%% above.",
				diagnosis__percent(&earlier->diagnosis));
	else if (cure->words.length)
		dt_text__printf(&line, " %s", cure->words.bytes);
	if (!earlier && cure->words.length > WIDTH / 2)
		dt_map__set(said, key, (void *)cure);
	dt_text__cut(&line, p->profile->options->is_verbose ? line.length : MAX_WORDS);
	add_paragraph(screen, MARGIN_TEXT, &line);
	if (p->profile->options->is_verbose ||
	    (cure->diagnosis.finding ? !dt_map__get(said, 0) : cure->kind && cure->kind->command))
		add_command_for(p, screen, cure);
	if (cure->diagnosis.finding)
		dt_map__set(said, 0, p);
}

static void add_other(struct printer *p, struct dt_text *screen, const struct cure *cure,
		      enum detail detail)
{
	struct dt_text line = { 0 };

	add_row(p, &line, cure);
	if (detail == DETAIL_NAME) {
		dt_text__add(&line, " ");
		add_code(p, &line, diagnosis__code(&cure->diagnosis));
	}
	add_line(p, screen, &line);
	if (detail >= DETAIL_CODE)
		add_place(p, screen, &cure->diagnosis);
	if (detail == DETAIL_GROUNDS &&
	    evidence__touches_memory(diagnosis__heaviest(&cure->diagnosis)))
		add_grounds(&line, &cure->diagnosis, &p->review->seen);
	add_paragraph(screen, MARGIN_TEXT, &line);
	if (detail == DETAIL_GROUNDS && cure->diagnosis.cause == CAUSE_UNKNOWN &&
	    cure->diagnosis.type)
		add_command_for(p, screen, cure);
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
	if (!choice.nr_findings && !p->review->paths.shares[SHARE_NAMED].samples)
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
	const struct cure *finding = choice->nr_findings < p->findings.count ?
					     p->findings.at[choice->nr_findings] :
					     NULL,
			  *other = choice->nr_others < p->others.count ?
					   p->others.at[choice->nr_others] :
					   NULL;

	if (finding && (!other || finding->diagnosis.sum.weight >= other->diagnosis.sum.weight))
		choice->nr_findings++;
	else if (other)
		choice->nr_others++;
	return finding || other;
}

static struct choice choose_least(struct printer *p)
{
	struct choice choice = { DT_MIN(p->findings.count, SURE_FINDINGS), 0, DETAIL_CODE };

	while (choice.nr_others < DT_MIN(p->others.count, SURE_OTHERS) &&
	       diagnosis__percent(&p->others.at[choice.nr_others]->diagnosis) >= HOT_PERCENT)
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

	dt_vec_for_each(cure, &p->review->cures) {
		const struct diagnosis *d = &cure->diagnosis;
		const struct evidence *e = diagnosis__heaviest(d);
		double percent = diagnosis__percent(d);

		if (cause__is_finding(d->cause)) {
			if (wants_all || percent >= MIN_PERCENT || d->finding)
				dt_vec__add(&p->findings, cure);
		} else if (e->key.path->kind >= DT_PATH_LOCAL) {
			if (wants_all || percent >= MIN_PERCENT ||
			    (!has_named && !p->findings.count))
				dt_vec__add(&p->others, cure);
			has_named = true;
		} else if (!wants_all && percent >= HOT_PERCENT && e->location->blamed.symbol) {
			dt_vec__add(&p->others, cure);
		}
	}
}

static void add_notes(struct printer *p, struct dt_text *screen, size_t room)
{
	struct notes notes = { 0 };

	notes__add_size(&notes, p->review->seen.usage.samples);
	notes__collect(&notes, p->profile);
	dt_text__add(screen, notes.all.count ? "\n" : "");
	dt_vec_for_each(note, &notes.all) {
		struct dt_text text = { 0 };
		size_t length = screen->length;
		bool is_last = note == dt_vec__last(&notes.all);

		dt_text__add_printable(&text, *note);
		add_paragraph(screen, "Note:   ", &text);
		if (count_lines(screen) + !is_last > room && !p->profile->options->is_verbose) {
			dt_text__cut(screen, length);
			dt_text__add(
				screen,
				"Note:   Some things are missing; -v says which, and how to get them.\n");
			break;
		}
	}
	notes__free(&notes);
}

static bool has_cure_to_try(const struct printer *p)
{
	dt_vec_for_each(cure, &p->findings) {
		const struct diagnosis *d = &(*cure)->diagnosis;
		const struct map_symbol *code = diagnosis__code(d).code;

		if (code->dso && !dso__is_kernel(code->dso) && diagnosis__percent(d) >= HOT_PERCENT)
			return true;
	}
	return false;
}

void print_summary(FILE *file, const struct review *review, size_t most_rows)
{
	struct printer p = { .review = review, .profile = review->seen.usage.profile };
	DT_SCOPED_TEXT screen = { 0 }, notes = { 0 };
	struct choice choice = { .detail = DETAIL_GROUNDS };
	struct dt_text hint = { 0 };

	add_heading(&p, &p.heading);
	add_huge_page_hint(&hint, review);
	add_paragraph(&p.ending, "Also:   ", &hint);
	list_rows(&p, most_rows);
	if (has_cure_to_try(&p))
		add_wrapped(
			&p.ending, "Next:   ",
			"'perf data-type try --build make -- COMMAND' times cures, and keeps those that pay.");
	if (!most_rows)
		choice = choose_least(&p);
	if (!p.profile->options->is_quiet)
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
