// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/sampler.h"

#include "proc/this-machine.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROGRAM "perf-data-type-sampler"
#define PIPE_SIZE (1 << 20)

/* Beside this program, else on PATH. */
static const char *find_program(struct dt_arena *arena)
{
	char self[PATH_MAX] = "", *beside;
	ssize_t length = readlink("/proc/self/exe", self, sizeof(self) - 1);

	beside = dt_arena__format(arena, "%.*s" PROGRAM, (int)(dt_basename(self) - self), self);
	return length > 0 && !access(beside, X_OK) ? beside : PROGRAM;
}

/* Returns an errno, or 0. */
static int spawn(struct sampler *sampler, const struct sampling *sampling, int output,
		 int complaints)
{
	posix_spawn_file_actions_t actions;
	DT_SCOPED DT_VEC(const char *) words = { 0 };
	DT_SCOPED_ARENA arena = { 0 };
	int cause;

	dt_vec__add(&words, find_program(&arena));
	dt_vec__add(&words, dt_arena__format(&arena, "%zu", sampling->frequency));
	dt_vec__add(&words, sampling->waits_for_exec ? "exec" : "now");
	dt_vec__add(&words, dt_arena__format(&arena, "%" PRIx64,
					     sampling->refuses_registers || !this_arch() ?
						     0 :
						     dt_arch__sampled_mask(this_arch())));
	dt_vec_for_each(pid, &sampling->pids)
		dt_vec__add(&words, dt_arena__format(&arena, "%d", *pid));
	dt_vec__add(&words, NULL);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, complaints, STDERR_FILENO);
	cause = posix_spawnp(&sampler->pid, words.at[0], &actions, NULL, (char **)words.at,
			     environ);
	posix_spawn_file_actions_destroy(&actions);
	return cause;
}

/* It writes nothing before its events are open. */
static bool await_start(struct sampler *sampler, int complaints, struct dt_error *error)
{
	char complaint[sizeof(error->message)] = "";

	while (sampler->fd >= 0 && !sampler->records.length) {
		poll(&(struct pollfd){ sampler->fd, POLLIN, 0 }, 1, -1);
		sampler__read(sampler);
	}
	if (sampler->records.length)
		return true;
	if (read(complaints, complaint, sizeof(complaint) - 1) <= 0)
		return dt_fail(error,
			       PROGRAM " ended without a word; build it again with 'make sampler'");
	return dt_fail(error, "%.*s", (int)strcspn(complaint, "\n"), complaint);
}

bool sampler__start(struct sampler *sampler, const struct sampling *sampling,
		    struct dt_error *error)
{
	int output[2], complaints[2], cause;
	bool ok;

	*sampler = (struct sampler){ .fd = -1 };
	if (pipe2(output, O_CLOEXEC) || pipe2(complaints, O_CLOEXEC))
		return dt_fail(error, "cannot start " PROGRAM ": %s", strerror(errno));
	sampler->fd = output[0];
	fcntl(sampler->fd, F_SETFL, O_NONBLOCK);
	fcntl(sampler->fd, F_SETPIPE_SZ, PIPE_SIZE);
	cause = spawn(sampler, sampling, output[1], complaints[1]);
	close(output[1]);
	close(complaints[1]);
	sampler->pid = cause ? 0 : sampler->pid;
	ok = cause ? dt_fail(error,
			     "cannot run " PROGRAM
			     ": %s; top needs it, and it is built with libperf from the kernel's source: "
			     "in perf-data-type's source, run 'tools/install-deps top && make sampler', then install again",
			     strerror(cause)) :
		     await_start(sampler, complaints[0], error);
	close(complaints[0]);
	return ok;
}

void sampler__read(struct sampler *sampler)
{
	char chunk[1 << 16];
	ssize_t size = 0;
	int status = 0;

	while (sampler->fd >= 0 && (size = read(sampler->fd, chunk, sizeof(chunk))) > 0)
		dt_text__add_bytes(&sampler->records, chunk, (size_t)size);
	if (sampler->fd < 0 || (size && (errno == EAGAIN || errno == EINTR)))
		return;
	close(sampler->fd);
	sampler->fd = -1;
	sampler->has_failed = waitpid(sampler->pid, &status, 0) < 0 || status;
	sampler->pid = 0;
}

bool sampler__feed(struct sampler *sampler, struct session *session, struct dt_error *error)
{
	struct dt_text *records = &sampler->records;
	struct perf_event_header header;
	size_t whole = 0;
	bool ok;

	for (; records->length - whole >= sizeof(header);
	     whole += DT_MAX(header.size, sizeof(header))) {
		memcpy(&header, records->bytes + whole, sizeof(header));
		if (header.size > records->length - whole)
			break;
	}
	ok = session__feed(session, dt_text__get(records), whole, error);
	if (whole)
		memmove(records->bytes, records->bytes + whole, records->length -= whole);
	return ok && (!sampler->has_failed ||
		      dt_fail(error, PROGRAM " was stopped, or failed; start top again"));
}

void sampler__stop(struct sampler *sampler)
{
	if (sampler->pid) {
		kill(sampler->pid, SIGTERM);
		waitpid(sampler->pid, NULL, 0);
		close(sampler->fd);
	}
	dt_text__free(&sampler->records);
}
