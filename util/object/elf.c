// SPDX-License-Identifier: GPL-2.0-or-later
#include "object/elf.h"

#include "object/decompress.h"
#include "object/file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <libdeflate.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* With its note's header. A shorter one is a word that a build system puts in every program. */
#define MIN_GO_ID 56

const char *dt_build_id__format(const struct dt_build_id *id, char text[DT_BUILD_ID_TEXT])
{
	text[0] = 0;
	for (size_t i = 0; i < id->size; i++)
		snprintf(text + 2 * i, 3, "%02x", id->bytes[i]);
	return text;
}

bool dt_build_id__equal(const struct dt_build_id *a, const struct dt_build_id *b)
{
	return !a->size == !b->size && !memcmp(a->bytes, b->bytes, sizeof(a->bytes));
}

static void set_build_id(struct dt_build_id *id, const void *bytes, size_t size)
{
	*id = (struct dt_build_id){ .size = (u8)DT_MIN(size, sizeof(id->bytes)) };
	memcpy(id->bytes, bytes, id->size);
}

struct dt_build_id dt_build_id__from_notes(struct dt_cursor notes)
{
	struct dt_build_id id = { 0 };

	while (dt_cursor__left(&notes) && !id.size) {
		u32 name_size = dt_cursor__u32(&notes), size = dt_cursor__u32(&notes),
		    type = dt_cursor__u32(&notes);
		const u8 *name = dt_cursor__take(&notes, dt_align(name_size, 4), 1),
			 *value = dt_cursor__take(&notes, dt_align(size, 4), 1);

		if (name && value && type == NT_GNU_BUILD_ID && name_size == 4 &&
		    !memcmp(name, "GNU", 4))
			set_build_id(&id, value, size);
	}
	return id;
}

struct dt_build_id dt_build_id__read(const char *notes_path)
{
	FILE *file = fopen(notes_path, "re");
	u8 bytes[4096];
	size_t size = file ? fread(bytes, 1, sizeof(bytes), file) : 0;

	if (file)
		fclose(file);
	return dt_build_id__from_notes(dt_cursor__new(bytes, size, false));
}

static void start_libelf(void)
{
	elf_version(EV_CURRENT);
}

static struct dt_elf *new_file(const char *path, int fd)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct dt_elf *file = dt_zalloc(1, sizeof(*file));

	pthread_once(&once, start_libelf);
	file->path = dt_strdup(path);
	file->fd = fd;
	return file;
}

static struct dt_elf *read_header(struct dt_elf *file, struct dt_error *error)
{
	const void *id;
	size_t count = 0;
	ssize_t size;

	if (!file->elf || elf_kind(file->elf) != ELF_K_ELF ||
	    !gelf_getehdr(file->elf, &file->header)) {
		dt_error__set(error, "%s is not an ELF file", file->path);
	} else if (elf_getshdrnum(file->elf, &count) || (file->header.e_shoff && !count) ||
		   elf_getshdrstrndx(file->elf, &file->names_index)) {
		dt_error__set(error, "%s is cut short or damaged", file->path);
	} else {
		size = dwelf_elf_gnu_build_id(file->elf, &id);
		if (size > 0)
			set_build_id(&file->build_id, id, (size_t)size);
		return file;
	}
	dt_elf__close(file);
	errno = ENOEXEC;
	return NULL;
}

struct dt_elf *dt_elf__from_memory(const char *name, void *image, size_t size,
				   struct dt_error *error)
{
	struct dt_elf *file = new_file(name, -1);

	file->image = image;
	file->elf = elf_memory(image, size);
	return read_header(file, error);
}

static struct dt_elf *open_compressed(const char *path, int fd, size_t size, struct dt_error *error)
{
	void *packed = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0), *image = NULL;
	const char *cause = "it cannot be read";
	size_t image_size = 0;

	close(fd);
	if (packed != MAP_FAILED) {
		image = dt_decompress(packed, size, &image_size, &cause);
		munmap(packed, size);
	}
	if (image)
		return dt_elf__from_memory(path, image, image_size, error);
	dt_error__set(error, "cannot decompress %s: %s", path, cause);
	errno = ENOEXEC;
	return NULL;
}

static struct dt_elf *open_file(const char *path, struct dt_error *error)
{
	struct dt_elf *file;
	u8 magic[8] = { 0 };
	u64 size;
	int fd = dt_open_file(path, &size, error);

	if (fd < 0)
		return NULL;
	if (pread(fd, magic, sizeof(magic), 0) > 0 && dt_is_compressed(magic))
		return open_compressed(path, fd, size, error);
	file = new_file(path, fd);
	file->elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
	return read_header(file, error);
}

/* Raises the limit if need be, and leaves half of it for other uses. */
static bool may_keep(int fd)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) || (rlim_t)fd < limit.rlim_cur / 2)
		return true;
	limit.rlim_cur = limit.rlim_max;
	return (rlim_t)fd < limit.rlim_max / 2 && !setrlimit(RLIMIT_NOFILE, &limit);
}

/* A profile may have more objects than a process may have files. Only split DWARF needs one, to
 * tell libdw its folder. */
static void release_descriptor(struct dt_elf *file)
{
	if (file->fd < 0 || (dt_elf__section(file, ".debug_addr") && may_keep(file->fd)) ||
	    elf_cntl(file->elf, ELF_C_FDREAD))
		return;
	close(file->fd);
	file->fd = -1;
}

struct dt_elf *dt_elf__open(const char *path, struct dt_error *error)
{
	u64 stamp = dt_file_stamp(path);
	struct dt_elf *file = open_file(path, error);

	if (!file)
		return NULL;
	file->stamp = stamp == dt_file_stamp(path) ? stamp : 0;
	release_descriptor(file);
	return file;
}

void dt_elf__drop_pages(struct dt_elf *file)
{
	size_t size = 0;
	char *bytes = elf_rawfile(file->elf, &size);

	dt_advise(bytes, size, MADV_DONTNEED);
}

void dt_elf__close(struct dt_elf *file)
{
	if (!file)
		return;
	elf_end(file->elf);
	if (file->fd >= 0)
		close(file->fd);
	dt_packed_sections__free(&file->packed);
	free(file->image);
	free(file->path);
	free(file);
}

Elf_Scn *dt_elf__next_section(const struct dt_elf *file, Elf_Scn *section, GElf_Shdr *header,
			      const char **name)
{
	while ((section = elf_nextscn(file->elf, section))) {
		if (!gelf_getshdr(section, header))
			continue;
		*name = elf_strptr(file->elf, file->names_index, header->sh_name);
		if (*name)
			break;
	}
	return section;
}

Elf_Scn *dt_elf__section(const struct dt_elf *file, const char *wanted)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	const char *name;

	while ((section = dt_elf__next_section(file, section, &header, &name))) {
		if (header.sh_type != SHT_NOBITS && header.sh_size && !strcmp(name, wanted))
			break;
	}
	return section;
}

Elf_Scn *dt_elf__section_of_type(const struct dt_elf *file, u32 type)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	const char *name;

	while ((section = dt_elf__next_section(file, section, &header, &name)) &&
	       header.sh_type != type)
		;
	return section;
}

bool dt_elf__has_dwarf(const struct dt_elf *file)
{
	return dt_elf__section(file, ".debug_info") || dt_elf__section(file, ".zdebug_info");
}

bool dt_elf__has_btf(const struct dt_elf *file)
{
	return dt_elf__section(file, ".BTF");
}

bool dt_elf__has_code(const struct dt_elf *file)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	const char *name;

	while ((section = dt_elf__next_section(file, section, &header, &name))) {
		if (header.sh_flags & SHF_EXECINSTR && header.sh_type == SHT_PROGBITS)
			return true;
	}
	return !file->header.e_shoff;
}

struct dt_cursor dt_elf__bytes(const struct dt_elf *file, const char *name)
{
	Elf_Scn *section = dt_elf__section(file, name);
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;

	return dt_cursor__new(data ? data->d_buf : NULL, data ? data->d_size : 0,
			      file->header.e_ident[EI_DATA] != ELFDATA2LSB);
}

const char *dt_elf__debuglink(const struct dt_elf *file, u32 *crc)
{
	struct dt_cursor cursor = dt_elf__bytes(file, ".gnu_debuglink");
	const char *name = dt_cursor__string(&cursor);

	dt_cursor__take(&cursor, 3 - strlen(name) % 4, 1);
	*crc = dt_cursor__u32(&cursor);
	return cursor.overrun || !*name ? NULL : name;
}

const char *dt_elf__altlink(const struct dt_elf *file, struct dt_build_id *id)
{
	struct dt_cursor cursor = dt_elf__bytes(file, ".gnu_debugaltlink");
	const char *name = dt_cursor__string(&cursor);

	set_build_id(id, cursor.at, dt_cursor__left(&cursor));
	return *name ? name : NULL;
}

u32 dt_elf__crc(const struct dt_elf *file)
{
	size_t size = 0;
	const char *bytes = elf_rawfile(file->elf, &size);

	return bytes ? libdeflate_crc32(0, bytes, size) : 0;
}

/* Go has an id of its own, which spares reading all of a large program. */
u32 dt_elf__checksum(const struct dt_elf *file)
{
	struct dt_cursor id = dt_elf__bytes(file, ".note.go.buildid");
	u32 crc = dt_cursor__left(&id) > MIN_GO_ID ?
			  libdeflate_crc32(0, id.at, dt_cursor__left(&id)) :
			  dt_elf__crc(file);

	return crc % (UINT32_MAX - 1) + 1;
}
