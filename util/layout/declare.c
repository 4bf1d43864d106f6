// SPDX-License-Identifier: GPL-2.0-or-later
#include "layout/declare.h"

#include "types/path.h"
#include "types/unit.h"

#define MAX_STEPS 100000
/* Newer than libdw 0.188. */
#define LANG_CXX17 0x2a
#define LANG_CXX20 0x2b

enum qualifier {
	CONST = 1,
	VOLATILE = 2,
	RESTRICT = 4,
	ATOMIC = 8,
};

/* A declaration grows outwards from its name, until only a plain type is left to put before it. */
struct declaration {
	struct dt_text declarator;
	unsigned int qualifiers; /* of whatever comes next */
	u64 vector_size;
	bool has_packed_type;
	Dwarf_Die *member; /* that it declares; NULL for a parameter */
	int indent, depth;
};

static int language_of(struct dt_type *type)
{
	type = dt_type__body(type);
	return type->die.addr ? dwarf_srclang(&dt_unit__of(type->info, &type->die)->die) :
				DW_LANG_C;
}

bool type_is_cxx(struct dt_type *type)
{
	int language = language_of(type);

	return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
	       language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14 ||
	       language == LANG_CXX17 || language == LANG_CXX20;
}

/* The units that dwz makes name no language. */
bool type_is_c(struct dt_type *type)
{
	struct dt_type *body = dt_type__body(type);

	return !body->die.addr || language_of(type) < 0 || !dt_die__has_namespaces(&body->die);
}

static struct dt_debuginfo *info_of(const struct speller *s)
{
	return dt_type__body(s->outer)->info;
}

static unsigned int qualifier_of(int tag)
{
	return tag == DW_TAG_const_type	   ? CONST :
	       tag == DW_TAG_volatile_type ? VOLATILE :
	       tag == DW_TAG_restrict_type ? RESTRICT :
	       tag == DW_TAG_atomic_type   ? ATOMIC :
					     0;
}

static void add_qualifiers(struct dt_text *text, unsigned int qualifiers)
{
	static const char *const words[] = { "const ", "volatile ", "__restrict ", "_Atomic " };

	for (size_t i = 0; i < DT_COUNT(words); i++)
		dt_text__add(text, qualifiers >> i & 1 ? words[i] : "");
}

static void add_tabs(struct dt_text *text, int count)
{
	while (count--)
		dt_text__add(text, "\t");
}

static void add_name(struct speller *s, struct dt_text *text, Dwarf_Die *die)
{
	const char *name =
		type_is_c(s->outer) ? dwarf_diename(die) : dt_qualified_name(info_of(s), die);

	dt_text__add_printable(text, name ? name : "");
}

static void add_pointer(struct speller *s, struct declaration *d, Dwarf_Die *die)
{
	struct dt_text wrapped = { 0 };
	int tag = dwarf_tag(die);
	Dwarf_Die owner;

	if (tag == DW_TAG_ptr_to_member_type &&
	    dt_die__follow_own(die, DW_AT_containing_type, &owner)) {
		add_name(s, &wrapped, &owner);
		dt_text__add(&wrapped, "::");
	}
	dt_text__add(&wrapped, tag == DW_TAG_reference_type	   ? "&" :
			       tag == DW_TAG_rvalue_reference_type ? "&&" :
								     "*");
	add_qualifiers(&wrapped, d->qualifiers);
	dt_text__add(&wrapped, dt_text__get(&d->declarator));
	dt_text__free(&d->declarator);
	d->declarator = wrapped;
	d->qualifiers = 0;
}

static void bracket(struct declaration *d)
{
	struct dt_text wrapped = { 0 };

	dt_text__printf(&wrapped, "(%s)", dt_text__get(&d->declarator));
	dt_text__free(&d->declarator);
	d->declarator = wrapped;
}

static void add_bounds(struct speller *s, struct declaration *d, Dwarf_Die *array)
{
	Dwarf_Die range;
	u64 count;

	if (dwarf_hasattr(array, DW_AT_GNU_vector)) {
		d->vector_size = dt_type__size(dt_type__from_die(info_of(s), array));
		return;
	}
	dt_die_for_each_child(&range, array) {
		if (dt_die__number(&range, DW_AT_upper_bound, &count))
			dt_text__printf(&d->declarator, "[%" PRIu64 "]", count + 1);
		else if (dt_die__number(&range, DW_AT_count, &count))
			dt_text__printf(&d->declarator, "[%" PRIu64 "]", count);
		else
			dt_text__add(&d->declarator, "[]");
	}
}

static void declare(struct speller *s, struct dt_text *text, Dwarf_Die *owner,
		    struct declaration *d);

static void add_parameters(struct speller *s, struct declaration *d, Dwarf_Die *function)
{
	bool is_prototype = dt_die__flag(function, DW_AT_prototyped) || !type_is_c(s->outer),
	     is_first = true;
	Dwarf_Die child;

	dt_text__add(&d->declarator, "(");
	dt_die_for_each_child(&child, function) {
		bool is_named = dwarf_tag(&child) == DW_TAG_formal_parameter;

		if (!is_prototype || dt_die__flag(&child, DW_AT_artificial) ||
		    !(is_named || dwarf_tag(&child) == DW_TAG_unspecified_parameters))
			continue;
		dt_text__add(&d->declarator, is_first ? "" : ", ");
		is_first = false;
		if (is_named)
			declare(s, &d->declarator, &child,
				&(struct declaration){ .depth = d->depth + 1 });
		else
			dt_text__add(&d->declarator, "...");
	}
	dt_text__add(&d->declarator, is_first && is_prototype ? "void)" : ")");
	d->qualifiers = 0;
}

struct position {
	const char *file;
	int line, column;
};

static struct position position_of(Dwarf_Die *die)
{
	struct position position = { dwarf_decl_file(die), 0, 0 };

	dwarf_decl_line(die, &position.line);
	dwarf_decl_column(die, &position.column);
	return position;
}

static bool is_before(struct position a, struct position b)
{
	return a.file && b.file && !strcmp(a.file, b.file) &&
	       (a.line != b.line ? a.line < b.line : a.column < b.column);
}

/* C puts a named struct at file scope in DWARF even where its definition is inside another's. */
static bool is_defined_in_place(struct speller *s, const struct declaration *d, Dwarf_Die *die)
{
	if (dwarf_hasattr(die, DW_AT_declaration))
		return false;
	if (!dwarf_diename(die))
		return true;
	return d->member && type_is_c(s->outer) &&
	       !dt_map__get(&s->defined, (uintptr_t)die->addr) &&
	       is_before(position_of(&dt_type__body(s->outer)->die), position_of(die)) &&
	       position_of(die).line <= position_of(d->member).line;
}

static void add_attributes(struct dt_text *text, const struct shape *shape)
{
	if (shape->is_packed)
		dt_text__add(text, " __attribute__((packed))");
	if (shape->is_aligned_by_hand)
		dt_text__printf(text, " __attribute__((aligned(%" PRIu64 ")))", shape->alignment);
}

/* DWARF has no entry for an unnamed bit-field, only the gap that it leaves. */
static void add_gap(struct dt_text *text, u64 start, u64 end, int indent)
{
	for (u64 bits; start < end; start += bits) {
		bits = start % 8 || end - start < 8 ? DT_MIN(8 - start % 8, end - start) :
						      (end - start) / 8 * 8;
		add_tabs(text, indent);
		if (bits < 8)
			dt_text__printf(text, "unsigned char :%" PRIu64 ";\n", bits);
		else
			dt_text__printf(text, "char unnamed_%zu[%" PRIu64 "];\n", text->length,
					bits / 8);
	}
}

static void declare_member(struct speller *s, struct dt_text *text, const struct shape_member *m,
			   int indent, int depth);

static void add_members(struct speller *s, struct dt_text *text, const struct declaration *d,
			Dwarf_Die *die)
{
	struct shape shape;
	u64 end = 0;

	shape__read(&shape, &s->alignments, dt_type__from_die(info_of(s), die));
	if (d->has_packed_type)
		shape__pack(&shape);
	dt_text__add(text, "{\n");
	dt_vec_for_each(m, &shape.members) {
		if (!shape.body->overlaps &&
		    (shape.is_packed && m->member->bits ? end : shape_member__place(m, end)) <
			    m->start)
			add_gap(text, end, m->start, d->indent + 1);
		add_tabs(text, d->indent + 1);
		declare_member(s, text, m, d->indent + 1, d->depth + 1);
		dt_text__add(text, "\n");
		end = DT_MAX(end, shape_member__end(m));
	}
	if (dt_align(end, shape.alignment * 8) < shape.size * 8 && (end || type_is_c(s->outer)))
		add_gap(text, shape.body->overlaps ? 0 : end, shape.size * 8, d->indent + 1);
	add_tabs(text, d->indent);
	dt_text__add(text, "}");
	add_attributes(text, &shape);
	shape__free(&shape);
}

static void add_enumerators(struct dt_text *text, Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	bool is_first = true;
	Dwarf_Die child;
	u64 value;

	dt_text__add(text, "{");
	dt_die_for_each_child(&child, die) {
		if (!dwarf_diename(&child) || !dt_die__number(&child, DW_AT_const_value, &value))
			continue;
		dt_text__add(text, is_first ? " " : ", ");
		dt_text__add_printable(text, dwarf_diename(&child));
		if (dwarf_whatform(dwarf_attr(&child, DW_AT_const_value, &attribute)) ==
		    DW_FORM_sdata)
			dt_text__printf(text, " = %" PRId64, (s64)value);
		else
			dt_text__printf(text, " = %" PRIu64 "%s", value, value >> 63 ? "u" : "");
		is_first = false;
	}
	dt_text__add(text, dwarf_bytesize(die) < 4 ? " } __attribute__((packed))" : " }");
}

static const char *keyword_of(int tag)
{
	return tag == DW_TAG_union_type	      ? "union " :
	       tag == DW_TAG_enumeration_type ? "enum " :
						"struct ";
}

static void add_tagged(struct speller *s, struct dt_text *text, const struct declaration *d,
		       Dwarf_Die *die)
{
	bool is_enum = dwarf_tag(die) == DW_TAG_enumeration_type,
	     is_defined = is_defined_in_place(s, d, die);
	Dwarf_Die integer;

	/* In `enum { A } x, y;` the second cannot name its type. */
	if (is_enum && !s->is_brief && !dwarf_diename(die) &&
	    dt_map__get(&s->defined, (uintptr_t)die->addr)) {
		if (dt_die__follow_own(die, DW_AT_type, &integer))
			add_name(s, text, &integer);
		else
			dt_text__add(text, "unsigned int");
		return;
	}
	if (type_is_c(s->outer) || !dwarf_diename(die))
		dt_text__add(text, keyword_of(dwarf_tag(die)));
	if (dwarf_diename(die))
		add_name(s, text, die);
	if (!is_defined || s->is_brief) {
		dt_text__add(text, dwarf_diename(die) ? "" : "{...}");
		return;
	}
	dt_text__add(text, dwarf_diename(die) ? " " : "");
	dt_map__set(&s->defined, (uintptr_t)die->addr, s);
	if (is_enum)
		add_enumerators(text, die);
	else
		add_members(s, text, d, die);
}

static void add_plain_type(struct speller *s, struct dt_text *text, const struct declaration *d,
			   Dwarf_Die *die)
{
	int tag = dwarf_tag(die), size = dwarf_bytesize(die);
	u64 encoding;

	if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
	    tag == DW_TAG_enumeration_type)
		add_tagged(s, text, d, die);
	else if (tag == DW_TAG_base_type && dt_die__number(die, DW_AT_encoding, &encoding) &&
		 encoding == DW_ATE_complex_float)
		dt_text__printf(text, "_Complex %s",
				size == 8  ? "float" :
				size == 16 ? "double" :
					     "long double");
	else
		add_name(s, text, die);
}

static bool is_pointer(int tag)
{
	return tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type ||
	       tag == DW_TAG_rvalue_reference_type || tag == DW_TAG_ptr_to_member_type;
}

/* Follows the type of `owner` to a plain one, and returns false if that is void. */
static bool wrap_declarator(struct speller *s, struct declaration *d, Dwarf_Die *die)
{
	bool is_after_pointer = false;

	while (dt_die__follow_own(die, DW_AT_type, die)) {
		int tag = dwarf_tag(die);

		if (++s->steps > MAX_STEPS || d->depth > DT_MAX_NESTING ||
		    d->declarator.length > UINT16_MAX) {
			s->is_cut = true;
			return false;
		}
		if (qualifier_of(tag)) {
			d->qualifiers |= qualifier_of(tag);
			continue;
		}
		if (!is_pointer(tag) && tag != DW_TAG_array_type && tag != DW_TAG_subroutine_type) {
			dt_die__follow_own(die, DW_AT_signature, die);
			return true;
		}
		if (is_after_pointer && !is_pointer(tag))
			bracket(d);
		is_after_pointer = is_pointer(tag);
		(is_after_pointer	  ? add_pointer :
		 tag == DW_TAG_array_type ? add_bounds :
					    add_parameters)(s, d, die);
	}
	return false;
}

static void declare(struct speller *s, struct dt_text *text, Dwarf_Die *owner,
		    struct declaration *d)
{
	Dwarf_Die die = *owner;
	bool has_type = wrap_declarator(s, d, &die);

	add_qualifiers(text, d->qualifiers);
	if (has_type)
		add_plain_type(s, text, d, &die);
	else
		dt_text__add(text, "void");
	if (d->vector_size)
		dt_text__printf(text, " __attribute__((vector_size(%" PRIu64 ")))", d->vector_size);
	if (d->declarator.length)
		dt_text__printf(text, " %s", d->declarator.bytes);
	dt_text__free(&d->declarator);
}

static void declare_member(struct speller *s, struct dt_text *text, const struct shape_member *m,
			   int indent, int depth)
{
	struct declaration d = { .member = &m->member->die,
				 .has_packed_type = m->has_packed_type,
				 .indent = indent,
				 .depth = depth };

	dt_text__add_printable(&d.declarator, m->member->name ? m->member->name : "");
	declare(s, text, &m->member->die, &d);
	if (m->member->bits)
		dt_text__printf(text, ":%u", m->member->bits);
	if (m->is_aligned_by_hand)
		dt_text__printf(text, " __attribute__((aligned(%" PRIu64 ")))", m->alignment);
	dt_text__add(text, ";");
}

void speller__declare(struct speller *speller, struct dt_text *text,
		      const struct shape_member *member, int indent)
{
	speller->steps = 0;
	declare_member(speller, text, member, indent, 0);
}

static bool needs_typedef(const struct speller *s, const struct shape *shape)
{
	return s->outer->kind == DT_TYPE_TYPEDEF && !dwarf_diename(&shape->body->die);
}

void speller__open(struct speller *speller, struct dt_text *text, const struct shape *shape)
{
	Dwarf_Die *die = &shape->body->die;
	const char *separator = ": ";

	dt_text__add(text, needs_typedef(speller, shape) ? "typedef " : "");
	dt_text__add(text, keyword_of(dwarf_tag(die)));
	if (dwarf_diename(die)) {
		dt_text__add_printable(text, dwarf_diename(die));
		dt_text__add(text, " ");
	}
	dt_vec_for_each(m, &shape->members) {
		if (!m->member->is_base || m->type->kind == DT_TYPE_VOID)
			continue;
		dt_text__add(text, separator);
		add_name(speller, text, &m->type->die);
		dt_text__add(text, " ");
		separator = ", ";
	}
	dt_text__add(text, "{");
}

void speller__close(struct speller *speller, struct dt_text *text, const struct shape *shape)
{
	struct dt_type *named = speller->outer;

	dt_text__add(text, "}");
	add_attributes(text, shape);
	if (needs_typedef(speller, shape)) {
		for (int i = 0;
		     i < DT_MAX_DIE_DEPTH && dt_type__target(named)->kind == DT_TYPE_TYPEDEF; i++)
			named = dt_type__target(named);
		dt_text__add(text, " ");
		dt_text__add_printable(
			text, dwarf_diename(&named->die) ? dwarf_diename(&named->die) : "");
	}
	dt_text__add(text, ";");
}

void speller__free(struct speller *speller)
{
	dt_map__free(&speller->alignments);
	dt_map__free(&speller->defined);
}
