// SPDX-License-Identifier: GPL-2.0-or-later
/* Names with their scopes, and those that DWARF leaves to the reader to make. */
#include "dwarf/contents.h"

/* How deeply templates in templates are spelled. Each level may multiply the length of a name. */
#define MAX_ARGUMENT_DEPTH 24
#define MAX_NAME 4096

const char *die_name_closure(struct dt_debuginfo *info, Dwarf_Die *type)
{
	int tag = dwarf_tag(type), line = 0;
	Dwarf_Die die;

	if (tag != DW_TAG_structure_type && tag != DW_TAG_class_type)
		return NULL;
	die_for_each_child(&die, type) {
		const char *name =
			dwarf_tag(&die) == DW_TAG_subprogram ? dwarf_diename(&die) : NULL;

		/* clang declares no method where the lambda is only inlined. */
		if (name && !dt_starts_with(name, "operator()") && !strstr(name, "<lambda"))
			return NULL;
		tag = name ? DW_TAG_subprogram : tag;
	}
	if (tag == DW_TAG_structure_type || dwarf_hasattr(type, DW_AT_linkage_name) ||
	    dwarf_hasattr(type, DW_AT_export_symbols) || dwarf_hasattr(type, DW_AT_signature))
		return NULL;
	dwarf_decl_line(type, &line);
	return line ? dt_arena__format(&info->arena, "(lambda at line %d)", line) : "(lambda)";
}

static Dwarf_Die parent_scope(struct dt_cu *cu, const Dwarf_Die *die)
{
	const struct dt_contents *contents = dt_cu__read(cu, DT_CU_TOP);
	u32 scope = dt_contents__scope_of(contents, dt_cu__entry(cu, die));

	return scope ? dt_cu__die(cu, contents->scopes.at[scope - 1].entry) : DIE_NONE;
}

static void qualify(struct dt_cu *cu, Dwarf_Die *die, struct dt_text *name, unsigned int depth);

static void add_type(struct dt_cu *cu, Dwarf_Die *user, struct dt_text *name, unsigned int depth)
{
	Dwarf_Die type;
	int tag = die_get_ref(user, DW_AT_type, &type) ? dwarf_tag(&type) : 0;
	const char *suffix = tag == DW_TAG_pointer_type		 ? " *" :
			     tag == DW_TAG_reference_type	 ? " &" :
			     tag == DW_TAG_rvalue_reference_type ? " &&" :
			     tag == DW_TAG_array_type		 ? "[]" :
			     tag == DW_TAG_subroutine_type	 ? " ()" :
								   NULL;

	if (!tag || depth > MAX_ARGUMENT_DEPTH) {
		dt_text__add(name, tag ? "..." : "void");
	} else if (tag == DW_TAG_const_type || tag == DW_TAG_volatile_type || suffix) {
		dt_text__add(name, suffix ? "" : tag == DW_TAG_const_type ? "const " : "volatile ");
		add_type(cu, &type, name, depth + 1);
		dt_text__add(name, suffix ? suffix : "");
	} else {
		qualify(type.cu == cu->die.cu ? cu : dt_cu__of(cu->unit.info, &type), &type, name,
			depth + 1);
	}
}

static void list_arguments(struct dt_cu *cu, Dwarf_Die *parent, struct dt_text *name, size_t start,
			   unsigned int depth)
{
	Dwarf_Die die;
	u64 value = 0;

	die_for_each_child(&die, parent) {
		int tag = dwarf_tag(&die);

		if (name->length > MAX_NAME || depth > MAX_ARGUMENT_DEPTH)
			return;
		if (tag == DW_TAG_GNU_template_parameter_pack)
			list_arguments(cu, &die, name, start, depth + 1);
		if (tag != DW_TAG_template_type_parameter && tag != DW_TAG_template_value_parameter)
			continue;
		dt_text__add(name, name->length == start ? "<" : ", ");
		if (tag == DW_TAG_template_type_parameter)
			add_type(cu, &die, name, depth);
		else if (die_get_attr_udata(&die, DW_AT_const_value, &value))
			dt_text__printf(name, "%" PRId64, (s64)value);
	}
}

/* -gsimple-template-names leaves them out of a name. */
static void add_arguments(struct dt_cu *cu, Dwarf_Die *die, struct dt_text *name,
			  unsigned int depth)
{
	size_t start = name->length;

	if (dwarf_tag(die) == DW_TAG_subprogram)
		return;
	list_arguments(cu, die, name, start, depth);
	if (name->length > start)
		dt_text__add(name, name->bytes[name->length - 1] == '>' ? " >" : ">");
}

static void qualify(struct dt_cu *cu, Dwarf_Die *die, struct dt_text *name, unsigned int depth)
{
	const char *own = dwarf_diename(die);
	Dwarf_Die parent, declared;

	if (depth > MAX_DIE_DEPTH)
		return;
	if (die_get_own_ref(die, DW_AT_specification, &declared) ||
	    die_get_own_ref(die, DW_AT_abstract_origin, &declared) ||
	    (!own && die_get_own_ref(die, DW_AT_signature, &declared))) {
		qualify(declared.cu == cu->die.cu ? cu : dt_cu__of(cu->unit.info, &declared),
			&declared, name, depth + 1);
		return;
	}
	parent = cu->unit.language->has_scopes ? parent_scope(cu, die) : DIE_NONE;
	if (parent.addr) {
		qualify(cu, &parent, name, depth + 1);
		dt_text__add(name, "::");
	}
	if (!own)
		own = die_name_closure(cu->unit.info, die);
	dt_text__add(name, own				      ? own :
			   dwarf_tag(die) == DW_TAG_namespace ? "(anonymous namespace)" :
								"(unnamed)");
	if (own && cu->is_from_clang && !strchr(own, '<') && dwarf_tag(die) != DW_TAG_namespace)
		add_arguments(cu, die, name, depth);
}

void dt_cu__add_scoped_name(struct dt_cu *cu, Dwarf_Die *die, struct dt_text *name)
{
	qualify(cu, die, name, 0);
}

const char *dt_cu__scoped_name(struct dt_cu *cu, Dwarf_Die *die)
{
	DT_SCOPED_TEXT name = { 0 };

	qualify(cu, die, &name, 0);
	return dt_arena__strndup(&cu->unit.info->arena, dt_text__get(&name), name.length);
}
