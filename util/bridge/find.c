// SPDX-License-Identifier: GPL-2.0-or-later
#include "bridge/find.h"

#include "base/hash.h"
#include "object/file.h"
#include "symbol/dso.h"
#include "view/output.h"

static struct {
	struct dt_map dsos, symbols;
	struct dt_arena arena;
	struct dso *kernel;
	bool has_told_of_btf;
} known;

static const char *copy(const char *text)
{
	return dt_arena__strndup(&known.arena, text ? text : "", SIZE_MAX);
}

static struct dso *findnew_dso(const struct dt_bridge_file *file)
{
	struct dt_build_id id = { .size = (u8)DT_MIN(file->build_id_size, sizeof(id.bytes)) };
	char id_text[DT_BUILD_ID_TEXT];
	struct dso *dso;
	u64 key;

	memcpy(id.bytes, file->build_id, id.size);
	key = dt_hash_text(dt_hash_text(0, file->path), dt_build_id__format(&id, id_text));
	dso = dt_map__get(&known.dsos, key);
	if (dso)
		return dso;
	dso = dt_arena__alloc(&known.arena, 1, sizeof(*dso));
	dso->path = copy(file->path);
	dso->short_name = copy(file->short_name);
	dso->kind = strstr(dt_basename(dso->path), ".ko") ? DSO_MODULE :
		    file->is_kernel			  ? DSO_KERNEL :
							    DSO_USER;
	dso->anchor = "";
	dso->build_id = id;
	dt_map__set(&known.dsos, key, dso);
	return dso;
}

const struct dt_object *bridge__open_object(const struct dt_bridge_question *question)
{
	const struct dt_bridge_setting *setting = &question->setting;
	struct search search = { .symfs = given(setting->symfs),
				 .vmlinux = given(setting->vmlinux),
				 .kallsyms = given(setting->kallsyms),
				 .release = given(setting->release),
				 .recorded_at = dt_clock(CLOCK_REALTIME),
				 .wants_types = true };
	struct dso *dso = findnew_dso(&question->file);

	if (dso->is_loaded)
		return dso->object;
	if (dso__is_kernel(dso) && setting->kernel.path) {
		known.kernel = dso->kind == DSO_KERNEL ? dso : findnew_dso(&setting->kernel);
		known.kernel->anchor = copy(setting->anchor);
		known.kernel->load_address = setting->anchor_address;
		dso->kernel = dso->kind == DSO_MODULE ? known.kernel : NULL;
		if (!search.vmlinux && known.kernel->path[0] != '[')
			search.vmlinux = known.kernel->path;
	}
	dso__load(dso, &search);
	if (dso->object && dso->object->btf && !known.has_told_of_btf) {
		known.has_told_of_btf = true;
		print_message(
			"types are from BTF (%s), which has no variables; a debug package would add those",
			dso->btf->path);
	}
	return dso->object;
}

/* Unless it is where its module or KASLR would put it, only one function may have the name. */
static const struct dt_symbol *find_by_name(const struct dt_object *object,
					    const struct dt_bridge_question *question)
{
	const struct dt_symbol *found = NULL;
	unsigned int count = 0;

	dt_vec_for_each(symbol, &object->functions.symbols) {
		if (strcmp(symbol->name, question->symbol) != 0)
			continue;
		if (symbol->start == (object->is_module ? object->text_start :
				      known.kernel	? known.kernel->bias :
							  0) +
					     question->start)
			return symbol;
		found = symbol;
		count++;
	}
	return count == 1 ? found : NULL;
}

/* By address where perf's agrees with the file's. */
const struct dt_symbol *bridge__find_symbol(const struct dt_object *object,
					    const struct dt_bridge_question *question)
{
	const struct dt_symbol *found = dt_symtab__find(&object->functions, question->start);
	u64 key;

	/* A program's addresses are sound even where perf has given one to the wrong symbol. */
	if (!object->is_kernel)
		return dt_symtab__find(&object->functions, question->start + question->offset);
	if (found && found->start == question->start && !object->is_module &&
	    !strcmp(found->name, question->symbol))
		return found;
	key = dt_hash_text(dt_hash_mix((uintptr_t)object, question->start), question->symbol);
	found = dt_map__get(&known.symbols, key);
	if (!found && (found = find_by_name(object, question)))
		dt_map__set(&known.symbols, key, (void *)found);
	return found;
}
