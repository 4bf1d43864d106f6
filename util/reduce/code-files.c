// SPDX-License-Identifier: GPL-2.0-or-later
#include "reduce/code-files.h"

#include "object/file.h"
#include "proc/this-machine.h"
#include "reduce/snapshot.h"
#include "symbol/find-files.h"
#include "symbol/module-text.h"
#include "symbol/provenance.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_HELD 256   /* a quarter of the usual limit on open files */
#define MAX_DRIFT 1000 /* the two clocks drift apart by less than one part in so many */

void code_files__start(struct code_files *files, const char *vmlinux)
{
	*files = (struct code_files){ .search = { .vmlinux = vmlinux,
						  .is_this_machine = true,
						  .wants_code = true,
						  .skips_servers = true,
						  .threads = 1 } };
	session__read_this_kernel(&files->kernel);
	machine__finish(&files->kernel.machine);
	files->search.release = files->kernel.file.release;
}

void code_files__read_kernel(struct code_files *files)
{
	if (files->kernel.machine.kernel)
		dso__load(files->kernel.machine.kernel, &files->search);
}

/* A file's date is held against that of its mapping. The record that came soonest tells that best.
 */
void code_files__set_clock(struct code_files *files, u64 time)
{
	struct search *search = &files->search;
	u64 now = dt_clock(CLOCK_REALTIME), passed = time - search->last_time;

	if (search->last_time && time <= search->last_time)
		return;
	search->recorded_at =
		search->last_time ? DT_MIN(now, search->recorded_at + passed + passed / MAX_DRIFT) :
				    now;
	search->last_time = time;
}

static void list_build_id(struct code_files *files, const char *path, const struct dt_build_id *id,
			  bool is_kernel)
{
	u64 key = dt_hash_bytes(dt_hash_text(0, path), (const char *)id->bytes, id->size);

	if (!id->size || dt_map__get(&files->listed, key))
		return;
	dt_map__set(&files->listed, key, files);
	dt_vec__add(&files->build_ids,
		    (struct recorded_build_id){ dt_strdup(path), *id, is_kernel });
}

/* Unlike dt_file_stamp(), this stays the same when the file is deleted. 0 if there is none. */
static u64 version_at(const char *path)
{
	struct stat status;

	if (!path || stat(path, &status))
		return 0;
	return dt_hash_mix(dt_hash_mix(status.st_ino, (u64)status.st_size),
			   dt_nanoseconds(status.st_mtim));
}

static u64 name_key(const struct mapping *mapping)
{
	return dt_hash_bytes(
		dt_hash_mix(dt_hash_mix(dt_hash_text(0, mapping->path), mapping->inode),
			    mapping->generation),
		(const char *)mapping->build_id.bytes, mapping->build_id.size);
}

static u64 mount_of(int folder, const char *path)
{
	struct statx status;

	return statx(folder, path, AT_EMPTY_PATH, STATX_MNT_ID, &status) ||
			       !(status.stx_mask & STATX_MNT_ID) ?
		       0 :
		       status.stx_mnt_id;
}

/*
 * A short program may be deleted before its first sample is read. An open file keeps its file
 * system from being unmounted, so only those are held that this process keeps busy anyway.
 */
static void hold(struct code_files *files, struct code_file *file)
{
	u64 mount = mount_of(AT_FDCWD, file->found_at);

	if (files->nr_held == MAX_HELD || !mount ||
	    (mount != mount_of(AT_FDCWD, "/") && mount != mount_of(AT_FDCWD, ".")))
		return;
	file->held = open(file->found_at, O_PATH | O_CLOEXEC);
	if (file->held < 0)
		return;
	files->nr_held++;
	file->own.held_path = dt_arena__format(&file->own.arena, "/proc/self/fd/%d", file->held);
}

static void release(struct code_files *files, struct code_file *file)
{
	if (file->held < 0)
		return;
	close(file->held);
	files->nr_held--;
	file->held = -1;
	file->own.held_path = NULL;
}

static void read_identity(struct code_files *files, struct code_file *file)
{
	struct dt_error ignored;
	struct dt_elf *elf = dt_elf__open(file->found_at, &ignored);
	struct dso *dso = file->dso;

	file->is_elf = elf;
	if (elf) {
		dso->build_id = elf->build_id;
		dso->checksum = elf->build_id.size ? 0 : dt_elf__checksum(elf);
		dso->inode = elf->build_id.size ? 0 : dso->inode;
		hold(files, file);
	}
	dt_elf__close(elf);
	if (files->lists_all)
		list_build_id(files, dso->path, &dso->build_id, false);
}

static struct code_file *new_file(s32 pid, const struct mapping *mapping)
{
	struct code_file *file = dt_zalloc(1, sizeof(*file));
	struct process_map map = { pid, mapping->start, mapping->start + mapping->size,
				   mapping->time };

	*file = (struct code_file){
		.dso = &file->own,
		.own = { .kind = strcmp(mapping->path, "[vdso]") ? DSO_USER : DSO_VDSO,
			 .build_id = mapping->build_id,
			 .inode = mapping->inode,
			 .generation = mapping->generation,
			 .first = map,
			 .lasting = map },
		.name_key = name_key(mapping),
		.held = -1,
	};
	file->own.path = dt_arena__strndup(&file->own.arena, mapping->path, SIZE_MAX);
	return file;
}

static void delete_file(struct code_files *files, struct code_file *file)
{
	release(files, file);
	dt_vec_for_each(table, &file->tables) {
		dt_vec__free(*table);
		free(*table);
	}
	dt_vec__free(&file->tables);
	dt_map__free(&file->tables_by_function);
	dso__unload(&file->own);
	free(file);
}

static void trace(const struct code_files *files, struct code_file *file)
{
	struct provenance provenance = { 0 };
	DT_SCOPED char *path = dso__plain_path(file->dso);
	struct stat status;

	if (file->dso->kind == DSO_USER)
		dso__trace(file->dso, &files->search, &provenance);
	/* The file may have a date in the future, as on a server whose clock is ahead. */
	if (provenance.path || (!provenance.doubt && !stat(path, &status) &&
				(u32)status.st_ino == (u32)file->dso->inode))
		file->found_at = dt_arena__strndup(
			&file->own.arena, provenance.path ? provenance.path : path, SIZE_MAX);
	file->version = version_at(file->found_at);
	provenance__free(&provenance);
}

static void enter(struct code_files *files, struct code_file *file)
{
	dt_map__set(&files->by_version, dt_hash_mix(file->name_key, file->version), file);
	dt_map__set(&files->by_name, file->name_key, file);
}

struct code_file *code_files__find(const struct code_files *files, const struct mapping *mapping)
{
	return dt_map__get(&files->by_name, name_key(mapping));
}

/* An inode may hold another build by now, as after `cp`. */
static bool is_unchanged(const struct code_file *file)
{
	return file->dso->kind == DSO_VDSO ||
	       (file->found_at && version_at(file->found_at) == file->version);
}

struct code_file *code_files__identify(struct code_files *files, s32 pid,
				       const struct mapping *mapping)
{
	struct code_file *file = code_files__find(files, mapping), *known;

	if (mapping__is_anonymous(mapping) ||
	    (mapping->path[0] != '/' && strcmp(mapping->path, "[vdso]") != 0))
		return NULL;
	if (!file || !is_unchanged(file)) {
		file = new_file(pid, mapping);
		trace(files, file);
		known = dt_map__get(&files->by_version, dt_hash_mix(file->name_key, file->version));
		if (known) {
			delete_file(files, file);
			file = known;
		} else {
			dt_vec__add(&files->all, file);
			if (file->found_at)
				read_identity(files, file);
		}
		enter(files, file);
	}
	file->used_at = DT_MAX(mapping->time, files->search.last_time);
	return file;
}

/* The user's own program says more to them than the C library does. */
static void note_missing(struct missing_files *missing, const struct dso *dso, const char *cause)
{
	if (!missing->count++ || dt_starts_with(missing->first, "/usr/")) {
		free(missing->first);
		*missing = (struct missing_files){ missing->count, dso__plain_path(dso), cause };
	}
}

/* A debug package's file stays where it is, and may be very large. */
static void keep(struct code_files *files, const struct dso *dso, const struct found_files *found)
{
	bool keeps_debug = found->debug && found->debug != found->code && dso->build_id.size &&
			   !dt_starts_with(found->debug->path, "/usr/lib/debug/");
	const char *failure = NULL;

	if (files->kept && dso->kind == DSO_VDSO)
		keep_vdso(found->code);
	else if (files->kept)
		failure = kept_files__add(files->kept, found->code,
					  keeps_debug ? found->debug : NULL, dso->checksum);
	if (failure)
		note_missing(&files->unkept, dso, failure);
}

/* A separate debug file has the symbols, and perhaps the only unwind tables. */
static void make_object(struct dso *dso, const struct found_files *found)
{
	struct dt_elf *code = dt_elf__snapshot(found->code), *debug = NULL;
	struct dt_error ignored;

	if (code && found->debug && found->debug != found->code)
		debug = dt_elf__snapshot(found->debug);
	if (code)
		dso->object = dt_object__new(code, debug ? debug : code, NULL,
					     (struct dt_unpacking){ 1, true, NULL }, &ignored);
}

static void read_user_file(struct code_files *files, struct code_file *file,
			   struct process_map where)
{
	struct dso *dso = file->dso;
	struct found_files found;

	dso->lasting = where;
	if (dso->kind == DSO_VDSO)
		dso->build_id = own_vdso_build_id();
	if (!dso->build_id.size && !dso->checksum) {
		file->is_read = true;
		if (!file->found_at && !is_scratch_memory(dso->path))
			note_missing(&files->unread, dso, NULL);
		return;
	}
	list_build_id(files, dso->path, &dso->build_id, false);
	dso__find_files(dso, &files->search, &found);
	file->is_read = found.code;
	if (found.code) {
		keep(files, dso, &found);
		make_object(dso, &found);
		release(files, file);
	} else if (!file->failed_for) {
		note_missing(&files->unread, dso, NULL);
	}
	file->failed_for = where.pid;
	found_files__close(&found);
}

static struct code_place place_in(struct code_file *file, u64 offset)
{
	const struct dso *dso = file->dso;
	struct code_place place = { file, 0 };

	if (!dso->object || !dso->object->arch || !dso__address(dso, offset, &place.address))
		place.file = NULL;
	return place;
}

struct code_place code_files__place(struct code_files *files, struct code_file *file,
				    struct process_map where, u64 offset)
{
	if (!file->is_read && file->failed_for != where.pid) {
		if (files->is_behind)
			files->skipped++;
		else
			read_user_file(files, file, where);
	}
	return place_in(file, offset);
}

static void read_kernel_file(struct code_files *files, struct dso *dso)
{
	struct dt_error ignored;

	list_build_id(files, dso->path, &dso->build_id, true);
	dso__load(dso, &files->search);
	if (dso->kind != DSO_MODULE || !dso->object)
		return;
	if (dso__has_movable_text(dso))
		kallsyms__load(dso->kernel, &dso, 1, &files->search, &ignored);
	if (dso->object->code && dso->build_id.size)
		keep(files, dso, &(struct found_files){ .code = dso->object->code });
}

struct code_place code_files__kernel_place(struct code_files *files, u64 address)
{
	const struct map *map = maps__find(&files->kernel.machine.kernel_maps, address, 0);
	struct code_file *file = map ? dt_map__get(&files->of_kernel, (uintptr_t)map->dso) : NULL;

	/* A user may be shown the kernel's samples, and not its addresses. */
	if (!files->has_kernel_samples) {
		struct dt_build_id id = dt_build_id__read("/sys/kernel/notes");

		files->has_kernel_samples = true;
		list_build_id(files, "[kernel.kallsyms]", &id, true);
		if (files->kept && files->kernel.machine.kernel)
			keep_kallsyms(&id);
	}
	if (!map)
		return (struct code_place){ 0 };
	if (!file) {
		file = dt_zalloc(1, sizeof(*file));
		*file = (struct code_file){ .dso = map->dso, .held = -1, .used_at = UINT64_MAX };
		dt_map__set(&files->of_kernel, (uintptr_t)map->dso, file);
		dt_vec__add(&files->all, file);
		read_kernel_file(files, map->dso);
	}
	return place_in(file, address - map->start + map->pgoff);
}

struct dt_frame_rule code_place__frame_rule(struct code_place place)
{
	struct dso *dso = place.file ? place.file->dso : NULL;

	if (!dso)
		return DT_NO_FRAME_RULE;
	if (!dso->frames)
		dso->frames = dt_frames__new(dso->object);
	return dt_frames__rule(dso->frames, place.address);
}

const struct dt_address_row *code_files__address_row(struct code_files *files,
						     struct code_place place,
						     enum dt_sample_position position)
{
	struct code_file *file = place.file;
	const struct dt_symbol *function =
		file ? dt_object__function(file->dso->object, place.address) : NULL;
	dt_address_table *table;

	if (!function)
		return NULL;
	table = dt_map__get(&file->tables_by_function, (uintptr_t)function);
	if (!table && files->is_behind) {
		files->skipped++;
		return NULL;
	}
	if (!table) {
		table = dt_zalloc(1, sizeof(*table));
		dt_address_table__fill(table, file->dso->object, function,
				       dt_disassembler__choose(NULL), files->has_exact_samples);
		dt_map__set(&file->tables_by_function, (uintptr_t)function, table);
		dt_vec__add(&file->tables, table);
	}
	return dt_address_table__find(table, place.address, position);
}

void code_files__forget(struct code_files *files, u64 time)
{
	size_t kept = 0;

	dt_map__free(&files->by_version);
	dt_map__free(&files->by_name);
	dt_vec_for_each(file, &files->all) {
		if ((*file)->used_at < time) {
			delete_file(files, *file);
			continue;
		}
		files->all.at[kept++] = *file;
		enter(files, *file);
	}
	files->all.count = kept;
}

void code_files__free(struct code_files *files)
{
	dt_vec_for_each(file, &files->all)
		delete_file(files, *file);
	dt_vec_for_each(listed, &files->build_ids)
		free(listed->path);
	dt_vec__free(&files->all);
	dt_vec__free(&files->build_ids);
	dt_map__free(&files->by_version);
	dt_map__free(&files->by_name);
	dt_map__free(&files->of_kernel);
	dt_map__free(&files->listed);
	session__close(&files->kernel);
	free(files->unread.first);
	free(files->unkept.first);
}
