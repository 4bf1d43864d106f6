// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/parallel.h"
#include "object/decompress.h"
#include "object/elf.h"
#include "object/file.h"

#include <libdeflate.h>
#include <sys/mman.h>
#include <zstd.h>

#define COMPRESS_ZSTD 2 /* ELFCOMPRESS_ZSTD, which older headers lack */
#define HUGE_PAGE (2 << 20)

struct dt_packed_section {
	u64 smallness; /* the sort key, so that the longest work starts first */
	const char *name;
	u8 *packed, *bytes;
	size_t packed_size, size;
	u32 format;
	enum dt_dwarf_part part;
	bool is_done, is_damaged;
};

/* Returns the cause of a failure. */
static const char *make_room(struct dt_elf *file, Elf_Scn *section, GElf_Shdr *header,
			     const char *name)
{
	size_t skip = gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT);
	Elf_Data *data = elf_getdata(section, NULL), *raw = elf_rawdata(section, NULL);
	GElf_Chdr packing;

	if (!data || !raw || data->d_size <= skip || !gelf_getchdr(section, &packing))
		return "it is cut short";
	if (packing.ch_type != ELFCOMPRESS_ZLIB && packing.ch_type != COMPRESS_ZSTD)
		return "its format is neither zlib nor zstd";
	if (packing.ch_size > dt_decompressed_limit(data->d_size))
		return DT_TOO_LARGE " or 1024 times its packed size";
	dt_vec__add(&file->packed.all,
		    (struct dt_packed_section){
			    .smallness = ~packing.ch_size,
			    .name = name,
			    .packed = (u8 *)data->d_buf + skip,
			    .bytes = dt_zalloc(packing.ch_size, 1),
			    .packed_size = data->d_size - skip,
			    .size = packing.ch_size,
			    .format = packing.ch_type,
			    .part = !strcmp(name, ".debug_line")  ? DT_DWARF_LINES :
				    !strcmp(name, ".debug_frame") ? DT_DWARF_FRAMES :
								    DT_DWARF_ENTRIES,
		    });
	data->d_buf = dt_vec__last(&file->packed.all)->bytes;
	data->d_size = header->sh_size = packing.ch_size;
	data->d_type = ELF_T_BYTE;
	*raw = *data; /* which is the one that libdw reads since 0.191 */
	header->sh_flags &= ~(u64)SHF_COMPRESSED;
	return gelf_update_shdr(section, header) ? NULL : elf_errmsg(-1);
}

bool dt_elf__make_room(struct dt_elf *file, struct dt_error *error)
{
	const char *name, *cause;
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = dt_elf__next_section(file, section, &header, &name))) {
		if (header.sh_flags & SHF_COMPRESSED && dt_starts_with(name, ".debug_") &&
		    (cause = make_room(file, section, &header, name)))
			return dt_fail(error, "cannot decompress %s of %s: %s", name, file->path,
				       cause);
	}
	dt_vec__sort_by_key(&file->packed.all);
	return true;
}

/* libdeflate takes a third of the time of libelf's zlib. */
static bool inflate_zlib(const struct dt_packed_section *s)
{
	struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
	bool ok;

	if (!inflater)
		dt_out_of_memory();
	ok = libdeflate_zlib_decompress(inflater, s->packed, s->packed_size, s->bytes, s->size,
					NULL) == LIBDEFLATE_SUCCESS;
	libdeflate_free_decompressor(inflater);
	return ok;
}

static void unpack(struct dt_packed_section *s)
{
	s->is_damaged = s->format == COMPRESS_ZSTD ? ZSTD_decompress(s->bytes, s->size, s->packed,
								     s->packed_size) != s->size :
						     !inflate_zlib(s);
	if (s->is_damaged)
		memset(s->bytes, 0, s->size);
	s->is_done = true;
	dt_advise(s->packed, s->packed_size, MADV_DONTNEED);
}

/* The largest section takes longer than all others, so a second thread fetches pages ahead of it.
 */
static void run_job(void *context, size_t job, unsigned int worker)
{
	struct dt_packed_section **sections = context;

	(void)worker;
	if (job == 1)
		dt_advise(sections[0]->bytes, sections[0]->size, DT_POPULATE_WRITE);
	else
		unpack(sections[job ? job - 1 : 0]);
}

bool dt_elf__unpack(struct dt_elf *file, unsigned int parts, unsigned int threads,
		    struct dt_error *error)
{
	DT_SCOPED DT_VEC(struct dt_packed_section *) wanted = { 0 };
	const char *damaged = NULL;

	if (!file->packed.all.count)
		return true;
	dt_lock__take(&file->packed.lock);
	dt_vec_for_each(section, &file->packed.all) {
		if (section->part & parts && !section->is_done)
			dt_vec__add(&wanted, section);
	}
	dt_vec_for_each(section, &wanted)
		dt_advise((*section)->bytes, (*section)->size, MADV_HUGEPAGE);
	if (wanted.count)
		dt_parallel(wanted.at[0]->size < HUGE_PAGE ? 1 : threads, wanted.count + 1, run_job,
			    wanted.at);
	dt_vec_for_each(section, &file->packed.all) {
		if (section->part & parts && section->is_damaged && !damaged)
			damaged = section->name;
	}
	dt_lock__release(&file->packed.lock);
	return !damaged || dt_fail(error, "cannot decompress %s of %s: it is cut short or damaged",
				   damaged, file->path);
}

void dt_packed_sections__free(struct dt_packed_sections *packed)
{
	dt_vec_for_each(section, &packed->all)
		free(section->bytes);
	dt_vec__free(&packed->all);
}
