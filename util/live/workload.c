// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/workload.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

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
	return dt_fail(error, "cannot run %s: %s; give the path of a program after --",
		       workload->name, strerror(cause));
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
