// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/proc-maps.h"

#include "base/lines.h"

#include <errno.h>

bool read_code_maps(s32 pid, void (*visit)(void *context, s32 pid, const struct mapping *mapping),
		    void *context)
{
	char *path = dt_format("/proc/%d/maps", pid);
	FILE *file = fopen(path, "re");
	bool exists = file || errno != ENOENT;
	char line[MAX_LINE], permissions[8];

	while (file && fgets(line, sizeof(line), file)) {
		struct mapping mapping = { .is_code = true };
		int path_at = 0;
		u64 end;

		line[strcspn(line, "\n")] = 0;
		if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %7s %" SCNx64 " %*s %" SCNu64 " %n",
			   &mapping.start, &end, permissions, &mapping.pgoff, &mapping.inode,
			   &path_at) != 5 ||
		    !path_at || !strchr(permissions, 'x'))
			continue;
		mapping.size = end - mapping.start;
		mapping.path = line[path_at] ? line + path_at : "//anon";
		visit(context, pid, &mapping);
	}
	if (file)
		fclose(file);
	free(path);
	return exists;
}
