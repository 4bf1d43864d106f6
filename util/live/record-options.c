// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/record-options.h"

#include "base/text.h"

#include <getopt.h>

/* The kernel's limit. */
#define MAX_STACK_SIZE 65528
#define MAX_ZSTD_LEVEL 22
/* What may follow a colon in an event that is no tracepoint, as in cycles:ppu or mem:0x1000:rw. */
#define MODIFIERS "ukhpPGHSDIWebRrwxX"
/* getopt_long() returns FIRST_CODE + 2 * the row's index, plus 1 for the opposite form. */
#define FIRST_CODE 256

enum handling {
	PASSED,
	UNTRIED,   /* it is passed on, but would make a trial wait or leave something behind */
	TAKEN,	   /* `record` does what it asks for */
	UNREDUCED, /* it is passed on, and makes perf write in a way that cannot be followed */
	OWN,	   /* perf has no such option */
};

struct row {
	const char *name;
	char letter;
	u8 argument, handling;
};

/* Those of perf 6.1 to 7.2. All are listed, so that an abbreviation means what it does in perf. */
static const struct row rows[] = {
	{ "all-cpus", 'a', no_argument, PASSED },
	{ "branch-any", 'b', no_argument, PASSED },
	{ "no-buildid", 'B', no_argument, TAKEN },
	{ "count", 'c', required_argument, PASSED },
	{ "cpu", 'C', required_argument, PASSED },
	{ "data", 'd', no_argument, PASSED },
	{ "delay", 'D', required_argument, UNTRIED },
	{ "event", 'e', required_argument, PASSED },
	{ "freq", 'F', required_argument, PASSED },
	{ "", 'g', no_argument, PASSED },
	{ "cgroup", 'G', required_argument, PASSED },
	{ "help", 'h', no_argument, OWN },
	{ "no-inherit", 'i', no_argument, PASSED },
	{ "intr-regs", 'I', optional_argument, PASSED },
	{ "branch-filter", 'j', required_argument, PASSED },
	{ "clockid", 'k', required_argument, PASSED },
	{ "mmap-pages", 'm', required_argument, PASSED },
	{ "no-samples", 'n', no_argument, PASSED },
	{ "no-buildid-cache", 'N', no_argument, TAKEN },
	{ "output", 'o', required_argument, TAKEN },
	{ "pid", 'p', required_argument, TAKEN },
	{ "period", 'P', no_argument, PASSED },
	{ "quiet", 'q', no_argument, TAKEN },
	{ "realtime", 'r', required_argument, PASSED },
	{ "raw-samples", 'R', no_argument, PASSED },
	{ "stat", 's', no_argument, PASSED },
	{ "snapshot", 'S', optional_argument, UNREDUCED },
	{ "tid", 't', required_argument, UNTRIED },
	{ "timestamp", 'T', no_argument, PASSED },
	{ "uid", 'u', required_argument, UNTRIED },
	{ "verbose", 'v', no_argument, UNTRIED },
	{ "weight", 'W', no_argument, PASSED },
	{ "compression-level", 'z', optional_argument, TAKEN },
	{ "affinity", 0, required_argument, PASSED },
	{ "aio", 0, optional_argument, TAKEN },
	{ "all-cgroups", 0, no_argument, PASSED },
	{ "all-kernel", 0, no_argument, PASSED },
	{ "all-user", 0, no_argument, PASSED },
	{ "aux-sample", 0, optional_argument, UNREDUCED },
	{ "buildid-all", 0, no_argument, TAKEN },
	{ "buildid-mmap", 0, no_argument, PASSED },
	{ "call-graph", 0, required_argument, PASSED },
	{ "clang-opt", 0, required_argument, PASSED },
	{ "clang-path", 0, required_argument, PASSED },
	{ "code-page-size", 0, no_argument, PASSED },
	{ "control", 0, required_argument, UNTRIED },
	{ "data-mmap", 0, no_argument, PASSED },
	{ "data-page-size", 0, no_argument, PASSED },
	{ "debuginfod", 0, optional_argument, PASSED },
	{ "dry-run", 0, no_argument, UNREDUCED },
	{ "exclude-perf", 0, no_argument, PASSED },
	{ "filter", 0, required_argument, PASSED },
	{ "group", 0, no_argument, PASSED },
	{ "kcore", 0, no_argument, TAKEN },
	{ "kernel-callchains", 0, no_argument, PASSED },
	{ "latency", 0, no_argument, PASSED },
	{ "max-size", 0, required_argument, TAKEN },
	{ "mmap-flush", 0, required_argument, PASSED },
	{ "namespaces", 0, no_argument, PASSED },
	{ "no-bpf-event", 0, no_argument, PASSED },
	{ "no-buffering", 0, no_argument, PASSED },
	{ "num-thread-synthesize", 0, required_argument, PASSED },
	{ "off-cpu", 0, no_argument, PASSED },
	{ "off-cpu-thresh", 0, required_argument, PASSED },
	{ "overwrite", 0, no_argument, UNREDUCED },
	{ "per-thread", 0, no_argument, PASSED },
	{ "phys-data", 0, no_argument, PASSED },
	{ "proc-map-timeout", 0, required_argument, PASSED },
	{ "running-time", 0, no_argument, PASSED },
	{ "sample-cpu", 0, no_argument, PASSED },
	{ "sample-identifier", 0, no_argument, PASSED },
	{ "sample-mem-info", 0, no_argument, PASSED },
	{ "setup-filter", 0, required_argument, UNREDUCED },
	{ "strict-freq", 0, no_argument, PASSED },
	{ "switch-events", 0, no_argument, PASSED },
	{ "switch-max-files", 0, required_argument, UNTRIED },
	{ "switch-output", 0, optional_argument, UNREDUCED },
	{ "switch-output-event", 0, required_argument, UNREDUCED },
	{ "synth", 0, required_argument, PASSED },
	{ "tail-synthesize", 0, no_argument, UNREDUCED },
	{ "threads", 0, optional_argument, UNREDUCED },
	{ "timestamp-boundary", 0, no_argument, PASSED },
	{ "timestamp-filename", 0, no_argument, UNREDUCED },
	{ "transaction", 0, no_argument, PASSED },
	{ "user-callchains", 0, no_argument, PASSED },
	{ "user-regs", 0, optional_argument, PASSED },
	{ "vmlinux", 0, required_argument, PASSED },

	{ "copies-limit", 0, required_argument, OWN },
	{ "json", 0, no_argument, OWN },
	{ "memory-samples", 0, required_argument, OWN },
	{ "no-registers", 0, no_argument, OWN },
	{ "no-stack", 0, no_argument, OWN },
	{ "stack-size", 0, required_argument, OWN },
};

/* One option as the user gave it. */
struct given {
	const struct row *row;
	const char *name; /* in full; that of the opposite form if it is not on */
	const char *value;
	bool is_on;
};

static void note_event(struct record_options *options, const char *events)
{
	options->has_event = true;
	options->has_other_event |=
		(!dt_starts_with(events, "cpu-clock") && !dt_starts_with(events, "task-clock")) ||
		strpbrk(events, ",/");
	options->has_chains |= !!strstr(events, "call-graph=");
	options->has_period |= strstr(events, "period=") || strstr(events, "mem:");
	options->has_trace |= strstr(events, "arm_spe") || strstr(events, "intel_pt") ||
			      strstr(events, "intel_bts") || strstr(events, "cs_etm");
	for (const char *colon = events; (colon = strchr(colon, ':')); colon++)
		options->has_tracepoint |= !strchr(",}0", colon[1 + strspn(colon + 1, MODIFIERS)]);
}

static bool read_number(const struct given *given, u64 most, u64 *number, struct dt_error *error)
{
	char *end;

	*number = strtoull(given->value, &end, 10);
	return (end != given->value && !*end && *number <= most) ||
	       dt_fail(error, "--%s cannot use '%s'; give a number from 0 to %" PRIu64, given->name,
		       given->value, most);
}

static bool read_size(const struct given *given, u64 *size, struct dt_error *error)
{
	static const char units[] = "BKMG";
	char *end;
	const char *unit;

	*size = strtoull(given->value, &end, 10);
	unit = *end && !end[1] ? strchr(units, *end) : NULL;
	*size <<= unit ? 10 * (unit - units) : 0;
	return (unit && end != given->value) ||
	       dt_fail(error, "--%s cannot use '%s'; give a number and B, K, M or G", given->name,
		       given->value);
}

static bool note_value(struct record_options *options, const struct given *given,
		       struct dt_error *error)
{
	const char *name = given->name, *value = given->value;
	u64 number = 0;
	bool ok = true;

	if (!strcmp(name, "event")) {
		note_event(options, value);
	} else if (!strcmp(name, "output")) {
		options->output = value;
	} else if (!strcmp(name, "pid")) {
		options->pids = value;
	} else if (!strcmp(name, "vmlinux")) {
		options->vmlinux = value;
	} else if (!strcmp(name, "freq")) {
		options->frequency = strcmp(value, "max") ? strtoull(value, NULL, 10) : UINT32_MAX;
	} else if (!strcmp(name, "max-size")) {
		ok = read_size(given, &options->max_size, error);
	} else if (!strcmp(name, "compression-level")) {
		ok = read_number(given, MAX_ZSTD_LEVEL, &number, error);
		options->compression = (int)number;
	} else if (!strcmp(name, "stack-size")) {
		ok = read_number(given, MAX_STACK_SIZE, &number, error);
		options->stack_size = (s64)number;
	} else if (!strcmp(name, "copies-limit")) {
		ok = read_number(given, UINT32_MAX, &number, error);
		options->copies_limit = number << 20;
	} else if (!strcmp(name, "memory-samples")) {
		options->memory = !strcmp(value, "off")	 ? MEMORY_OFF :
				  !strcmp(value, "only") ? MEMORY_ONLY :
							   MEMORY_BESIDE;
		ok = dt_is_one_of(value, "auto off only") ||
		     dt_fail(error, "--memory-samples cannot use '%s'; give auto, off or only",
			     value);
	}
	return ok;
}

static void note_presence(struct record_options *options, const struct given *given)
{
	const struct {
		const char *names;
		bool *flag;
	} flags[] = {
		{ "help", &options->wants_help },
		{ "json", &options->is_json },
		{ "quiet", &options->is_quiet },
		{ "verbose", &options->is_verbose },
		{ "count", &options->has_period },
		{ "call-graph", &options->has_chains },
		{ "intr-regs", &options->has_intr_regs },
		{ "user-regs", &options->has_user_regs },
		{ "all-cpus cpu pid tid uid cgroup dry-run setup-filter", &options->has_target },
		{ "all-cpus cpu", &options->is_system_wide },
		{ "mmap-pages per-thread tid", &options->has_ring_size },
		{ "control", &options->has_control },
		{ "no-inherit", &options->has_no_heirs },
		{ "threads switch-output switch-output-event timestamp-filename",
		  &options->has_several_files },
		{ "no-registers", &options->refuses_registers },
		{ "no-buildid-cache", &options->refuses_copies },
		{ "no-buildid", &options->refuses_build_ids },
		{ "buildid-all", &options->lists_all_build_ids },
		{ "kcore", &options->copies_kcore },
	};
	const struct row *row = given->row;

	for (size_t i = 0; i < DT_COUNT(flags); i++) {
		if (dt_is_one_of(*row->name ? row->name : "call-graph", flags[i].names))
			*flags[i].flag = given->is_on;
	}
	if (row->letter == 'z')
		options->compression = given->is_on;
	if (!strcmp(row->name, "no-stack"))
		options->stack_size = 0;
	if (row->handling == UNREDUCED && given->is_on && !options->unreduced_by)
		options->unreduced_by = row->name;
}

static void pass_word(struct record_options *options, enum handling handling, const char *word)
{
	if (handling == PASSED)
		dt_vec__add(&options->for_trial, word);
	if (handling == TAKEN)
		dt_vec__add(&options->taken, word);
	else if (handling != OWN)
		dt_vec__add(&options->for_perf, word);
}

static void pass_on(struct record_options *options, const struct given *given)
{
	const struct row *row = given->row;
	bool is_short = row->letter && given->is_on,
	     is_apart = is_short && row->argument == required_argument;
	const char *value = given->value && !is_apart ? given->value : NULL;

	/* These two are always added, in their final form. */
	if (row->letter == 'o' || row->letter == 'p')
		return;
	pass_word(options, row->handling,
		  is_short ? dt_arena__format(&options->arena, "-%c%s", row->letter,
					      value ? value : "") :
			     dt_arena__format(&options->arena, "--%s%s%s", given->name,
					      value ? "=" : "", value ? value : ""));
	if (is_apart)
		pass_word(options, row->handling, given->value);
}

struct parser {
	DT_VEC(struct option) longs;
	struct dt_text shorts;
	int argc;
	char **argv;
};

static void add_rows(struct parser *parser, struct dt_arena *arena)
{
	dt_text__add(&parser->shorts, "+:");
	for (const struct row *row = rows; row < rows + DT_COUNT(rows); row++) {
		int code = FIRST_CODE + 2 * (int)(row - rows);
		const char *opposite = dt_starts_with(row->name, "no-") ?
					       row->name + strlen("no-") :
					       dt_arena__format(arena, "no-%s", row->name);

		if (row->letter)
			dt_text__printf(&parser->shorts, "%c%.*s", row->letter, row->argument,
					"::");
		if (*row->name)
			dt_vec__add(&parser->longs,
				    (struct option){ row->name, row->argument, NULL, code });
		if (*row->name && row->handling != OWN)
			dt_vec__add(&parser->longs,
				    (struct option){ opposite, no_argument, NULL, code + 1 });
	}
	dt_vec__add(&parser->longs, (struct option){ 0 });
}

static const struct row *find_row(int code)
{
	if (code >= FIRST_CODE)
		return &rows[(code - FIRST_CODE) / 2];
	for (size_t i = 0; code && i < DT_COUNT(rows); i++) {
		if (rows[i].letter == code)
			return &rows[i];
	}
	return NULL;
}

/* A newer perf may know it. The next word is its value if a `--` shows that no command starts
 * there.
 */
static bool pass_unknown(struct record_options *options, const struct parser *parser,
			 struct dt_error *error)
{
	const char *word = parser->argv[optind - 1], *next = parser->argv[optind];
	int length = (int)strcspn(word, "=");

	if (optopt) {
		pass_word(options, PASSED, dt_arena__format(&options->arena, "-%c", optopt));
		return true;
	}
	dt_vec_for_each(known, &parser->longs) {
		if (known->name && !strncmp(known->name, word + 2, (size_t)length - 2))
			return dt_fail(error, "option '%.*s' is short for several; spell it out",
				       length, word);
	}
	pass_word(options, PASSED, word);
	if (!word[length] && next && *next != '-' && parser->argv[optind + 1] &&
	    *parser->argv[optind + 1] == '-') {
		for (int i = optind; i < parser->argc; i++) {
			if (!strcmp(parser->argv[i], "--")) {
				pass_word(options, PASSED, parser->argv[optind++]);
				break;
			}
		}
	}
	return true;
}

static bool read_option(struct record_options *options, const struct parser *parser, int code,
			int index, struct dt_error *error)
{
	struct given given = { find_row(code == '?' || code == ':' ? optopt : code), NULL, optarg,
			       code < FIRST_CODE || code % 2 == 0 };

	if (!given.row)
		return pass_unknown(options, parser, error);
	given.name = index < 0 ? given.row->name : parser->longs.at[index].name;
	if (code == '?' || code == ':')
		return dt_fail(error, "option --%s %s; see 'perf data-type record -h'",
			       given.row->name, code == ':' ? "needs a value" : "takes no value");
	note_presence(options, &given);
	pass_on(options, &given);
	return !given.value || note_value(options, &given, error);
}

bool record_options__parse(struct record_options *options, int argc, char **argv,
			   struct dt_error *error)
{
	struct parser parser = { .argc = argc, .argv = argv };
	bool ok = true;

	*options = (struct record_options){ .output = "perf.data",
					    .stack_size = -1,
					    .copies_limit = (u64)DEFAULT_COPIES_MB << 20 };
	add_rows(&parser, &options->arena);
	optind = 0;
	while (ok) {
		int index = -1,
		    code = getopt_long(argc, argv, parser.shorts.bytes, parser.longs.at, &index);

		if (code == -1)
			break;
		ok = read_option(options, &parser, code, index, error);
	}
	options->command = argv + optind;
	dt_vec__free(&parser.longs);
	dt_text__free(&parser.shorts);
	return ok;
}

void record_options__free(struct record_options *options)
{
	dt_vec__free(&options->for_perf);
	dt_vec__free(&options->for_trial);
	dt_vec__free(&options->taken);
	dt_arena__free(&options->arena);
}
