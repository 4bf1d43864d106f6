// SPDX-License-Identifier: GPL-2.0-or-later
#include "object/image.h"

#include "object/decompress.h"
#include "object/file.h"

#include <errno.h>

#define SECTOR 512
/* A signed EFI program around a gzip stream around the kernel is the most that there is. */
#define MAX_LAYERS 3

/* Places in the headers of x86's boot protocol, of EFI zboot, and of arm64's Image. */
#define X86_SETUP_SECTORS 0x1f1
#define X86_MAGIC 0x202
#define X86_PAYLOAD 0x248
#define ZBOOT_MAGIC 4
#define ZBOOT_PAYLOAD 8
#define ARM64_MAGIC 0x38

static struct dt_cursor from(struct dt_cursor bytes, u64 offset)
{
	dt_cursor__take(&bytes, offset, 1);
	return bytes;
}

static bool has_magic(struct dt_cursor bytes, u64 offset, const char magic[4])
{
	bytes = from(bytes, offset);
	return dt_cursor__left(&bytes) >= 4 && !memcmp(bytes.at, magic, 4);
}

/* The header has the payload's offset and then its size. */
static struct dt_cursor payload_at(struct dt_cursor file, u64 field, u64 origin)
{
	struct dt_cursor header = from(file, field);
	u64 offset = dt_cursor__u32(&header), size = dt_cursor__u32(&header);

	file = from(file, origin + offset);
	return dt_cursor__split(&file, size);
}

/* The compressed stream in a file. */
static struct dt_cursor find_stream(struct dt_cursor file)
{
	struct dt_cursor stream;
	u64 sectors;

	if (has_magic(file, ZBOOT_MAGIC, "zimg"))
		return payload_at(file, ZBOOT_PAYLOAD, 0);
	if (!has_magic(file, X86_MAGIC, "HdrS"))
		return file;
	sectors = file.at[X86_SETUP_SECTORS] ? file.at[X86_SETUP_SECTORS] : 4;
	stream = payload_at(file, X86_PAYLOAD, (sectors + 1) * SECTOR);
	/* The unpacked size is added to all formats but gzip, which ends with it anyway. */
	if (dt_cursor__left(&stream) > 4 && stream.at[0] != 0x1f)
		stream.end -= 4;
	return stream;
}

static struct dt_cursor search(const u8 *bytes, size_t size, const char *pattern, size_t length)
{
	const u8 *found = size ? memmem(bytes, size, pattern, length) : NULL;

	return dt_cursor__new(found, found ? size - (size_t)(found - bytes) : 0, false);
}

/* The vDSOs have such a note too, each in the page that starts its ELF file. */
static struct dt_build_id find_build_id(const struct dt_image *image)
{
	static const char note[] = "\4\0\0\0\24\0\0\0\3\0\0\0GNU";
	struct dt_cursor rest = search(image->bytes, image->size, note, sizeof(note));
	struct dt_build_id id = { 0 };

	for (; dt_cursor__left(&rest) && !id.size;
	     rest = search(rest.at + 1, dt_cursor__left(&rest) - 1, note, sizeof(note))) {
		const u8 *page = image->bytes + ((size_t)(rest.at - image->bytes) & ~(size_t)4095);

		if (memcmp(page, ELFMAG, SELFMAG) != 0)
			id = dt_build_id__from_notes(rest);
	}
	return id;
}

static bool take_kernel(struct dt_image *image, const char *path, u8 *bytes, size_t size,
			struct dt_error *error)
{
	if (bytes[0] != ELFMAG0) {
		*image = (struct dt_image){ .bytes = bytes, .size = size };
		image->build_id = find_build_id(image);
		return true;
	}
	image->elf = dt_elf__from_memory(path, bytes, size, error);
	if (image->elf)
		image->build_id = image->elf->build_id;
	return image->elf != NULL;
}

bool dt_image__unpack(struct dt_image *image, const char *path, u8 *bytes, size_t size,
		      struct dt_error *error)
{
	const char *cause =
		"it is not a kernel's image, or is packed in a way that is not supported (xz, zstd, gzip and lz4 are)";

	*image = (struct dt_image){ 0 };
	for (int layer = 0; bytes && layer < MAX_LAYERS; layer++) {
		struct dt_cursor file = dt_cursor__new(bytes, size, false),
				 stream = find_stream(file);
		u8 *inner = NULL;

		if (has_magic(file, 0, ELFMAG) || has_magic(file, ARM64_MAGIC, "ARM\x64"))
			return take_kernel(image, path, bytes, size, error);
		if (stream.overrun)
			cause = "it is cut short";
		else if (dt_cursor__left(&stream) >= 8 && dt_is_compressed(stream.at))
			inner = dt_decompress(stream.at, dt_cursor__left(&stream), &size, &cause);
		free(bytes);
		bytes = inner;
	}
	free(bytes);
	errno = ENOEXEC;
	return dt_fail(error, "cannot unpack %s: %s", path, cause);
}

bool dt_image__open(struct dt_image *image, const char *path, struct dt_error *error)
{
	size_t size;
	u8 *bytes = dt_read_file(path, &size, error);

	*image = (struct dt_image){ 0 };
	return bytes && dt_image__unpack(image, path, bytes, size, error);
}

void dt_image__close(struct dt_image *image)
{
	dt_elf__close(image->elf);
	free(image->bytes);
	*image = (struct dt_image){ 0 };
}

bool dt_image__has_release(const struct dt_image *image, const char *release)
{
	DT_SCOPED char *banner = dt_format("Linux version %s (", release);
	size_t size = image->size;
	const void *bytes = image->elf ? elf_rawfile(image->elf->elf, &size) : (void *)image->bytes;

	return bytes && memmem(bytes, size, banner, strlen(banner));
}

/* A header is: magic, version, flags, its own size, then the extents of the types and strings. */
struct dt_cursor dt_image__find_btf(const struct dt_image *image)
{
	static const char magic[] = "\x9f\xeb\1";
	struct dt_cursor rest = search(image->bytes, image->size, magic, sizeof(magic)),
			 largest = dt_cursor__new(NULL, 0, false);

	/* BPF programs that are built in have small BTF of their own. */
	for (; dt_cursor__left(&rest);
	     rest = search(rest.at + 1, dt_cursor__left(&rest) - 1, magic, sizeof(magic))) {
		struct dt_cursor header = from(rest, sizeof(magic));
		u64 own = dt_cursor__u32(&header), types_at = dt_cursor__u32(&header),
		    types_size = dt_cursor__u32(&header), strings_at = dt_cursor__u32(&header),
		    size = own + strings_at + dt_cursor__u32(&header);

		if (own < SECTOR && !types_at && types_size && types_size <= strings_at &&
		    size <= dt_cursor__left(&rest) && size > dt_cursor__left(&largest))
			largest = dt_cursor__new(rest.at, size, false);
	}
	return largest;
}
