// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/lists.h"

#include "symbol/find-files.h"

#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#define BLANKS " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
/* Longer than any symbol that the kernel or a JIT writes. The rest of such a line is dropped. */
#define MAX_LINE 8192

static bool read_line(FILE *file, char line[MAX_LINE])
{
	int rest;

	if (!fgets(line, MAX_LINE, file))
		return false;
	if (strlen(line) == MAX_LINE - 1 && line[MAX_LINE - 2] != '\n') {
		while ((rest = getc(file)) != EOF && rest != '\n')
			;
	}
	return true;
}

static FILE *open_regular(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
}

void dso__read_jit_map(struct dso *dso, const struct search *search)
{
	char *path = dt_format("%s%s", search->symfs ? search->symfs : "", dso->path),
	     line[MAX_LINE], *rest;
	FILE *file = open_regular(path);

	while (file && read_line(file, line)) {
		u64 start = strtoull(line, &rest, 16), size = strtoull(rest, &rest, 16);

		rest += strspn(rest, BLANKS);
		if (size && *rest)
			dt_vec__add(&dso->listed.symbols,
				    (struct dt_symbol){
					    .start = start,
					    .end = start + size,
					    .name = dt_arena__strndup(&dso->arena, rest,
								      strcspn(rest, "\r\n")) });
	}
	dt_symtab__finish(&dso->listed, false);
	if (file)
		fclose(file);
	free(path);
}

static struct dso *find_module(const char *name, struct dso **modules, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!strcmp(modules[i]->short_name, name))
			return modules[i];
	}
	return NULL;
}

/* A line is: address, type letter, name, and [module] for one in a module. */
size_t kallsyms__parse(FILE *file, struct dso *kernel, struct dso **modules, size_t nr_modules)
{
	char line[MAX_LINE], *rest, *place;
	bool is_listed = kernel->listed.symbols.count; /* a live profile meets modules later */
	size_t count = 0;
	u64 anchor = 0;

	while (read_line(file, line)) {
		u64 address =
			strtoull(line + (dt_starts_with(line, BYTE_ORDER_MARK) ? 3 : 0), &rest, 16);
		const char *type = strtok_r(rest, BLANKS, &place),
			   *name = strtok_r(NULL, BLANKS, &place);
		const char *module = strtok_r(NULL, BLANKS, &place);
		struct dso *dso = module ? find_module(module, modules, nr_modules) : kernel;

		if (!address || !name || type[1])
			continue;
		count++;
		if (!module && !strcmp(name, kernel->anchor))
			anchor = address;
		if (dso && !dso->object && !(dso == kernel && is_listed) &&
		    strchr("TtWwDdBb", type[0]) && name[0] != '$')
			dt_vec__add(&dso->listed.symbols,
				    (struct dt_symbol){
					    .start = address,
					    .end = address,
					    .name = dt_arena__strndup(&dso->arena, name, MAX_LINE),
					    .type = STT_FUNC,
					    .binding = type[0] == 'W'	    ? STB_WEAK :
						       isupper((u8)type[0]) ? STB_GLOBAL :
									      STB_LOCAL,
				    });
	}
	if (!kernel->object && anchor && kernel->load_address)
		kernel->bias = anchor - kernel->load_address;
	if (!is_listed)
		dt_symtab__finish(&kernel->listed, true);
	for (size_t i = 0; i < nr_modules; i++) {
		/* After a reboot, modules are elsewhere. */
		if (anchor != kernel->load_address)
			modules[i]->listed.symbols.count = 0;
		modules[i]->bias = modules[i]->load_address;
		dt_symtab__finish(&modules[i]->listed, true);
	}
	return count;
}

static bool is_running_kernel(const struct dt_build_id *id)
{
	FILE *file = fopen("/sys/kernel/notes", "re");
	u8 notes[4096];
	size_t size = file ? fread(notes, 1, sizeof(notes), file) : 0;

	if (file)
		fclose(file);
	return memmem(notes, size, id->bytes, id->size) != NULL;
}

static FILE *open_unnamed(const struct dso *kernel, const struct search *search)
{
	char id[DT_BUILD_ID_TEXT], *cache = build_id_cache(), *path;
	struct utsname host;
	FILE *file = NULL;

	dt_build_id__format(&kernel->build_id, id);
	path = dt_format("%s/[kernel.kallsyms]/%s/kallsyms", cache, id);
	if (kernel->build_id.size ?
		    is_running_kernel(&kernel->build_id) :
		    search->release && !uname(&host) && !strcmp(host.release, search->release))
		file = fopen("/proc/kallsyms", "re");
	if (!file && kernel->build_id.size)
		file = open_regular(path);
	free(path);
	free(cache);
	return file;
}

bool kallsyms__load(struct dso *kernel, struct dso **modules, size_t nr_modules,
		    const struct search *search, struct dt_error *error)
{
	FILE *file =
		search->kallsyms ? fopen(search->kallsyms, "re") : open_unnamed(kernel, search);
	size_t count;

	if (!file)
		return !search->kallsyms ||
		       dt_fail(error,
			       "cannot open %s: %s; give --kallsyms a copy of /proc/kallsyms",
			       search->kallsyms, strerror(errno));
	count = kallsyms__parse(file, kernel, modules, nr_modules);
	fclose(file);
	if (!count && search->kallsyms)
		return dt_fail(
			error,
			"%s lists no addresses; copy /proc/kallsyms as root, since others see only zeroes",
			search->kallsyms);
	return true;
}
