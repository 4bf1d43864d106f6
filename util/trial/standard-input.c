// SPDX-License-Identifier: GPL-2.0-or-later
#include "trial/standard-input.h"

#include "reduce/new-file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

bool has_input(int fd, int milliseconds)
{
	return poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, milliseconds) > 0;
}

enum input_end copy_input(int from, const char *path, size_t seconds)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	bool has_paused = false;
	char bytes[1 << 16];
	ssize_t count = 1;

	if (fd < 0)
		return INPUT_FAILED;
	while (!(has_paused = !has_input(from, (int)DT_MIN(seconds, 3600) * 1000)) &&
	       (count = read(from, bytes, sizeof(bytes))) > 0 &&
	       write_all(fd, bytes, (size_t)count))
		;
	close(fd);
	return has_paused ? INPUT_PAUSED : count ? INPUT_FAILED : INPUT_ENDED;
}

bool standard_input__keep(enum standard_input *state, const char *path, size_t seconds,
			  struct dt_error *error)
{
	enum input_end end;

	*state = isatty(STDIN_FILENO)			? INPUT_NONE :
		 has_input(STDIN_FILENO, FIRST_WAIT_MS) ? INPUT_KEPT :
							  INPUT_SILENT;
	if (*state != INPUT_KEPT)
		return true;
	end = copy_input(STDIN_FILENO, path, seconds);
	if (end == INPUT_PAUSED)
		return dt_fail(error,
			       "the standard input does not end; give a file, or </dev/null");
	return end == INPUT_ENDED ||
	       dt_fail(error, "cannot keep the standard input as %s: %s", path, strerror(errno));
}

bool standard_input__is_late(enum standard_input *state)
{
	char byte;

	if (*state != INPUT_SILENT || !has_input(STDIN_FILENO, 0))
		return false;
	*state = INPUT_NONE;
	return read(STDIN_FILENO, &byte, 1) > 0;
}
