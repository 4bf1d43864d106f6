// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/kernel-object.h"

/* x86 before 6.15 lists its per-CPU variables from 0, and KASLR does not move those. */
#define LOWEST_MOVED ((u64)1 << 32)
/* The text is spot-checked in this many windows of a page. More would find smaller differences. */
#define WINDOWS 64
#define WINDOW_SIZE 4096
/* This share of the calls and jumps out of a function must lead to a symbol's start. Jumps to .cold
 * parts do not, so the right list gives about 90% and another build's under 20%. */
#define MIN_PERCENT_FITTING 50.0
#define FEW_CALLS 8
/* A module's last function has no next symbol to end at. */
#define LAST_FUNCTION_SIZE 16384

static void add_section(struct dt_object *object, const char *name, u64 start, u64 end,
			const u8 *bytes)
{
	if (end > start)
		dt_vec__add(&object->sections,
			    (struct dt_section){ start, end - start, bytes, name,
						 dt_ends_with(name, ".text") ? SHF_EXECINSTR : 0 });
}

static void add_symbol(struct dt_object *object, const struct kallsym *listed, u64 shift,
		       bool is_data)
{
	struct dt_symbol symbol = kallsym__symbol(listed, &object->arena);

	symbol.start = symbol.end = symbol.start + (symbol.start < LOWEST_MOVED ? 0 : shift);
	/* Without CONFIG_KALLSYMS_ALL, the ends of the kernel's tables have any letter. */
	if (!is_data && strchr("TtWw", listed->type) && !dt_starts_with(symbol.name, "__start_") &&
	    !dt_starts_with(symbol.name, "__stop_"))
		dt_vec__add(&object->functions.symbols, symbol);
	else
		dt_vec__add(&object->data.symbols, symbol);
}

static u64 text_of(const struct kallsyms *list)
{
	u64 text = kallsyms__address(list, "_text");

	return text ? text : kallsyms__address(list, "_stext");
}

static void add_own_symbols(struct dt_object *object, const struct kallsyms *list, u64 text_start)
{
	u64 shift = text_start - text_of(list);
	/* Some kernels' .data is executable, and then has the letters of code. */
	u64 data = kallsyms__address(list, "_sdata"), data_end = kallsyms__address(list, "_edata");

	object->text_start = text_start;
	dt_vec_for_each(symbol, &list->symbols) {
		if (!symbol->module)
			add_symbol(object, symbol, shift,
				   data && symbol->address >= data && symbol->address < data_end);
	}
	dt_object__finish_symbols(object);
}

static bool calls_fit(const struct dt_object *object)
{
	const struct dt_section *text = dt_object__section(object, ".text");
	DT_SCOPED dt_direct_calls calls = { 0 };
	u64 leaving = 0, fitting = 0;

	if (!text || !text->bytes || !object->arch || !object->arch->find_calls)
		return text && text->bytes;
	for (u64 at = 0; at < text->size; at += dt_align(text->size / WINDOWS + 1, WINDOW_SIZE))
		object->arch->find_calls(text->bytes + at, DT_MIN(WINDOW_SIZE, text->size - at),
					 text->address + at, &calls);
	dt_vec_for_each(call, &calls) {
		const struct dt_symbol *target = dt_symtab__find(&object->functions, call->target);

		if (dt_section__contains(text, call->target) &&
		    (!target || target != dt_symtab__find(&object->functions, call->address))) {
			leaving++;
			fitting += target && target->start == call->target;
		}
	}
	return leaving < FEW_CALLS || percent_of(fitting, leaving) >= MIN_PERCENT_FITTING;
}

/* An ELF file still says where its sections are, and so where these symbols must be. */
static bool sections_fit(const struct dt_object *object)
{
	static const char *const ends[][2] = { { ".init.text", "_einittext" },
					       { ".BTF", "__stop_BTF" },
					       { "__ex_table", "__stop___ex_table" } };

	for (size_t i = 0; object->code && i < DT_COUNT(ends); i++) {
		const struct dt_section *section = dt_object__section(object, ends[i][0]);
		const struct dt_symbol *end =
			dt_symtab__find_name(i ? &object->data : &object->functions, ends[i][1]);

		if (section && end && end->start != section->address + section->size)
			return false;
	}
	return true;
}

static struct dt_object *checked(struct dt_object *object, const struct kallsyms *list,
				 struct dt_error *error)
{
	if (text_of(list) && sections_fit(object) && calls_fit(object))
		return object;
	dt_error__set(error, "%s does not list the symbols of the kernel in %s", list->path,
		      object->path);
	dt_object__delete(object);
	return NULL;
}

static void add_percpu(struct dt_object *object, const struct kallsyms *list)
{
	add_section(object, ".data..percpu", kallsyms__address(list, "__per_cpu_start"),
		    kallsyms__address(list, "__per_cpu_end"), NULL);
}

static void add_part_of_image(struct dt_object *object, const struct dt_image *image,
			      const char *name, u64 start, u64 end)
{
	u64 offset = start - object->text_start;

	if (start && offset < image->size && end - start <= image->size - offset)
		add_section(object, name, start, end, image->bytes + offset);
}

static struct dt_object *from_bare_bytes(struct dt_image *image, const char *path,
					 const struct kallsyms *list)
{
	struct dt_object *object = dt_object__new_in_memory(path, EM_AARCH64, false);
	u64 code = kallsyms__address(list, "_stext"), end = kallsyms__address(list, "_etext"),
	    init = kallsyms__address(list, "_sinittext");

	/* Many lists lack _text, the start of the header, which has 64 KiB to itself. */
	object->text_start = kallsyms__address(list, "_text");
	if (!object->text_start)
		object->text_start = code - 0x10000;
	add_part_of_image(object, image, ".text", code, end);
	add_part_of_image(object, image, ".rodata", end, init);
	add_part_of_image(object, image, ".init.text", init, kallsyms__address(list, "_einittext"));
	add_percpu(object, list);
	dt_vec__add(&object->memory, image->bytes);
	add_own_symbols(object, list, text_of(list));
	return object;
}

struct dt_object *kernel_object__from_image(struct dt_image *image, const char *path,
					    const struct kallsyms *list, struct dt_error *error)
{
	struct dt_object *object;

	if (image->elf) {
		const struct dt_section *first;

		object = dt_object__new(image->elf, NULL, NULL, (struct dt_unpacking){ 0 }, error);
		first = dt_object__section(object, ".head.text");
		first = first ? first : dt_object__section(object, ".text");
		add_own_symbols(object, list, first ? first->address : 0);
	} else {
		object = from_bare_bytes(image, path, list);
	}
	*image = (struct dt_image){ 0 };
	return checked(object, list, error);
}

static bool add_memory(struct dt_object *object, const struct dt_kcore *kcore, const char *name,
		       u64 start, u64 end)
{
	u8 *bytes = start ? dt_kcore__read(kcore, start, &end) : NULL;

	if (bytes) {
		dt_vec__add(&object->memory, bytes);
		add_section(object, name, start, end, bytes);
	}
	return bytes != NULL;
}

struct dt_object *kernel_object__from_kcore(const struct dt_kcore *kcore, const char *path,
					    const struct kallsyms *list, struct dt_error *error)
{
	struct dt_object *object = dt_object__new_in_memory(path, kcore->machine, false);
	u64 end = kallsyms__address(list, "_etext"), constants_end = 0;

	if (!add_memory(object, kcore, ".text", kallsyms__address(list, "_stext"), end)) {
		dt_error__set(error, "%s is cut short, or lacks the code that %s lists", path,
			      list->path);
		dt_object__delete(object);
		return NULL;
	}
	/* The tables of static keys and of fixups, and the BTF. perf's copy has none of them. */
	for (const char *const *name =
		     (const char *const[]){ "__end_rodata", "__stop_BTF", "__stop___ex_table",
					    "__stop___jump_table", NULL };
	     *name; name++)
		constants_end = DT_MAX(constants_end, kallsyms__address(list, *name));
	add_memory(object, kcore, ".rodata", kallsyms__address(list, "__start_rodata"),
		   constants_end);
	add_percpu(object, list);
	add_own_symbols(object, list, text_of(list));
	return checked(object, list, error);
}

/* A module needs the kernel's functions that it calls, and the data that we know. */
static void add_imports(struct dt_object *object, const struct kallsyms *list)
{
	u64 percpu = kallsyms__address(list, "__per_cpu_start"),
	    percpu_end = kallsyms__address(list, "__per_cpu_end");
	const struct dt_section *text = object->sections.at;
	DT_SCOPED dt_direct_calls calls = { 0 };

	if (object->arch && object->arch->find_calls)
		object->arch->find_calls(text->bytes, text->size, text->address, &calls);
	dt_vec__sort_by_key(&calls);
	dt_vec_for_each(listed, &list->symbols) {
		size_t at = dt_vec__count_up_to(&calls, listed->address);
		bool is_wanted = at > dt_vec__count_up_to(&calls, listed->address - 1) ||
				 listed->address - percpu < percpu_end - percpu;
		struct dt_symbol symbol;

		for (int i = 0; i < DT_LANDMARKS && !is_wanted; i++)
			is_wanted = !strcmp(listed->name, dt_landmark_names[i]);
		if (!is_wanted || listed->module)
			continue;
		symbol = kallsym__symbol(listed, &object->arena);
		symbol.is_import = true;
		for (const struct kallsym *next = listed;
		     next <= dt_vec__last(&list->symbols) && symbol.end <= symbol.start; next++)
			symbol.end = next->address;
		dt_vec__add(&object->data.symbols, symbol);
	}
}

struct dt_object *module_object__from_kcore(const struct dt_kcore *kcore, const char *path,
					    const struct kallsyms *list, const struct dso *module)
{
	struct dt_object *object = dt_object__new_in_memory(path, kcore->machine, true);
	u64 first = UINT64_MAX, last = 0;

	dt_vec_for_each(symbol, &list->symbols) {
		if (!symbol->module || strcmp(symbol->module, module->short_name) != 0)
			continue;
		add_symbol(object, symbol, 0, false);
		if (strchr("Tt", symbol->type) &&
		    symbol->address - module->load_address < module->load_size) {
			first = DT_MIN(first, symbol->address);
			last = DT_MAX(last, symbol->address);
		}
	}
	object->text_start = module->load_address;
	/* A module that was loaded again may be elsewhere, and another where it was. */
	if (first - module->load_address >= WINDOW_SIZE ||
	    !add_memory(object, kcore, ".text", first, last + LAST_FUNCTION_SIZE)) {
		dt_object__delete(object);
		return NULL;
	}
	add_imports(object, list);
	dt_object__finish_symbols(object);
	return object;
}

struct dt_build_id kernel_object__build_id(const struct dt_kcore *kcore,
					   const struct kallsyms *list)
{
	u64 start = kallsyms__address(list, "__start_notes"),
	    end = kallsyms__address(list, "__stop_notes");
	DT_SCOPED u8 *notes = dt_kcore__read(kcore, start, &end);
	struct dt_build_id id = dt_build_id__from_notes(dt_cursor__new(notes, end - start, false));

	return id;
}

struct dt_cursor kernel_object__between(const struct dt_object *object, const char *start,
					const char *end)
{
	const struct dt_symbol *from = dt_symtab__find_name(&object->data, start),
			       *to = dt_symtab__find_name(&object->data, end);
	struct dt_cursor bytes = dt_object__bytes(object, from ? from->start : 0);

	return dt_cursor__split(&bytes, from && to ? to->start - from->start : 0);
}
