// SPDX-License-Identifier: GPL-2.0-or-later
#include "layout/declare.h"

#include "types/member-chain.h"
#include "types/source-form.h"

#define MAX_STEPS 100000

/* A declaration grows outwards from its name, until only a plain type is left to put before it. */
struct declaration {
	struct dt_text declarator;
	unsigned int qualifiers; /* of whatever comes next */
	u64 vector_size;
	bool has_packed_type;
	struct dt_type *owner; /* of the member that it declares; NULL for a parameter */
	const struct dt_member *member;
	int indent, depth;
};

bool type_is_cxx(struct dt_type *type)
{
	return dt_type__language(dt_type__body(type))->syntax == DT_SYNTAX_CXX;
}

bool type_is_c(struct dt_type *type)
{
	return dt_type__language(dt_type__body(type))->syntax == DT_SYNTAX_C;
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

static void add_name(struct speller *s, struct dt_text *text, struct dt_type *type)
{
	const char *name = type_is_c(s->outer) ? type->tag : dt_type__scoped_name(type);

	dt_text__add_printable(text, name ? name : "");
}

static void add_pointer(struct speller *s, struct declaration *d, struct dt_type *pointer)
{
	struct dt_type *owner = dt_type__source_form(pointer)->owner;
	struct dt_text wrapped = { 0 };

	if (owner) {
		add_name(s, &wrapped, owner);
		dt_text__add(&wrapped, "::");
	}
	dt_text__add(&wrapped, pointer->flavour == DT_REFERENCE	       ? "&" :
			       pointer->flavour == DT_RVALUE_REFERENCE ? "&&" :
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

static void add_bounds(struct declaration *d, struct dt_type *array)
{
	const struct dt_source_form *form = dt_type__source_form(array);

	if (array->flavour == DT_VECTOR) {
		d->vector_size = dt_type__size(array);
		return;
	}
	for (u32 i = 0; i < form->nr_bounds; i++) {
		if (form->bounds[i] == DT_NO_BOUND)
			dt_text__add(&d->declarator, "[]");
		else
			dt_text__printf(&d->declarator, "[%" PRIu64 "]", form->bounds[i]);
	}
}

static void declare(struct speller *s, struct dt_text *text, struct dt_qualified declared,
		    struct declaration *d);

static void add_parameters(struct speller *s, struct declaration *d, struct dt_type *function)
{
	const struct dt_prototype *prototype = dt_type__prototype(function);
	const char *separator = "";

	d->qualifiers = 0;
	if (prototype->is_old_style && type_is_c(s->outer)) {
		dt_text__add(&d->declarator, "()");
		return;
	}
	dt_text__add(&d->declarator, "(");
	for (u32 i = 0; i < prototype->count; i++) {
		if (prototype->parameters[i].is_artificial)
			continue;
		dt_text__add(&d->declarator, separator);
		declare(s, &d->declarator, prototype->parameters[i].declared,
			&(struct declaration){ .depth = d->depth + 1 });
		separator = ", ";
	}
	if (prototype->is_variadic)
		dt_text__printf(&d->declarator, "%s...)", separator);
	else
		dt_text__add(&d->declarator, *separator ? ")" : "void)");
}

static bool is_before(struct dt_position a, struct dt_position b)
{
	return a.file && b.file && !strcmp(a.file, b.file) &&
	       (a.line != b.line ? a.line < b.line : a.column < b.column);
}

/* C puts a named struct at file scope even where its definition is inside another's. */
static bool is_defined_in_place(struct speller *s, const struct declaration *d,
				struct dt_type *type)
{
	if (type->is_declaration)
		return false;
	if (!type->tag)
		return true;
	return d->member && type_is_c(s->outer) && !dt_map__get(&s->defined, (uintptr_t)type) &&
	       is_before(dt_type__position(dt_type__body(s->outer)), dt_type__position(type)) &&
	       dt_type__position(type).line <= dt_member__position(d->owner, d->member).line;
}

static void add_attributes(struct dt_text *text, const struct abi_layout *abi)
{
	if (abi->is_packed)
		dt_text__add(text, " __attribute__((packed))");
	if (abi->is_aligned_by_hand)
		dt_text__printf(text, " __attribute__((aligned(%" PRIu64 ")))", abi->alignment);
}

/* Debug info has no entry for an unnamed bit-field, only the gap that it leaves. */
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

static void declare_member(struct speller *s, struct dt_text *text, const struct abi_member *m,
			   int indent, int depth);

static void add_members(struct speller *s, struct dt_text *text, const struct declaration *d,
			struct dt_type *type)
{
	struct abi_layout abi;
	u64 end = 0;

	abi_layout__read(&abi, &s->alignments, type);
	if (d->has_packed_type)
		abi_layout__pack(&abi);
	dt_text__add(text, "{\n");
	dt_vec_for_each(m, &abi.members) {
		if (!abi.body->overlaps &&
		    (abi.is_packed && m->member->bits ? end : abi_member__place(m, end)) < m->start)
			add_gap(text, end, m->start, d->indent + 1);
		add_tabs(text, d->indent + 1);
		declare_member(s, text, m, d->indent + 1, d->depth + 1);
		dt_text__add(text, "\n");
		end = DT_MAX(end, abi_member__end(m));
	}
	if (dt_align(end, abi.alignment * 8) < abi.size * 8 && (end || type_is_c(s->outer)))
		add_gap(text, abi.body->overlaps ? 0 : end, abi.size * 8, d->indent + 1);
	add_tabs(text, d->indent);
	dt_text__add(text, "}");
	add_attributes(text, &abi);
	abi_layout__free(&abi);
}

static void add_enumerators(struct dt_text *text, struct dt_type *type)
{
	const struct dt_source_form *form = dt_type__source_form(type);

	dt_text__add(text, "{");
	for (u32 i = 0; i < form->nr_enumerators; i++) {
		u64 value = form->enumerators[i].value;

		dt_text__add(text, i ? ", " : " ");
		dt_text__add_printable(text, form->enumerators[i].name);
		if (form->enumerators[i].is_signed)
			dt_text__printf(text, " = %" PRId64, (s64)value);
		else
			dt_text__printf(text, " = %" PRIu64 "%s", value, value >> 63 ? "u" : "");
	}
	dt_text__add(text, dt_type__size(type) < 4 ? " } __attribute__((packed))" : " }");
}

static const char *keyword_of(const struct dt_type *type)
{
	return type->kind == DT_TYPE_UNION ? "union " :
	       type->flavour == DT_ENUM	   ? "enum " :
					     "struct ";
}

static void add_tagged(struct speller *s, struct dt_text *text, const struct declaration *d,
		       struct dt_type *type)
{
	bool is_enum = type->flavour == DT_ENUM, is_defined = is_defined_in_place(s, d, type);

	/* In `enum { A } x, y;` the second cannot name its type. */
	if (is_enum && !s->is_brief && !type->tag && dt_map__get(&s->defined, (uintptr_t)type)) {
		if (dt_type__target(type)->kind != DT_TYPE_VOID)
			add_name(s, text, dt_type__target(type));
		else
			dt_text__add(text, "unsigned int");
		return;
	}
	if (type_is_c(s->outer) || !type->tag)
		dt_text__add(text, keyword_of(type));
	if (type->tag)
		add_name(s, text, type);
	if (!is_defined || s->is_brief) {
		dt_text__add(text, type->tag ? "" : "{...}");
		return;
	}
	dt_text__add(text, type->tag ? " " : "");
	dt_map__set(&s->defined, (uintptr_t)type, s);
	if (is_enum)
		add_enumerators(text, type);
	else
		add_members(s, text, d, type);
}

static void add_plain_type(struct speller *s, struct dt_text *text, const struct declaration *d,
			   struct dt_type *type)
{
	if (type->kind == DT_TYPE_VOID)
		dt_text__add(text, "void");
	else if (type->kind == DT_TYPE_STRUCT || type->kind == DT_TYPE_UNION ||
		 type->flavour == DT_ENUM)
		add_tagged(s, text, d, type);
	else if (type->flavour == DT_COMPLEX)
		dt_text__printf(text, "_Complex %s",
				dt_type__size(type) == 8  ? "float" :
				dt_type__size(type) == 16 ? "double" :
							    "long double");
	else
		add_name(s, text, type);
}

/* Follows the type to a plain one, which it returns. */
static struct dt_type *wrap_declarator(struct speller *s, struct declaration *d,
				       struct dt_qualified declared)
{
	for (bool is_after_pointer = false;; declared = dt_type__declared_target(declared.type)) {
		struct dt_type *type = declared.type;
		bool is_pointer =
			type->kind == DT_TYPE_POINTER || type->flavour == DT_MEMBER_POINTER;

		if (++s->steps > MAX_STEPS || d->depth > DT_MAX_NESTING ||
		    d->declarator.length > UINT16_MAX) {
			s->is_cut = true;
			return type->info->void_type;
		}
		d->qualifiers |= declared.qualifiers;
		if (!is_pointer && type->kind != DT_TYPE_ARRAY && type->kind != DT_TYPE_FUNCTION)
			return type;
		if (is_after_pointer && !is_pointer)
			bracket(d);
		is_after_pointer = is_pointer;
		if (is_pointer)
			add_pointer(s, d, type);
		else if (type->kind == DT_TYPE_ARRAY)
			add_bounds(d, type);
		else
			add_parameters(s, d, type);
	}
}

static void declare(struct speller *s, struct dt_text *text, struct dt_qualified declared,
		    struct declaration *d)
{
	struct dt_type *plain = wrap_declarator(s, d, declared);

	add_qualifiers(text, d->qualifiers);
	add_plain_type(s, text, d, plain);
	if (d->vector_size)
		dt_text__printf(text, " __attribute__((vector_size(%" PRIu64 ")))", d->vector_size);
	if (d->declarator.length)
		dt_text__printf(text, " %s", d->declarator.bytes);
	dt_text__free(&d->declarator);
}

static void declare_member(struct speller *s, struct dt_text *text, const struct abi_member *m,
			   int indent, int depth)
{
	struct declaration d = { .owner = m->owner,
				 .member = m->member,
				 .has_packed_type = m->has_packed_type,
				 .indent = indent,
				 .depth = depth };

	dt_text__add_printable(&d.declarator, m->member->name ? m->member->name : "");
	declare(s, text, dt_member__declared(m->owner, m->member), &d);
	if (m->member->bits)
		dt_text__printf(text, ":%u", m->member->bits);
	if (m->is_aligned_by_hand)
		dt_text__printf(text, " __attribute__((aligned(%" PRIu64 ")))", m->alignment);
	dt_text__add(text, ";");
}

void speller__declare(struct speller *speller, struct dt_text *text,
		      const struct abi_member *member, int indent)
{
	speller->steps = 0;
	declare_member(speller, text, member, indent, 0);
}

static bool needs_typedef(const struct speller *s, const struct abi_layout *abi)
{
	return s->outer->kind == DT_TYPE_TYPEDEF && !abi->body->tag;
}

void speller__open(struct speller *speller, struct dt_text *text, const struct abi_layout *abi)
{
	struct dt_type *type = abi->body;
	const char *separator = ": ";

	dt_text__add(text, needs_typedef(speller, abi) ? "typedef " : "");
	dt_text__add(text, keyword_of(type));
	if (type->tag) {
		dt_text__add_printable(text, type->tag);
		dt_text__add(text, " ");
	}
	dt_vec_for_each(m, &abi->members) {
		if (!m->member->is_base || m->type->kind == DT_TYPE_VOID)
			continue;
		dt_text__add(text, separator);
		add_name(speller, text, m->type);
		dt_text__add(text, " ");
		separator = ", ";
	}
	dt_text__add(text, "{");
}

void speller__close(struct speller *speller, struct dt_text *text, const struct abi_layout *abi)
{
	struct dt_type *named = speller->outer;

	dt_text__add(text, "}");
	add_attributes(text, abi);
	if (needs_typedef(speller, abi)) {
		for (int i = 0;
		     i < DT_MAX_TYPE_DEPTH && dt_type__target(named)->kind == DT_TYPE_TYPEDEF; i++)
			named = dt_type__target(named);
		dt_text__add(text, " ");
		dt_text__add_printable(text, named->tag ? named->tag : "");
	}
	dt_text__add(text, ";");
}

void speller__free(struct speller *speller)
{
	dt_map__free(&speller->alignments);
	dt_map__free(&speller->defined);
}
