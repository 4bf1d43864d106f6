// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/workload.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define CANNOT_RUN "cannot run %s: %s; give the path of a program after --"
#define CANNOT_RUN_STATUS 127

static void run_child(int socket, char **argv, bool is_silent)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC), cause;
	char go;

	prctl(PR_SET_PDEATHSIG, SIGTERM);
	for (int fd = 0; is_silent && fd < 3; fd++)
		dup2(null, fd);
	dup2(STDERR_FILENO, STDOUT_FILENO);
	if (read(socket, &go, 1) == 1) {
		execvp(argv[0], argv);
		cause = errno;
		send(socket, &cause, sizeof(cause), MSG_NOSIGNAL);
	}
	_exit(CANNOT_RUN_STATUS);
}

bool workload__prepare(struct workload *workload, char **argv, bool is_silent,
		       struct dt_error *error)
{
	int sockets[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) || (pid = fork()) < 0)
		return dt_fail(error, "cannot start %s: %s", argv[0], strerror(errno));
	close(sockets[!!pid]);
	if (!pid)
		run_child(sockets[1], argv, is_silent);
	*workload = (struct workload){ pid, argv[0], sockets[0] };
	return true;
}

bool workload__start(struct workload *workload, struct dt_error *error)
{
	int cause = ESRCH;

	if (send(workload->socket, "", 1, MSG_NOSIGNAL) == 1 &&
	    !read(workload->socket, &cause, sizeof(cause)))
		return true;
	return dt_fail(error, CANNOT_RUN, workload->name, strerror(cause));
}

/* It is left a zombie, so that its pid is not another's when it is stopped. */
bool workload__has_ended(struct workload *workload)
{
	siginfo_t ending = { 0 };

	return workload->pid &&
	       !waitid(P_PID, (id_t)workload->pid, &ending, WEXITED | WNOHANG | WNOWAIT) &&
	       ending.si_pid;
}

void workload__stop(struct workload *workload)
{
	if (!workload->pid)
		return;
	close(workload->socket);
	kill(workload->pid, SIGTERM);
}

/* Returns 0 or an errno. */
static int check_program(const char *path)
{
	struct stat status;

	if (stat(path, &status) || access(path, X_OK))
		return errno;
	return S_ISDIR(status.st_mode) ? EISDIR : 0;
}

bool check_command(const char *name, struct dt_error *error)
{
	const char *folders = getenv("PATH");
	int cause = strchr(name, '/') ? check_program(name) : ENOENT;

	for (const char *at = folders ? folders : "/bin:/usr/bin"; cause && !strchr(name, '/');
	     at++) {
		int length = (int)strcspn(at, ":");
		char *path = dt_format("%.*s%s%s", length, at, length ? "/" : "", name);

		cause = check_program(path) ? cause : 0;
		free(path);
		if (!*(at += length))
			break;
	}
	return !cause || dt_fail(error, CANNOT_RUN, name, strerror(cause));
}
