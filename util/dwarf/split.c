// SPDX-License-Identifier: GPL-2.0-or-later
#include "dwarf/split.h"

#include <fcntl.h>
#include <unistd.h>

/* A program's first units may be of libraries that were built in another way. */
#define UNITS_TRIED 16

struct dwo {
	const char *name, *build_folder; /* each may be relative */
	struct dt_arena arena;
};

static const char *text_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(die, name, &attribute));
}

const char *die_get_dwo_name(Dwarf_Die *unit)
{
	const char *name = text_of(unit, DW_AT_dwo_name);

	return name ? name : text_of(unit, DW_AT_GNU_dwo_name);
}

/* Its path from the folder, or NULL if it is not there. */
static const char *find_in(struct dwo *dwo, const char *folder)
{
	const char *ways[] = { dwo->name, dt_arena__format(&dwo->arena, "%s/%s", dwo->build_folder,
							   dwo->name) };

	for (size_t i = 0; i < DT_COUNT(ways); i++) {
		const char *path = ways[i][0] == '/' ?
					   ways[i] :
					   dt_arena__format(&dwo->arena, "%s/%s", folder, ways[i]);

		if (!access(path, R_OK))
			return ways[i];
	}
	return NULL;
}

static char *folder_of(struct dwo *dwo, const char *path)
{
	return dt_arena__format(&dwo->arena, "%.*s", (int)(dt_basename(path) - path), path);
}

/*
 * libdw has no call for this. It takes the folder of whatever the debug file's descriptor is open
 * on. That file is mapped, so its descriptor is free to stand for any entry of the folder.
 */
static bool try_folder(struct dwo *dwo, const char *folder, int descriptor)
{
	const char *way = find_in(dwo, folder);
	bool ok;
	int fd;

	if (!way)
		return false;
	while (dt_starts_with(way, "./"))
		way += 2;
	fd = open(dt_arena__format(&dwo->arena, "%s/%.*s", folder, (int)strcspn(way, "/"), way),
		  O_PATH | O_CLOEXEC);
	ok = fd >= 0 && !dt_starts_with(way, "../") && dup3(fd, descriptor, O_CLOEXEC) >= 0;
	if (fd >= 0)
		close(fd);
	return ok;
}

static bool search(struct dwo *dwo, const struct dt_object *object)
{
	const char *root = object->root ? object->root : "";
	char *folder = folder_of(dwo, dt_arena__format(&dwo->arena, "%s%s", root,
						       object->home ? object->home : object->path));
	int fd = object->debug->fd;

	if (*root &&
	    try_folder(dwo, dt_arena__format(&dwo->arena, "%s/%s", root, dwo->build_folder), fd))
		return true;
	for (char *slash; (slash = strrchr(folder, '/')); *slash = 0) {
		slash[1] = 0;
		if (try_folder(dwo, folder, fd))
			return true;
	}
	return try_folder(dwo, ".", fd);
}

bool dt_object__find_dwo_folder(const struct dt_object *object, Dwarf *dwarf)
{
	struct dwo dwo = { 0 };
	Dwarf_CU *unit = NULL;
	bool has_moved;
	Dwarf_Die die;

	for (int i = 0; i < UNITS_TRIED && !dwo.name; i++) {
		if (object->debug->fd < 0 ||
		    dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL))
			return false;
		dwo.name = die_get_dwo_name(&die);
		dwo.build_folder =
			text_of(&die, DW_AT_comp_dir) ? text_of(&die, DW_AT_comp_dir) : ".";
	}
	has_moved = dwo.name &&
		    access(dt_arena__format(&dwo.arena, "%s.dwp", object->debug->path), F_OK) &&
		    !find_in(&dwo, dt_arena__format(&dwo.arena, "%s.",
						    folder_of(&dwo, object->debug->path))) &&
		    search(&dwo, object);
	dt_arena__free(&dwo.arena);
	return has_moved;
}
