// SPDX-License-Identifier: GPL-2.0-or-later
#include "proc/this-machine.h"

#include "base/lines.h"
#include "proc/maps.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

static FILE *open_formatted(char *path)
{
	FILE *file = fopen(path, "re");

	free(path);
	return file;
}

/* Frees the path. */
static struct dt_build_id read_build_id(char *path)
{
	struct dt_build_id id = dt_build_id__read(path);

	free(path);
	return id;
}

static u64 find_kernel_text(void)
{
	FILE *file = fopen("/proc/kallsyms", "re");
	char line[MAX_LINE];
	u64 address = 0;

	while (file && fgets(line, sizeof(line), file)) {
		if (dt_ends_with(line, " _text\n")) {
			address = strtoull(line, NULL, 16);
			break;
		}
	}
	if (file)
		fclose(file);
	return address;
}

/* modules.dep has lines such as `kernel/net/nf-nat.ko.xz: ...`, for the module nf_nat. */
static char *find_module_file(FILE *list, const char *release, const char *name)
{
	char line[MAX_LINE];

	for (bool is_start = list && !fseek(list, 0, SEEK_SET);
	     list && fgets(line, sizeof(line), list);) {
		bool was_start = is_start;
		const char *base;
		size_t same = 0;

		is_start = dt_ends_with(line, "\n");
		line[strcspn(line, ":")] = 0;
		base = dt_basename(line);
		while (name[same] &&
		       (base[same] == name[same] || (base[same] == '-' && name[same] == '_')))
			same++;
		if (was_start && !name[same] && dt_starts_with(base + same, ".ko"))
			return dt_format("/lib/modules/%s/%s", release, line);
	}
	return dt_format("[%s]", name);
}

struct loaded_module {
	u64 start; /* the sort key */
	u64 size;
	char name[64];
};

/* A module's size counts its data too, which is elsewhere. So each is mapped over the one below. */
void machine__read_modules(struct machine *machine, const char *list_path, const char *release)
{
	FILE *file = fopen(list_path, "re"),
	     *list = open_formatted(dt_format("/lib/modules/%s/modules.dep", release));
	DT_VEC(struct loaded_module) modules = { 0 };
	struct loaded_module next;
	char line[MAX_LINE];

	while (file && fgets(line, sizeof(line), file)) {
		if (sscanf(line, "%63s %" SCNu64 " %*s %*s %*s %" SCNx64, next.name, &next.size,
			   &next.start) == 3 &&
		    next.start)
			dt_vec__add(&modules, next);
	}
	dt_vec__sort_by_key(&modules);
	dt_vec_for_each(module, &modules) {
		DT_SCOPED char *path = find_module_file(list, release, module->name);

		machine__map_kernel(
			machine,
			&(struct mapping){ .start = module->start,
					   .size = module->size,
					   .path = path,
					   .build_id = read_build_id(dt_format(
						   "/sys/module/%s/notes/.note.gnu.build-id",
						   module->name)) });
	}
	dt_vec__free(&modules);
	if (file)
		fclose(file);
	if (list)
		fclose(list);
}

void session__read_this_kernel(struct session *session)
{
	struct mapping kernel = { .path = "[kernel.kallsyms]_text",
				  .build_id = dt_build_id__read("/sys/kernel/notes") };
	u64 line_size = (u64)sysconf(_SC_LEVEL1_DCACHE_LINESIZE);
	struct utsname host;

	if (is_cache_line_size(line_size))
		session->file.cache_line = (u32)line_size;
	if (uname(&host))
		return;
	session->file.release = dt_strdup(host.release);
	session->file.hostname = dt_strdup(host.nodename);
	session->file.arch = dt_strdup(host.machine);
	kernel.start = kernel.pgoff = find_kernel_text();
	if (!kernel.start)
		return;
	kernel.size = -kernel.start; /* modules are mapped over it */
	machine__map_kernel(&session->machine, &kernel);
	machine__read_modules(&session->machine, "/proc/modules", host.release);
}

static void add_map(void *machine, s32 pid, const struct mapping *mapping)
{
	if (mapping->is_code)
		machine__map(machine, pid, pid, mapping);
}

static void read_name(struct machine *machine, s32 pid, s32 tid)
{
	struct lines comm =
		lines__read(open_formatted(dt_format("/proc/%d/task/%d/comm", pid, tid)));
	const char *name = lines__next(&comm);

	if (name)
		machine__rename(machine, pid, tid, name, false, 0);
	free(comm.text);
}

void session__read_process(struct session *session, s32 pid)
{
	DT_SCOPED char *path = pid ? dt_format("/proc/%d/task", pid) : dt_strdup("/proc");
	DIR *folder = opendir(path);

	if (pid)
		read_process_maps(pid, add_map, &session->machine);
	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		s32 id = (s32)strtol(entry->d_name, NULL, 10);

		if (id > 0 && pid)
			read_name(&session->machine, pid, id);
		else if (id > 0)
			session__read_process(session, id);
	}
	if (folder)
		closedir(folder);
}

const struct dt_arch *this_arch(void)
{
	struct utsname machine;

	return uname(&machine) ? NULL : dt_arch__of_uname(machine.machine);
}
