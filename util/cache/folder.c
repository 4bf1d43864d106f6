// SPDX-License-Identifier: GPL-2.0-or-later
#include "cache/database.h"
#include "object/file.h"

#include <sys/stat.h>
#include <unistd.h>

/* Under sudo, the home may be another user's. Root must not leave files there, or trust any. */
static bool is_own(const char *path, mode_t kind)
{
	struct stat status;

	if (lstat(path, &status) || (status.st_mode & S_IFMT) != kind || status.st_uid != geteuid())
		return false;
	return !(status.st_mode & (S_IRWXG | S_IRWXO)) || !chmod(path, status.st_mode & S_IRWXU);
}

/* A folder that all may write in, such as /tmp, belongs to no one in particular. */
static bool may_add_to(const char *folder)
{
	struct stat status;

	return !stat(folder, &status) &&
	       (status.st_uid == geteuid() || status.st_mode & (S_IWGRP | S_IWOTH));
}

char *make_cache_file(void)
{
	const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	char *folder, *path;
	bool ok;

	if (base && base[0] == '/')
		folder = dt_format("%s/perf-data-type", base);
	else if (home && home[0] == '/')
		folder = dt_format("%s/.cache/perf-data-type", home);
	else
		return NULL;
	path = dt_format("%s/answers.sqlite", folder);
	dt_make_folders_for(path, may_add_to);
	ok = is_own(folder, S_IFDIR);
	/* Closing a descriptor of the file would drop SQLite's locks, so none is opened. */
	if (ok)
		mknod(path, S_IFREG | S_IRUSR | S_IWUSR, 0);
	ok = ok && is_own(path, S_IFREG);
	free(folder);
	if (!ok)
		free(path);
	return ok ? path : NULL;
}
