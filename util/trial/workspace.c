// SPDX-License-Identifier: GPL-2.0-or-later
#include "trial/workspace.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <mntent.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FEW_BLOCKS 16
/* Those that a job may write in. Any but the first may be NULL. */
#define WRITABLE_FOLDERS(w)                                            \
	{                                                              \
		(w)->current, "/tmp", getenv("HOME"), getenv("TMPDIR") \
	}

static bool is_under(const char *path, const char *folder)
{
	return dt_starts_with(path, folder) &&
	       (!path[strlen(folder)] || path[strlen(folder)] == '/');
}

static bool write_text(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);
	bool ok = fd >= 0 && write(fd, text, strlen(text)) > 0;

	close(fd);
	return ok;
}

static bool leave_namespace(struct workspace *w)
{
	DT_SCOPED char *user = dt_format("%u %u 1", geteuid(), geteuid()),
		       *group = dt_format("%u %u 1", getegid(), getegid());

	w->is_unprivileged = unshare(CLONE_NEWNS);
	if ((w->is_unprivileged &&
	     (unshare(CLONE_NEWUSER | CLONE_NEWNS) || !write_text("/proc/self/setgroups", "deny") ||
	      !write_text("/proc/self/uid_map", user) ||
	      !write_text("/proc/self/gid_map", group))) ||
	    mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL))
		return dt_fail(&w->obstacle, "this system gives it no mount namespace (%s)",
			       strerror(errno));
	return true;
}

/* An overlay would hide those. */
static bool has_mount_below(const char *folder)
{
	FILE *table = setmntent("/proc/self/mounts", "r");
	bool has_one = false;

	for (const struct mntent *entry; table && !has_one && (entry = getmntent(table));)
		has_one = is_under(entry->mnt_dir, folder) && strcmp(entry->mnt_dir, folder) != 0;
	if (table)
		endmntent(table);
	return has_one;
}

/* The highest folder around this one that an overlay can take, so that a build beside it works. */
static bool add_root(struct workspace *w, const char *folder)
{
	DT_SCOPED char *real = folder ? realpath(folder, NULL) : NULL;

	if (real && workspace__covers(w, real))
		return true;
	for (char *end = real; end && *end && real[1];) {
		char *root = dt_format("%.*s", (int)((end = strchrnul(end + 1, '/')) - real), real);

		if (!has_mount_below(root) && !is_under(w->folder, root)) {
			dt_vec__add(&w->roots, root);
			return true;
		}
		free(root);
	}
	return false;
}

bool workspace__covers(const struct workspace *w, const char *path)
{
	dt_vec_for_each(root, &w->roots) {
		if (is_under(path, *root))
			return true;
	}
	return false;
}

static void drop_roots(struct workspace *w, size_t first)
{
	while (w->roots.count > first)
		free(w->roots.at[--w->roots.count]);
}

static void add_escaped(struct dt_text *text, const char *path)
{
	for (; *path; path++)
		dt_text__printf(text, "%s%c", strchr(",:\\", *path) ? "\\" : "", *path);
}

/* Adds the options for all but the first layer. Returns whether any lies on the root. */
static bool add_lower_layers(struct dt_text *options, const struct workspace *w, size_t index,
			     struct layers layers)
{
	bool has_copies = !index && w->covers_current && w->is_unprivileged;

	dt_text__add(options, w->is_unprivileged ? "userxattr," : "redirect_dir=on,");
	dt_text__add(options, "index=off,metacopy=off,lowerdir=");
	for (const unsigned int *lower = layers.numbers + 1; *lower; lower++)
		dt_text__printf(options, "%s/%u/%zu:", w->folder, *lower, index);
	if (has_copies)
		dt_text__printf(options, "%s/" OWN_COPIES ":", w->folder);
	add_escaped(options, w->roots.at[index]);
	return layers.numbers[1] || has_copies;
}

int workspace__open_start(const struct workspace *w, size_t index, struct layers layers)
{
	DT_SCOPED char *place = dt_format("%s/start", w->folder);
	DT_SCOPED_TEXT options = { 0 };
	int fd;

	if (!add_lower_layers(&options, w, index, layers))
		return open(w->roots.at[index], O_PATH | O_CLOEXEC);
	if ((mkdir(place, 0700) && errno != EEXIST) ||
	    mount("overlay", place, "overlay", MS_RDONLY, options.bytes))
		return -1;
	fd = open(place, O_PATH | O_CLOEXEC);
	umount2(place, MNT_DETACH);
	return fd;
}

static bool mount_root(const struct workspace *w, size_t index, struct layers layers)
{
	DT_SCOPED char *layer = dt_format("%s/%u", w->folder, layers.numbers[0]),
		       *upper = dt_format("%s/%zu", layer, index),
		       *work = dt_format("%s.work", upper);
	const char *root = w->roots.at[index];
	DT_SCOPED_TEXT options = { 0 };
	struct stat status;

	/* The overlay's top folder is the upper one. */
	if (stat(root, &status) || (mkdir(layer, 0700) && errno != EEXIST) || mkdir(upper, 0700) ||
	    mkdir(work, 0700) || chmod(upper, (status.st_mode & 07777) | 0700))
		return false;
	dt_text__printf(&options, "upperdir=%s,workdir=%s,", upper, work);
	add_lower_layers(&options, w, index, layers);
	return !mount("overlay", root, "overlay", 0, options.bytes);
}

bool workspace__mount(const struct workspace *w, struct layers layers, struct dt_error *error)
{
	for (size_t i = 0; i < w->roots.count; i++) {
		if (!mount_root(w, i, layers))
			return dt_fail(error,
				       "cannot put an overlay on %s, with its files in %s: %s",
				       w->roots.at[i], w->folder, strerror(errno));
	}
	return !chdir(w->current) ||
	       dt_fail(error, "cannot enter %s: %s", w->current, strerror(errno));
}

void workspace__unmount(const struct workspace *w)
{
	dt_vec_for_each(root, &w->roots)
		umount2(*root, MNT_DETACH);
	if (chdir(w->current))
		return; /* the next job says so */
}

/* As struct mount_attr, which libc has only since 2.36. */
static bool set_read_only(const char *path, bool is_read_only)
{
	u64 attributes[4] = { is_read_only, !is_read_only };

	return !syscall(SYS_mount_setattr, AT_FDCWD, path, is_read_only ? AT_RECURSIVE : 0,
			attributes, sizeof(attributes));
}

bool workspace__enter(const struct workspace *w, struct layers layers, struct dt_error *error)
{
	static const char *const devices[] = { "/proc",	   "/dev",	  "/dev/shm",
					       "/dev/pts", "/dev/mqueue", "/dev/hugepages" };
	bool ok;

	if (!w->roots.count)
		return true;
	if (unshare(CLONE_NEWNS) || mount(w->folder, w->folder, NULL, MS_BIND, NULL))
		return dt_fail(error, "cannot make a mount namespace: %s", strerror(errno));
	if (!workspace__mount(w, layers, error))
		return false;
	ok = set_read_only("/", true) && set_read_only(w->folder, false);
	dt_vec_for_each(root, &w->roots)
		ok = ok && set_read_only(*root, false);
	for (size_t i = 0; ok && i < DT_COUNT(devices); i++)
		set_read_only(devices[i], false);
	return ok ||
	       dt_fail(error, "cannot make the other folders read-only: %s; that takes Linux 5.12",
		       strerror(errno));
}

/* Keeps each root only if an overlay on it works. Returns false if the files of one cannot be here.
 */
static bool find_roots(struct workspace *w)
{
	const char *folders[] = WRITABLE_FOLDERS(w);
	bool covers_current = false;

	for (size_t i = 0; i < DT_COUNT(folders); i++) {
		size_t count = w->roots.count;

		if (!add_root(w, folders[i]) && !i)
			dt_error__set(&w->obstacle,
				      "no overlay can cover %s, which has other file systems in it",
				      w->current);
		if (w->roots.count == count)
			continue;
		if (mount_root(w, count, (struct layers){ { 1 } })) {
			umount2(w->roots.at[count], MNT_DETACH);
			covers_current |= !i;
		} else {
			if (!covers_current)
				dt_error__set(&w->obstacle, "no overlay can cover %s (%s)",
					      w->roots.at[count], strerror(errno));
			drop_roots(w, count);
		}
		workspace__remove(w, 1);
	}
	w->covers_current = covers_current;
	return w->roots.count;
}

/* An overlay cannot cover its own layers, so the folder around them would be read-only. */
static bool check_place(const struct workspace *w, const char *place, struct dt_error *error)
{
	const char *folders[] = WRITABLE_FOLDERS(w);

	for (size_t i = 0; i < DT_COUNT(folders); i++) {
		DT_SCOPED char *real = folders[i] ? realpath(folders[i], NULL) : NULL;

		if (real && real[1] && is_under(place, real))
			return dt_fail(
				error,
				"the workspace cannot be in %s, since the runs could then not write in %s; name a folder outside that with PERF_DATA_TYPE_WORKSPACE",
				place, real);
	}
	return true;
}

bool workspace__open(struct workspace *w, struct dt_error *error)
{
	const char *chosen = getenv("PERF_DATA_TYPE_WORKSPACE"),
		   *places[] = { chosen ? chosen : "/var/tmp", "/dev/shm" };
	bool has_namespace;

	w->current = realpath(".", NULL);
	if (!w->current)
		return dt_fail(error, "cannot find the current folder: %s", strerror(errno));
	has_namespace = leave_namespace(w);
	/* An overlay's files cannot be on another overlay, as a container's are. */
	for (size_t i = 0; i < (chosen ? 1 : DT_COUNT(places)); i++) {
		DT_SCOPED char *place = realpath(places[i], NULL);

		if (w->folder)
			workspace__remove(w, 0);
		free(w->folder);
		w->folder = NULL;
		if (has_namespace && place && !check_place(w, place, error))
			continue;
		w->folder = dt_format("%s/perf-data-type-XXXXXX", place ? place : places[i]);
		if (strpbrk(w->folder, ",:\\") || !mkdtemp(w->folder)) {
			dt_error__set(
				error,
				"cannot make a folder in %s: %s; name another with PERF_DATA_TYPE_WORKSPACE",
				places[i],
				strpbrk(w->folder, ",:\\") ?
					"its name has a comma, a colon or a backslash" :
					strerror(errno));
			free(w->folder);
			w->folder = NULL;
		} else if (!has_namespace || find_roots(w)) {
			break;
		}
	}
	return w->folder;
}

void workspace__remove(const struct workspace *w, unsigned int layer)
{
	DT_SCOPED char *top = layer ? dt_format("%s/%u", w->folder, layer) : dt_strdup(w->folder);
	FTS *tree = fts_open((char *[]){ top, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);

	for (FTSENT *entry; tree && (entry = fts_read(tree));) {
		if (entry->fts_info == FTS_D)
			chmod(entry->fts_path, 0700);
		else
			remove(entry->fts_path);
	}
	if (tree)
		fts_close(tree);
}

bool workspace__is_full(const struct workspace *w)
{
	struct statvfs status;

	return !statvfs(w->folder, &status) &&
	       (status.f_bavail < FEW_BLOCKS || (status.f_files && status.f_favail < FEW_BLOCKS));
}

void workspace__free(struct workspace *w)
{
	drop_roots(w, 0);
	dt_vec__free(&w->roots);
	free(w->folder);
	free(w->current);
}
