// SPDX-License-Identifier: GPL-2.0-or-later
#include "reduce/snapshot.h"

struct image {
	const char *from;
	char *to;
	size_t size;
};

static bool copy(const struct image *image, u64 offset, u64 size)
{
	if (offset > image->size || size > image->size - offset)
		return false;
	memcpy(image->to + offset, image->from + offset, size);
	return true;
}

static bool is_needed(const char *name)
{
	return (!dt_starts_with(name, ".debug_") && !dt_starts_with(name, ".zdebug_")) ||
	       dt_ends_with(name, "debug_frame");
}

static void copy_sections(const struct image *image, const struct dt_elf *file)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	const char *name;

	while ((section = dt_elf__next_section(file, section, &header, &name))) {
		if (header.sh_type == SHT_NOBITS ||
		    (is_needed(name) && copy(image, header.sh_offset, header.sh_size)))
			continue;
		header.sh_type = SHT_NOBITS;
		header.sh_flags = header.sh_size = 0;
		memcpy(image->to + file->header.e_shoff + elf_ndxscn(section) * sizeof(header),
		       &header, sizeof(header));
	}
}

struct dt_elf *dt_elf__snapshot(const struct dt_elf *file)
{
	const GElf_Ehdr *header = &file->header;
	struct dt_error ignored;
	struct image image;
	size_t nr_sections;

	image.from = elf_rawfile(file->elf, &image.size);
	if (!image.from || header->e_ident[EI_CLASS] != ELFCLASS64 ||
	    header->e_ident[EI_DATA] != ELFDATA2LSB || elf_getshdrnum(file->elf, &nr_sections))
		return NULL;
	image.to = dt_zalloc(image.size, 1);
	if (!copy(&image, 0, sizeof(*header)) ||
	    !copy(&image, header->e_phoff, (u64)header->e_phnum * sizeof(GElf_Phdr)) ||
	    !copy(&image, header->e_shoff, nr_sections * sizeof(GElf_Shdr))) {
		free(image.to);
		return NULL;
	}
	copy_sections(&image, file);
	return dt_elf__from_memory(file->path, image.to, image.size, &ignored);
}
