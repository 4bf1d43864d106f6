/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One ELF file in memory, decompressed if it is a .ko.xz, .ko.zst or .ko.gz. */
#pragma once

#include "base/cursor.h"
#include "object/compressed-sections.h"

#include <gelf.h>

struct dt_build_id {
	u8 bytes[20];
	u8 size; /* 0 if there is none */
};

#define DT_BUILD_ID_TEXT 41

const char *dt_build_id__format(const struct dt_build_id *id, char text[DT_BUILD_ID_TEXT]);
/* Old recordings pad a short id with zeroes, so those do not count. */
bool dt_build_id__equal(const struct dt_build_id *a, const struct dt_build_id *b);
/* From ELF notes, and from a file of them such as /sys/kernel/notes. */
struct dt_build_id dt_build_id__from_notes(struct dt_cursor notes);
struct dt_build_id dt_build_id__read(const char *notes_path);

struct dt_elf {
	char *path;
	Elf *elf;
	GElf_Ehdr header;
	struct dt_build_id build_id;
	u64 stamp; /* of its file, or 0 */
	size_t names_index;
	int fd;
	void *image; /* the file's bytes, where they are not mapped */
	struct dt_packed_sections packed;
	bool is_linked; /* a module's DWARF is, under the lock of those */
};

/* Returns NULL with the cause in `error`, and errno ENOENT if there is no such file. */
struct dt_elf *dt_elf__open(const char *path, struct dt_error *error);
/* Takes over an image from malloc(). */
struct dt_elf *dt_elf__from_memory(const char *name, void *image, size_t size,
				   struct dt_error *error);
/* Gives its memory back. Nothing may read it afterwards. */
void dt_elf__drop_pages(struct dt_elf *file);
void dt_elf__close(struct dt_elf *file);

/* Steps through the sections, starting from NULL. */
Elf_Scn *dt_elf__next_section(const struct dt_elf *file, Elf_Scn *section, GElf_Shdr *header,
			      const char **name);
/* NULL unless the file holds the section's bytes. */
Elf_Scn *dt_elf__section(const struct dt_elf *file, const char *name);
/* Empty if there is no such section. */
struct dt_cursor dt_elf__bytes(const struct dt_elf *file, const char *name);
Elf_Scn *dt_elf__section_of_type(const struct dt_elf *file, u32 type);
bool dt_elf__has_dwarf(const struct dt_elf *file);
bool dt_elf__has_btf(const struct dt_elf *file);
bool dt_elf__has_code(const struct dt_elf *file);

/* The file named by .gnu_debuglink or .gnu_debugaltlink, or NULL. */
const char *dt_elf__debuglink(const struct dt_elf *file, u32 *crc);
const char *dt_elf__altlink(const struct dt_elf *file, struct dt_build_id *id);
u32 dt_elf__crc(const struct dt_elf *file);
/* Stands for a build that has no build id. It is neither 0 nor UINT32_MAX. Recordings hold it. */
u32 dt_elf__checksum(const struct dt_elf *file);
