// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/failure.h"
#include "base/lines.h"
#include "builtin.h"
#include "cache/database.h"
#include "config.h"
#include "object/file.h"
#include "view/output.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "record", cmd_record, "Record where the time goes, with callers and data addresses" },
	{ "summary", cmd_summary, "Say on one screen which data costs the time, and why" },
	{ "try", cmd_try, "Run the cures that fit, and hand back those that were faster" },
	{ "top", cmd_top, "Show the hot types and fields as they are now" },
	{ "report", cmd_report, "Rank the types and fields that a recording's samples touch" },
	{ "annotate", cmd_annotate,
	  "Show samples on the members of each type, or types on the code" },
	{ "layout", cmd_layout,
	  "List structs by cache line, or suggest a better order of members" },
	{ "patch", cmd_patch, "Print prefetches, huge pages and layouts as a diff of your source" },
	{ "sharing", cmd_sharing, "Find false and true sharing between threads or CPUs" },
	{ "diff", cmd_diff, "Compare two recordings by type and field" },
	{ "script", cmd_script, "Print a row for each sample, as text or JSON Lines" },
	{ "mem", cmd_mem, "`mem report`: types beside cache levels and latencies" },
	{ "explain", cmd_explain, "Show the evidence for the type of one instruction" },
};

int fail_with(const struct dt_error *error, int status)
{
	print_message("%s", error->message);
	return status;
}

static void print_usage(FILE *file)
{
	fputs("usage: perf data-type COMMAND [OPTIONS]\n\n", file);
	for (size_t i = 0; i < DT_COUNT(commands); i++)
		fprintf(file, "    %-10s %s\n", commands[i].name, commands[i].summary);
	fputs("\n'perf data-type COMMAND -h' lists a command's options.\n", file);
}

/* perf calls any death by a signal FATAL, so these end with a status. */
static void end_on_signal(int number)
{
	static const char shrank[] =
		"perf-data-type: a file was cut short while it was being read; run again\n";

	if (number == SIGBUS && write(STDERR_FILENO, shrank, sizeof(shrank) - 1) < 0)
		_exit(EXIT_FAILURE);
	/* A reader that has seen enough, such as head, is no failure. */
	if (number == SIGPIPE)
		database__wait(); /* NOLINT(bugprone-signal-handler): it only sleeps on a flag */
	_exit(number == SIGPIPE ? EXIT_SUCCESS : number == SIGBUS ? EXIT_FAILURE : 128 + number);
}

/* Unlike SIG_IGN, this does not pass to children. */
static void go_on(int number)
{
	(void)number;
}

/* `perf data-type` is a perf that waits for us. Whoever kills that one means us. */
static void end_with_perf(void)
{
	pid_t parent = getppid();
	DT_SCOPED char *link = dt_format("/proc/%d/comm", parent);
	struct lines reader = lines__read(open_regular(link));
	const char *name = lines__next(&reader);

	if (name && (!strcmp(name, "perf") || dt_starts_with(name, "perf_")) &&
	    !prctl(PR_SET_PDEATHSIG, SIGTERM) && getppid() != parent)
		raise(SIGTERM);
	free(reader.text);
}

/* Each function's analysis frees what the next one allocates, so pages are kept. Huge ones save a
 * tenth of a short run, but take address space that a limit may not leave. */
static void set_up_heap(void)
{
#ifdef M_TRIM_THRESHOLD
	char *start = sbrk(0);
	void *volatile first;
	struct rlimit space;

	mallopt(M_TRIM_THRESHOLD, 128 << 20);
	mallopt(M_MMAP_THRESHOLD, 32 << 20);
	if (getrlimit(RLIMIT_AS, &space) || space.rlim_cur != RLIM_INFINITY)
		return;
	mallopt(M_TOP_PAD, 64 << 20);
	first = malloc(1 << 20);
	free(first);
	mallopt(M_TOP_PAD, 1 << 20);
	dt_advise(start, (size_t)((char *)sbrk(0) - start), MADV_HUGEPAGE);
#endif
}

static void set_up_process(void)
{
	static char buffer[1 << 16];

	end_with_perf();
	signal(SIGPIPE, end_on_signal);
	signal(SIGBUS, end_on_signal);
	signal(SIGXFSZ, go_on); /* a write then fails, as on a full disk */
	if (signal(SIGINT, end_on_signal) == SIG_IGN)
		signal(SIGINT, SIG_IGN);
	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	set_up_heap();
}

static int run(int argc, char **argv)
{
	if (argc < 2) {
		print_usage(stderr);
		return EXIT_USAGE;
	}
	if (dt_is_one_of(argv[1], "-h --help help")) {
		print_usage(stdout);
		return EXIT_SUCCESS;
	}
	if (dt_is_one_of(argv[1], "-v --version version")) {
		puts("perf-data-type version " VERSION);
		return EXIT_SUCCESS;
	}
	if (config__find("buildid.dir"))
		setenv("PERF_BUILDID_DIR", config__find("buildid.dir")->value, false);
	for (size_t i = 0; i < DT_COUNT(commands); i++) {
		if (!strcmp(argv[1], commands[i].name))
			return commands[i].run(argc - 1, argv + 1);
	}
	print_message("unknown command '%s'; 'perf data-type -h' lists the commands", argv[1]);
	return EXIT_USAGE;
}

struct invocation {
	int argc;
	char **argv;
	int status;
};

static void invoke(void *context)
{
	struct invocation *invocation = context;

	invocation->status = run(invocation->argc, invocation->argv);
}

int main(int argc, char **argv)
{
	struct invocation invocation = { argc, argv, 0 };

	set_up_process();
	if (!dt_try(invoke, &invocation)) {
		fputs("perf-data-type: out of memory; narrow the report with --dsos or --time\n",
		      stderr);
		_exit(EXIT_FAILURE); /* without the half of a report that is in the buffer */
	}
	if (fflush(stdout) || ferror(stdout)) {
		print_message("cannot write the output: %s", strerror(errno));
		return EXIT_FAILURE;
	}
	return invocation.status;
}
