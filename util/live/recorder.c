// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/recorder.h"

#include "record/session.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <spawn.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

/* The options of perf record that take a value, in the same word or the next. */
#define VALUE_LETTERS "cCDeFGjkmoprtu"
#define VALUE_NAMES                                                                                                               \
	"--event --filter --pid --tid --cpu --count --output --freq --mmap-pages --call-graph --cgroup --delay --uid "            \
	"--branch-filter --clockid --realtime --proc-map-timeout --max-size --affinity --control --synth --vmlinux --mmap-flush " \
	"--num-thread-synthesize --switch-max-files --switch-output-event --clang-path --clang-opt --setup-filter --off-cpu-thresh"

/* The best first. Without its `--`, perf mem would take -p and -t for options of its own. */
static const struct method methods[] = {
	{ "memory",
	  "memory samples, with data addresses and latencies",
	  { "mem", "record", "--", "--sample-cpu" },
	  true },
	{ "precise_cycles",
	  "precise cycles (cycles:pp); this machine gives no memory samples, so there are no data addresses",
	  { "record", "--sample-cpu", "-e", "cycles:pp" },
	  true },
	{ "timer",
	  "with the timer (cpu-clock); this machine gives no precise events, so there are no data addresses",
	  { "record", "--sample-cpu", "-e", "cpu-clock" },
	  false },
};

static const struct method as_given = {
	"given", "the events that you gave", { "record", "--sample-cpu" }, false
};

struct wishes {
	bool has_event, has_chains, is_system_wide, is_quiet;
	char **command; /* the word after the options */
};

static void note_option(struct wishes *wishes, char letter)
{
	wishes->has_event |= letter == 'e';
	wishes->is_system_wide |= letter == 'a' || letter == 'C';
	wishes->has_chains |= letter == 'g';
	wishes->is_quiet |= letter == 'q';
}

/* Each of these returns whether the next word is the option's value. */
static bool read_letters(struct wishes *wishes, const char *word)
{
	for (const char *letter = word + 1; *letter; letter++) {
		note_option(wishes, *letter);
		if (strchr(VALUE_LETTERS, *letter))
			return !letter[1];
	}
	return false;
}

static bool read_long_option(struct wishes *wishes, const char *word)
{
	static const char *const names[] = { "e--event", "a--all-cpus",	  "C--cpu",
					     "q--quiet", "g--call-graph", "g--no-stack" };
	size_t length = strcspn(word, "=");

	for (size_t i = 0; i < DT_COUNT(names); i++) {
		if (length == strlen(names[i] + 1) && !strncmp(word, names[i] + 1, length))
			note_option(wishes, names[i][0]);
	}
	return dt_is_one_of(word, VALUE_NAMES);
}

static struct wishes read_wishes(char **word)
{
	struct wishes wishes = { 0 };

	for (; *word && **word == '-' && strcmp(*word, "--") != 0; word++) {
		if (((*word)[1] == '-' ? read_long_option : read_letters)(&wishes, *word) &&
		    word[1])
			word++;
	}
	wishes.command = word;
	return wishes;
}

static void start_command(struct recorder *recorder, const struct method *method)
{
	recorder->method = method;
	recorder->words.count = 0;
	dt_vec__add(&recorder->words, "perf");
	for (const char *const *word = method->words; *word; word++)
		dt_vec__add(&recorder->words, *word);
}

/* Returns an errno if perf cannot be started. */
static int run_quietly(const char **words, bool *has_succeeded)
{
	posix_spawn_file_actions_t actions;
	int status = 1, cause;
	pid_t child;

	posix_spawn_file_actions_init(&actions);
	for (int fd = 0; fd < 3; fd++)
		posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
	cause = posix_spawnp(&child, words[0], &actions, NULL, (char **)words, environ);
	posix_spawn_file_actions_destroy(&actions);
	*has_succeeded = !cause && waitpid(child, &status, 0) == child && !status;
	return cause;
}

/* perf may fall back to the timer by itself, and Arm's SPE gives a trace that must first be
 * decoded. */
static bool holds_hardware_samples(const char *path)
{
	struct dt_error ignored;
	struct session session;
	bool ok = session__open(&session, path, true, (struct progress_hook){ 0 }, &ignored) &&
		  !session.file.has_hardware_trace;
	bool has_hardware = false;

	dt_vec_for_each(evsel, &session.file.evlist.evsels)
		has_hardware |= (*evsel)->type != PERF_TYPE_SOFTWARE &&
				!dt_starts_with((*evsel)->name ? (*evsel)->name : "", "arm_spe");
	session__close(&session);
	return ok && has_hardware;
}

static bool try_methods(struct recorder *recorder, struct wishes wishes, const char *path,
			struct dt_error *error)
{
	const char *const trial[] = { "--no-buildid", "--no-bpf-event", "-o", path,
				      "--",	      "true",		NULL };
	const struct method *method = methods;

	for (bool works; method->needs_hardware; method++) {
		int cause;

		start_command(recorder, method);
		if (wishes.is_system_wide) /* some processors sample memory only so */
			dt_vec__add(&recorder->words, "-a");
		for (size_t i = 0; i < DT_COUNT(trial); i++)
			dt_vec__add(&recorder->words, trial[i]);
		cause = run_quietly(recorder->words.at, &works);
		works = works && holds_hardware_samples(path);
		unlink(path);
		if (cause)
			return dt_fail(error, CANNOT_RUN_PERF, strerror(cause));
		if (works)
			break;
	}
	recorder->method = method;
	return true;
}

static bool find_method(struct recorder *recorder, struct wishes wishes, struct dt_error *error)
{
	char *folder = dt_format("%s/perf-data-type-XXXXXX", temporary_folder()), *path = NULL;
	bool ok = mkdtemp(folder) ||
		  dt_fail(error, "cannot make %s: %s; set TMPDIR to a folder that you can write to",
			  folder, strerror(errno));

	if (ok) {
		path = dt_format("%s/perf.data", folder);
		ok = try_methods(recorder, wishes, path, error);
		rmdir(folder);
	}
	free(path);
	free(folder);
	return ok;
}

/*
 * On x86 a call reads its target from memory, and a timer sample of that lands in the callee. Only
 * the stack's first word leads back. perf copies it only for DWARF chains, which stay empty here.
 */
static void ask_for_return_address(struct recorder *recorder)
{
	struct utsname machine;

	if (uname(&machine) || strcmp(machine.machine, "x86_64") != 0)
		return;
	dt_vec__add(&recorder->words, "--call-graph=dwarf,512");
}

bool recorder__choose(struct recorder *recorder, char **arguments, struct dt_error *error)
{
	struct wishes wishes = read_wishes(arguments);

	*recorder = (struct recorder){ .method = &as_given, .is_quiet = wishes.is_quiet };
	if (!wishes.has_event && !find_method(recorder, wishes, error))
		return false;
	start_command(recorder, recorder->method);
	if (!wishes.has_event && !wishes.has_chains && !recorder->method->needs_hardware)
		ask_for_return_address(recorder);
	do {
		if (arguments < wishes.command && !strcmp(*arguments, "--no-stack"))
			continue;
		/* Older versions of perf mem would also look for their options among the command's.
		 */
		if (arguments == wishes.command && *arguments && **arguments != '-' &&
		    recorder->method == methods)
			dt_vec__add(&recorder->words, "--");
		dt_vec__add(&recorder->words, *arguments);
	} while (*arguments++);
	return true;
}
