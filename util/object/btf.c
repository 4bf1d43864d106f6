// SPDX-License-Identifier: GPL-2.0-or-later
#include "object/btf.h"

#include "object/file.h"

#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* This share of the functions that BTF names may lack a symbol, since kallsyms can leave out
 * .exit.text. Two releases of one series differ by less; only their sizes tell those apart. */
#define MAX_PERCENT_MISSING 1.0

static u64 hash_of(const char *name)
{
	return dt_hash_bytes(0, name, strcspn(name, "."));
}

size_t dt_name_index__find(const dt_name_index *index, const char *name,
			   const struct dt_named **first)
{
	u64 hash = hash_of(name);
	size_t end = dt_vec__count_up_to(index, hash), start = end;

	while (start && index->at[start - 1].hash == hash)
		start--;
	*first = start < end ? &index->at[start] : NULL;
	return end - start;
}

static bool is_kind(const struct btf *types, u32 id, unsigned int kind)
{
	const struct btf_type *type = btf__type_by_id(types, id);

	return type && btf_kind(type) == kind;
}

static bool refers_well(const struct btf *types, u32 name, u32 id)
{
	return btf__name_by_offset(types, name) && id < btf__type_cnt(types);
}

static bool has_sound_item(const struct btf *types, const struct btf_type *type, u32 nth)
{
	switch (btf_kind(type)) {
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
		return refers_well(types, btf_members(type)[nth].name_off,
				   btf_members(type)[nth].type) &&
		       btf_member_bit_offset(type, nth) / 8 <= type->size;
	case BTF_KIND_FUNC_PROTO:
		return refers_well(types, btf_params(type)[nth].name_off,
				   btf_params(type)[nth].type);
	case BTF_KIND_ENUM:
		return refers_well(types, btf_enum(type)[nth].name_off, 0);
	case BTF_KIND_ENUM64:
		return refers_well(types, btf_enum64(type)[nth].name_off, 0);
	case BTF_KIND_DATASEC:
		return refers_well(types, 0, btf_var_secinfos(type)[nth].type);
	default:
		return true;
	}
}

/* libbpf checks only that each entry lies inside the bytes. */
static bool is_sound(const struct btf *types, const struct btf_type *type)
{
	bool has_size = btf_is_int(type) || btf_is_any_enum(type) || btf_is_composite(type) ||
			btf_is_float(type) || btf_is_datasec(type) || btf_is_fwd(type);

	for (u32 i = 0; i < btf_vlen(type); i++) {
		if (!has_sound_item(types, type, i))
			return false;
	}
	if (btf_is_func(type) && !is_kind(types, type->type, BTF_KIND_FUNC_PROTO))
		return false;
	return refers_well(types, type->name_off,
			   btf_is_array(type) ? btf_array(type)->type :
			   has_size	      ? 0 :
						type->type);
}

static bool are_sound(const struct btf *types, u32 first_id)
{
	for (u32 id = first_id; id < btf__type_cnt(types); id++) {
		if (!is_sound(types, btf__type_by_id(types, id)))
			return false;
	}
	return true;
}

static void index_types(struct dt_btf *btf)
{
	for (u32 id = btf->first_id; id < btf->end_id; id++) {
		const struct btf_type *type = btf__type_by_id(btf->types, id);
		dt_name_index *index = btf_is_func(type)      ? &btf->functions :
				       btf_is_var(type)	      ? &btf->variables :
				       btf_is_composite(type) ? &btf->structs :
								NULL;

		if (index && type->name_off)
			dt_vec__add(index, (struct dt_named){ hash_of(btf__name_by_offset(
								      btf->types, type->name_off)),
							      id });
	}
	dt_vec__sort_by_key(&btf->functions);
	dt_vec__sort_by_key(&btf->variables);
	dt_vec__sort_by_key(&btf->structs);
}

/* Before 1.4, libbpf takes a module's BTF only from a file. */
static struct btf *parse(struct dt_cursor bytes, struct btf *base)
{
	size_t size = dt_cursor__left(&bytes);
	struct btf *types = NULL;
	char path[32];
	int fd;

	libbpf_set_print(NULL);
	if (size < sizeof(struct btf_header) || size > INT32_MAX ||
	    bytes.at[0] != (BTF_MAGIC & 0xff))
		return NULL;
	if (!base)
		return btf__new(bytes.at, (u32)size);
	fd = memfd_create("btf", MFD_CLOEXEC);
	if (fd < 0)
		return NULL;
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	if (write(fd, bytes.at, size) == (ssize_t)size)
		types = btf__parse_raw_split(path, base);
	close(fd);
	return types;
}

static struct dt_btf *new_btf(const char *path, struct dt_cursor bytes, struct dt_cursor outline,
			      const struct dt_btf *kernel, struct dt_error *error)
{
	struct dt_btf *btf = dt_zalloc(1, sizeof(*btf));
	struct btf *base = kernel ? kernel->types : NULL;
	bool has_outline = kernel && dt_cursor__left(&outline);

	btf->path = dt_strdup(path);
	btf->kernel = kernel;
	btf->size = dt_cursor__left(&bytes);
	if (has_outline)
		base = btf->outline = parse(outline, NULL);
	if (!has_outline || (base && are_sound(base, 1)))
		btf->types = parse(bytes, base);
	btf->first_id = base ? btf__type_cnt(base) : 1;
	if (btf->types && are_sound(btf->types, btf->first_id)) {
		btf->end_id = btf__type_cnt(btf->types);
		index_types(btf);
		return btf;
	}
	dt_error__set(error, "the BTF of %s is cut short, damaged, %s", path,
		      kernel ? "or for another kernel" : "or newer than this libbpf");
	dt_btf__delete(btf);
	errno = ENOEXEC;
	return NULL;
}

struct dt_btf *dt_btf__parse(const char *path, struct dt_cursor bytes, const struct dt_btf *kernel,
			     struct dt_error *error)
{
	return new_btf(path, bytes, dt_cursor__new(NULL, 0, false), kernel, error);
}

struct dt_btf *dt_btf__from_elf(const struct dt_elf *file, const struct dt_btf *kernel,
				struct dt_error *error)
{
	if (dt_elf__has_btf(file))
		return new_btf(file->path, dt_elf__bytes(file, ".BTF"),
			       dt_elf__bytes(file, ".BTF.base"), kernel, error);
	dt_error__set(error, "%s has no BTF", file->path);
	errno = ENOEXEC;
	return NULL;
}

struct dt_btf *dt_btf__open(const char *path, const struct dt_btf *kernel, struct dt_error *error)
{
	struct dt_btf *btf;
	struct dt_elf *file;
	size_t size;
	u8 *bytes = dt_read_file(path, &size, error);

	if (!bytes)
		return NULL;
	if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0) {
		btf = dt_btf__parse(path, dt_cursor__new(bytes, size, false), kernel, error);
		free(bytes);
		return btf;
	}
	file = dt_elf__from_memory(path, bytes, size, error);
	btf = file ? dt_btf__from_elf(file, kernel, error) : NULL;
	dt_elf__close(file);
	return btf;
}

void dt_btf__delete(struct dt_btf *btf)
{
	if (!btf)
		return;
	btf__free(btf->types);
	btf__free(btf->outline);
	dt_vec__free(&btf->functions);
	dt_vec__free(&btf->structs);
	dt_vec__free(&btf->variables);
	dt_vec__free(&btf->code_symbols);
	dt_vec__free(&btf->data_symbols);
	free(btf->path);
	free(btf);
}

static void index_symbols(dt_name_index *index, const struct dt_symtab *symtab)
{
	index->count = 0;
	for (u32 i = 0; i < symtab->symbols.count; i++) {
		if (!dt_starts_with(symtab->symbols.at[i].name,
				    "__pfx_")) /* each function's padding */
			dt_vec__add(index,
				    (struct dt_named){ hash_of(symtab->symbols.at[i].name), i });
	}
	dt_vec__sort_by_key(index);
}

/* Functions that are only declared, as compilers list them, are not looked for. */
static size_t count_missing(const struct dt_btf *btf)
{
	const dt_name_index *symbols = &btf->code_symbols;
	size_t missing = 0, at = 0;

	dt_vec_for_each(function, &btf->functions) {
		while (at < symbols->count && symbols->at[at].hash < function->hash)
			at++;
		missing +=
			(at == symbols->count || symbols->at[at].hash != function->hash) &&
			btf_vlen(btf__type_by_id(btf->types, function->index)) != BTF_FUNC_EXTERN;
	}
	return missing;
}

/* How much BTF the kernel was linked with, or 0. */
static u64 linked_size(const struct dt_object *object)
{
	const struct dt_symbol *start = dt_symtab__find_name(&object->data, "__start_BTF"),
			       *stop = dt_symtab__find_name(&object->data, "__stop_BTF");

	return start && stop ? stop->start - start->start : 0;
}

bool dt_btf__bind(struct dt_btf *btf, const struct dt_object *object, struct dt_error *error)
{
	u64 linked = object->is_module ? 0 : linked_size(object);
	size_t missing;

	btf->object = object;
	index_symbols(&btf->code_symbols, &object->functions);
	index_symbols(&btf->data_symbols, &object->data);
	if (linked && linked != btf->size)
		return dt_fail(
			error,
			"the BTF of %s is of another build: it has %zu bytes, and the recorded kernel's has %" PRIu64,
			btf->path, btf->size, linked);
	missing = count_missing(btf);
	if (percent_of(missing, btf->functions.count) > MAX_PERCENT_MISSING)
		return dt_fail(
			error,
			"the BTF of %s is of another build: %zu of its %zu functions are not in the recorded code",
			btf->path, missing, btf->functions.count);
	return true;
}
