// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/run-perf.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define CANNOT_RUN_PERF "cannot run perf: %s; install linux-perf, or on Ubuntu linux-tools-generic"

/* Under nohup, a hang-up is to have no effect. */
static void list_signals(sigset_t *signals)
{
	static const int passed_on[] = { SIGCHLD, SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2 };
	struct sigaction hang_up;

	sigemptyset(signals);
	for (size_t i = 0; i < DT_COUNT(passed_on); i++)
		sigaddset(signals, passed_on[i]);
	if (!sigaction(SIGHUP, NULL, &hang_up) && hang_up.sa_handler != SIG_IGN)
		sigaddset(signals, SIGHUP);
}

/* Does not return. perf stops its command on SIGTERM, and gets that if this process is killed. */
static void become_perf(const char *const *words, int messages, pid_t parent, int complaints)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	sigset_t signals;

	for (int fd = 0; messages >= 0 && fd < 3; fd++)
		dup2(fd == STDERR_FILENO ? messages : null, fd);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	list_signals(&signals);
	sigprocmask(SIG_UNBLOCK, &signals, NULL);
	if (getppid() == parent)
		execvp(words[0], (char **)words);
	_exit(write(complaints, &errno, sizeof(errno)) < 0);
}

/* `messages` is -1 for a perf that has our own descriptors. Returns its pid, or -1. */
static pid_t start_perf(const char *const *words, int messages, struct dt_error *error)
{
	pid_t parent = getpid(), perf = -1;
	int complaints[2], cause = 0;

	signal(SIGCHLD, SIG_DFL);
	if (pipe2(complaints, O_CLOEXEC) || (perf = fork()) < 0) {
		dt_error__set(error, CANNOT_RUN_PERF, strerror(errno));
		return -1;
	}
	if (!perf)
		become_perf(words, messages, parent, complaints[1]);
	close(complaints[1]);
	if (read(complaints[0], &cause, sizeof(cause)) > 0) {
		dt_error__set(error, CANNOT_RUN_PERF, strerror(cause));
		waitpid(perf, NULL, 0);
	}
	close(complaints[0]);
	return cause ? -1 : perf;
}

static int as_shell_gives(int status)
{
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int run_perf_silently(const char *const *words, struct dt_text *messages, struct dt_error *error)
{
	int ends[2], status = 0;
	char chunk[1024];
	ssize_t size;
	pid_t perf;

	if (pipe2(ends, O_CLOEXEC)) {
		dt_error__set(error, CANNOT_RUN_PERF, strerror(errno));
		return -1;
	}
	perf = start_perf(words, ends[1], error);
	close(ends[1]);
	while ((size = read(ends[0], chunk, sizeof(chunk))) > 0)
		dt_text__add_bytes(messages, chunk, (size_t)size);
	close(ends[0]);
	return perf < 0 || waitpid(perf, &status, 0) < 0 ? -1 : as_shell_gives(status);
}

/* The terminal sends its signals to perf too. A hang-up would end perf before its file. */
static void pass_on(pid_t perf, const siginfo_t *signal)
{
	if (signal->si_signo == SIGHUP || signal->si_signo == SIGQUIT)
		kill(perf, SIGTERM);
	else if (signal->si_signo != SIGCHLD && signal->si_code != SI_KERNEL)
		kill(perf, signal->si_signo);
}

static bool is_running(pid_t child)
{
	siginfo_t ended = { 0 };

	return !waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) && !ended.si_pid;
}

int run_perf(const char *const *words, bool (*tick)(void *context, pid_t perf), void *context,
	     struct child_usage *usage, struct dt_error *error)
{
	const struct timespec pause = { .tv_nsec = TICK_MS * 1000000L };
	siginfo_t signal;
	sigset_t signals;
	int status = 0;
	pid_t perf;

	list_signals(&signals);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	perf = start_perf(words, -1, error);
	while (perf > 0 && is_running(perf)) {
		if (tick && !tick(context, perf)) {
			kill(perf, SIGTERM);
			tick = NULL;
		}
		if (sigtimedwait(&signals, &signal, tick ? &pause : NULL) > 0)
			pass_on(perf, &signal);
	}
	if (perf > 0 && usage)
		*usage = read_child_usage(perf);
	if (perf > 0)
		waitpid(perf, &status, 0);
	return perf < 0 ? -1 : as_shell_gives(status);
}

/* /proc may be of another namespace, in which this process has another id. */
char *path_for_perf(int fd)
{
	char self[16] = "";

	if (readlink("/proc/self", self, sizeof(self) - 1) < 0)
		self[0] = 0;
	return dt_format("/proc/%s/fd/%d", self, fd);
}
