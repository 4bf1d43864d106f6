// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/kallsyms.h"

#include "base/lines.h"
#include "symbol/find-files.h"
#include "symbol/module-text.h"

#include <ctype.h>
#include <sys/utsname.h>

/* A line is: address, type letter, name, and [module] for one in a module. */
void kallsyms__parse(struct kallsyms *list, FILE *file)
{
	struct lines reader = lines__read(file);
	const char *last_module = "";

	for (char *line, *rest, *place; (line = lines__next(&reader));) {
		u64 address = strtoull(line, &rest, 16);
		const char *type = strtok_r(rest, BLANKS, &place),
			   *name = strtok_r(NULL, BLANKS, &place);
		const char *module = strtok_r(NULL, BLANKS, &place);

		if (!name || rest == line || type[1] || name[0] == '$')
			continue;
		if (module && strcmp(module, last_module) != 0)
			last_module = dt_arena__strndup(&list->arena, module, MAX_LINE);
		list->nr_addresses += address != 0;
		dt_vec__add(&list->symbols,
			    (struct kallsym){ address,
					      dt_arena__strndup(&list->arena, name, MAX_LINE),
					      module ? last_module : NULL, type[0] });
	}
	free(reader.text);
	if (reader.is_binary)
		list->nr_addresses = 0;
	list->flaw =
		reader.is_binary ?
			NOT_TEXT :
		!list->symbols.count ?
			"has no lines such as 'ffffffff81000000 T _text'; give a copy of /proc/kallsyms" :
			"lists no addresses; copy /proc/kallsyms as root, since others see only zeroes";
}

/* Takes over the path. */
static bool read_opened(struct kallsyms *list, char *path, FILE *file)
{
	*list = (struct kallsyms){ .path = path };
	if (file)
		kallsyms__parse(list, file);
	if (!list->nr_addresses)
		kallsyms__free(list);
	return list->nr_addresses;
}

static bool read_regular(struct kallsyms *list, char *path)
{
	return read_opened(list, path, open_regular(path));
}

bool kallsyms__read(struct kallsyms *list, const char *path)
{
	return read_regular(list, dt_strdup(path));
}

bool is_running_kernel(const struct dso *kernel, const struct search *search)
{
	struct dt_build_id running = dt_build_id__read("/sys/kernel/notes");
	struct utsname host;

	if (kernel->build_id.size)
		return dt_build_id__equal(&kernel->build_id, &running);
	return search->release && !uname(&host) && !strcmp(host.release, search->release);
}

static bool read_cached(struct kallsyms *list, const struct dso *kernel)
{
	char id[DT_BUILD_ID_TEXT], *cache = build_id_cache();
	bool found = kernel->build_id.size &&
		     read_regular(list, dt_format("%s/[kernel.kallsyms]/%s/kallsyms", cache,
						  dt_build_id__format(&kernel->build_id, id)));

	free(cache);
	return found;
}

bool kallsyms__find(struct kallsyms *list, const struct dso *kernel, const struct search *search)
{
	*list = (struct kallsyms){ 0 };
	if (search->kallsyms)
		return read_opened(list, dt_strdup(search->kallsyms),
				   fopen(search->kallsyms, "re"));
	return (search->kcore_dir &&
		read_regular(list, dt_format("%s/kallsyms", search->kcore_dir))) ||
	       (is_running_kernel(kernel, search) && kallsyms__read(list, "/proc/kallsyms")) ||
	       read_cached(list, kernel) ||
	       (search->symfs && read_regular(list, dt_format("%s/proc/kallsyms", search->symfs)));
}

void kallsyms__free(struct kallsyms *list)
{
	free(list->path);
	dt_vec__free(&list->symbols);
	dt_arena__free(&list->arena);
	*list = (struct kallsyms){ .flaw = list->flaw };
}

u64 kallsyms__address(const struct kallsyms *list, const char *name)
{
	dt_vec_for_each(symbol, &list->symbols) {
		if (symbol->name[0] == name[0] && !symbol->module && !strcmp(symbol->name, name))
			return symbol->address;
	}
	return 0;
}

struct dt_symbol kallsym__symbol(const struct kallsym *listed, struct dt_arena *arena)
{
	return (struct dt_symbol){
		.start = listed->address,
		.end = listed->address,
		.name = dt_arena__strndup(arena, listed->name, SIZE_MAX),
		.type = STT_FUNC,
		.binding = listed->type == 'W'	     ? STB_WEAK :
			   isupper((u8)listed->type) ? STB_GLOBAL :
						       STB_LOCAL,
	};
}

static struct dso *find_module(const char *name, struct dso **modules, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!strcmp(modules[i]->short_name, name))
			return modules[i];
	}
	return NULL;
}

void kallsyms__name(const struct kallsyms *list, struct dso *kernel, struct dso **modules,
		    size_t nr_modules)
{
	bool is_listed = kernel->listed.symbols.count; /* a live profile meets modules later */
	u64 anchor = kallsyms__address(list, kernel->anchor);

	dt_vec_for_each(symbol, &list->symbols) {
		struct dso *dso =
			symbol->module ? find_module(symbol->module, modules, nr_modules) : kernel;

		/* After a reboot, modules are elsewhere. */
		if (dso && !dso->object && symbol->address && strchr("TtWwDdBb", symbol->type) &&
		    (dso == kernel ? !is_listed : anchor == kernel->load_address))
			dt_vec__add(&dso->listed.symbols, kallsym__symbol(symbol, &dso->arena));
	}
	if (!kernel->object && anchor && kernel->load_address)
		kernel->bias = anchor - kernel->load_address;
	if (!is_listed)
		dt_symtab__finish(&kernel->listed, true);
	for (size_t i = 0; i < nr_modules; i++) {
		if (modules[i]->object && anchor == kernel->load_address)
			dso__correct_module_text(modules[i], list);
		modules[i]->bias = modules[i]->load_address;
		dt_symtab__finish(&modules[i]->listed, true);
	}
}

bool kallsyms__load(struct dso *kernel, struct dso **modules, size_t nr_modules,
		    const struct search *search, struct dt_error *error)
{
	struct kallsyms list;

	if (!kallsyms__find(&list, kernel, search))
		return !search->kallsyms || dt_fail(error, "%s %s", search->kallsyms,
						    list.flaw ? list.flaw : "cannot be read");
	kallsyms__name(&list, kernel, modules, nr_modules);
	kallsyms__free(&list);
	return true;
}
