// SPDX-License-Identifier: GPL-2.0-or-later
/* The client is loaded only when a server is set: it brings in libcurl, which is slow to start. */
#include "symbol/debuginfod.h"

#include "base/failure.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

typedef int progress_fn(void *client, long done, long total);
typedef int find_fn(void *client, const unsigned char *id, int size, char **path);

static int show_progress(void *client, long done, long total)
{
	(void)client;
	if (done > 0)
		fprintf(stderr, "\r\033[KDownloading debug info: %ld of %ld KiB\r", done >> 10,
			DT_MAX(total, done) >> 10);
	return 0;
}

static char *fetch_with(void *library, const struct dt_build_id *id, enum debuginfod_part part,
			bool shows_progress)
{
	void *(*begin)(void) = dlsym(library, "debuginfod_begin");
	void (*end)(void *) = dlsym(library, "debuginfod_end");
	void (*set_progress)(void *, progress_fn *) = dlsym(library, "debuginfod_set_progressfn");
	find_fn *find = dlsym(library, part == DEBUGINFOD_CODE ? "debuginfod_find_executable" :
								 "debuginfod_find_debuginfo");
	void *client = begin && end && set_progress && find ? begin() : NULL;
	char *path = NULL;
	int fd;

	if (!client)
		return NULL;
	if (shows_progress)
		set_progress(client, show_progress);
	fd = find(client, id->bytes, id->size, &path);
	if (shows_progress)
		fputs("\r\033[K", stderr);
	end(client);
	if (fd < 0)
		return NULL;
	close(fd);
	return path;
}

char *debuginfod__fetch(const struct dt_build_id *id, enum debuginfod_part part,
			bool shows_progress)
{
	static struct dt_lock lock;
	const char *servers = getenv("DEBUGINFOD_URLS");
	char *path = NULL;
	void *library;

	if (!servers || !*servers)
		return NULL;
	dt_lock__take(&lock);
	library = dlopen("libdebuginfod.so.1", RTLD_LAZY);
	if (library)
		path = fetch_with(library, id, part, shows_progress);
	dt_lock__release(&lock);
	return path;
}
