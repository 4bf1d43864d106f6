// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/run-perf.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define CANNOT_RUN_PERF "cannot run perf: %s; install linux-perf, or on Ubuntu linux-tools-generic"

/* Does not return. perf finishes its file on SIGTERM, and gets that if this process is killed. */
static void become_perf(const char *const *words, bool is_silent, const sigset_t *mask,
			int complaints)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	for (int fd = 0; is_silent && fd < 3; fd++)
		dup2(null, fd);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	sigprocmask(SIG_SETMASK, mask, NULL);
	execvp(words[0], (char **)words);
	_exit(write(complaints, &errno, sizeof(errno)) < 0);
}

static int await_perf(pid_t perf, const sigset_t *signals, struct watcher *watcher)
{
	const struct timespec pause = { .tv_nsec = WATCH_MS * 1000000L };
	siginfo_t signal;
	int status;

	while (waitpid(perf, &status, WNOHANG) == 0) {
		if (watcher)
			watcher__look(watcher);
		/* The terminal sends its signals to perf too. */
		if (sigtimedwait(signals, &signal, watcher ? &pause : NULL) > 0 &&
		    signal.si_signo != SIGCHLD && signal.si_code != SI_KERNEL)
			kill(perf, signal.si_signo);
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int run_perf(const char *const *words, bool is_silent, struct watcher *watcher,
	     struct dt_error *error)
{
	static const int passed_on[] = {
		SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2
	};
	int complaints[2], cause = 0, status;
	sigset_t signals, before;
	pid_t perf = -1;

	sigemptyset(&signals);
	for (size_t i = 0; i < (is_silent ? 1 : DT_COUNT(passed_on)); i++)
		sigaddset(&signals, passed_on[i]);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &signals, &before);
	if (pipe2(complaints, O_CLOEXEC) || (perf = fork()) < 0) {
		dt_error__set(error, CANNOT_RUN_PERF, strerror(errno));
		return -1;
	}
	if (!perf)
		become_perf(words, is_silent, &before, complaints[1]);
	close(complaints[1]);
	if (read(complaints[0], &cause, sizeof(cause)) > 0)
		dt_error__set(error, CANNOT_RUN_PERF, strerror(cause));
	close(complaints[0]);
	status = await_perf(perf, &signals, watcher);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return cause ? -1 : status;
}
