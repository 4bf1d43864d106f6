// SPDX-License-Identifier: GPL-2.0-or-later
#include "proc/descendants.h"

#include "base/hash.h"
#include "base/vec.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

struct child {
	u64 parent; /* the sort key */
	s32 pid;
};

typedef DT_VEC(struct child) children;

/* The name in parentheses may hold any character. Returns 0 for a process that has ended. */
static s32 parent_of(s32 pid)
{
	char path[32], line[512], *rest = NULL, state = 'Z';
	FILE *file;
	s32 parent = 0;

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	file = fopen(path, "re");
	if (file) {
		line[fread(line, 1, sizeof(line) - 1, file)] = 0;
		rest = strrchr(line, ')');
		fclose(file);
	}
	return rest && sscanf(rest, ") %c %d", &state, &parent) == 2 && state != 'Z' ? parent : 0;
}

/* The kernel asks the same of whoever records a process. Its own threads have no program. */
static bool may_record(s32 pid)
{
	char path[32], target;

	snprintf(path, sizeof(path), "/proc/%d/exe", pid);
	return readlink(path, &target, 1) > 0;
}

static void list_all(children *all)
{
	DIR *folder = opendir("/proc");

	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		s32 pid = (s32)strtol(entry->d_name, NULL, 10);

		if (pid > 0 && pid != getpid())
			dt_vec__add(all, (struct child){ (u64)parent_of(pid), pid });
	}
	if (folder)
		closedir(folder);
	dt_vec__sort_by_key(all);
}

bool list_processes(struct dt_text *text, const char *pids, bool takes_descendants,
		    struct dt_error *error)
{
	DT_SCOPED DT_VEC(s32) found = { 0 };
	DT_SCOPED_MAP seen = { 0 };
	DT_SCOPED children all = { 0 };
	size_t nr_named;
	char *end;

	do {
		s32 pid = (s32)strtol(pids, &end, 10);

		if (pid <= 0 || !strchr(",", *end) || (kill(pid, 0) && errno == ESRCH)) {
			dt_vec__free(&found);
			return dt_fail(
				error,
				"there is no process '%.*s'; give -p the ids of running processes, with commas between them",
				(int)strcspn(pids, ","), pids);
		}
		dt_vec__add(&found, pid);
		pids = end + 1;
	} while (*end && *pids);
	nr_named = found.count;
	if (takes_descendants)
		list_all(&all);
	for (size_t i = 0; i < found.count; i++) {
		s32 pid = found.at[i];

		if (dt_map__get(&seen, (u64)pid))
			continue;
		dt_map__set(&seen, (u64)pid, &seen);
		if (i < nr_named || may_record(pid))
			dt_text__printf(text, "%s%d", i ? "," : "", pid);
		for (size_t at = dt_vec__count_up_to(&all, (u64)pid - 1);
		     at < all.count && all.at[at].parent == (u64)pid; at++)
			dt_vec__add(&found, all.at[at].pid);
	}
	return true;
}
