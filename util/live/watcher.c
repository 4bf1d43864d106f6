// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/watcher.h"

#include "base/lines.h"
#include "live/proc-maps.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_FILES 512 /* half of the usual limit */
/* A process is read at its 1st, 2nd, 4th look and so on, since it loads libraries mostly at first.
 */
#define LAST_LOOK 64
/* A build starts thousands of processes of a few programs, and must not be slowed down. */
#define MOST_READS 32

static u32 *age_of(struct watcher *watcher, s32 pid)
{
	u32 *age = dt_map__get(&watcher->ages, (u32)pid);

	if (!age) {
		age = dt_arena__alloc(&watcher->arena, 1, sizeof(*age));
		dt_map__set(&watcher->ages, (u32)pid, age);
	}
	return age;
}

/* /proc/loadavg ends with the pid that was given out last. */
static bool has_forked(struct watcher *watcher)
{
	struct line_reader reader = { .file = open_regular("/proc/loadavg") };
	const char *line = line_reader__next(&reader), *pid = line ? strrchr(line, ' ') : NULL;
	bool has = !pid || strcmp(pid, watcher->last_pid) != 0;

	snprintf(watcher->last_pid, sizeof(watcher->last_pid), "%s", pid ? pid : "");
	line_reader__close(&reader);
	return has;
}

static void find_new_processes(struct watcher *watcher)
{
	DIR *folder = has_forked(watcher) ? opendir("/proc") : NULL;

	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		s32 pid = (s32)strtol(entry->d_name, NULL, 10);

		if (pid > 0 && !*age_of(watcher, pid)) {
			*age_of(watcher, pid) = 1;
			dt_vec__add(&watcher->young, pid);
		}
	}
	if (folder)
		closedir(folder);
}

/* Takes over the path. O_PATH only names the file, and so has no effect on it. */
static void hold(struct watcher *watcher, u32 inode, char *path)
{
	int fd = dt_map__get(&watcher->descriptors, inode) ? -1 : open(path, O_PATH | O_CLOEXEC);
	struct stat status;

	if (fd >= 0 && !fstat(fd, &status) && (u32)status.st_ino == inode) {
		dt_map__set(&watcher->descriptors, inode,
			    dt_arena__copy(&watcher->arena, &fd, 1, sizeof(fd)));
		dt_vec__add(&watcher->held, fd);
	} else if (fd >= 0) {
		close(fd);
	}
	free(path);
}

static void hold_file(void *context, s32 pid, const struct mapping *mapping)
{
	struct watcher *watcher = context;

	if (!mapping->inode || watcher->descriptors.count >= MOST_FILES)
		return;
	hold(watcher, (u32)mapping->inode, dt_format("/proc/%d/root%s", pid, mapping->path));
	hold(watcher, (u32)mapping->inode, dt_format("/proc/%d/exe", pid));
	hold(watcher, (u32)mapping->inode,
	     dt_format("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid, mapping->start,
		       mapping->start + mapping->size));
}

void watcher__start(struct watcher *watcher, const char *pids)
{
	*watcher = (struct watcher){ 0 };
	find_new_processes(watcher);
	watcher->young.count = 0;
	for (const char *at = pids; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL)
		dt_vec__add(&watcher->young, (s32)strtol(at, NULL, 10));
}

void watcher__look(struct watcher *watcher)
{
	size_t kept = 0, reads = 0;

	find_new_processes(watcher);
	dt_vec_for_each(pid, &watcher->young) {
		u32 age = (*age_of(watcher, *pid))++;
		bool is_due = !(age & (age - 1)) && reads < MOST_READS,
		     is_alive = !is_due || read_code_maps(*pid, hold_file, watcher);

		reads += is_due && is_alive;
		if (is_alive && age < LAST_LOOK)
			watcher->young.at[kept++] = *pid;
		else if (!is_alive)
			*age_of(watcher, *pid) = 0; /* its pid may be given out again */
	}
	watcher->young.count = kept;
}

void watcher__free(struct watcher *watcher)
{
	dt_vec_for_each(fd, &watcher->held)
		close(*fd);
	dt_vec__free(&watcher->held);
	dt_map__free(&watcher->descriptors);
	dt_map__free(&watcher->ages);
	dt_vec__free(&watcher->young);
	dt_arena__free(&watcher->arena);
}
