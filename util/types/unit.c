// SPDX-License-Identifier: GPL-2.0-or-later
#include "types/unit.h"

#include "base/text.h"

#define MAX_IMPORTS 4096

struct dt_unit *dt_unit__of(struct dt_debuginfo *info, Dwarf_Die *die)
{
	struct dt_unit *unit = dt_map__get(&info->units, (uintptr_t)die->cu);

	if (!unit) {
		unit = dt_zalloc(1, sizeof(*unit));
		unit->info = info;
		dwarf_diecu(die, &unit->die, NULL, NULL);
		unit->has_namespaces = dt_die__has_namespaces(die);
		dt_map__set(&info->units, (uintptr_t)die->cu, unit);
		dt_vec__add(&info->all_units, unit);
	}
	return unit;
}

void dt_unit__delete(struct dt_unit *unit)
{
	dt_vec__free(&unit->functions);
	dt_vec__free(&unit->variables);
	dt_vec__free(&unit->statics);
	dt_vec__free(&unit->scopes);
	dt_vec__free(&unit->definitions);
	dt_vec__free(&unit->heirs);
	dt_vec__free(&unit->structs);
	dt_vec__free(&unit->named);
	dt_vec__free(&unit->imports);
	dt_vec__free(&unit->bodies);
	dt_map__free(&unit->names);
	free(unit);
}

static void add_variable(dt_placed_dies *variables, Dwarf_Die *die)
{
	u64 address;
	bool is_tls;

	if (dt_die__static_address(die, &address, &is_tls))
		dt_vec__add(variables, (struct dt_placed_die){
					       address + (is_tls ? DT_TLS_SPACE : 0), 0, *die });
}

static void add_function(struct dt_unit *unit, Dwarf_Die *die)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
		dt_vec__add(&unit->functions, (struct dt_placed_die){ start, end, *die });
}

static bool is_aggregate(int tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

struct walk {
	struct dt_unit *unit;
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
	struct dt_unit *unit = walk->unit;
	size_t index = unit->scopes.count;

	dt_vec__add(&unit->scopes,
		    (struct dt_scope){ entry->offset, 0, entry->die, nesting.scope });
	read_children(walk,
		      (struct nesting){ index + 1, nesting.depth + 1,
					nesting.in_function || entry->tag == DW_TAG_subprogram });
	unit->scopes.at[index].end = walk->last_offset;
}

static bool may_hold_names(const struct dt_skimmed *entry)
{
	/* gcc puts a lambda's code inside the function that holds it. */
	if (entry->tag == DW_TAG_subprogram)
		return !(entry->traits & DT_HAS_DECLARATION);
	return is_aggregate(entry->tag) || entry->tag == DW_TAG_namespace ||
	       entry->tag == DW_TAG_lexical_block || entry->tag == DW_TAG_enumeration_type;
}

static void note_entry(struct walk *walk, struct dt_skimmed *entry, bool in_function)
{
	bool is_global = entry->tag == DW_TAG_variable && !in_function,
	     is_function = entry->tag == DW_TAG_subprogram;
	struct dt_unit *unit = walk->unit;
	Dwarf_Die imported;

	if (is_global && entry->traits & DT_HAS_LOCATION)
		add_variable(&unit->variables, &entry->die);
	if (walk->is_data_only)
		return;
	if ((is_global || is_function) && entry->traits & (DT_HAS_EXTERNAL | DT_HAS_ORIGIN))
		dt_vec__add(&unit->named, *entry);
	if (is_function && entry->traits & DT_HAS_CODE)
		add_function(unit, &entry->die);
	if (is_function && entry->traits & DT_HAS_CHILDREN && !(entry->traits & DT_HAS_DECLARATION))
		dt_vec__add(&unit->bodies, entry->die);
	if (is_aggregate(entry->tag) && !(entry->traits & DT_HAS_DECLARATION) &&
	    entry->traits & DT_HAS_CHILDREN)
		dt_vec__add(&unit->structs, entry->die);
	if (entry->tag == DW_TAG_imported_unit &&
	    dt_die__follow_own(&entry->die, DW_AT_import, &imported))
		dt_vec__add(&unit->imports, imported);
}

static void read_children(struct walk *walk, struct nesting nesting)
{
	struct dt_skimmed entry;

	while (dt_skimmer__next(&walk->skimmer, &entry)) {
		walk->last_offset = entry.offset;
		note_entry(walk, &entry, nesting.in_function);
		if (!(entry.traits & DT_HAS_CHILDREN))
			continue;
		if (walk->unit->has_namespaces && may_hold_names(&entry) &&
		    nesting.depth < DT_MAX_DIE_DEPTH)
			read_scope(walk, &entry, nesting);
		else
			dt_skimmer__skip_children(&walk->skimmer, &entry);
	}
}

static void read_top(struct dt_unit *unit, bool is_data_only)
{
	struct walk walk = { .unit = unit, .is_data_only = is_data_only };

	unit->parts = DT_UNIT_TOP | DT_UNIT_DATA_ONLY;
	unit->has_namespaces = dt_die__has_namespaces(&unit->die);
	if (dt_skimmer__start(&walk.skimmer, &unit->die))
		read_children(&walk, (struct nesting){ 0 });
	dt_skimmer__free(&walk.skimmer);
	dt_vec__sort_by_key(&unit->functions);
	dt_vec__sort_by_key(&unit->variables);
}

static void read_statics(struct dt_unit *unit, Dwarf_Die *scope, unsigned int depth)
{
	Dwarf_Die die;

	dt_die_for_each_child(&die, scope) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_variable)
			add_variable(&unit->statics, &die);
		else if (tag == DW_TAG_lexical_block && depth < DT_MAX_DIE_DEPTH)
			read_statics(unit, &die, depth + 1);
	}
}

static void add_definition(struct dt_unit *unit, Dwarf_Die *die, const char *name)
{
	u64 size;

	if (name && dt_die__number(die, DW_AT_byte_size, &size))
		dt_vec__add(&unit->definitions,
			    (struct dt_definition){ dt_hash_text(0, name), size, *die });
}

static void qualify(struct dt_unit *unit, Dwarf_Die *die, struct dt_text *name, unsigned int depth);

static void read_definitions(struct dt_unit *unit)
{
	struct dt_text name = { 0 };

	dt_vec_for_each(die, &unit->structs) {
		if (!dwarf_diename(die))
			continue;
		dt_text__cut(&name, 0);
		qualify(unit, die, &name, 0);
		add_definition(unit, die, dt_text__get(&name));
	}
	dt_text__free(&name);
	dt_vec__sort_by_key(&unit->definitions);
}

static void read_heirs(struct dt_unit *unit)
{
	Dwarf_Die first, type;

	dt_vec_for_each(die, &unit->structs) {
		if (!dwarf_child(die, &first) &&
		    (dwarf_tag(&first) == DW_TAG_member ||
		     dwarf_tag(&first) == DW_TAG_inheritance) &&
		    dt_die__follow_own(&first, DW_AT_type, &type) &&
		    !dwarf_peel_type(&type, &type) && is_aggregate(dwarf_tag(&type)))
			dt_vec__add(&unit->heirs, (struct dt_heir){ (uintptr_t)type.addr, *die });
	}
	dt_vec__sort_by_key(&unit->heirs);
}

static void read_names(struct dt_unit *unit)
{
	dt_vec_for_each(entry, &unit->named) {
		bool is_plain = !(entry->traits & (DT_HAS_LINKAGE_NAME | DT_HAS_ORIGIN));
		const char *name = NULL;

		if (entry->traits & DT_HAS_EXTERNAL || dt_die__flag(&entry->die, DW_AT_external))
			name = is_plain ? dwarf_diename(&entry->die) :
					  dt_die__symbol_name(&entry->die);
		if (name)
			dt_map__set(&unit->names, dt_hash_text(0, name), &entry->die);
	}
}

void dt_unit__read(struct dt_unit *unit, enum dt_unit_part part)
{
	if (!unit->parts && unit->die.cu)
		read_top(unit, part == DT_UNIT_DATA_ONLY);
	if (unit->parts & part || !unit->die.cu)
		return;
	unit->parts |= part;
	if (part == DT_UNIT_STATICS) {
		dt_vec_for_each(body, &unit->bodies)
			read_statics(unit, body, 0);
		dt_vec__sort_by_key(&unit->statics);
	} else if (part == DT_UNIT_NAMES) {
		read_names(unit);
	} else if (part == DT_UNIT_HEIRS) {
		read_heirs(unit);
	} else {
		read_definitions(unit);
	}
}

Dwarf_Die *dt_unit__function(struct dt_unit *unit, u64 address)
{
	size_t at;

	dt_unit__read(unit, DT_UNIT_TOP);
	at = dt_vec__count_up_to(&unit->functions, address);
	return at && address < unit->functions.at[at - 1].end ? &unit->functions.at[at - 1].die :
								NULL;
}

struct dt_placed_die *dt_unit__variable(struct dt_unit *unit, u64 address, enum dt_unit_part part)
{
	dt_placed_dies *variables = part == DT_UNIT_STATICS ? &unit->statics : &unit->variables;
	size_t at;

	dt_unit__read(unit, part);
	at = dt_vec__count_up_to(variables, address);
	return at ? &variables->at[at - 1] : NULL;
}

Dwarf_Die *dt_unit__declaration(struct dt_unit *unit, const char *name)
{
	DT_VEC(struct dt_unit *) queue = { 0 };
	u64 hash = dt_hash_text(0, name);
	struct dt_map seen = { 0 };
	Dwarf_Die *found;

	for (size_t next = 0;; unit = queue.at[next++]) {
		dt_unit__read(unit, DT_UNIT_NAMES);
		found = dt_map__get(&unit->names, hash);
		dt_vec_for_each(die, &unit->imports) {
			if (!found && !dt_map__get(&seen, (uintptr_t)die->cu) &&
			    queue.count < MAX_IMPORTS) {
				dt_map__set(&seen, (uintptr_t)die->cu, die);
				dt_vec__add(&queue, dt_unit__of(unit->info, die));
			}
		}
		if (found || next == queue.count)
			break;
	}
	dt_vec__free(&queue);
	dt_map__free(&seen);
	return found;
}

Dwarf_Die *dt_unit__definition(struct dt_unit *unit, u64 name_hash)
{
	size_t at;

	dt_unit__read(unit, DT_UNIT_DEFINITIONS);
	at = dt_vec__count_up_to(&unit->definitions, name_hash);
	return at && unit->definitions.at[at - 1].name_hash == name_hash ?
		       &unit->definitions.at[at - 1].die :
		       NULL;
}

size_t dt_unit__heirs(struct dt_unit *unit, const Dwarf_Die *first, struct dt_heir **heirs)
{
	size_t before, through;

	dt_unit__read(unit, DT_UNIT_HEIRS);
	before = dt_vec__count_up_to(&unit->heirs, (uintptr_t)first->addr - 1);
	through = dt_vec__count_up_to(&unit->heirs, (uintptr_t)first->addr);
	*heirs = through > before ? &unit->heirs.at[before] : NULL;
	return through - before;
}

static Dwarf_Die *parent_scope(struct dt_unit *unit, Dwarf_Die *die)
{
	u64 offset = dwarf_dieoffset(die);
	size_t at;

	dt_unit__read(unit, DT_UNIT_TOP);
	at = dt_vec__count_up_to(&unit->scopes, offset - 1);
	while (at && (unit->scopes.at[at - 1].end < offset ||
		      dwarf_tag(&unit->scopes.at[at - 1].die) == DW_TAG_lexical_block))
		at = unit->scopes.at[at - 1].parent;
	return at ? &unit->scopes.at[at - 1].die : NULL;
}

static void qualify(struct dt_unit *unit, Dwarf_Die *die, struct dt_text *name, unsigned int depth)
{
	const char *own = dwarf_diename(die);
	Dwarf_Die *parent, declared;

	if (depth > DT_MAX_DIE_DEPTH)
		return;
	if (dt_die__follow_own(die, DW_AT_specification, &declared) ||
	    dt_die__follow_own(die, DW_AT_abstract_origin, &declared) ||
	    (!own && dt_die__follow_own(die, DW_AT_signature, &declared))) {
		qualify(declared.cu == unit->die.cu ? unit : dt_unit__of(unit->info, &declared),
			&declared, name, depth + 1);
		return;
	}
	parent = unit->has_namespaces ? parent_scope(unit, die) : NULL;
	if (parent) {
		qualify(unit, parent, name, depth + 1);
		dt_text__add(name, "::");
	}
	dt_text__add(name, own				      ? own :
			   dwarf_tag(die) == DW_TAG_namespace ? "(anonymous namespace)" :
								"(unnamed)");
}

const char *dt_qualified_name(struct dt_debuginfo *info, Dwarf_Die *die)
{
	struct dt_unit *unit = dt_unit__of(info, die);
	const char *result = dwarf_diename(die);
	struct dt_text name = { 0 };

	if (!result || !unit->has_namespaces)
		return result;
	qualify(unit, die, &name, 0);
	result = dt_arena__strndup(&info->arena, dt_text__get(&name), name.length);
	dt_text__free(&name);
	return result;
}
