// SPDX-License-Identifier: GPL-2.0-or-later
#include "trial/standard-input.h"

#include "reduce/new-file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#define FIRST_WAIT_MS 2000

static bool is_ready(int milliseconds)
{
	return poll(&(struct pollfd){ STDIN_FILENO, POLLIN, 0 }, 1, milliseconds) > 0;
}

bool standard_input__keep(enum standard_input *state, const char *path, size_t seconds,
			  struct dt_error *error)
{
	bool has_paused = false;
	char bytes[1 << 16];
	ssize_t count = 1;
	int fd;

	*state = isatty(STDIN_FILENO)	 ? INPUT_NONE :
		 is_ready(FIRST_WAIT_MS) ? INPUT_KEPT :
					   INPUT_SILENT;
	if (*state != INPUT_KEPT)
		return true;
	fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	while (fd >= 0 && !(has_paused = !is_ready((int)DT_MIN(seconds, 3600) * 1000)) &&
	       (count = read(STDIN_FILENO, bytes, sizeof(bytes))) > 0 &&
	       write_all(fd, bytes, (size_t)count))
		;
	if (has_paused)
		dt_error__set(error, "the standard input does not end; give a file, or </dev/null");
	else if (count)
		dt_error__set(error, "cannot keep the standard input as %s: %s", path,
			      strerror(errno));
	close(fd);
	return !count;
}

bool standard_input__is_late(enum standard_input *state)
{
	char byte;

	if (*state != INPUT_SILENT || !is_ready(0))
		return false;
	*state = INPUT_NONE;
	return read(STDIN_FILENO, &byte, 1) > 0;
}
