// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/hash.h"
#include "object/load.h"

static bool is_supported(const GElf_Ehdr *header)
{
	return header->e_ident[EI_CLASS] == ELFCLASS64 && header->e_ident[EI_DATA] == ELFDATA2LSB;
}

static void load_sections(struct dt_object *object)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	const char *name;

	while ((section = dt_elf__next_section(object->code, section, &header, &name))) {
		bool has_bytes = header.sh_type != SHT_NOBITS;
		Elf_Data *data;

		if (!(header.sh_flags & SHF_ALLOC) || !header.sh_size ||
		    (header.sh_flags & SHF_TLS && !has_bytes))
			continue;
		data = has_bytes ? elf_rawdata(section, NULL) : NULL;
		if (data && object->is_module)
			data = elf_getdata(section, NULL); /* the copy that was relocated */
		dt_vec__add(&object->sections, (struct dt_section){
						       .address = header.sh_addr,
						       .size = data ? data->d_size : header.sh_size,
						       .bytes = data ? data->d_buf : NULL,
						       .name = name,
						       .flags = header.sh_flags,
					       });
	}
	dt_vec__sort_by_key(&object->sections);
}

static void load_tls(struct dt_object *object)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(object->code->elf, i, &segment); i++) {
		s32 start = object->arch->tls_start;

		if (segment.p_type != PT_TLS)
			continue;
		object->tls_size = segment.p_memsz;
		if (object->arch->tls_below)
			object->tls_start = (s64)-dt_align(segment.p_memsz, segment.p_align);
		else
			object->tls_start =
				start > 0 ? (s64)dt_align((u64)start, segment.p_align) : start;
	}
}

static void drop_debug(struct dt_object *object)
{
	if (object->debug != object->code)
		dt_elf__close(object->debug);
	dt_elf__close(object->alt);
	object->debug = object->alt = NULL;
}

static bool unpack(const struct dt_object *object, unsigned int parts, struct dt_error *error)
{
	return (!object->debug || dt_elf__unpack(object->debug, parts, object->threads, error)) &&
	       (!object->alt || dt_elf__unpack(object->alt, parts, object->threads, error));
}

bool dt_object__unpack(const struct dt_object *object, enum dt_dwarf_part part)
{
	struct dt_error error;

	if (!unpack(object, object->is_module ? DT_DWARF_ALL : part, &error))
		return false;
	if (object->is_module && object->debug)
		dt_object__link_dwarf(object);
	return true;
}

static u64 find_stamp(const struct dt_object *object)
{
	const struct dt_elf *files[] = { object->code, object->debug, object->alt };
	u64 stamp = dt_hash_text(0, dt_basename(object->path));

	for (size_t i = 0; i < DT_COUNT(files) && files[i]; i++) {
		if (!files[i]->stamp)
			return 0;
		stamp = dt_hash_bytes(dt_hash_mix(stamp, files[i]->stamp),
				      (const char *)files[i]->build_id.bytes,
				      files[i]->build_id.size);
	}
	return object->debug ? stamp : 0;
}

static bool prepare_debug(struct dt_object *object, struct dt_unpacking how,
			  struct dt_error *warning)
{
	if (!dt_elf__make_room(object->debug, warning) ||
	    (object->alt && !dt_elf__make_room(object->alt, warning)))
		return false;
	return how.is_put_off ||
	       (how.store && object->debug->packed.all.count &&
		how.store->has(how.store, find_stamp(object))) ||
	       unpack(object, object->is_module ? DT_DWARF_ALL : DT_DWARF_ENTRIES, warning);
}

struct dt_object *dt_object__new(struct dt_elf *code, struct dt_elf *debug, struct dt_elf *alt,
				 struct dt_unpacking unpacking, struct dt_error *warning)
{
	struct dt_object *object = dt_zalloc(1, sizeof(*object));

	object->call_index = dt_arena__alloc(&object->arena, 1, sizeof(*object->call_index));
	object->path = code->path;
	object->code = code;
	object->debug = debug;
	object->alt = alt;
	object->arch = is_supported(&code->header) ? dt_arch__find(code->header.e_machine) : NULL;
	object->is_module = code->header.e_type == ET_REL;
	object->is_kernel = object->is_module || dt_elf__section(code, ".init.text");
	object->is_fixed = object->is_kernel || code->header.e_type == ET_EXEC;
	object->threads = unpacking.threads;
	if (debug && !prepare_debug(object, unpacking, warning))
		drop_debug(object);
	object->stamp = find_stamp(object);
	if (object->is_module)
		dt_object__link_module(object);
	load_sections(object);
	object->percpu = dt_object__section(object, ".data..percpu");
	if (object->arch && !object->is_kernel) {
		load_tls(object);
		dt_object__load_slots(object);
	}
	dt_object__load_symbols(object);
	if (object->arch && object->is_kernel)
		dt_object__load_hidden_edges(object);
	return object;
}

struct dt_object *dt_object__new_in_memory(const char *path, u16 machine, bool is_module)
{
	struct dt_object *object = dt_zalloc(1, sizeof(*object));

	object->call_index = dt_arena__alloc(&object->arena, 1, sizeof(*object->call_index));
	object->path = dt_arena__strndup(&object->arena, path, SIZE_MAX);
	object->arch = dt_arch__find(machine);
	object->is_kernel = object->is_fixed = true;
	object->is_module = is_module;
	return object;
}

void dt_object__finish_symbols(struct dt_object *object)
{
	dt_vec__sort_by_key(&object->sections);
	object->percpu = dt_object__section(object, ".data..percpu");
	dt_symtab__finish(&object->functions, true);
	dt_symtab__finish(&object->data, true);
	dt_object__find_landmarks(object);
	object->hidden_edges.count = 0;
	if (object->arch)
		dt_object__load_hidden_edges(object);
}

void dt_object__delete(struct dt_object *object)
{
	if (!object)
		return;
	drop_debug(object);
	dt_elf__close(object->code);
	dt_vec__free(&object->sections);
	dt_vec__free(&object->functions.symbols);
	dt_vec__free(&object->data.symbols);
	dt_vec__free(&object->unnamed.symbols);
	dt_vec__free(&object->slots);
	dt_vec__free(&object->needed);
	dt_vec__free(&object->call_index->calls);
	dt_vec__free(&object->hidden_edges);
	dt_vec_for_each(bytes, &object->memory)
		free(*bytes);
	dt_vec__free(&object->memory);
	dt_arena__free(&object->arena);
	free(object);
}

const struct dt_section *dt_object__section_at(const struct dt_object *object, u64 address)
{
	size_t at = dt_vec__count_up_to(&object->sections, address);

	return at && dt_section__contains(&object->sections.at[at - 1], address) ?
		       &object->sections.at[at - 1] :
		       NULL;
}

const struct dt_section *dt_object__section(const struct dt_object *object, const char *name)
{
	dt_vec_for_each(section, &object->sections) {
		if (!strcmp(section->name, name))
			return section;
	}
	return NULL;
}

struct dt_cursor dt_object__bytes(const struct dt_object *object, u64 address)
{
	const struct dt_section *section = dt_object__section_at(object, address);

	if (!section || !section->bytes)
		return dt_cursor__new(NULL, 0, false);
	address -= section->address;
	return dt_cursor__new(section->bytes + address, section->size - address, false);
}

const struct dt_slot *dt_object__slot(const struct dt_object *object, u64 address)
{
	size_t at = dt_vec__count_up_to(&object->slots, address);

	return at && object->slots.at[at - 1].address == address ? &object->slots.at[at - 1] : NULL;
}

bool dt_object__read_pointer(const struct dt_object *object, u64 address, u64 *value)
{
	const struct dt_slot *slot = dt_object__slot(object, address);
	struct dt_cursor bytes = dt_object__bytes(object, address);

	*value = slot ? slot->value : dt_cursor__u64(&bytes);
	return !bytes.overrun;
}

bool dt_object__address(const struct dt_object *object, u64 offset, u64 *address)
{
	GElf_Phdr segment;
	bool found = object->is_module;

	*address = object->text_start + offset;
	for (int i = 0; object->code && gelf_getphdr(object->code->elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD || offset - segment.p_offset >= segment.p_filesz)
			continue;
		*address = offset - segment.p_offset + segment.p_vaddr;
		found = true;
		break;
	}
	return found;
}
