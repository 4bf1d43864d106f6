// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/recorder.h"

#include "record/session.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

/* The best first. Without its `--`, perf mem would take -p and -t for options of its own. */
static const struct method methods[] = {
	{ "memory",
	  "memory samples, with data addresses and latencies",
	  { "mem", "record", "--", "--sample-cpu" },
	  true },
	{ "precise_cycles",
	  "precise cycles (cycles:pp); this machine gives no memory samples",
	  { "record", "--sample-cpu", "-e", "cycles:pp" },
	  true },
	{ "timer",
	  "with the timer (cpu-clock); this machine gives no precise events",
	  { "record", "--sample-cpu", "-e", "cpu-clock" },
	  false },
};

static const struct method as_given = {
	"given", "the events that you gave", { "record", "--sample-cpu" }, false
};

/* perf's own default has vector or PMU registers too, which a timer cannot give. */
static const char *option_for_registers(void)
{
	struct utsname machine;
	const struct dt_arch *arch = uname(&machine) ? NULL : dt_arch__of_uname(machine.machine);

	if (arch == &dt_arch_x86_64)
		return "--intr-regs=ax,bx,cx,dx,si,di,bp,sp,ip,r8,r9,r10,r11,r12,r13,r14,r15";
	if (arch == &dt_arch_powerpc)
		return "--intr-regs=r0,r1,r2,r3,r4,r5,r6,r7,r8,r9,r10,r11,r12,r13,r14,r15,r16,r17,r18,r19,r20,r21,r22,r23,r24,r25,r26,r27,r28,r29,r30,r31,nip";
	return arch ? "--intr-regs" : NULL;
}

/* perf copies the stack only for DWARF chains. With --data it notes the mappings that processes
 * share. */
static void ask_for_context(struct recorder *recorder)
{
	const struct wishes *wishes = &recorder->wishes;

	if (wishes->stack_size && !wishes->has_chains && !wishes->has_tracepoint &&
	    !wishes->has_trace)
		dt_vec__add(&recorder->words,
			    dt_arena__format(&recorder->arena, "--call-graph=dwarf,%" PRIu64,
					     dt_align(wishes->stack_size, 8)));
	if (recorder->method == methods || wishes->refuses_registers || wishes->has_trace ||
	    !option_for_registers())
		return;
	dt_vec__add(&recorder->words, "--data");
	if (!wishes->has_registers)
		dt_vec__add(&recorder->words, option_for_registers());
}

static void start_command(struct recorder *recorder, const struct method *method)
{
	recorder->method = method;
	recorder->words.count = 0;
	dt_vec__add(&recorder->words, "perf");
	for (const char *const *word = method->words; *word; word++)
		dt_vec__add(&recorder->words, *word);
	ask_for_context(recorder);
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

static bool try_methods(struct recorder *recorder, const char *path, struct dt_error *error)
{
	const char *const trial[] = { "--no-buildid", "--no-bpf-event", "-o", path,
				      "--",	      "true",		NULL };
	const struct method *method = methods;

	for (bool works; method->needs_hardware; method++) {
		int cause;

		start_command(recorder, method);
		if (recorder->wishes.is_system_wide) /* some processors sample memory only so */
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

static bool find_method(struct recorder *recorder, struct dt_error *error)
{
	char *folder = dt_format("%s/perf-data-type-XXXXXX", temporary_folder()), *path = NULL;
	bool ok = mkdtemp(folder) ||
		  dt_fail(error, "cannot make %s: %s; set TMPDIR to a folder that you can write to",
			  folder, strerror(errno));

	if (ok) {
		path = dt_format("%s/perf.data", folder);
		ok = try_methods(recorder, path, error);
		rmdir(folder);
	}
	free(path);
	free(folder);
	return ok;
}

bool recorder__choose(struct recorder *recorder, char **arguments, struct dt_error *error)
{
	const struct wishes *wishes = &recorder->wishes;

	*recorder = (struct recorder){ .method = &as_given };
	if (!wishes__read(&recorder->wishes, arguments, error) ||
	    (!wishes->has_event && !find_method(recorder, error)))
		return false;
	start_command(recorder, recorder->method);
	dt_vec_for_each(option, &wishes->options)
		dt_vec__add(&recorder->words, *option);
	/* Older versions of perf mem would also look for their options among the command's. */
	if (*wishes->command && **wishes->command != '-' && recorder->method == methods)
		dt_vec__add(&recorder->words, "--");
	for (char **word = wishes->command; *word; word++)
		dt_vec__add(&recorder->words, *word);
	dt_vec__add(&recorder->words, NULL);
	return true;
}

/* Does not return. perf finishes its file on SIGTERM, and gets that if this process is killed. */
static void become_perf(const struct recorder *recorder, const sigset_t *mask, int complaints)
{
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	sigprocmask(SIG_SETMASK, mask, NULL);
	execvp(recorder->words.at[0], (char **)recorder->words.at);
	_exit(write(complaints, &errno, sizeof(errno)) < 0);
}

static int await_perf(pid_t perf, const sigset_t *signals)
{
	siginfo_t signal;
	int status;

	while (waitpid(perf, &status, WNOHANG) == 0) {
		/* The terminal sends its signals to perf too. */
		if (sigwaitinfo(signals, &signal) > 0 && signal.si_signo != SIGCHLD &&
		    signal.si_code != SI_KERNEL)
			kill(perf, signal.si_signo);
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int recorder__run(const struct recorder *recorder, struct dt_error *error)
{
	static const int passed_on[] = {
		SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2
	};
	int complaints[2], cause = 0;
	sigset_t signals, before;
	pid_t perf = -1;

	sigemptyset(&signals);
	for (size_t i = 0; i < DT_COUNT(passed_on); i++)
		sigaddset(&signals, passed_on[i]);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &signals, &before);
	if (pipe2(complaints, O_CLOEXEC) || (perf = fork()) < 0) {
		dt_error__set(error, CANNOT_RUN_PERF, strerror(errno));
		return -1;
	}
	if (!perf)
		become_perf(recorder, &before, complaints[1]);
	close(complaints[1]);
	if (read(complaints[0], &cause, sizeof(cause)) > 0)
		dt_error__set(error, CANNOT_RUN_PERF, strerror(cause));
	close(complaints[0]);
	return cause ? -1 : await_perf(perf, &signals);
}

void recorder__free(struct recorder *recorder)
{
	dt_vec__free(&recorder->words);
	dt_vec__free(&recorder->wishes.options);
	dt_arena__free(&recorder->arena);
}
