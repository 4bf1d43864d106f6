// SPDX-License-Identifier: GPL-2.0-or-later
#include "object/kcore.h"

#include "object/elf.h"
#include "object/file.h"

#include <errno.h>
#include <unistd.h>

/* The text or the constants of the largest kernels have a tenth of this. */
#define MAX_PIECE (1 << 30)

bool dt_kcore__open(struct dt_kcore *kcore, const char *path, struct dt_error *error)
{
	GElf_Phdr segment;
	GElf_Ehdr header;
	Elf *elf;
	u64 size;

	*kcore = (struct dt_kcore){ .fd = dt_open_file(path, &size, error) };
	if (kcore->fd < 0)
		return false;
	elf_version(EV_CURRENT);
	elf = elf_begin(kcore->fd, ELF_C_READ, NULL); /* it cannot be mapped */
	if (elf && gelf_getehdr(elf, &header) && header.e_type == ET_CORE &&
	    header.e_ident[EI_DATA] == ELFDATA2LSB) {
		kcore->machine = header.e_machine;
		for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
			if (segment.p_type == PT_LOAD)
				dt_vec__add(&kcore->segments,
					    (struct dt_kcore_segment){ segment.p_vaddr,
								       segment.p_filesz,
								       segment.p_offset });
		}
	}
	elf_end(elf);
	if (kcore->segments.count)
		return true;
	dt_kcore__close(kcore);
	errno = ENOEXEC;
	return dt_fail(error, "%s is not a kernel's memory, or is cut short", path);
}

void dt_kcore__close(struct dt_kcore *kcore)
{
	if (kcore->fd >= 0)
		close(kcore->fd);
	kcore->fd = -1;
	dt_vec__free(&kcore->segments);
}

u8 *dt_kcore__read(const struct dt_kcore *kcore, u64 start, u64 *end)
{
	dt_vec_for_each(segment, &kcore->segments) {
		u64 skipped = start - segment->address, size;
		u8 *bytes;

		if (skipped >= segment->size || *end <= start || *end - start > MAX_PIECE)
			continue;
		size = DT_MIN(*end - start, segment->size - skipped);
		bytes = dt_realloc(NULL, size, 1);
		if (dt_read_at(kcore->fd, segment->offset + skipped, bytes, size)) {
			*end = start + size;
			return bytes;
		}
		free(bytes);
	}
	return NULL;
}
