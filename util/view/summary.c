// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/summary.h"

#include "view/findings.h"
#include "view/next-command.h"
#include "view/notes.h"
#include "view/phrases.h"

#define WIDTH 100
/* A screen has 40 lines. One is left for the command, and one for the prompt. */
#define HEIGHT 38
#define MARGIN 10
#define MARGIN_TEXT "          "
#define MAX_NOTE_LINES 9
#define MAX_FINDINGS 2
#define MIN_PERCENT 0.5
#define HOT_PERCENT 3.0
#define MOSTLY 70 /* percent */

struct printer {
	const struct review *review;
	const struct profile *profile;
	struct source_cache sources;
	struct dt_map cures; /* that were shown, by the hash of their words */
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

/* Turns `List<Key, Value>::Node` into `List<>::Node`. */
static void drop_arguments(struct dt_text *name)
{
	size_t kept = 0, depth = 0;

	for (size_t i = 0; i < name->length; i++) {
		char letter = name->bytes[i];

		depth -= letter == '>' && depth;
		if (!depth)
			name->bytes[kept++] = letter;
		depth += letter == '<' && strchr(name->bytes + i, '>');
	}
	dt_text__cut(name, kept);
}

static void add_heading(struct printer *p, struct dt_text *screen)
{
	static const char *const names[SHARES] = { "named data", "stack", "no memory", "unknown" };
	const struct usage *usage = &p->review->seen.usage;
	const struct weighing *weighing = &usage->weighing;
	struct dt_text line = { 0 };
	u64 beside = 0;

	add_samples(&line, usage->samples, &weighing->events);
	dt_text__add(&line, " in ");
	dt_text__add_printable(&line, p->profile->session->file.path);
	for (unsigned int i = 0; i < weighing->memory.count; i++)
		beside += weighing->memory.members[i]->nr_samples;
	if (beside)
		dt_text__printf(&line, ", and %" PRIu64 " memory samples", beside);
	add_line(p, screen, &line);
	dt_text__printf(screen, "%s:", metric__heading(weighing->metric));
	for (enum share share = 0; share < SHARES; share++)
		dt_text__printf(screen, "%s %.1f%% %s", share ? "," : "",
				usage__percent(usage, p->review->seen.paths.shares[share]),
				names[share]);
	dt_text__add(screen, "\n");
	if (weighing->metric != METRIC_TIME)
		add_wrapped(screen, "", metric__caveat(weighing->metric));
	else if (usage__percent(usage, p->review->seen.paths.shares[SHARE_NO_MEMORY]) +
			 usage__percent(usage, p->review->seen.paths.shares[SHARE_STACK]) >=
		 MOSTLY)
		dt_text__add(
			screen,
			"Most of the time is not spent on data, so no layout will help much. 'perf report' shows the code.\n");
}

static void add_code(struct printer *p, struct dt_text *line, const struct path_site *site)
{
	const struct map_symbol *code = path_site__code(site);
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
	if (site->naming_call && site->location->blamed.symbol) {
		dt_text__add(line, ", through ");
		add_function(line, &site->location->blamed);
	} else if (source_line__shown(&source)) {
		dt_text__add(line, ": ");
		dt_text__add_printable(line, source_line__shown(&source));
	}
}

/* The end of a path says most, so a long one loses its start. */
static void add_path_name(struct printer *p, struct dt_text *line, const struct path *path,
			  size_t room)
{
	DT_SCOPED_TEXT name = { 0 };
	const char *start;

	dt_text__add_printable(&name,
			       p->profile->options->is_verbose ? path->full_name : path->name);
	if (name.length > room && !p->profile->options->is_verbose)
		drop_arguments(&name);
	start = dt_text__get(&name);
	if (name.length > room && !p->profile->options->is_verbose) {
		dt_text__add(line, "...");
		for (start += name.length - room + strlen("..."); (*start & 0xc0) == 0x80;)
			start++;
	}
	dt_text__add(line, start);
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

static void add_findings(struct printer *p, struct dt_text *screen)
{
	const struct sharing *sharing = &p->review->seen.sharing;
	struct dt_text line = { 0 };

	for (size_t i = 0; i < DT_MIN(sharing->findings.count, MAX_FINDINGS); i++) {
		const struct finding *finding = &sharing->findings.at[i];
		struct cure cure = cure__of_finding(finding, &p->review->seen.usage);

		dt_text__printf(&line, "%s, %.1f%%: ", finding__title(finding),
				usage__percent(&p->review->seen.usage, finding->sum));
		add_finding_fields(&line, finding);
		dt_text__add(screen, "\n");
		add_line(p, screen, &line);
		dt_text__cut(&cure.words, (size_t)3 * (WIDTH - 2 * MARGIN));
		add_wrapped(screen, MARGIN_TEXT, dt_text__get(&cure.words));
		dt_text__free(&cure.words);
	}
	if (sharing->findings.count) {
		add_command(&line, p->profile->options, "sharing");
		add_command_lines(screen, &line);
	}
}

static void add_cure(struct printer *p, struct dt_text *screen, const struct cure *cure)
{
	u64 key = dt_hash_text((uintptr_t)cure->subject, dt_text__get(&cure->words));

	add_wrapped(screen, MARGIN_TEXT,
		    cure->subject && dt_map__get(&p->cures, key) ? "Its cause and cure are above." :
								   dt_text__get(&cure->words));
	dt_map__set(&p->cures, key, p);
}

/* The call gave the data its name, but the loop that a user would change may be in the callee. */
static void add_callee_line(struct printer *p, struct dt_text *screen, const struct path_site *site)
{
	const struct map_symbol *code = &site->location->blamed;
	struct dt_text line = { 0 };
	struct source_line source;

	if (!site->naming_call || site->is_bulk || code->dso != site->naming_call->dso ||
	    !find_own_source(&p->sources, p->profile, code, &source) || !source.text ||
	    dt_is_library_source(source.path))
		return;
	dt_text__add(&line, MARGIN_TEXT "at ");
	dt_text__add_printable(&line, dt_basename(source.path));
	dt_text__printf(&line, ":%d: ", source.number);
	dt_text__add_printable(&line, source.text);
	add_line(p, screen, &line);
}

static void add_hottest(struct printer *p, struct dt_text *screen, const struct path *path,
			struct sample_sum sum, const struct path_site *site)
{
	struct dt_text line = { 0 };
	DT_SCOPED_TEXT counts = { 0 };

	if (path->kind >= DT_PATH_LOCAL && dt_rules__are_stacked(site->location->answer.rules))
		dt_text__add(&counts, " (guessed)");
	if (path->kind != DT_PATH_NO_MEMORY)
		dt_text__printf(&counts, "  (reads: %" PRIu64 ", writes: %" PRIu64 ")",
				sample_sum__reads(sum), sum.writes);
	dt_text__printf(&line, "\n%7.1f%%  ", usage__percent(&p->review->seen.usage, sum));
	add_path_name(p, &line, path, WIDTH - MARGIN - counts.length);
	dt_text__printf(screen, "%s%s\n", line.bytes, dt_text__get(&counts));
	dt_text__cut(&line, 0);
	dt_text__add(&line, MARGIN_TEXT);
	add_code(p, &line, site);
	add_line(p, screen, &line);
	add_callee_line(p, screen, site);
	if (p->profile->options->is_verbose)
		add_inlined_chain(&line, p->profile, &site->location->blamed);
	if (line.length)
		dt_text__printf(screen, MARGIN_TEXT "Inlined: %s\n", line.bytes);
	dt_text__free(&line);
}

static void add_unnamed(struct printer *p, struct dt_text *screen, const struct unnamed_site *hot)
{
	const struct dt_answer *answer = &hot->site->location->answer;
	DT_SCOPED_TEXT words = { 0 };

	add_hottest(p, screen, hot->path, hot->site->sum, hot->site);
	if (hot->path->kind != DT_PATH_UNKNOWN || !(answer->reads || answer->writes))
		return;
	dt_text__add(&words, pattern__sentence(path_site__pattern(hot->site)));
	if (answer->size)
		dt_text__printf(&words, " Size: %u.", answer->size);
	add_wrapped(screen, MARGIN_TEXT, words.bytes);
}

static void add_path(struct printer *p, struct dt_text *screen, const struct path_usage *path)
{
	struct cure cure = review__cure(p->review, path);
	struct dt_text line = { 0 };

	add_hottest(p, screen, path->path, path->sum, cure.diagnosis.site);
	/* A chain of several loads is shown with its cure. */
	if (!cure.chain[1])
		add_wrapped(screen, MARGIN_TEXT, pattern__sentence(cure.diagnosis.pattern));
	if (diagnosis__has_addresses(&cure.diagnosis)) {
		add_objects(&line, cure.diagnosis.objects, &p->review->seen.usage,
			    p->profile->options->is_verbose);
		add_wrapped(screen, MARGIN_TEXT, dt_text__get(&line));
		dt_text__cut(&line, 0);
	}
	add_cure(p, screen, &cure);
	dt_text__free(&cure.words);
	add_next_command(&line, &cure,
			 p->profile->options->is_verbose ? SIZE_MAX :
							   WIDTH - MARGIN - strlen("$  \\"));
	add_command_lines(screen, &line);
}

/* Named data and the hot instructions that have none, together by weight. */
static void add_paths(struct printer *p, struct dt_text *screen, size_t room, size_t most)
{
	const struct usage *usage = &p->review->seen.usage;
	const struct path_usages *paths = &p->review->seen.paths;
	DT_SCOPED unnamed_sites unnamed =
		most ? (unnamed_sites){ 0 } : path_usages__unnamed(paths, usage, HOT_PERCENT);
	size_t next = 0, next_unnamed = 0, shown = 0, shown_named = 0;

	while (!most || shown < most) {
		const struct unnamed_site *hot =
			next_unnamed < unnamed.count ? &unnamed.at[next_unnamed] : NULL;
		const struct path_usage *path;
		size_t length = screen->length;

		while (next < paths->all.count &&
		       path__share(paths->all.at[next].path) != SHARE_NAMED)
			next++;
		path = next < paths->all.count ? &paths->all.at[next] : NULL;
		if (hot && (!path || hot->site->sum.weight > path->sum.weight)) {
			add_unnamed(p, screen, &unnamed.at[next_unnamed++]);
		} else if (path && (most || !shown_named++ ||
				    usage__percent(usage, path->sum) >= MIN_PERCENT)) {
			add_path(p, screen, &paths->all.at[next++]);
		} else {
			break;
		}
		if (shown++ && !most && count_lines(screen) > room) {
			dt_text__cut(screen, length);
			break;
		}
	}
}

static void add_notes(struct printer *p, struct dt_text *screen)
{
	struct notes notes = { 0 };

	notes__add_size(&notes, p->review->seen.usage.samples);
	notes__collect(&notes, p->profile);
	dt_text__add(screen, notes.all.count ? "\nWhat is missing:\n" : "");
	dt_vec_for_each(note, &notes.all) {
		struct dt_text text = { 0 };
		size_t length = screen->length;

		dt_text__add_printable(&text, *note);
		add_wrapped(screen, "  - ", text.bytes);
		dt_text__free(&text);
		if (count_lines(screen) > MAX_NOTE_LINES + 1 && !p->profile->options->is_verbose) {
			dt_text__cut(screen, length);
			dt_text__add(screen, "  - There is more; -v shows all.\n");
			break;
		}
	}
	notes__free(&notes);
}

void print_summary(FILE *file, const struct review *review, size_t most_paths)
{
	struct printer p = { .review = review, .profile = review->seen.usage.profile };
	DT_SCOPED_TEXT screen = { 0 }, end = { 0 };

	if (!p.profile->options->is_quiet)
		add_notes(&p, &end);
	add_heading(&p, &screen);
	add_findings(&p, &screen);
	if (!review->seen.paths.shares[SHARE_NAMED].samples)
		dt_text__add(&screen, "\nNo sample is on data that has a name.\n");
	add_paths(&p, &screen, HEIGHT - DT_MIN(HEIGHT, count_lines(&end)), most_paths);
	fprintf(file, "%s%s", screen.bytes, dt_text__get(&end));
	source_cache__free(&p.sources);
	dt_map__free(&p.cures);
}
