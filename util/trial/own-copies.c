// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A user namespace knows only its user and one group, and an overlay there cannot change a file or
 * folder of another, or anything below it. So those that the user may change get copies of the
 * user's own, in a layer under all others.
 */
#include "reduce/new-file.h"
#include "trial/workspace.h"

#include "object/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

static bool needs_copy(const FTSENT *entry)
{
	DT_SCOPED char *parent = dt_format("%s", entry->fts_path);
	const struct stat *status = entry->fts_statp;

	if (!entry->fts_level)
		return true;
	if ((status->st_uid == geteuid() && status->st_gid == getegid()) ||
	    access(entry->fts_path, R_OK))
		return false;
	*strrchr(parent, '/') = 0;
	return !access(entry->fts_path, W_OK) ||
	       (!access(parent, W_OK) && !(entry->fts_parent->fts_statp->st_mode & S_ISVTX));
}

static bool copy_file(const FTSENT *entry, const char *to)
{
	const struct stat *status = entry->fts_statp;
	int source = open(entry->fts_path, O_RDONLY | O_CLOEXEC),
	    target = open(to, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	bool ok = source >= 0 && target >= 0 && copy_bytes(source, target, UINT64_MAX) &&
		  !fchmod(target, (status->st_mode & 0777) | 0600) &&
		  !futimens(target, (struct timespec[]){ status->st_atim, status->st_mtim });

	close(source);
	close(target);
	return ok;
}

bool workspace__copy_foreign_files(const struct workspace *w, struct dt_error *error)
{
	FTS *tree = fts_open((char *[]){ w->current, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	bool ok = true;

	for (const FTSENT *entry; ok && tree && (entry = fts_read(tree));) {
		DT_SCOPED char *to = NULL;

		if ((entry->fts_info != FTS_D && entry->fts_info != FTS_F) || !needs_copy(entry))
			continue;
		to = dt_format("%s/" OWN_COPIES "%s%s", w->folder,
			       entry->fts_path + strlen(w->roots.at[0]),
			       entry->fts_info == FTS_D ? "/" : "");
		dt_make_folders_for(to, NULL);
		if (entry->fts_info == FTS_F && !copy_file(entry, to))
			ok = dt_fail(error, "cannot copy %s to %s: %s", entry->fts_path, w->folder,
				     strerror(errno));
	}
	if (tree)
		fts_close(tree);
	return ok;
}
