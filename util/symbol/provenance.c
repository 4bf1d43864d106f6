// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/provenance.h"

#include "object/file.h"
#include "symbol/find-files.h"

#include <fcntl.h>
#include <glob.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define SECOND ((u64)1000000000)
/* From the last record to perf's reading of the build ids. */
#define MAX_FINISH (30 * SECOND)
#define REPLACED "was replaced while it was recorded"
#define ELSEWHERE "is not the file that ran, which was in a container, or was replaced"
#define GONE "was deleted or replaced before it could be read"
#define SEVERAL "was more than one file in the recording"

typedef DT_VEC(s32) pids;

/* One process of each mount namespace. For `top`, the list is made again now and then. */
static void list_namespaces(pids *copy)
{
	static struct dt_lock lock;
	static u64 listed_at;
	static pids known;
	DT_SCOPED_MAP seen = { 0 };
	struct stat status;
	glob_t all;

	dt_lock__take(&lock);
	if (dt_clock(CLOCK_MONOTONIC) > listed_at + SECOND &&
	    !glob("/proc/[0-9]*/ns/mnt", GLOB_NOSORT, NULL, &all)) {
		listed_at = dt_clock(CLOCK_MONOTONIC);
		known.count = 0;
		for (size_t i = 0; i < all.gl_pathc; i++) {
			if (stat(all.gl_pathv[i], &status) || dt_map__get(&seen, status.st_ino))
				continue;
			dt_map__set(&seen, status.st_ino, &all);
			dt_vec__add(&known,
				    (s32)strtol(all.gl_pathv[i] + strlen("/proc/"), NULL, 10));
		}
		globfree(&all);
	}
	dt_vec_for_each(pid, &known)
		dt_vec__add(copy, *pid);
	dt_lock__release(&lock);
}

/* File systems give a deleted file's inode to the next one, with another generation. */
static bool has_generation(const char *path, u64 wanted)
{
	struct dt_error ignored;
	u64 size;
	int fd = (u32)wanted ? dt_open_file(path, &size, &ignored) : -1;
	long generation = 0;
	bool differs = fd >= 0 && !ioctl(fd, FS_IOC_GETVERSION, &generation) &&
		       (u32)generation != (u32)wanted;

	if (fd >= 0)
		close(fd);
	return !differs;
}

/* overlayfs uses the upper bits of an inode for itself. */
static bool has_inode(const struct dso *dso, const char *path, struct stat *status)
{
	return !stat(path, status) && (u32)status->st_ino == (u32)dso->inode &&
	       has_generation(path, dso->generation);
}

/* The latest that it can have been, by the wall clock. */
static u64 time_of_mapping(const struct dso *dso, const struct search *search)
{
	u64 time = dso->first.time ? dso->first.time : search->first_time;

	return search->recorded_at -
	       (time && time < search->last_time ?
			DT_MIN(search->last_time - time, search->recorded_at) :
			0);
}

static bool has_checksum(const struct dso *dso)
{
	return dso->checksum && dso->checksum != LOST_CHECKSUM;
}

static bool has_recorded_id(const struct dso *dso, const char *path)
{
	struct dt_error ignored;
	struct dt_elf *file =
		dso->build_id.size || has_checksum(dso) ? dt_elf__open(path, &ignored) : NULL;
	bool has =
		file && (has_checksum(dso) ? dt_elf__checksum(file) == dso->checksum :
					     dt_build_id__equal(&file->build_id, &dso->build_id));

	dt_elf__close(file);
	return has;
}

/* Its time of change will not do, since perf's build-id cache links to it. */
static u64 time_of_birth(const char *path, const struct stat *status)
{
	u64 birth = dt_file_birth(AT_FDCWD, path);

	return birth ? birth : dt_nanoseconds(status->st_mtim);
}

/* Takes over the path. */
static bool try_file(const struct dso *dso, const struct search *search, char *path,
		     struct provenance *provenance)
{
	struct stat status;

	if (dso->inode && !has_checksum(dso) ?
		    has_inode(dso, path, &status) &&
			    DT_MAX(dt_nanoseconds(status.st_mtim), time_of_birth(path, &status)) <=
				    time_of_mapping(dso, search) :
		    has_recorded_id(dso, path))
		provenance->path = path;
	else
		free(path);
	return provenance->path;
}

static void try_processes(const struct dso *dso, const struct search *search, const char *path,
			  struct provenance *p)
{
	const struct process_map *live = &dso->lasting;
	DT_SCOPED pids namespaces = { 0 };

	if (dso->held_path && try_file(dso, search, dt_strdup(dso->held_path), p))
		return;
	/* Only root may open the last. */
	if (live->pid && (try_file(dso, search, dt_format("/proc/%d/root%s", live->pid, path), p) ||
			  try_file(dso, search, dt_format("/proc/%d/exe", live->pid), p) ||
			  try_file(dso, search,
				   dt_format("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, live->pid,
					     live->start, live->end),
				   p))) {
		p->root = dt_format("/proc/%d/root", live->pid);
		return;
	}
	list_namespaces(&namespaces);
	dt_vec_for_each(pid, &namespaces) {
		if (!p->path && try_file(dso, search, dt_format("/proc/%d/root%s", *pid, path), p))
			p->root = dt_format("/proc/%d/root", *pid);
	}
}

/* The file at the path is not known to be the one that ran. */
static const char *find_doubt(const struct dso *dso, const struct search *search, const char *path)
{
	bool is_same_inode;
	struct stat status;
	u64 changed;

	if (stat(path, &status) || (dso->build_id.size && !has_recorded_id(dso, path)))
		return NULL;
	is_same_inode = has_inode(dso, path, &status);
	changed = dt_nanoseconds(is_same_inode ? status.st_mtim : status.st_ctim);
	/* Then perf read the id of an earlier file, and this is the same build. */
	if ((is_same_inode ? changed : time_of_birth(path, &status)) > search->recorded_at)
		return dso->build_id.size || is_same_inode ?
			       NULL :
			       "was replaced after the recording, which has no build id for it";
	if (changed > time_of_mapping(dso, search) && changed <= search->recorded_at)
		return REPLACED;
	/* perf enters the container of a process that is still there. */
	return dso->lasting.pid && dso->build_id.size &&
			       changed + MAX_FINISH < time_of_mapping(dso, search) ?
		       NULL :
		       ELSEWHERE;
}

char *dso__copy_path(const struct dso *dso)
{
	u64 facts[] = { dso->inode, (u64)dso->first.pid, dso->first.start, dso->first.time };
	char *cache = build_id_cache(),
	     *path = dt_format(
		     "%s/" KEPT_FILES "/mapped-%016" PRIx64, cache,
		     dt_hash_bytes(dt_hash_text(0, dso->path), (const char *)facts, sizeof(facts)));

	free(cache);
	return path;
}

char *kept_folder(const struct dt_build_id *id, u32 checksum)
{
	char text[DT_BUILD_ID_TEXT], *cache = build_id_cache();
	char *path =
		id->size ? dt_format("%s/" KEPT_FILES "/%s", cache, dt_build_id__format(id, text)) :
			   dt_format("%s/" KEPT_FILES "/checksum-%08x", cache, checksum);

	free(cache);
	return path;
}

/* The checksum proves a file right on any machine, and every other wrong. */
static void trace_by_checksum(const struct dso *dso, const struct search *search, const char *path,
			      struct provenance *provenance)
{
	DT_SCOPED char *folder = kept_folder(&dso->build_id, dso->checksum);

	if ((search->symfs || !try_file(dso, search, dt_strdup(path), provenance)) &&
	    !try_file(dso, search, dt_format("%s/elf", folder), provenance) && !search->symfs &&
	    !access(path, F_OK))
		provenance->doubt = ELSEWHERE;
}

void dso__trace(const struct dso *dso, const struct search *search, struct provenance *provenance)
{
	DT_SCOPED char *path = dso__plain_path(dso), *copy = dso__copy_path(dso);
	bool is_here = search->is_this_machine && !search->symfs;
	struct stat status;

	*provenance = (struct provenance){ 0 };
	if (is_here && !try_file(dso, search, dt_strdup(path), provenance))
		try_processes(dso, search, path, provenance);
	/* perf would have read this very file. So this is a clone of the recorded machine. */
	else if (is_here && search->is_copy && dso->build_id.size && !dso->shares_path &&
		 !has_recorded_id(dso, path))
		provenance__free(provenance);
	if (!provenance->path && !access(copy, R_OK))
		provenance->path = dt_strdup(copy);
	if (!provenance->path && has_checksum(dso)) {
		trace_by_checksum(dso, search, path, provenance);
	} else if (!provenance->path && dso->checksum && !search->symfs) {
		provenance->doubt = GONE;
	} else if (!provenance->path && dso->inode && !search->symfs) {
		if (is_here && !(search->is_copy && dso->build_id.size))
			provenance->doubt = find_doubt(dso, search, path);
		/* Earlier versions of `record` left a link to nothing for a file that it saw to be
		 * lost. */
		if (!provenance->doubt && !lstat(copy, &status))
			provenance->doubt = ELSEWHERE;
		if (!provenance->doubt && dso->shares_path)
			provenance->doubt = SEVERAL;
	}
}

void provenance__free(struct provenance *provenance)
{
	free(provenance->path);
	free(provenance->root);
	*provenance = (struct provenance){ 0 };
}
