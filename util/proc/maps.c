// SPDX-License-Identifier: GPL-2.0-or-later
#include "proc/maps.h"

#include "base/lines.h"

void read_process_maps(s32 pid,
		       void (*visit)(void *context, s32 pid, const struct mapping *mapping),
		       void *context)
{
	DT_SCOPED char *path = dt_format("/proc/%d/maps", pid);
	FILE *file = fopen(path, "re");
	char line[MAX_LINE], permissions[8];

	while (file && fgets(line, sizeof(line), file)) {
		struct mapping mapping = { 0 };
		u32 major, minor;
		int path_at = 0;
		u64 end;

		line[strcspn(line, "\n")] = 0;
		if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %7s %" SCNx64 " %x:%x %" SCNu64 " %n",
			   &mapping.start, &end, permissions, &mapping.pgoff, &major, &minor,
			   &mapping.inode, &path_at) != 7 ||
		    !path_at)
			continue;
		mapping.size = end - mapping.start;
		mapping.device = (u64)minor << 32 | major; /* as in a record */
		mapping.is_code = strchr(permissions, 'x');
		mapping.is_writable = strchr(permissions, 'w');
		if (strchr(permissions, 's'))
			mapping.shared_file = dt_hash_mix(mapping.device, mapping.inode) | 1;
		mapping.path = line[path_at] ? line + path_at : "//anon";
		visit(context, pid, &mapping);
	}
	if (file)
		fclose(file);
}
