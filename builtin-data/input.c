// SPDX-License-Identifier: GPL-2.0-or-later
#include "input.h"

#include "base/parallel.h"
#include "builtin.h"
#include "cache/database.h"
#include "several.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_CACHE_MB 256
#define DEFAULT_PAGE_MB 8

bool parse_names(void *target, const char *value, struct dt_error *error)
{
	return name_list__parse(target, value, error);
}

static bool parse_input(void *target, const char *value, struct dt_error *error)
{
	(void)error;
	dt_vec__add(&((struct input *)target)->options.inputs, value);
	return true;
}

/* A path may hold commas, so each takes an option of its own. */
static bool parse_path(void *target, const char *value, struct dt_error *error)
{
	dt_vec__add(&((struct name_list *)target)->names, dt_strdup(value));
	return *value ||
	       dt_fail(error, "--path needs a path; 'perf data-type report -s path' lists them");
}

static bool parse_cpus(void *target, const char *value, struct dt_error *error)
{
	return interval_list__parse(target, value, "--cpu", error);
}

static bool parse_pids(void *target, const char *value, struct dt_error *error)
{
	return interval_list__parse(target, value, "--pid", error);
}

static bool parse_tids(void *target, const char *value, struct dt_error *error)
{
	return interval_list__parse(target, value, "--tid", error);
}

static bool parse_time(void *target, const char *value, struct dt_error *error)
{
	return filter__parse_time(target, value, error);
}

static bool parse_skid(void *target, const char *value, struct dt_error *error)
{
	*(bool *)target = !strcmp(value, "off");
	return dt_is_one_of(value, "auto off") ||
	       dt_fail(error, "--skid cannot use '%s'; give auto or off", value);
}

static bool parse_jobs(void *target, const char *value, struct dt_error *error)
{
	char *end;
	long count = strtol(value, &end, 10);

	*(unsigned int *)target = (unsigned int)count;
	return (!*end && count >= 1 && count <= DT_MAX_WORKERS) ||
	       dt_fail(error, "--jobs cannot use '%s'; give a number from 1 to %d", value,
		       DT_MAX_WORKERS);
}

static bool parse_cache_line(void *target, const char *value, struct dt_error *error)
{
	char *end;
	u64 size = strtoull(value, &end, 10);

	*(u32 *)target = (u32)size;
	return (!*end && is_cache_line_size(size)) ||
	       dt_fail(error, "--line-size cannot use '%s'; give 16, 32, 64, 128 or 256", value);
}

static bool parse_color(void *target, const char *value, struct dt_error *error)
{
	(void)target;
	return dt_is_one_of(value, "always never auto true false yes no on off 0 1") ||
	       dt_fail(error, "--stdio-color cannot use '%s'; give always, never or auto", value);
}

/* perf's DIR,flat has the files directly in the folder. */
static bool parse_symfs(void *target, const char *value, struct dt_error *error)
{
	static struct dt_arena folders;
	struct search *search = target;

	(void)error;
	search->is_flat = dt_ends_with(value, ",flat");
	search->symfs =
		search->is_flat || dt_ends_with(value, ",hierarchy") ?
			dt_arena__strndup(&folders, value, (size_t)(strrchr(value, ',') - value)) :
			value;
	return true;
}

/* As in perf, it may come without a value. */
static void complete_color_option(int argc, char **argv)
{
	for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
		if (!strcmp(argv[i], "--stdio-color") && (i + 1 == argc || argv[i + 1][0] == '-'))
			argv[i] = "--stdio-color=always";
	}
}

/* As in perf, a pipe on the standard input is the recording, unless it closes with nothing in it.
 */
static const char *default_input(void)
{
	struct pollfd input = { STDIN_FILENO, POLLIN, 0 };
	struct stat status;

	if (fstat(STDIN_FILENO, &status) || !S_ISFIFO(status.st_mode))
		return "perf.data";
	return poll(&input, 1, -1) > 0 && input.revents & POLLIN ? "-" : "perf.data";
}

static int check_outputs(const struct input *input)
{
	bool takes_stdout = (input->html && !strcmp(input->html, "-")) ||
			    (input->pprof && !strcmp(input->pprof, "-"));

	if (input->is_tui && (input->is_stdio || input->is_json))
		print_message("--tui cannot go with %s; give one of them",
			      input->is_json ? "--json" : "--stdio");
	else if (input->html && input->pprof && !strcmp(input->html, input->pprof))
		print_message("--html and --pprof both name %s; give each a file of its own",
			      input->html);
	else if (takes_stdout && (input->is_json || input->is_stdio || input->is_tui))
		print_message(
			"only one output can go to the standard output; name a file in place of -");
	else
		return -1;
	return EXIT_USAGE;
}

struct repeater {
	struct profile_options *options;
	const struct option_spec *tables[2]; /* whose options the next commands repeat */
};

/* They also repeat a command's own option if that sets a filter. */
static void note_for_next_commands(void *context, const struct option_spec *spec, bool is_negated,
				   const char *value)
{
	struct repeater *repeater = context;
	struct profile_options *options = repeater->options;
	bool is_repeated =
		(uintptr_t)spec->target - (uintptr_t)&options->filter < sizeof(options->filter);

	for (size_t i = 0; i < DT_COUNT(repeater->tables); i++) {
		for (const struct option_spec *row = repeater->tables[i]; row->name; row++)
			is_repeated |= row == spec;
	}
	if (is_repeated)
		dt_vec__add(&options->repeated,
			    (struct given_option){ spec->name, value, spec->letter, is_negated });
}

void input__add_symbol(struct input *input, const char *name)
{
	/* -S would split a C++ name at the commas between its parameters. */
	const char *option = strchr(name, ',') ? "symbol-filter" : "symbols";

	dt_vec__add(&input->options.filter.symbols.names, dt_strdup(name));
	dt_vec__add(&input->options.repeated,
		    (struct given_option){ .name = option, .value = name });
}

int input__parse(struct input *input, struct command_line *line, int argc, char **argv)
{
	struct profile_options *o = &input->options;
	size_t cache_megabytes = DEFAULT_CACHE_MB;
	bool skips_cache = false;
	int progress = 0;
	const struct option_spec recording[] = {
		{ 'i', "input", OPTION_CALL, input, "FILE",
		  input->offers & OFFER_SEVERAL ?
			  "a recording, or one more; - for stdin (default: perf.data)" :
			  "the recording; - for stdin (default: perf.data)",
		  parse_input },
		{ 0 },
	};
	const struct option_spec files[] = {
		{ 0, "html", OPTION_TEXT, &input->html, "FILE", "write a page that works offline",
		  NULL },
		{ 0, "html-size", OPTION_CALL, &input->html_megabytes, "MB",
		  "the most that the page may take (default: 8)", parse_count },
		{ 0, "pprof", OPTION_TEXT, &input->pprof, "FILE",
		  "write a pprof profile of types, fields and functions", NULL },
		{ 0 },
	};
	const struct option_spec tui[] = {
		{ 0, "tui", OPTION_FLAG, &input->is_tui, NULL,
		  "open the browser (default on a terminal)", NULL },
		{ 'M', "disassembler-style", OPTION_TEXT, &o->code_style, "STYLE",
		  "show code in this style of objdump's, such as intel", NULL },
		{ 0 },
	};
	const struct option_spec filters[] = {
		{ 'f', "force", OPTION_FLAG, &o->force, NULL,
		  "read a recording that another user owns", NULL },
		{ 'd', "dsos", OPTION_CALL, &o->filter.dsos, "LIST",
		  "only samples in these objects", parse_names },
		{ 'c', "comms", OPTION_CALL, &o->filter.comms, "LIST",
		  "only samples of these commands", parse_names },
		{ 'C', "cpu", OPTION_CALL, &o->filter.cpus, "LIST", "only samples on these CPUs",
		  parse_cpus },
		{ 0, "pid", OPTION_CALL, &o->filter.pids, "LIST", "only samples of these processes",
		  parse_pids },
		{ 0, "tid", OPTION_CALL, &o->filter.tids, "LIST", "only samples of these threads",
		  parse_tids },
		{ 0, "time", OPTION_CALL, &o->filter, "START,STOP", "only samples in this time",
		  parse_time },
		{ 0, "path", OPTION_CALL, &o->filter.paths, "PATH",
		  "only samples on this data, as -s path names it", parse_path },
		{ 0, "event", OPTION_TEXT, &o->event, "NAME", "only samples of this event", NULL },
		{ 'U', "hide-unresolved", OPTION_FLAG, &o->filter.needs_symbol, NULL,
		  "only samples in a known function", NULL },
		{ 0, "symbol-filter", OPTION_TEXT, &o->filter.in_symbol, "TEXT",
		  "only samples in functions with this in their name", NULL },
		{ 0, "symfs", OPTION_CALL, &o->search, "DIR",
		  "look for the recorded files under this folder", parse_symfs },
		{ 0 },
	};
	const struct option_spec common[] = {
		{ 'k', "vmlinux", OPTION_TEXT, &o->search.vmlinux, "FILE",
		  "the recorded kernel's vmlinux or vmlinuz", NULL },
		{ 0, "ignore-vmlinux", OPTION_FLAG, &o->search.ignores_vmlinux, NULL,
		  "do not look for a vmlinux", NULL },
		{ 0, "kallsyms", OPTION_TEXT, &o->search.kallsyms, "FILE",
		  "the recorded kernel's /proc/kallsyms", NULL },
		{ 0, "btf", OPTION_TEXT, &o->search.btf, "FILE",
		  "the recorded kernel's BTF, if it has no DWARF", NULL },
		{ 0, "objdump", OPTION_TEXT, &o->objdump, "PATH", "disassemble with this objdump",
		  NULL },
		{ 0, "skid", OPTION_CALL, &o->keeps_skid, "auto|off",
		  "move inexact samples to the stalled instruction", parse_skid },
		{ 0, "line-size", OPTION_CALL, &o->cache_line, "BYTES",
		  "of a cache line (default: the recorded machine's)", parse_cache_line },
		{ 0, "demangle", OPTION_NEGATED, &o->keeps_mangling, NULL,
		  "demangle C++ and Rust symbols (default)", NULL },
		{ 0, "prefix", OPTION_TEXT, &o->source_prefix, "DIR",
		  "look for the source under this folder", NULL },
		{ 0, "prefix-strip", OPTION_CALL, &o->source_strip, "N",
		  "first drop this many folders from its path", parse_number },
		{ 0 },
	};
	/* Only an option that changes neither the samples nor their names belongs here. */
	const struct option_spec manner[] = {
		{ 'j', "jobs", OPTION_CALL, &o->threads, "N",
		  "threads to use (default: the CPUs, up to 8)", parse_jobs },
		{ 0, "cache", OPTION_NEGATED, &skips_cache, NULL,
		  "keep answers for later runs (default)", NULL },
		{ 0, "cache-size", OPTION_CALL, &cache_megabytes, "MB",
		  "the most that the cache may hold (default: 256)", parse_count },
		{ 0, "stdio", OPTION_FLAG, &input->is_stdio, NULL, "print text", NULL },
		{ 0, "json", OPTION_FLAG, &input->is_json, NULL, "print JSON", NULL },
		{ 0, "stdio-color", OPTION_CALL, NULL, "WHEN", "accepted; the text has no colours",
		  parse_color },
		{ 0, "progress", OPTION_CHOICE, &progress, NULL,
		  "show how far it is (default: on a terminal)", NULL },
		{ 'q', "quiet", OPTION_FLAG, &o->is_quiet, NULL, "no headings or notes", NULL },
		{ 'v', "verbose", OPTION_FLAG, &o->is_verbose, NULL,
		  "addresses, full paths and all notes", NULL },
		{ 0 },
	};
	const char *command = argv[0];
	struct repeater repeater = { o, { filters, common } };
	int status;

	input->html_megabytes = DEFAULT_PAGE_MB;
	o->threads = dt_default_workers();
	line->tables[1] = input->offers & OFFER_INPUT ? recording : NULL;
	line->tables[2] = input->offers & OFFER_FILTERS ? filters : NULL;
	line->tables[3] = common;
	line->tables[4] = manner;
	line->tables[5] = input->offers & OFFER_TUI ? tui : NULL;
	line->tables[6] = input->offers & OFFER_FILES ? files : NULL;
	line->tables[7] = input->perf_options;
	line->notice = note_for_next_commands;
	line->context = &repeater;
	complete_color_option(argc, argv);
	status = command_line__parse(line, argc, argv);
	line->context = NULL;
	memset(&line->tables[1], 0, sizeof(line->tables) - sizeof(line->tables[0]));
	if (status < 0)
		status = check_outputs(input);
	if (status < 0)
		status = input__check_several(input, command);
	if (status < 0 && !input->options.inputs.count && input->offers & OFFER_INPUT)
		dt_vec__add(&input->options.inputs, default_input());
	o->input = input->options.inputs.count ? input->options.inputs.at[0] : o->input;
	/* Another objdump may read the code in another way. */
	if (status < 0 && !skips_cache && !o->objdump)
		o->search.store = database__get(DT_MIN(cache_megabytes, UINT32_MAX) * (u64)1000000);
	if (progress ? progress > 0 : !o->is_quiet && isatty(STDERR_FILENO)) {
		o->search.shows_progress = isatty(STDERR_FILENO);
		input->progress.is_logged = !o->search.shows_progress;
		o->progress = (struct progress_hook){ progress__update, &input->progress };
	}
	return status;
}

int input__parse_options(struct input *input, struct command_line *line, int argc, char **argv)
{
	const char *command = argv[0];
	int status = input__parse(input, line, argc, argv);

	if (status >= 0 || !line->nr_operands)
		return status;
	print_message("%s takes no argument such as '%s'; put -i before each recording", command,
		      line->operands[0]);
	return EXIT_USAGE;
}

void finish_loader(struct profile_loader *loader)
{
	if (loader->resolver.engine)
		dt_engine__save(loader->resolver.engine);
#ifdef SANITIZED
	if (loader->options)
		profile_loader__free(loader);
#else
	/* The kernel would do this on exit. Now it passes while the cache is written. */
	dt_vec_for_each(dso, &loader->session.machine.dsos) {
		if ((*dso)->object && (*dso)->object->debug)
			dt_elf__drop_pages((*dso)->object->debug);
	}
#endif
}

int input__run(struct input *input, int status, bool (*run)(void *command, struct dt_error *error),
	       void *command)
{
	struct dt_error error;

	if (status < 0) {
		bool ok = run(command, &error);

		/* It comes before an error, which it may explain. */
		filtered__warn(&input->filtered, &input->options);
		status = ok ? EXIT_SUCCESS : fail_with(&error, EXIT_FAILURE);
	}
	observations__free(&input->seen);
	finish_loader(&input->loader);
	database__wait();
	filter__free(&input->options.filter);
	dt_vec__free(&input->options.repeated);
	dt_vec__free(&input->options.inputs);
	return status;
}
