// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/find-files.h"

#include "symbol/debuginfod.h"
#include "symbol/provenance.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <unistd.h>

#define DEBUG_ROOT "/usr/lib/debug"

struct finder {
	const struct search *search;
	const char *root; /* --symfs, or "" */
	struct found_files *found;
	struct dt_build_id id; /* as recorded, else that of the code that was found */
	bool needs_crc;	       /* there is no build id, and the file is named by a debuglink */
	u32 crc;
	bool is_guess; /* a file of another build is to be expected at this path */
};

static bool is_done(const struct finder *f)
{
	return f->found->code && f->found->debug;
}

static void note_mismatch(struct dt_error *error, const char *path, const struct dt_build_id *id,
			  const struct dt_build_id *wanted)
{
	char has[DT_BUILD_ID_TEXT], needs[DT_BUILD_ID_TEXT];

	dt_error__set(error, "%s has build id %s, but the recording needs %s", path,
		      id->size ? dt_build_id__format(id, has) : "none",
		      dt_build_id__format(wanted, needs));
}

static bool is_right_build(struct finder *f, const struct dt_elf *file)
{
	struct dt_error *mismatch = &f->found->mismatch;
	bool should_tell = !f->is_guess && !mismatch->message[0];

	if (f->id.size ? dt_build_id__equal(&f->id, &file->build_id) :
			 !f->found->code || (f->needs_crc && dt_elf__crc(file) == f->crc))
		return true;
	if (should_tell && f->id.size)
		note_mismatch(mismatch, file->path, &file->build_id, &f->id);
	else if (should_tell)
		dt_error__set(mismatch, "%s is the debug info of another build", file->path);
	return false;
}

static void consider(struct finder *f, struct dt_elf *file)
{
	struct found_files *found = f->found;

	if (is_right_build(f, file)) {
		if (!found->debug && dt_elf__has_dwarf(file))
			found->debug = file;
		/* One file for both spares linking a module twice. */
		if (found->debug == file && found->code && dt_elf__has_code(file) &&
		    file->header.e_type == ET_REL) {
			dt_elf__close(found->code);
			found->code = NULL;
		}
		if (!found->code && dt_elf__has_code(file))
			found->code = file;
		if (!f->id.size && (file == found->code || file == found->debug))
			f->id = file->build_id;
	}
	if (file != found->code && file != found->debug)
		dt_elf__close(file);
}

static DT_PRINTF(2) void try_path(struct finder *f, const char *format, ...)
{
	struct dt_error error;
	struct dt_elf *file;
	va_list arguments;
	char path[4096];
	int length;

	va_start(arguments, format);
	length = vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	if (is_done(f) || length >= (int)sizeof(path))
		return;
	file = dt_elf__open(path, &error);
	if (file)
		consider(f, file);
	else if (errno != ENOENT && !f->is_guess && !f->found->failure.message[0])
		f->found->failure = error;
}

char *build_id_cache(void)
{
	const char *chosen = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");

	return chosen && *chosen ? dt_strdup(chosen) : dt_format("%s/.debug", home ? home : ".");
}

static void try_build_id(struct finder *f)
{
	static const char *const endings[] = { "/elf", "/vdso", "", "/debug" };
	char id[DT_BUILD_ID_TEXT], *cache;

	if (!f->id.size || is_done(f))
		return;
	cache = build_id_cache();
	dt_build_id__format(&f->id, id);
	f->is_guess = true;
	try_path(f, "%s" DEBUG_ROOT "/.build-id/%.2s/%s.debug", f->root, id, id + 2);
	for (size_t i = 0; i < DT_COUNT(endings); i++) {
		try_path(f, "%s/.build-id/%.2s/%s%s", cache, id, id + 2, endings[i]);
		if (*f->root)
			try_path(f, "%s/.debug/.build-id/%.2s/%s%s", f->root, id, id + 2,
				 endings[i]);
	}
	if (*f->root)
		try_path(f, DEBUG_ROOT "/.build-id/%.2s/%s.debug", id, id + 2);
	f->is_guess = false;
	free(cache);
}

static void try_debuglink(struct finder *f, const char *path)
{
	const char *link = f->found->code ? dt_elf__debuglink(f->found->code, &f->crc) : NULL;
	int folder = (int)(dt_basename(path) - path);

	if (!link)
		return;
	f->needs_crc = true;
	if (strcmp(link, dt_basename(path)) != 0)
		try_path(f, "%s%.*s%s", f->root, folder, path, link);
	try_path(f, "%s%.*s.debug/%s", f->root, folder, path, link);
	try_path(f, "%s" DEBUG_ROOT "%.*s%s", f->root, folder, path, link);
	f->needs_crc = false;
}

/* /usr/lib/debug mirrors the file system, with or without the /usr that /lib moved into. */
static void try_debug_tree(struct finder *f, const char *path, int length)
{
	static const char *const endings[] = { "", ".debug" };

	for (size_t i = 0; i < DT_COUNT(endings); i++) {
		try_path(f, "%s" DEBUG_ROOT "%.*s%s", f->root, length, path, endings[i]);
		if (dt_starts_with(path, "/usr/"))
			try_path(f, "%s" DEBUG_ROOT "%.*s%s", f->root, length - 4, path + 4,
				 endings[i]);
		else
			try_path(f, "%s" DEBUG_ROOT "/usr%.*s%s", f->root, length, path,
				 endings[i]);
	}
}

static void try_server(struct finder *f, enum debuginfod_part part)
{
	DT_SCOPED char *path = f->id.size && !f->search->skips_servers ?
				       debuginfod__fetch(&f->id, part, f->search->shows_progress) :
				       NULL;

	if (path)
		try_path(f, "%s", path);
}

static void find_debug_info(struct finder *f, const char *path)
{
	try_build_id(f);
	try_debuglink(f, path);
	if (f->id.size)
		try_debug_tree(f, path, (int)strlen(path));
}

static void find_program(struct finder *f, const struct dso *dso)
{
	struct provenance provenance = { 0 };
	DT_SCOPED char *path = dso__plain_path(dso), *copy = dso__copy_path(dso);
	const char *root = f->root;

	if (path[0] == '/')
		dso__trace(dso, f->search, &provenance);
	f->found->doubt = provenance.doubt;
	f->found->is_traced = provenance.path;
	if (provenance.path || provenance.doubt)
		f->id = (struct dt_build_id){ 0 };
	/* Whatever now has a deleted file's name is another file, unless a build id says otherwise.
	 */
	if (provenance.path)
		try_path(f, "%s", provenance.path);
	else if (!provenance.doubt && path[0] != '[' &&
		 (!dt_ends_with(dso->path, DELETED) || f->id.size))
		try_path(f, "%s%s", f->root, path);
	if (f->id.size)
		try_path(f, "%s.debug", copy);
	f->root = provenance.root ? provenance.root : root;
	find_debug_info(f, path);
	f->root = root;
	provenance__free(&provenance);
}

static void find_module(struct finder *f, const char *path)
{
	static const char *const endings[] = { "", ".xz", ".zst", ".gz" };
	const char *suffix = strstr(dt_basename(path), ".ko");
	int length = suffix ? (int)(suffix - path) + 3 : 0;

	if (length)
		try_debug_tree(f, path, length);
	try_build_id(f);
	for (size_t i = 0; length && i < DT_COUNT(endings); i++)
		try_path(f, "%s%.*s%s", f->root, length, path, endings[i]);
	try_build_id(f);
	try_debuglink(f, path);
}

static void find_vmlinux(struct finder *f, const struct dso *dso)
{
	static const char *const places[][2] = {
		{ DEBUG_ROOT "/boot/vmlinux-", "" },
		{ DEBUG_ROOT "/boot/vmlinux-", ".debug" },
		{ DEBUG_ROOT "/lib/modules/", "/vmlinux" },
		{ DEBUG_ROOT "/usr/lib/modules/", "/vmlinux.debug" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ "/boot/vmlinux-", "" },
	};
	const struct search *search = f->search;

	if (search->vmlinux) {
		try_path(f, "%s", search->vmlinux);
		if (!f->found->code)
			try_path(f, "%s/%s", f->root, search->vmlinux);
	}
	for (size_t i = 0;
	     search->release && (f->id.size || !search->vmlinux) && i < DT_COUNT(places); i++)
		try_path(f, "%s%s%s%s", f->root, places[i][0], search->release, places[i][1]);
	try_build_id(f);
	if (!f->id.size)
		return;
	f->is_guess = true;
	if (dso->vmlinux_hint)
		try_path(f, "%s%s", f->root, dso->vmlinux_hint);
	try_path(f, "vmlinux");
	try_path(f, "%s/boot/vmlinux", f->root);
	f->is_guess = false;
}

/* The vDSO of the running kernel is in our own memory. */
static struct dt_elf *open_own_vdso(void)
{
	const Elf64_Ehdr *header =
		(const void *)getauxval(AT_SYSINFO_EHDR); /* NOLINT(performance-no-int-to-ptr) */
	struct dt_error error;
	size_t size;

	if (!header)
		return NULL;
	size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
	return dt_elf__from_memory("[vdso]", memcpy(dt_zalloc(size, 1), header, size), size,
				   &error);
}

struct dt_build_id own_vdso_build_id(void)
{
	struct dt_elf *file = open_own_vdso();
	struct dt_build_id id = file ? file->build_id : (struct dt_build_id){ 0 };

	dt_elf__close(file);
	return id;
}

static void try_own_vdso(struct finder *f)
{
	struct dt_elf *file = f->id.size && !f->found->code ? open_own_vdso() : NULL;

	f->is_guess = true;
	if (file)
		consider(f, file);
	f->is_guess = false;
}

static void find_alt(const struct finder *outer)
{
	const struct dt_elf *debug = outer->found->debug;
	/* Any file will do as the code, since only debug info is wanted. */
	struct found_files found = { .code = outer->found->code };
	struct finder f = { .search = outer->search, .root = outer->root, .found = &found };
	const char *link = dt_elf__altlink(debug, &f.id);
	char *real;

	if (!link || !f.id.size || !found.code)
		return;
	real = realpath(debug->path, NULL);
	if (link[0] == '/')
		try_path(&f, "%s%s", f.root, link);
	if (link[0] == '/' && *f.root)
		try_path(&f, "%s", link);
	if (real)
		try_path(&f, "%.*s%s", (int)(dt_basename(real) - real), real,
			 link[0] == '/' ? dt_basename(link) : link);
	try_build_id(&f);
	if (!found.debug)
		try_server(&f, DEBUGINFOD_DEBUG);
	outer->found->alt = found.debug;
	free(real);
}

void dso__find_files(const struct dso *dso, const struct search *search, struct found_files *found)
{
	struct finder f = { .search = search,
			    .root = search->symfs ? search->symfs : "",
			    .found = found,
			    .id = dso->build_id };

	found->code = found->debug = found->alt = NULL;
	found->lacks_symbols = found->is_traced = false;
	found->doubt = NULL;
	found->mismatch.message[0] = found->failure.message[0] = 0;
	if (dso->kind == DSO_KERNEL && search->ignores_vmlinux)
		return;
	if (search->is_flat && dso->path[0] == '/')
		try_path(&f, "%s/%s", f.root, dt_basename(dso->path));
	if (dso->kind == DSO_KERNEL)
		find_vmlinux(&f, dso);
	else if (dso->kind == DSO_MODULE)
		find_module(&f, dso->path);
	else
		find_program(&f, dso);
	if (dso->kind == DSO_VDSO)
		try_own_vdso(&f);
	if (!found->debug)
		try_server(&f, DEBUGINFOD_DEBUG);
	if (!found->code)
		try_server(&f, DEBUGINFOD_CODE);
	if (found->debug)
		find_alt(&f);
}

void found_files__close(struct found_files *found)
{
	if (found->debug != found->code)
		dt_elf__close(found->debug);
	dt_elf__close(found->code);
	dt_elf__close(found->alt);
}

bool image__check(const struct dt_image *image, const char *path, const struct dso *kernel,
		  const struct search *search, struct dt_error *error)
{
	if (kernel->build_id.size && !dt_build_id__equal(&kernel->build_id, &image->build_id)) {
		note_mismatch(error, path, &image->build_id, &kernel->build_id);
		return false;
	}
	return kernel->build_id.size || !search->release ||
	       dt_image__has_release(image, search->release) ||
	       dt_fail(error, "%s is not Linux %s, which was recorded", path, search->release);
}

static bool check_kernel_file(const struct search *search, const char *path,
			      const struct dso *kernel, struct dt_error *error)
{
	struct dt_elf *file = dt_elf__open(path, error);
	struct dt_image image = { 0 };
	bool ok = !kernel || !kernel->build_id.size;

	if (file) {
		ok = ok || dt_build_id__equal(&kernel->build_id, &file->build_id);
		if (!ok)
			note_mismatch(error, path, &file->build_id, &kernel->build_id);
	} else {
		ok = errno == ENOEXEC && dt_image__open(&image, path, error) &&
		     (!kernel || image__check(&image, path, kernel, search, error));
	}
	dt_image__close(&image);
	dt_elf__close(file);
	return ok;
}

bool search__check_vmlinux(const struct search *search, const struct dso *kernel,
			   struct dt_error *error)
{
	DT_SCOPED char *in_symfs = search->symfs && access(search->vmlinux, F_OK) ?
					   dt_format("%s/%s", search->symfs, search->vmlinux) :
					   NULL;
	struct dt_error cause;
	bool ok = check_kernel_file(search, in_symfs ? in_symfs : search->vmlinux, kernel, &cause);

	return ok || dt_fail(error, "%s; give -k the vmlinux or vmlinuz of the recorded kernel",
			     cause.message);
}
