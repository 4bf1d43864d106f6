// SPDX-License-Identifier: GPL-2.0-or-later
#include "options.h"

#include "base/arena.h"
#include "base/vec.h"
#include "builtin.h"
#include "config.h"
#include "view/output.h"

#include <getopt.h>

/* getopt_long() returns FIRST_CODE + 2 * the row's index, plus 1 for the --no- form. */
#define FIRST_CODE 256

struct parser {
	const struct command_line *line;
	DT_VEC(const struct option_spec *) specs;
	DT_VEC(struct option) longs;
	struct dt_text shorts;
	struct dt_arena arena;
};

static bool is_switch(const struct option_spec *spec)
{
	return spec->kind <= OPTION_CHOICE || (spec->kind >= OPTION_IGNORED && !spec->value_name);
}

static void add_spec(struct parser *parser, const struct option_spec *spec)
{
	int code = FIRST_CODE + 2 * (int)parser->specs.count;
	int argument = is_switch(spec) ? no_argument :
		       spec->kind == OPTION_OPTIONAL || *spec->value_name == '?' ?
					 optional_argument :
					 required_argument;

	dt_vec__add(&parser->specs, spec);
	dt_vec__add(&parser->longs, (struct option){ spec->name, argument, NULL, code });
	if (is_switch(spec) || spec->kind >= OPTION_IGNORED ||
	    (spec->kind == OPTION_OPTIONAL && spec->letter))
		dt_vec__add(&parser->longs,
			    (struct option){ dt_arena__format(&parser->arena, "no-%s", spec->name),
					     no_argument, NULL, code + 1 });
	if (spec->letter)
		dt_text__printf(&parser->shorts, "%c%.*s", spec->letter, argument, "::");
}

static void print_help(const struct parser *parser, const char *usage)
{
	printf("usage: perf data-type %s\n\n", usage);
	dt_vec_for_each(each, &parser->specs) {
		const struct option_spec *spec = *each;
		int width;

		if (spec->kind >= OPTION_IGNORED)
			continue;
		width = spec->letter ? printf("    -%c, ", spec->letter) : printf("        ");
		width += printf(
			"--%s%s",
			spec->kind == OPTION_NEGATED || spec->kind == OPTION_CHOICE ? "[no-]" : "",
			spec->name);
		if (spec->value_name)
			width += printf(spec->kind == OPTION_OPTIONAL ? "[=%s]" : " %s",
					spec->value_name);
		printf("%*s%s\n", DT_MAX(34 - width, 1), "", spec->help);
	}
}

static bool store(const struct option_spec *spec, bool is_negated, const char *value,
		  struct dt_error *error)
{
	switch (spec->kind) {
	case OPTION_FLAG:
	case OPTION_NEGATED:
		*(bool *)spec->target = is_negated == (spec->kind == OPTION_NEGATED);
		return true;
	case OPTION_CHOICE:
		*(int *)spec->target = is_negated ? -1 : 1;
		return true;
	case OPTION_CALL:
		return spec->parse(spec->target, value, error);
	case OPTION_IGNORED:
	case OPTION_REFUSED:
		return is_negated || spec->kind == OPTION_IGNORED ||
		       dt_fail(error, "perf's option '--%s' is not supported; %s", spec->name,
			       spec->help);
	default:
		*(const char **)spec->target = is_negated ? "none" : value ? value : "";
		return true;
	}
}

static bool apply(const struct parser *parser, const struct option_spec *spec, bool is_negated,
		  const char *value, struct dt_error *error)
{
	if (!store(spec, is_negated, value, error))
		return false;
	if (parser->line->notice)
		parser->line->notice(parser->line->context, spec, is_negated,
				     is_switch(spec) ? NULL : value);
	return true;
}

static const struct option_spec *find_spec(const struct parser *parser, int code)
{
	if (code >= FIRST_CODE)
		return parser->specs.at[(code - FIRST_CODE) / 2];
	dt_vec_for_each(spec, &parser->specs) {
		if ((*spec)->letter == code)
			return *spec;
	}
	return NULL;
}

static int complain(const struct parser *parser, int code, char **argv)
{
	const struct option_spec *spec = optopt ? find_spec(parser, optopt) : NULL;
	const char *word = argv[optind - 1];

	if (spec)
		print_message("option --%s %s; see 'perf data-type %s -h'", spec->name,
			      code == ':' ? "needs a value" : "takes no value", argv[0]);
	else if (optopt)
		print_message("unknown option '-%c'; 'perf data-type %s -h' lists the options",
			      optopt, argv[0]);
	else
		print_message(
			"unknown or ambiguous option '%.*s'; 'perf data-type %s -h' lists the options",
			(int)strcspn(word, "="), word, argv[0]);
	return EXIT_USAGE;
}

static void apply_settings(const struct parser *parser, const struct option_setting *wanted)
{
	for (; wanted && wanted->key; wanted++) {
		const struct setting *setting = config__find(wanted->key);
		struct dt_error error;

		dt_vec_for_each(spec, &parser->specs) {
			if (setting && !strcmp((*spec)->name, wanted->option) &&
			    !apply(parser, *spec,
				   is_switch(*spec) &&
					   (config__choice(wanted->key) < 0) != wanted->is_opposite,
				   setting->value, &error))
				setting__reject(setting, error.message);
		}
	}
}

static int read_options(struct parser *parser, const char *usage, int argc, char **argv)
{
	struct dt_error error;

	optind = 0;
	for (int code; (code = getopt_long(argc, argv, parser->shorts.bytes, parser->longs.at,
					   NULL)) != -1;) {
		const struct option_spec *spec = find_spec(parser, code);
		const char *value = optarg;

		if (code == 'h') {
			print_help(parser, usage);
			return EXIT_SUCCESS;
		}
		if (!spec)
			return complain(parser, code, argv);
		/* perf also takes an optional value from the next word. */
		if (spec->kind == OPTION_OPTIONAL && spec->letter &&
		    !(code >= FIRST_CODE && code % 2) && !value && optind < argc &&
		    argv[optind][0] != '-')
			value = argv[optind++];
		if (!apply(parser, spec, code >= FIRST_CODE && code % 2, value, &error))
			return fail_with(&error, EXIT_USAGE);
	}
	return -1;
}

int command_line__parse(struct command_line *line, int argc, char **argv)
{
	struct parser parser = { .line = line };
	int status;

	dt_text__add(&parser.shorts, line->ends_at_operand ? "+:h" : ":h");
	for (size_t i = 0; i < DT_COUNT(line->tables); i++) {
		for (const struct option_spec *spec = line->tables[i]; spec && spec->name; spec++)
			add_spec(&parser, spec);
	}
	dt_vec__add(&parser.longs, (struct option){ "help", no_argument, NULL, 'h' });
	dt_vec__add(&parser.longs, (struct option){ 0 });
	apply_settings(&parser, line->settings);
	status = read_options(&parser, line->usage, argc, argv);
	line->operands = argv + optind;
	line->nr_operands = argc - optind;
	dt_vec__free(&parser.specs);
	dt_vec__free(&parser.longs);
	dt_text__free(&parser.shorts);
	dt_arena__free(&parser.arena);
	return status;
}

bool parse_count(void *target, const char *value, struct dt_error *error)
{
	char *end;
	long long count = strtoll(value, &end, 10);

	*(size_t *)target = (size_t)count;
	return (!*end && count >= 1 && count <= INT32_MAX) ||
	       dt_fail(error, "'%s' is not a count; give a whole number from 1", value);
}

bool parse_number(void *target, const char *value, struct dt_error *error)
{
	*(size_t *)target = 0;
	return !strcmp(value, "0") || parse_count(target, value, error);
}

bool parse_percent(void *target, const char *value, struct dt_error *error)
{
	char *end;
	double percent = strtod(value, &end);

	if (end == value || (*end && strcmp(end, "%") != 0) || !(percent >= 0 && percent <= 100))
		return dt_fail(error, "'%s' is not a percentage; give a number from 0 to 100",
			       value);
	*(double *)target = percent;
	return true;
}
