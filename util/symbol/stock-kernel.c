// SPDX-License-Identifier: GPL-2.0-or-later
/* An image must have the recorded build id or release, and its BTF must fit the symbols. */
#include "symbol/stock-kernel.h"

#include "symbol/kernel-object.h"

#include <errno.h>

struct seeker {
	struct dso *dso;
	const struct search *search;
	struct found_files *found;
	const char *root; /* --symfs, or "" */
	bool is_running;  /* the recorded kernel, on this machine */
	struct dt_arena arena;
};

static void note(struct dt_error *first, const struct dt_error *error)
{
	if (!first->message[0])
		*first = *error;
}

static void note_unless_absent(struct seeker *s, const struct dt_error *error)
{
	if (errno != ENOENT)
		note(&s->found->failure, error);
}

static void take_btf(struct seeker *s, struct dt_btf *btf, struct dt_error *error)
{
	if (!btf) {
		note_unless_absent(s, error);
	} else if (dt_btf__bind(btf, s->dso->object, error)) {
		s->dso->btf = btf;
	} else {
		note(&s->found->mismatch, error);
		dt_btf__delete(btf);
	}
}

/* `name` is that of its file in /sys/kernel/btf. */
static void find_btf(struct seeker *s, const char *name, const struct dt_btf *kernel)
{
	const struct dt_object *object = s->dso->object;
	struct dt_cursor linked = kernel_object__between(object, "__start_BTF", "__stop_BTF");
	const char *roots[] = { s->search->symfs, s->is_running ? "" : NULL };
	const struct dt_elf *files[] = { object->code, object->debug };
	struct dt_error error;

	for (size_t i = 0; i < DT_COUNT(files) && !s->dso->btf; i++) {
		if (files[i] && dt_elf__has_btf(files[i]))
			take_btf(s, dt_btf__from_elf(files[i], kernel, &error), &error);
	}
	if (!object->code && dt_cursor__left(&linked))
		take_btf(s, dt_btf__parse(object->path, linked, NULL, &error), &error);
	for (size_t i = 0; i < DT_COUNT(roots) && !s->dso->btf; i++) {
		if (roots[i])
			take_btf(s,
				 dt_btf__open(dt_arena__format(&s->arena, "%s/sys/kernel/btf/%s",
							       roots[i], name),
					      kernel, &error),
				 &error);
	}
}

static void find_kernel_btf(struct seeker *s)
{
	struct dso *kernel = s->dso;
	struct dt_error error;

	kernel->has_sought_btf = true;
	if (!s->search->btf) {
		if (!kernel->btf)
			find_btf(s, "vmlinux", NULL);
		return;
	}
	s->found->mismatch.message[0] = s->found->failure.message[0] = 0;
	take_btf(s, dt_btf__open(s->search->btf, NULL, &error), &error);
	kernel->is_fatal = !kernel->btf;
}

static bool is_recorded_image(struct seeker *s, const struct dt_image *image, const char *path)
{
	struct dt_error error;

	if (!image__check(image, path, s->dso, s->search, &error)) {
		note(&s->found->mismatch, &error);
		return false;
	}
	return true;
}

/* Takes over the image. */
static void add_symbols(struct seeker *s, struct dt_image *image, const char *path)
{
	struct dt_cursor btf = dt_image__find_btf(image);
	const struct search *search = s->search;
	struct kallsyms list;
	struct dt_error error;

	if (!kallsyms__find(&list, s->dso, search) &&
	    (search->kallsyms || !search->release ||
	     !kallsyms__read(&list, dt_arena__format(&s->arena, "%s/boot/System.map-%s", s->root,
						     search->release)))) {
		s->found->lacks_symbols = true;
		if (search->kallsyms && list.flaw)
			dt_error__set(&s->found->failure, "%s %s", search->kallsyms, list.flaw);
		else
			dt_error__set(&s->found->failure, "%s has no symbols", path);
		dt_image__close(image);
		return;
	}
	s->dso->object = kernel_object__from_image(image, path, &list, &error);
	if (!s->dso->object) {
		s->found->lacks_symbols = true;
		s->found->mismatch = error;
	} else if (dt_cursor__left(&btf) && !search->btf) {
		take_btf(s, dt_btf__parse(path, btf, NULL, &error), &error);
	}
	kallsyms__free(&list);
}

static void try_image(struct seeker *s, const char *path)
{
	struct dt_image image;
	struct dt_error error;

	if (s->dso->object || s->found->lacks_symbols)
		return;
	if (!dt_image__open(&image, path, &error))
		note_unless_absent(s, &error);
	else if (is_recorded_image(s, &image, path))
		add_symbols(s, &image, path);
	dt_image__close(&image);
}

static void find_image(struct seeker *s)
{
	static const char *const places[][2] = {
		{ "/boot/vmlinuz-", "" },
		{ "/usr/lib/modules/", "/vmlinuz" },
		{ "/lib/modules/", "/vmlinuz" },
		{ "/boot/Image-", "" },
	};
	const struct search *search = s->search;

	if (search->vmlinux) {
		s->found->failure.message[0] = 0; /* that it is no ELF file */
		try_image(s, search->vmlinux);
		try_image(s, dt_arena__format(&s->arena, "%s/%s", s->root, search->vmlinux));
	}
	for (size_t i = 0; search->release && i < DT_COUNT(places); i++)
		try_image(s, dt_arena__format(&s->arena, "%s%s%s%s", s->root, places[i][0],
					      search->release, places[i][1]));
}

static bool is_recorded_memory(struct seeker *s, const struct dt_kcore *kcore, const char *path,
			       const struct kallsyms *list)
{
	const struct dso *kernel = s->dso->kernel ? s->dso->kernel : s->dso;
	struct dt_build_id id = kernel_object__build_id(kcore, list);
	bool is_same_boot = kallsyms__address(list, kernel->anchor) == kernel->load_address;
	struct dt_error error;

	/* After a reboot the kernel has the same code, but its modules may not. */
	if (id.size && kernel->build_id.size ? dt_build_id__equal(&id, &kernel->build_id) &&
						       (is_same_boot || kernel == s->dso) :
					       is_same_boot)
		return true;
	dt_error__set(&error, "%s is not the memory of the recorded kernel", path);
	if (kernel == s->dso)
		note(&s->found->mismatch, &error);
	return false;
}

/* The folder has a kcore, and the kallsyms of the same boot. */
static void try_memory(struct seeker *s, const char *folder)
{
	const char *path = dt_arena__format(&s->arena, "%s/kcore", folder);
	struct dt_error error = { "" };
	struct dt_kcore kcore;
	struct kallsyms list;

	if (s->dso->object)
		return;
	if (!dt_kcore__open(&kcore, path, &error)) {
		if (errno == ENOEXEC) /* most users may not read /proc/kcore */
			note(&s->found->failure, &error);
		return;
	}
	if (kallsyms__read(&list, dt_arena__format(&s->arena, "%s/kallsyms", folder)) &&
	    is_recorded_memory(s, &kcore, path, &list))
		s->dso->object = s->dso->kind == DSO_MODULE ?
					 module_object__from_kcore(&kcore, path, &list, s->dso) :
					 kernel_object__from_kcore(&kcore, path, &list, &error);
	note(&s->found->failure, &error);
	kallsyms__free(&list);
	dt_kcore__close(&kcore);
}

static void find_memory(struct seeker *s)
{
	if (s->search->kcore_dir)
		try_memory(s, s->search->kcore_dir);
	if (s->is_running)
		try_memory(s, "/proc");
	if (s->search->symfs)
		try_memory(s, dt_arena__format(&s->arena, "%s/proc", s->root));
}

static struct seeker new_seeker(struct dso *dso, const struct search *search,
				struct found_files *found)
{
	return (struct seeker){ .dso = dso,
				.search = search,
				.found = found,
				.root = search->symfs ? search->symfs : "",
				.is_running = is_running_kernel(dso->kernel ? dso->kernel : dso,
								search) };
}

void dso__load_stock_kernel(struct dso *kernel, const struct search *search,
			    struct found_files *found)
{
	struct seeker s = new_seeker(kernel, search, found);

	/* A stripped vmlinux is an image like any other. */
	if (kernel->object && !kernel->object->functions.symbols.count) {
		const char *path = dt_arena__strndup(&s.arena, kernel->object->path, SIZE_MAX);

		dt_object__delete(kernel->object);
		kernel->object = NULL;
		try_image(&s, path);
	}
	if (!kernel->object && !search->ignores_vmlinux)
		find_image(&s);
	find_memory(&s);
	if (kernel->object)
		find_kernel_btf(&s);
	dt_arena__free(&s.arena);
}

static const struct dt_btf *btf_of_kernel(struct dso *kernel, const struct search *search)
{
	struct found_files ignored = { 0 };
	struct seeker s;

	dso__load(kernel, search);
	dt_lock__take(&kernel->lock);
	if (kernel->object && !kernel->has_sought_btf) {
		s = new_seeker(kernel, search, &ignored);
		find_kernel_btf(&s);
		kernel->is_fatal = false; /* it has DWARF */
		dt_arena__free(&s.arena);
	}
	dt_lock__release(&kernel->lock);
	return kernel->btf;
}

void dso__load_stock_module(struct dso *module, const struct search *search,
			    struct found_files *found)
{
	const struct dt_btf *kernel;
	struct seeker s;

	if (!module->kernel)
		return;
	s = new_seeker(module, search, found);
	find_memory(&s);
	/* The kernel's BTF takes long to read, and is of no use without the module's code. */
	if (module->object && (kernel = btf_of_kernel(module->kernel, search)))
		find_btf(&s,
			 dt_arena__strndup(&s.arena, module->short_name + 1,
					   strcspn(module->short_name + 1, "]/")),
			 kernel);
	dt_arena__free(&s.arena);
}
