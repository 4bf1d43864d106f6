// SPDX-License-Identifier: GPL-2.0-or-later
#include "trial/runner.h"

#include "object/file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define TICK_MS 1000

/* What a job's process tells just before its exec(), and again if that fails. */
struct job_start {
	double time, cpu;
	struct dt_error error;
};

double seconds_now(void)
{
	return (double)dt_clock(CLOCK_MONOTONIC) / 1e9;
}

static double cpu_time(const struct rusage *usage)
{
	return (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
	       (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) / 1e6;
}

static bool redirect(const struct workspace *w, const char *name, int target,
		     struct dt_error *error)
{
	DT_SCOPED char *path = *name ? dt_format("%s/%s", w->folder, name) : dt_strdup("/dev/null");
	int fd =
		open(path,
		     O_CLOEXEC | (target == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC),
		     0600);

	return (fd >= 0 && dup2(fd, target) >= 0) ||
	       dt_fail(error, "cannot open %s: %s", path, strerror(errno));
}

static void __attribute__((noreturn))
become_job(const struct workspace *w, const struct descriptors *descriptors, struct job *job,
	   int report)
{
	struct job_start start = { 0 };
	struct rusage usage;
	sigset_t none;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	setpgid(0, 0);
	for (size_t i = 0; i < DT_COUNT(job->assignments) && *job->assignments[i]; i++)
		putenv(job->assignments[i]);
	if (workspace__enter(w, job->layers, &start.error) &&
	    redirect(w, job->input, STDIN_FILENO, &start.error) &&
	    redirect(w, "output", STDOUT_FILENO, &start.error) &&
	    redirect(w, "errors", STDERR_FILENO, &start.error) &&
	    descriptors__replace(descriptors, w, &start.error)) {
		if (!job->keeps_errors_apart)
			dup2(STDOUT_FILENO, STDERR_FILENO);
		sigemptyset(&none);
		sigprocmask(SIG_SETMASK, &none, NULL);
		getrusage(RUSAGE_SELF, &usage);
		start.cpu = cpu_time(&usage);
		start.time = seconds_now();
		if (write(report, &start, sizeof(start)) > 0)
			execvp(job->words[0], job->words);
		dt_error__set(&start.error, "cannot run %s: %s%s", job->words[0], strerror(errno),
			      strchr(job->words[0], ' ') ?
				      "; for a shell's command, give sh -c COMMAND" :
				      "");
	}
	_exit(write(report, &start, sizeof(start)) > 0 ? 127 : 126);
}

/* Returns false if there is no child to wait for. */
static bool reap(int options, pid_t job, struct job_result *result)
{
	struct rusage usage;
	int status;
	pid_t pid = wait4(-1, &status, options, &usage);

	if (pid <= 0)
		return false;
	result->cpu += cpu_time(&usage);
	result->memory = fmax(result->memory, 1024.0 * (double)usage.ru_maxrss);
	if (pid == job) {
		result->status = status;
		result->wall = seconds_now();
	}
	return true;
}

/* A process whose parent has died becomes a child of this one. */
static void kill_all(pid_t job, struct job_result *result)
{
	DT_SCOPED char *path = dt_format("/proc/self/task/%d/children", getpid());

	kill(-job, SIGKILL);
	do {
		FILE *children = fopen(path, "re");
		char word[16];

		while (children && fscanf(children, "%15s", word) == 1)
			kill((pid_t)strtol(word, NULL, 10), SIGKILL);
		if (children)
			fclose(children);
	} while (reap(0, job, result));
}

static struct job_result run_job(const struct workspace *w, const struct descriptors *descriptors,
				 struct job *job, int socket, int signals)
{
	struct pollfd events[] = { { signals, POLLIN, 0 }, { socket, POLLIN, 0 } };
	struct job_result result = { 0 };
	struct signalfd_siginfo signal;
	struct job_start start = { 0 };
	int report[2];
	pid_t pid = pipe2(report, O_CLOEXEC) ? -1 : fork();

	if (pid < 0) {
		dt_error__set(&result.error, "cannot start a process: %s", strerror(errno));
		return result;
	}
	if (!pid)
		become_job(w, descriptors, job, report[1]);
	close(report[1]);
	while (read(report[0], &start, sizeof(start)) > 0)
		result.error = start.error;
	close(report[0]);
	while (!result.wall && !events[1].revents && !result.has_timed_out) {
		double left = start.time + job->timeout - seconds_now();

		if (poll(events, DT_COUNT(events), (int)fmax(0, fmin(1000 * left, TICK_MS))) > 0 &&
		    events[0].revents && read(signals, &signal, sizeof(signal)) < 0)
			break;
		while (reap(WNOHANG, pid, &result))
			;
		result.has_timed_out = !result.wall && left <= 0;
		if (!descriptors__check_silence(descriptors, w, &result.error))
			break;
	}
	kill_all(pid, &result);
	result.wall -= start.time;
	result.cpu = fmax(0, result.cpu - start.cpu);
	return result;
}

static void __attribute__((noreturn))
serve(const struct workspace *w, const struct descriptors *descriptors, int socket)
{
	int null = open("/dev/null", O_RDWR), signals;
	struct job_result result;
	struct job job;
	sigset_t set;

	/* It must outlive whatever ends the program or its group. */
	setsid();
	prctl(PR_SET_NAME, "trial-runner");
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	sigfillset(&set);
	sigprocmask(SIG_SETMASK, &set, NULL);
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&set);
	sigaddset(&set, SIGCHLD);
	signals = signalfd(-1, &set, SFD_CLOEXEC);
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
	close(null);
	while (recv(socket, &job, sizeof(job), 0) == sizeof(job)) {
		result = run_job(w, descriptors, &job, socket, signals);
		send(socket, &result, sizeof(result), MSG_NOSIGNAL);
	}
	workspace__remove(w, 0);
	_exit(EXIT_SUCCESS);
}

bool runner__start(struct runner *runner, const struct workspace *workspace,
		   const struct descriptors *descriptors, struct dt_error *error)
{
	int pair[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair) ||
	    (runner->pid = fork()) < 0) {
		dt_error__set(error, "cannot start a process: %s", strerror(errno));
		workspace__remove(workspace, 0);
		return false;
	}
	close(pair[!!runner->pid]);
	if (!runner->pid)
		serve(workspace, descriptors, pair[1]);
	runner->socket = pair[0];
	return true;
}

bool runner__run(struct runner *runner, const struct job *job, struct job_result *result,
		 void (*tick)(void *context), void *context)
{
	struct pollfd reply = { runner->socket, POLLIN, 0 };

	send(runner->socket, job, sizeof(*job), MSG_NOSIGNAL);
	do
		tick(context);
	while (poll(&reply, 1, TICK_MS) <= 0);
	if (recv(runner->socket, result, sizeof(*result), 0) != sizeof(*result))
		return dt_fail(&result->error, "the process that runs the trials was killed");
	return !*result->error.message;
}

void runner__stop(struct runner *runner)
{
	if (runner->pid <= 0)
		return;
	shutdown(runner->socket, SHUT_RDWR);
	while (waitpid(runner->pid, NULL, 0) < 0 && errno == EINTR)
		;
	close(runner->socket);
	runner->pid = 0;
}
