// SPDX-License-Identifier: GPL-2.0-or-later
#include "dwarf/unit.h"

#include "base/text.h"

#define MAX_IMPORTS 4096
/* Newer than libdw 0.188. */
#define LANG_CXX17 0x2a
#define LANG_CXX20 0x2b
#define LANG_C17 0x2c
#define LANG_FORTRAN18 0x2d

const struct dt_language *die_get_language(Dwarf_Die *unit)
{
	switch (dwarf_srclang(unit)) {
	case DW_LANG_C:
	case DW_LANG_C89:
	case DW_LANG_C99:
	case DW_LANG_C11:
	case LANG_C17:
		return &dt_language_c;
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
	case LANG_CXX17:
	case LANG_CXX20:
		return &dt_language_cxx;
	case DW_LANG_Rust:
		return &dt_language_rust;
	case DW_LANG_Go:
		return &dt_language_go;
	case DW_LANG_Fortran77:
	case DW_LANG_Fortran90:
	case DW_LANG_Fortran95:
	case DW_LANG_Fortran03:
	case DW_LANG_Fortran08:
	case LANG_FORTRAN18:
		return &dt_language_fortran;
	case DW_LANG_Mips_Assembler:
		return &dt_language_assembly;
	case -1:
		return &dt_language_unnamed;
	default:
		return &dt_language_other;
	}
}

static bool is_from_clang(Dwarf_Die *unit)
{
	Dwarf_Attribute attribute;
	const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));

	return producer && strstr(producer, "clang");
}

struct dt_cu *dt_cu__new(struct dt_debuginfo *info, Dwarf_Die *die)
{
	struct dt_cu *cu = dt_zalloc(1, sizeof(*cu));
	Dwarf_Half version = 0;

	cu->unit = (struct dt_unit){ .info = info,
				     .language = &dt_language_c,
				     .has_no_twins = true,
				     .states_alignments = true,
				     .describes_variables = true };
	if (die && dwarf_diecu(die, &cu->die, NULL, NULL)) {
		dwarf_cu_info(die->cu, &version, NULL, NULL, NULL, NULL, NULL, NULL);
		cu->unit.language = die_get_language(&cu->die);
		cu->unit.name = dwarf_diename(&cu->die);
		cu->unit.states_atomics = version >= 5;
		cu->is_from_clang =
			cu->unit.language == &dt_language_cxx && is_from_clang(&cu->die);
	}
	return cu;
}

struct dt_cu *dt_cu__of(struct dt_debuginfo *info, Dwarf_Die *die)
{
	struct dt_reader *reader = dt_reader__of(info);
	struct dt_cu *cu = dt_map__get(&reader->units, (uintptr_t)die->cu);

	if (!cu) {
		cu = dt_cu__new(info, die);
		dt_map__set(&reader->units, (uintptr_t)die->cu, cu);
		dt_vec__add(&reader->all_units, cu);
	}
	return cu;
}

void dt_cu__delete(struct dt_cu *cu)
{
	dt_vec__free(&cu->functions);
	dt_vec__free(&cu->variables);
	dt_vec__free(&cu->statics);
	dt_vec__free(&cu->scopes);
	dt_vec__free(&cu->definitions);
	dt_vec__free(&cu->heirs);
	dt_vec__free(&cu->structs);
	dt_vec__free(&cu->named);
	dt_vec__free(&cu->imports);
	dt_vec__free(&cu->bodies);
	dt_map__free(&cu->names);
	free(cu);
}

static void add_function(struct dt_cu *cu, Dwarf_Die *die)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
		dt_vec__add(&cu->functions, (struct dt_placed_die){ start, end, *die });
}

static bool is_aggregate(int tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

struct walk {
	struct dt_cu *cu;
	struct dt_skimmer skimmer;
	bool is_data_only;
	u64 last_offset;
};

struct nesting {
	size_t scope;
	unsigned int depth;
	bool in_function;
};

static void read_children(struct walk *walk, struct nesting nesting);

static void read_scope(struct walk *walk, const struct dt_skimmed *entry, struct nesting nesting)
{
	struct dt_cu *cu = walk->cu;
	size_t index = cu->scopes.count;

	dt_vec__add(&cu->scopes,
		    (struct dt_name_scope){ entry->offset, 0, entry->die, nesting.scope });
	read_children(walk,
		      (struct nesting){ index + 1, nesting.depth + 1,
					nesting.in_function || entry->tag == DW_TAG_subprogram });
	cu->scopes.at[index].end = walk->last_offset;
}

static bool may_hold_names(const struct dt_skimmed *entry)
{
	/* gcc puts a lambda's code inside the function that holds it. */
	if (entry->tag == DW_TAG_subprogram)
		return !(entry->traits & DT_HAS_DECLARATION);
	return is_aggregate(entry->tag) || entry->tag == DW_TAG_namespace ||
	       entry->tag == DW_TAG_module || entry->tag == DW_TAG_lexical_block ||
	       entry->tag == DW_TAG_enumeration_type;
}

static void note_entry(struct walk *walk, struct dt_skimmed *entry, bool in_function)
{
	bool is_global = entry->tag == DW_TAG_variable && !in_function,
	     is_function = entry->tag == DW_TAG_subprogram;
	struct dt_cu *cu = walk->cu;
	Dwarf_Die imported;

	if (is_global && entry->traits & DT_HAS_LOCATION)
		die_add_global_var(&entry->die, DT_TLS_SPACE, &cu->variables);
	if (walk->is_data_only)
		return;
	if ((is_global || is_function) && entry->traits & (DT_HAS_EXTERNAL | DT_HAS_ORIGIN))
		dt_vec__add(&cu->named, *entry);
	if (is_function && entry->traits & DT_HAS_CODE)
		add_function(cu, &entry->die);
	if (is_function && entry->traits & DT_HAS_CHILDREN && !(entry->traits & DT_HAS_DECLARATION))
		dt_vec__add(&cu->bodies, entry->die);
	if (is_aggregate(entry->tag) && !(entry->traits & DT_HAS_DECLARATION) &&
	    entry->traits & DT_HAS_CHILDREN)
		dt_vec__add(&cu->structs, entry->die);
	if (entry->tag == DW_TAG_imported_unit &&
	    die_get_own_ref(&entry->die, DW_AT_import, &imported))
		dt_vec__add(&cu->imports, imported);
}

static void read_children(struct walk *walk, struct nesting nesting)
{
	struct dt_skimmed entry;

	while (dt_skimmer__next(&walk->skimmer, &entry)) {
		walk->last_offset = entry.offset;
		note_entry(walk, &entry, nesting.in_function);
		if (!(entry.traits & DT_HAS_CHILDREN))
			continue;
		if (walk->cu->unit.language->has_scopes && may_hold_names(&entry) &&
		    nesting.depth < MAX_DIE_DEPTH)
			read_scope(walk, &entry, nesting);
		else
			dt_skimmer__skip_children(&walk->skimmer, &entry);
	}
}

static void read_top(struct dt_cu *cu, bool is_data_only)
{
	struct walk walk = { .cu = cu, .is_data_only = is_data_only };

	cu->parts = DT_CU_TOP | DT_CU_DATA_ONLY;
	if (dt_skimmer__start(&walk.skimmer, &cu->die))
		read_children(&walk, (struct nesting){ 0 });
	dt_skimmer__free(&walk.skimmer);
	dt_vec__sort_by_key(&cu->functions);
	dt_vec__sort_by_key(&cu->variables);
}

static void add_definition(struct dt_cu *cu, Dwarf_Die *die, const char *name)
{
	u64 size;

	if (name && die_get_attr_udata(die, DW_AT_byte_size, &size))
		dt_vec__add(&cu->definitions,
			    (struct dt_definition){ dt_hash_text(0, name), size, *die });
}

static void read_definitions(struct dt_cu *cu)
{
	struct dt_text name = { 0 };

	dt_vec_for_each(die, &cu->structs) {
		if (!dwarf_diename(die))
			continue;
		dt_text__cut(&name, 0);
		dt_cu__add_scoped_name(cu, die, &name);
		add_definition(cu, die, dt_text__get(&name));
	}
	dt_text__free(&name);
	dt_vec__sort_by_key(&cu->definitions);
}

static bool find_first_member(Dwarf_Die *type, Dwarf_Die *first)
{
	die_for_each_child(first, type) {
		int tag = dwarf_tag(first);

		if (tag != DW_TAG_template_type_parameter && tag != DW_TAG_template_value_parameter)
			return tag == DW_TAG_member || tag == DW_TAG_inheritance;
	}
	return false;
}

static void read_heirs(struct dt_cu *cu)
{
	Dwarf_Die first, type;

	dt_vec_for_each(die, &cu->structs) {
		if (find_first_member(die, &first) && die_get_real_type(&first, &type) &&
		    is_aggregate(dwarf_tag(&type)))
			dt_vec__add(&cu->heirs, (struct dt_heir){ (uintptr_t)type.addr, *die });
	}
	dt_vec__sort_by_key(&cu->heirs);
}

static void read_names(struct dt_cu *cu)
{
	dt_vec_for_each(entry, &cu->named) {
		bool is_plain = !(entry->traits & (DT_HAS_LINKAGE_NAME | DT_HAS_ORIGIN));
		const char *name = NULL;

		if (entry->traits & DT_HAS_EXTERNAL || die_get_flag(&entry->die, DW_AT_external))
			name = is_plain ? dwarf_diename(&entry->die) :
					  die_get_linkage_name(&entry->die);
		if (name)
			dt_map__set(&cu->names, dt_hash_text(0, name), &entry->die);
	}
}

/* C's are those of OpenMP's regions, and GNU's nested functions. */
static void add_nested_functions(struct dt_cu *cu, Dwarf_Die *parent, int depth)
{
	Dwarf_Die die;

	die_for_each_child(&die, parent) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_subprogram)
			add_function(cu, &die);
		if ((tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block) &&
		    depth < MAX_DIE_DEPTH)
			add_nested_functions(cu, &die, depth + 1);
	}
}

void dt_cu__read(struct dt_cu *cu, enum dt_cu_part part)
{
	if (!cu->parts && cu->die.cu)
		read_top(cu, part == DT_CU_DATA_ONLY);
	if (cu->parts & part || !cu->die.cu)
		return;
	cu->parts |= part;
	if (part == DT_CU_STATICS) {
		dt_vec_for_each(body, &cu->bodies)
			die_collect_global_vars(body, DT_TLS_SPACE, &cu->statics);
		dt_vec__sort_by_key(&cu->statics);
	} else if (part == DT_CU_NAMES) {
		read_names(cu);
	} else if (part == DT_CU_NESTED) {
		dt_vec_for_each(body, &cu->bodies)
			add_nested_functions(cu, body, 0);
		dt_vec__sort_by_key(&cu->functions);
	} else if (part == DT_CU_HEIRS) {
		read_heirs(cu);
	} else {
		read_definitions(cu);
	}
}

static Dwarf_Die *find_function(struct dt_cu *cu, u64 address, enum dt_cu_part part)
{
	size_t at;

	dt_cu__read(cu, part);
	at = dt_vec__count_up_to(&cu->functions, address);
	return at && address < cu->functions.at[at - 1].end ? &cu->functions.at[at - 1].die : NULL;
}

Dwarf_Die *die_find_realfunc(struct dt_cu *cu, u64 address)
{
	Dwarf_Die *found = find_function(cu, address, DT_CU_TOP);
	const struct dt_symbol *symbol;

	if (found || cu->unit.language->has_scopes || dwarf_haspc(&cu->die, address) != 1)
		return found;
	symbol = dt_symtab__find(&cu->unit.info->object->functions, address);
	return symbol && symbol->binding == STB_LOCAL ? find_function(cu, address, DT_CU_NESTED) :
							NULL;
}

struct die_var_type *dt_cu__variable(struct dt_cu *cu, u64 address, enum dt_cu_part part)
{
	dt_cu__read(cu, part);
	return die_find_variable_by_addr(part == DT_CU_STATICS ? &cu->statics : &cu->variables,
					 address);
}

Dwarf_Die *dt_cu__declaration(struct dt_cu *cu, const char *name)
{
	DT_VEC(struct dt_cu *) queue = { 0 };
	u64 hash = dt_hash_text(0, name);
	struct dt_map seen = { 0 };
	Dwarf_Die *found;

	for (size_t next = 0;; cu = queue.at[next++]) {
		dt_cu__read(cu, DT_CU_NAMES);
		found = dt_map__get(&cu->names, hash);
		dt_vec_for_each(die, &cu->imports) {
			if (!found && !dt_map__get(&seen, (uintptr_t)die->cu) &&
			    queue.count < MAX_IMPORTS) {
				dt_map__set(&seen, (uintptr_t)die->cu, die);
				dt_vec__add(&queue, dt_cu__of(cu->unit.info, die));
			}
		}
		if (found || next == queue.count)
			break;
	}
	dt_vec__free(&queue);
	dt_map__free(&seen);
	return found;
}

Dwarf_Die *dt_cu__definition(struct dt_cu *cu, u64 name_hash)
{
	size_t at;

	dt_cu__read(cu, DT_CU_DEFINITIONS);
	at = dt_vec__count_up_to(&cu->definitions, name_hash);
	return at && cu->definitions.at[at - 1].name_hash == name_hash ?
		       &cu->definitions.at[at - 1].die :
		       NULL;
}

size_t dt_cu__heirs(struct dt_cu *cu, const void *first, struct dt_heir **heirs)
{
	size_t before, through;

	dt_cu__read(cu, DT_CU_HEIRS);
	before = dt_vec__count_up_to(&cu->heirs, (uintptr_t)first - 1);
	through = dt_vec__count_up_to(&cu->heirs, (uintptr_t)first);
	*heirs = through > before ? &cu->heirs.at[before] : NULL;
	return through - before;
}
