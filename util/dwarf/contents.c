// SPDX-License-Identifier: GPL-2.0-or-later
#include "dwarf/contents.h"

void dt_contents__free(struct dt_contents *contents)
{
	dt_skimmer__free(&contents->skimmer);
	dt_vec__free(&contents->functions);
	dt_vec__free(&contents->variables);
	dt_vec__free(&contents->scopes);
	dt_vec__free(&contents->structs);
	dt_vec__free(&contents->imports);
	dt_vec__free(&contents->bodies);
	dt_vec__free(&contents->named);
	dt_vec__free(&contents->statics);
	free(contents->declared.slots);
	free(contents->defined.slots);
	dt_vec__free(&contents->definitions);
	dt_vec__free(&contents->heirs);
	dt_vec__free(&contents->heads);
	dt_vec__free(&contents->nested);
}

static void add_function(const struct dt_cu *cu, Dwarf_Die *die, dt_placed_entries *functions)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = die_get_ranges(die, at, &base, &start, &end)) > 0;)
		dt_vec__add(functions,
			    (struct dt_placed_entry){ start, end, dt_cu__entry(cu, die) });
}

static bool is_aggregate(int tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

struct walk {
	const struct dt_cu *cu;
	struct dt_contents *contents;
	bool is_data_only;
	u32 last;
};

struct nesting {
	u32 scope;
	unsigned int depth;
	bool in_function;
};

static void read_children(struct walk *walk, struct nesting nesting);

static void read_scope(struct walk *walk, const struct dt_skimmed *entry, struct nesting nesting)
{
	struct dt_contents *contents = walk->contents;
	u32 index = (u32)contents->scopes.count;

	dt_vec__add(&contents->scopes,
		    (struct dt_name_scope){ walk->last, 0, nesting.scope, entry->tag });
	read_children(walk,
		      (struct nesting){ index + 1, nesting.depth + 1,
					nesting.in_function || entry->tag == DW_TAG_subprogram });
	contents->scopes.at[index].last = walk->last;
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
	     is_function = entry->tag == DW_TAG_subprogram,
	     is_defined = dt_skimmed__is_defined(entry);
	struct dt_contents *contents = walk->contents;

	if (is_global && entry->traits & DT_HAS_LOCATION)
		die_add_global_var(&entry->die, DT_TLS_SPACE, &contents->variables);
	if (walk->is_data_only)
		return;
	if (((is_global || is_function) && entry->traits & (DT_HAS_EXTERNAL | DT_HAS_ORIGIN)) ||
	    (is_function && is_defined))
		dt_vec__add(&contents->named, walk->last);
	if (is_function && entry->traits & DT_HAS_CODE)
		add_function(walk->cu, &entry->die, &contents->functions);
	if (is_function && is_defined)
		dt_vec__add(&contents->bodies, walk->last);
	if (is_aggregate(entry->tag) && is_defined)
		dt_vec__add(&contents->structs, walk->last);
	if (entry->tag == DW_TAG_imported_unit)
		dt_vec__add(&contents->imports, walk->last);
}

static void read_children(struct walk *walk, struct nesting nesting)
{
	struct dt_skimmer *skimmer = &walk->contents->skimmer;
	struct dt_skimmed entry;

	while (dt_skimmer__next(skimmer, &entry)) {
		walk->last = dt_cu__entry(walk->cu, &entry.die);
		note_entry(walk, &entry, nesting.in_function);
		if (!(entry.traits & DT_HAS_CHILDREN))
			continue;
		if (walk->cu->unit.language->has_scopes && may_hold_names(&entry) &&
		    nesting.depth < MAX_DIE_DEPTH)
			read_scope(walk, &entry, nesting);
		else
			dt_skimmer__skip_children(skimmer, &entry);
	}
}

static void read_top(struct dt_cu *cu, struct dt_contents *contents, bool is_data_only)
{
	if (cu->die.cu && dt_skimmer__start(&contents->skimmer, &cu->die))
		read_children(&(struct walk){ cu, contents, is_data_only, 0 },
			      (struct nesting){ 0 });
	dt_vec__sort_by_key(&contents->functions);
	dt_vec__sort_by_key(&contents->variables);
}

u32 dt_contents__scope_of(const struct dt_contents *contents, u32 entry)
{
	const struct dt_name_scope *scopes = contents->scopes.at;
	u32 before = 0;

	for (u32 end = (u32)contents->scopes.count; before < end;) {
		u32 middle = before + (end - before) / 2;

		if (scopes[middle].entry < entry)
			before = middle + 1;
		else
			end = middle;
	}
	while (before &&
	       (scopes[before - 1].last < entry || scopes[before - 1].tag == DW_TAG_lexical_block))
		before = scopes[before - 1].parent;
	return before;
}

/* The name of the scope that the last struct was in, since the next is likely to be there too. */
struct prefix {
	struct dt_text text;
	size_t length;
	u32 scope;
};

/* Gives what dt_cu__add_scoped_name() would, for an entry that simply has its name. */
static void add_plain_name(struct dt_cu *cu, u32 entry, const char *own, struct prefix *prefix)
{
	u32 scope = dt_contents__scope_of(cu->contents, entry);
	Dwarf_Die die;

	if (scope != prefix->scope) {
		dt_text__cut(&prefix->text, 0);
		if (scope) {
			die = dt_cu__die(cu, cu->contents->scopes.at[scope - 1].entry);
			dt_cu__add_scoped_name(cu, &die, &prefix->text);
			dt_text__add(&prefix->text, "::");
		}
		prefix->scope = scope;
		prefix->length = prefix->text.length;
	}
	dt_text__cut(&prefix->text, prefix->length);
	dt_text__add(&prefix->text, own);
}

static void read_definitions(struct dt_cu *cu, dt_definitions *definitions)
{
	struct prefix prefix = { 0 };
	DT_SCOPED_TEXT whole = { 0 };

	dt_vec_for_each(entry, &cu->contents->structs) {
		Dwarf_Die die = dt_cu__die(cu, *entry);
		const struct dt_text *name = &whole;
		struct dt_labels labels;
		const char *own;
		Dwarf_Word size;

		dt_skimmer__read_labels(&cu->contents->skimmer, &die, &labels);
		own = labels.origin.valp ? dwarf_diename(&die) : dt_label__text(&labels.name);
		if (!own || !labels.size.valp || dwarf_formudata(&labels.size, &size))
			continue;
		if (labels.origin.valp || (cu->is_from_clang && !strchr(own, '<'))) {
			dt_text__cut(&whole, 0);
			dt_cu__add_scoped_name(cu, &die, &whole);
		} else {
			add_plain_name(cu, *entry, own, &prefix);
			name = &prefix.text;
		}
		dt_vec__add(definitions, (struct dt_definition){
						 dt_hash_bytes(0, dt_text__get(name), name->length),
						 size, *entry });
	}
	dt_text__free(&prefix.text);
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

static void read_heads(const struct dt_cu *cu, struct dt_contents *contents)
{
	dt_vec_for_each(entry, &contents->structs) {
		Dwarf_Die die = dt_cu__die(cu, *entry), first;

		if (find_first_member(&die, &first) && dwarf_diename(&first))
			dt_vec__add(
				&contents->heads,
				(struct dt_heir){ dt_hash_text(0, dwarf_diename(&first)), *entry });
	}
}

static void read_heirs(const struct dt_cu *cu, struct dt_contents *contents)
{
	dt_vec_for_each(entry, &contents->structs) {
		Dwarf_Die die = dt_cu__die(cu, *entry), first, type;

		if (find_first_member(&die, &first) && die_get_real_type(&first, &type) &&
		    is_aggregate(dwarf_tag(&type)))
			dt_vec__add(&contents->heirs,
				    (struct dt_heir){ (uintptr_t)type.addr, *entry });
	}
	dt_vec__sort_by_key(&contents->heirs);
}

/* C's are those of OpenMP's regions, and GNU's nested functions. */
static void add_nested_functions(const struct dt_cu *cu, Dwarf_Die *parent, int depth)
{
	Dwarf_Die die;

	die_for_each_child(&die, parent) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_subprogram)
			add_function(cu, &die, &cu->contents->nested);
		if ((tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block) &&
		    depth < MAX_DIE_DEPTH)
			add_nested_functions(cu, &die, depth + 1);
	}
}

static void read_bodies(const struct dt_cu *cu, enum dt_cu_part part)
{
	struct dt_contents *contents = cu->contents;

	dt_vec_for_each(entry, &contents->bodies) {
		Dwarf_Die body = dt_cu__die(cu, *entry);

		if (part == DT_CU_STATICS)
			die_collect_global_vars(&body, DT_TLS_SPACE, &contents->statics);
		else
			add_nested_functions(cu, &body, 0);
	}
	if (part == DT_CU_STATICS)
		dt_vec__sort_by_key(&contents->statics);
	else
		dt_vec__sort_by_key(&contents->nested);
}

static void read_part(struct dt_cu *cu, enum dt_cu_part part)
{
	struct dt_contents *contents = cu->contents;

	if (part == DT_CU_TOP) {
		read_top(cu, contents, false);
	} else if (part == DT_CU_NAMES) {
		dt_cu__read_names(cu, contents);
	} else if (part == DT_CU_HEIRS) {
		read_heirs(cu, contents);
	} else if (part == DT_CU_HEADS) {
		read_heads(cu, contents);
	} else if (part == DT_CU_DEFINITIONS) {
		read_definitions(cu, &contents->definitions);
		dt_vec__sort_by_key(&contents->definitions);
	} else {
		read_bodies(cu, part);
	}
}

static struct dt_contents *contents_of(struct dt_cu *cu)
{
	if (!cu->contents)
		cu->contents = dt_index__contents(dt_reader__of(cu->unit.info)->index, &cu->die);
	return cu->contents;
}

/* A part may need the top of other units, and a top needs nothing. So no threads wait in a ring. */
const struct dt_contents *dt_cu__read(struct dt_cu *cu, enum dt_cu_part part)
{
	struct dt_contents *contents = contents_of(cu);

	if (atomic_load(&contents->parts) & part)
		return contents;
	if (part != DT_CU_TOP)
		dt_cu__read(cu, DT_CU_TOP);
	dt_lock__take(&contents->lock);
	if (!(atomic_load(&contents->parts) & part))
		read_part(cu, part);
	atomic_fetch_or(&contents->parts, part);
	dt_lock__release(&contents->lock);
	return contents;
}

void dt_cu__list_variables(struct dt_cu *cu, die_var_types *variables)
{
	struct dt_contents own = { 0 };
	const struct dt_contents *contents = &own;

	/* In C the walk is quick, and most units will not be asked for more. */
	if (cu->unit.language->has_scopes || atomic_load(&contents_of(cu)->parts))
		contents = dt_cu__read(cu, DT_CU_TOP);
	else
		read_top(cu, &own, true);
	dt_vec_for_each(variable, &contents->variables)
		dt_vec__add(variables, *variable);
	dt_contents__free(&own);
}

void dt_cu__list_definitions(struct dt_cu *cu, dt_definitions *definitions)
{
	struct dt_contents own = { .parts = DT_CU_TOP };
	struct dt_cu passing = *cu;

	if (cu->unit.language->has_scopes || atomic_load(&contents_of(cu)->parts)) {
		dt_cu__read(cu, DT_CU_TOP);
		read_definitions(cu, definitions);
		return;
	}
	passing.contents = &own;
	read_top(&passing, &own, false);
	read_definitions(&passing, definitions);
	dt_contents__free(&own);
}
