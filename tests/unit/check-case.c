// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * usage: check-case SOURCE OBJECT [objdump]
 *        check-case --rules
 *
 * Holds the engine's answers for a compiled case against what the case expects. There are two
 * ways to expect, both beside the code: `// => ANSWER` after a statement, which one instruction
 * of that line must give, and the macros of cases/expect.h for one instruction of assembly.
 * An answer may end with ` by RULES`, which are then all that it may rest on. One that starts with
 * `path ` is the path instead, with its names shortened.
 */
#include "annotate-data.h"
#include "dwarf/unit.h"
#include "symbol/dso.h"

#include <stdio.h>

#define MARK "// => "
#define PATH "path "

struct check {
	const char *source;
	struct dt_engine *engine;
	const struct dt_object *object;
	struct dt_disassembler disassembler;
	unsigned int count, failures;
};

static void add_path(struct dt_text *text, const struct dt_path *path)
{
	static const char *const nameless[] = { [DT_PATH_UNKNOWN] = "(unknown)",
						[DT_PATH_NO_MEMORY] = "(no memory access)",
						[DT_PATH_STACK] = "(stack)" };

	dt_text__add(text, PATH);
	dt_text__add_shortened(text,
			       path->kind < DT_PATH_LOCAL ? nameless[path->kind] : path->text);
	for (int i = 0; i < DT_MAX_OTHERS && path->others[i]; i++)
		dt_text__printf(text, " or %s", path->others[i]);
}

static char *ask(struct check *check, u64 address, bool is_late, const char *wanted)
{
	struct data_loc_info query = { .object = check->object, .ip = address, .is_late = is_late },
			     *list = &query;
	const struct dt_answer *answer = &query.answer;
	struct dt_text text = { 0 };
	struct dt_error error;
	char *got;

	query.question = dt_starts_with(wanted, PATH) ? DT_ASK_PATH : DT_ASK_TYPE;
	if (!dt_engine__resolve(check->engine, &list, 1, &error))
		return dt_strdup(error.message);
	if (answer->addressing)
		add_path(&text, &answer->addressing->path);
	else if (!answer->type)
		return dt_strdup(dt_verdict__name(answer->verdict));
	else
		dt_text__printf(&text, "%s +%#" PRIx64 " (%s)", dt_type__name(answer->type),
				answer->offset, answer->field ? answer->field : "no field");
	if (strstr(wanted, ") by ")) {
		dt_text__printf(&text, " by %s", answer->rules ? "" : "no rule");
		dt_rules__add_names(answer->rules, &text);
	}
	got = dt_strdup(dt_text__get(&text));
	dt_text__free(&text);
	return got;
}

/* A leading `~` stands for any start, where compilers or libraries name a type differently. */
static bool matches(const char *got, const char *wanted)
{
	return wanted[0] == '~' ? dt_ends_with(got, wanted + 1) : !strcmp(got, wanted);
}

static void conclude(struct check *check, int line, const char *wanted, bool is_right,
		     const char *got)
{
	check->count++;
	check->failures += !is_right;
	if (!is_right)
		printf("%s:%d: wanted %s, got %s\n", check->source, line, wanted, got);
}

static void check_instructions(struct check *check)
{
	const struct dt_section *section = dt_object__section(check->object, ".expect");
	struct dt_cursor entries =
		dt_cursor__new(section ? section->bytes : NULL, section ? section->size : 0, false);

	while (dt_cursor__left(&entries)) {
		u64 place = section->address + (u64)(entries.at - section->bytes);
		u64 address = place + (u64)dt_cursor__number(&entries, 4, true);
		u32 line = dt_cursor__u32(&entries);
		bool is_late = dt_cursor__u8(&entries);
		const char *wanted = dt_cursor__string(&entries);
		char *got = ask(check, address, is_late, wanted);

		conclude(check, (int)line, wanted, matches(got, wanted), got);
		free(got);
	}
}

struct placed {
	u64 address;
	int line;
};

typedef DT_VEC(struct placed) placed_list;

/* Adds each line that has a row for the instruction. Several rows may share an address. */
static void place_instruction(struct check *check, Dwarf_Die *unit, u64 address, placed_list *all)
{
	Dwarf_Addr start, other;
	Dwarf_Lines *rows;
	size_t count;
	int number;

	if (dwarf_lineaddr(dwarf_getsrc_die(unit, address), &start) ||
	    dwarf_getsrclines(unit, &rows, &count))
		return;
	for (size_t i = 0; i < count; i++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		const char *file = dwarf_linesrc(row, NULL, NULL);

		if (!dwarf_lineaddr(row, &other) && other == start && file &&
		    !strcmp(dt_basename(file), dt_basename(check->source)) &&
		    !dwarf_lineno(row, &number))
			dt_vec__add(all, (struct placed){ address, number });
	}
}

static void place_function(struct check *check, const struct dt_symbol *symbol, placed_list *all)
{
	struct dt_unit *unit = dt_debuginfo__unit_of_code(
		dt_engine__debuginfo(check->engine, check->object), symbol->start);
	struct dt_cursor bytes = dt_object__bytes(check->object, symbol->start);
	struct dt_code code = {
		check->object->arch, bytes.at,
		symbol->start,	     DT_MIN(symbol->end - symbol->start, dt_cursor__left(&bytes)),
		check->object,	     NULL
	};
	const char *name = unit ? unit->name : NULL;
	struct dt_listing listing = { 0 };
	struct dt_error error;

	/* Rust links its library in, with DWARF. */
	if (!name || (!strstr(name, dt_basename(check->source)) && name[0] != '<') ||
	    !dt_unit__function_at(unit, symbol->start))
		return;
	check->disassembler.read(NULL, &code, &listing, &error);
	dt_vec_for_each(line, &listing.lines)
		place_instruction(check, &dt_unit__cu(unit)->die, line->address, all);
	dt_listing__free(&listing);
}

static void check_line(struct check *check, const placed_list *all, int line, const char *wanted)
{
	struct dt_text seen = { 0 };
	bool is_right = false;

	dt_vec_for_each(placed, all) {
		char *got =
			placed->line == line ? ask(check, placed->address, false, wanted) : NULL;

		is_right |= got && matches(got, wanted);
		if (got)
			dt_text__printf(&seen, "[%s] ", got);
		free(got);
	}
	conclude(check, line, wanted, is_right, dt_text__get(&seen));
	dt_text__free(&seen);
}

static void check_lines(struct check *check)
{
	FILE *source = fopen(check->source, "r");
	placed_list all = { 0 };
	char text[512];

	dt_vec_for_each(symbol, &check->object->functions.symbols)
		place_function(check, symbol, &all);
	for (int line = 1; source && fgets(text, sizeof(text), source); line++) {
		text[strcspn(text, "\n")] = 0;
		if (strstr(text, MARK))
			check_line(check, &all, line, strstr(text, MARK) + strlen(MARK));
	}
	if (source)
		fclose(source);
	dt_vec__free(&all);
}

int main(int argc, char **argv)
{
	struct dt_engine_setup setup = { .disassembler.read = dt_objdump__read, .threads = 1 };
	struct dso dso = { .kind = DSO_USER };
	struct check check = { 0 };

	if (argc == 2 && !strcmp(argv[1], "--rules")) {
		for (int rule = 0; rule < DT_RULES; rule++)
			puts(dt_rule__name(rule));
		return EXIT_SUCCESS;
	}
	if (argc < 3)
		return EXIT_FAILURE;
	dso.path = argv[2];
	dso__load(&dso, &(struct search){ .recorded_at = time(NULL), .wants_types = true });
	if (dso.object)
		dt_object__unpack(dso.object, DT_DWARF_LINES);
	if (!dso.object || !dso.object->arch) {
		puts(dso.problem);
		dso__unload(&dso);
		return EXIT_FAILURE;
	}
#ifdef HAVE_LIBOPCODES
	if (argc == 3 && dt_opcodes__knows(dso.object->arch))
		setup.disassembler.read = dt_opcodes__read;
#endif
	check = (struct check){ argv[1], dt_engine__new(&setup), dso.object, setup.disassembler, 0,
				0 };
	check_instructions(&check);
	if (dso.object->debug)
		check_lines(&check);
	dt_engine__delete(check.engine);
	dso__unload(&dso);
	if (!check.count)
		printf("%s expects nothing\n", check.source);
	return check.count && !check.failures ? EXIT_SUCCESS : EXIT_FAILURE;
}
