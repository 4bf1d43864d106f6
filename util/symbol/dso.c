// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/dso.h"

#include "dwarf/frames.h"
#include "object/file.h"
#include "symbol/jit-map.h"
#include "symbol/module-text.h"
#include "symbol/stock-kernel.h"

#include <elfutils/libdwfl.h>
#include <sys/stat.h>
#include <unistd.h>

#define DWP_VERSION "0.191" /* of libdw, from which it reads .dwp files */

static void set_problem(struct dso *dso, char *problem)
{
	free(dso->problem);
	dso->problem = problem;
}

static char *explain_missing_code(const struct dso *dso, const struct search *search,
				  const struct found_files *found)
{
	if (found->doubt)
		return dt_format(
			"%s %s; record again with 'perf data-type record' or with --buildid-mmap, or give --symfs a folder that has the file that ran",
			dso->path, found->doubt);
	if (found->lacks_symbols)
		return dt_format(
			"%s; give --kallsyms a copy of the recorded machine's /proc/kallsyms",
			(found->mismatch.message[0] ? &found->mismatch : &found->failure)->message);
	if (found->mismatch.message[0])
		return dt_format("%s; put the recorded build back, or give %s",
				 found->mismatch.message,
				 dso->kind == DSO_KERNEL ? "-k its vmlinux or vmlinuz" :
							   "--symfs a folder that has it");
	if (found->failure.message[0])
		return dt_format("%s; restore it, or give --symfs a folder that has a sound copy",
				 found->failure.message);
	if (dso->kind == DSO_KERNEL)
		return dt_format(
			"no vmlinux found; give --symfs a folder that has the kernel's vmlinuz, install its debug package (Debian: linux-image-%s-dbg), or pass -k",
			search->release ? search->release : "RELEASE");
	if (dso->kind == DSO_VDSO)
		return dt_strdup(
			"the vDSO is not in the build-id folder; copy the recorded machine's ~/.debug, and name it with 'perf --buildid-dir'");
	if (dt_ends_with(dso->path, DELETED))
		return dt_strdup(
			"its file was deleted, and its process is gone; 'perf data-type record' keeps a copy of such a file");
	return dt_format(
		"%s is not there; copy the recorded machine's ~/.debug, and name it with 'perf --buildid-dir', or pass --symfs",
		dso->path);
}

static char *explain_missing_dwarf(const struct dso *dso, const struct found_files *found)
{
	const char *cure =
		dso->is_fatal ?
			"give --btf a copy of the recorded machine's /sys/kernel/btf/vmlinux" :
		dso__is_kernel(dso) ?
			"install the kernel's debug package, or give --btf a copy of the recorded machine's /sys/kernel/btf/vmlinux" :
			"build it with -g, install its -dbg or -dbgsym package, or set DEBUGINFOD_URLS";

	if (found->mismatch.message[0])
		return dt_format("%s; %s", found->mismatch.message, cure);
	if (dso__is_kernel(dso) && found->failure.message[0])
		return dt_format("%s; %s", found->failure.message, cure);
	return dt_format("%s has no debug info; %s", dso->object->path, cure);
}

/* With no build id to go by, the file's date is the only sign that it is not the recorded one. */
static bool is_newer_than_recording(const struct dso *dso, const struct search *search)
{
	struct stat status;

	return dso->kind == DSO_USER && !dso->build_id.size && !search->symfs &&
	       !stat(dso->object->path, &status) &&
	       dt_nanoseconds(status.st_mtim) > search->recorded_at + 1000000000;
}

static bool has_unreadable_package(const struct dt_object *object)
{
	DT_SCOPED char *path = object->debug ? dt_format("%s.dwp", object->debug->path) : NULL;

	return path && strverscmp(dwfl_version(NULL), DWP_VERSION) < 0 && !access(path, F_OK);
}

static void check_object(struct dso *dso, const struct search *search,
			 const struct found_files *found, const struct dt_error *warning)
{
	const struct dt_object *object = dso->object;
	const GElf_Ehdr *header = object->code ? &object->code->header : &(GElf_Ehdr){ 0 };
	struct dt_build_id id;
	const char *alt = object->debug ? dt_elf__altlink(object->debug, &id) : NULL;

	if (!object->arch) {
		set_problem(dso,
			    dt_format("%s is for %s%s, which is not supported; types need %s",
				      object->path,
				      header->e_ident[EI_DATA] == ELFDATA2MSB ? "big-endian " : "",
				      dt_arch__machine_name(header->e_machine), dt_arch_names));
	} else if (warning->message[0]) {
		set_problem(dso, dt_format("%s; install its debug info again", warning->message));
	} else if (!object->debug && !object->btf) {
		set_problem(dso, explain_missing_dwarf(dso, found));
	} else if (alt && !object->alt) {
		set_problem(
			dso,
			dt_format(
				"%s needs the shared debug file %s; install the package that has it",
				object->debug->path, alt));
	} else if (has_unreadable_package(object)) {
		set_problem(
			dso,
			dt_format(
				"its debug info is in %s.dwp, which needs libdw " DWP_VERSION
				" or newer, and this is %s; install a newer elfutils, or keep the .dwo files",
				object->debug->path, dwfl_version(NULL)));
	} else if (!found->is_traced && is_newer_than_recording(dso, search)) {
		set_problem(
			dso,
			dt_format(
				"%s changed after the recording, which has no build id for it; if it was rebuilt, its types are wrong: record again",
				object->path));
		dso->is_suspect = true;
	}
}

static const struct dt_symbol *find_anchor(const struct dt_object *object, const char *name)
{
	const struct dt_symbol *symbol = dt_symtab__find_name(&object->functions, name);

	return symbol ? symbol : dt_symtab__find_name(&object->data, name);
}

static void undo_kaslr(struct dso *dso)
{
	const struct dt_symbol *anchor = NULL;

	if (!dso->load_address || !*dso->anchor)
		return;
	if (!strcmp(dso->anchor, "_text") && dso->object->text_start)
		dso->bias = dso->object->text_start - dso->load_address;
	else if ((anchor = find_anchor(dso->object, dso->anchor)))
		dso->bias = anchor->start - dso->load_address;
}

/* pahole and gcc can give a program BTF too. */
static void load_own_btf(struct dso *dso, struct dt_error *warning)
{
	if (!dso->object || !dt_elf__has_btf(dso->object->code))
		return;
	dso->btf = dt_btf__from_elf(dso->object->code, NULL, warning);
	if (dso->btf && !dt_btf__bind(dso->btf, dso->object, warning)) {
		dt_btf__delete(dso->btf);
		dso->btf = NULL;
	}
}

static void load_btf(struct dso *dso, const struct search *search, struct found_files *found,
		     struct dt_error *warning)
{
	if (dso->kind == DSO_KERNEL)
		dso__load_stock_kernel(dso, search, found);
	else if (dso->kind == DSO_MODULE)
		dso__load_stock_module(dso, search, found);
	else
		load_own_btf(dso, warning);
	if (dso->object && dso->btf) {
		dso->object->btf = dso->btf;
		warning->message[0] = 0;
	}
}

static void load_object(struct dso *dso, const struct search *search)
{
	struct dt_error warning = { "" };
	struct found_files found;

	dso__find_files(dso, search, &found);
	if (found.code) {
		dso->object =
			dt_object__new(found.code, found.debug, found.alt,
				       (struct dt_unpacking){ search->threads, !search->wants_types,
							      search->store },
				       &warning);
		dso->object->root = search->symfs;
		dso->object->home = dso->path;
	} else {
		dt_elf__close(found.debug);
		dt_elf__close(found.alt);
	}
	if ((search->wants_types || search->wants_code) && !(dso->object && dso->object->debug))
		load_btf(dso, search, &found, &warning);
	dso->is_suspect = (found.mismatch.message[0] || found.doubt) &&
			  (!found.code || !found.debug) && !dso->btf;
	if (!dso->object) {
		set_problem(dso, explain_missing_code(dso, search, &found));
		return;
	}
	check_object(dso, search, &found, &warning);
	if (dso->kind == DSO_KERNEL)
		undo_kaslr(dso);
	if (dso->kind == DSO_MODULE)
		dso__place_module_text(dso, search);
}

void dso__load(struct dso *dso, const struct search *search)
{
	dt_lock__take(&dso->lock);
	if (dso->is_loaded) {
		dt_lock__release(&dso->lock);
		return;
	}
	dso->is_loaded = true;
	if (dso->kind == DSO_JIT) {
		dso__read_jit_map(dso, search);
	} else if (dso->kind == DSO_BPF || dso->kind == DSO_TRAMPOLINE) {
		dt_vec__add(&dso->listed.symbols,
			    (struct dt_symbol){ .end = UINT64_MAX, .name = dso->path });
	} else {
		load_object(dso, search);
	}
	dt_lock__release(&dso->lock);
}

void dso__unload(struct dso *dso)
{
	dt_frames__delete(dso->frames);
	dt_map__free(&dso->exports);
	dt_btf__delete(dso->btf);
	dt_object__delete(dso->object);
	dt_vec__free(&dso->listed.symbols);
	dt_vec__free(&dso->text_parts);
	dt_arena__free(&dso->arena);
	free(dso->problem);
}

bool dso__address(const struct dso *dso, u64 offset, u64 *address)
{
	dt_vec_for_each(part, &dso->text_parts) {
		*address = offset - part->offset + part->address;
		if (offset - part->offset < part->size)
			return true;
	}
	if (dso->text_parts.count)
		return false;
	if (dso->object && dso->kind != DSO_KERNEL)
		return dt_object__address(dso->object, offset, address);
	*address = offset + dso->bias;
	return true;
}

const struct dt_symbol *dso__symbol(const struct dso *dso, u64 address)
{
	const struct dt_symbol *symbol =
		dt_symtab__find(dso->object ? &dso->object->functions : &dso->listed, address);

	return symbol && address < symbol->end ? symbol : NULL;
}

const struct dt_symbol *dso__export(struct dso *dso, const char *name)
{
	if (dso->object && !dso->exports.count) {
		dt_vec_for_each(symbol, &dso->object->functions.symbols) {
			/* Where a name has two versions, the newer is the one that is selected. */
			u64 key = dt_hash_bytes(0, symbol->name, strcspn(symbol->name, "@"));

			if (symbol->binding != STB_LOCAL && !dt_ends_with(symbol->name, "@plt") &&
			    (symbol->type == STT_GNU_IFUNC || !dt_map__get(&dso->exports, key)))
				dt_map__set(&dso->exports, key, symbol);
		}
	}
	return dt_map__get(&dso->exports, dt_hash_text(0, name));
}

char *dso__plain_path(const struct dso *dso)
{
	return dt_format(
		"%.*s",
		(int)(strlen(dso->path) - (dt_ends_with(dso->path, DELETED) ? strlen(DELETED) : 0)),
		dso->path);
}

const char *dso__long_name(const struct dso *dso)
{
	return dso->object && dso__is_kernel(dso) ? dso->object->path : dso->path;
}
