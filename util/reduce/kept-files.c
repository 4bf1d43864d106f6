// SPDX-License-Identifier: GPL-2.0-or-later
#include "reduce/kept-files.h"

#include "base/vec.h"
#include "object/file.h"
#include "reduce/new-file.h"
#include "symbol/find-files.h"
#include "symbol/provenance.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TOO_LARGE "the copies would pass their limit (--copies-limit)"

static const char *const parts[] = { "elf", "debug" };

/* The date stays, since it shows whether a source file was edited after the build. */
static bool copy_file(const char *from, const char *to)
{
	int in = open(from, O_RDONLY | O_CLOEXEC);
	struct new_file out = { .fd = -1 };
	struct stat status;
	bool ok;

	dt_make_folders_for(to, NULL);
	ok = in >= 0 && !fstat(in, &status) && new_file__open(&out, to) &&
	     copy_bytes(in, out.fd, UINT64_MAX) &&
	     !futimens(out.fd, (struct timespec[]){ status.st_atim, status.st_mtim }) &&
	     new_file__name(&out, to, NULL);
	new_file__close(&out);
	if (in >= 0)
		close(in);
	return ok;
}

/* perf finds a build's folder through this link. From malloc(). */
static char *link_of(const char *id)
{
	char *cache = build_id_cache(),
	     *link = dt_format("%s/.build-id/%.2s/%s", cache, id, id + 2);

	free(cache);
	return link;
}

static bool link_folder(const char *group, const char *id)
{
	DT_SCOPED char *link = link_of(id), *target = dt_format("../../%s/%s", group, id);

	dt_make_folders_for(link, NULL);
	unlink(link);
	return !symlink(target, link) || errno == EEXIST;
}

/* Stripping keeps the build id, and perf's own hard link changes with the file that it was made of.
 */
static bool has_copy(const char *folder, const char *part, const struct dt_elf *file, u32 checksum)
{
	DT_SCOPED char *path = dt_format("%s/%s", folder, part);
	struct dt_error ignored;
	struct dt_elf *copy = dt_elf__open(path, &ignored);
	bool has = copy && dt_build_id__equal(&copy->build_id, &file->build_id) &&
		   dt_elf__has_dwarf(copy) >= dt_elf__has_dwarf(file) &&
		   (!checksum || dt_elf__checksum(copy) == checksum);

	dt_elf__close(copy);
	return has;
}

static const char *add_part(struct kept_files *kept, const char *folder, const char *part,
			    const struct dt_elf *file, u32 checksum)
{
	const char *failure = NULL;
	struct stat status;
	char *path;

	if (has_copy(folder, part, file, checksum))
		return NULL;
	if (stat(file->path, &status))
		return strerror(errno);
	if (kept->added + (u64)status.st_size > kept->limit)
		return TOO_LARGE;
	path = dt_format("%s/%s", folder, part);
	dt_make_folders_for(path, NULL);
	unlink(path);
	if (!copy_file(file->path, path))
		failure = strerror(errno);
	else if (!has_copy(folder, part, file, checksum))
		failure = "it changed while it was copied";
	else
		kept->added += (u64)status.st_size;
	if (failure) {
		unlink(path);
		rmdir(folder);
	}
	free(path);
	return failure;
}

const char *kept_files__add(struct kept_files *kept, const struct dt_elf *code,
			    const struct dt_elf *debug, u32 checksum)
{
	char id[DT_BUILD_ID_TEXT], *folder = kept_folder(&code->build_id, checksum);
	DT_SCOPED char *link = checksum ? NULL : link_of(dt_build_id__format(&code->build_id, id));
	const char *failure = NULL;

	/* perf may have the build in a folder of its own. */
	if (!link || !has_copy(link, parts[0], code, 0) ||
	    (debug && !has_copy(link, parts[1], debug, 0))) {
		failure = add_part(kept, folder, parts[0], code, checksum);
		if (!failure && link && !link_folder(KEPT_FILES, id))
			failure = strerror(errno);
		if (!failure && debug)
			failure = add_part(kept, folder, parts[1], debug, 0);
	}
	utimensat(AT_FDCWD, folder, NULL, 0);
	free(folder);
	return failure;
}

/* From malloc(); NULL if the file is there already. */
static char *missing_file(const char *group, const char *id, const char *name)
{
	char *cache = build_id_cache(), *path = dt_format("%s/%s/%s/%s", cache, group, id, name);

	free(cache);
	if (*id && access(path, F_OK))
		return path;
	free(path);
	return NULL;
}

void keep_kallsyms(const struct dt_build_id *kernel)
{
	char id[DT_BUILD_ID_TEXT],
		*path = missing_file("[kernel.kallsyms]", dt_build_id__format(kernel, id),
				     "kallsyms");

	if (path && copy_file("/proc/kallsyms", path))
		link_folder("[kernel.kallsyms]", id);
	free(path);
}

void keep_vdso(const struct dt_elf *vdso)
{
	char id[DT_BUILD_ID_TEXT],
		*path = missing_file("[vdso]", dt_build_id__format(&vdso->build_id, id), "vdso");
	struct new_file file = { .fd = -1 };
	size_t size = 0;
	const char *bytes = elf_rawfile(vdso->elf, &size);

	if (path)
		dt_make_folders_for(path, NULL);
	if (path && new_file__open(&file, path) && write_all(file.fd, bytes, size) &&
	    new_file__name(&file, path, NULL))
		link_folder("[vdso]", id);
	new_file__close(&file);
	free(path);
}

struct kept_build {
	u64 used_at; /* the sort key */
	u64 size;
	const char *folder;
};

/* A hard link takes no room while the file has another name. */
static u64 room_of(const char *folder)
{
	u64 size = 0;

	for (size_t i = 0; i < DT_COUNT(parts); i++) {
		DT_SCOPED char *path = dt_format("%s/%s", folder, parts[i]);
		struct stat status;

		if (!stat(path, &status) && status.st_nlink == 1)
			size += (u64)status.st_size;
	}
	return size;
}

static bool remove_build(const char *folder)
{
	DT_SCOPED char *link = link_of(dt_basename(folder));
	bool ok;

	for (size_t i = 0; i < DT_COUNT(parts); i++) {
		DT_SCOPED char *path = dt_format("%s/%s", folder, parts[i]);

		unlink(path);
	}
	ok = !rmdir(folder);
	if (access(link, F_OK))
		unlink(link);
	return ok;
}

/* Each build has a folder. Plain files there are the copies of earlier versions, and stay. */
size_t kept_files__prune(struct kept_files *kept)
{
	DT_SCOPED char *cache = build_id_cache(), *top = dt_format("%s/" KEPT_FILES, cache);
	DT_SCOPED DT_VEC(struct kept_build) builds = { 0 };
	DT_SCOPED_ARENA names = { 0 };
	DIR *listing = opendir(top);
	size_t removed = 0;
	u64 total = 0, in_plain_files = 0;

	for (const struct dirent *entry; listing && (entry = readdir(listing));) {
		const char *folder = dt_arena__format(&names, "%s/%s", top, entry->d_name);
		struct stat status;

		if (entry->d_name[0] == '.' || lstat(folder, &status))
			continue;
		if (S_ISREG(status.st_mode) && status.st_nlink == 1)
			in_plain_files += (u64)status.st_size;
		if (!S_ISDIR(status.st_mode))
			continue;
		dt_vec__add(&builds, (struct kept_build){ dt_nanoseconds(status.st_mtim),
							  room_of(folder), folder });
		total += dt_vec__last(&builds)->size;
	}
	dt_vec__sort_by_key(&builds);
	dt_vec_for_each(build, &builds) {
		if (total > kept->limit && build->size && build->used_at < kept->started &&
		    remove_build(build->folder)) {
			total -= build->size;
			removed++;
		}
	}
	if (listing)
		closedir(listing);
	kept->left = total + in_plain_files;
	return removed;
}
