// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Suggestions as Go source. The debug info names every type almost as the source does, but with the
 * whole path of each package: `map[string]*container/list.List` for `map[string]*list.List`.
 */
#include "layout/suggestion.h"
#include "layout/syntax.h"
#include "types/source-form.h"

#define LOCAL_MARK "\u00b7" /* a type that a function declares is such as `main.entry·1` */
#define HASH_DIGITS 64	    /* that stand for the long name of a shape */

/* A name such as `container/list.List`. Both parts may be empty. */
struct qualified_name {
	const char *path, *name, *end;
	size_t path_length, name_length;
};

static struct qualified_name read_name(const char *at)
{
	struct qualified_name q = { .path = at, .name = at };

	for (; !dt_starts_with(at, LOCAL_MARK) &&
	       (is_name_byte(*at) || (*at && strchr("./-%~+", *at)));
	     at++)
		q.name = *at == '.' ? at + 1 : q.name;
	q.path_length = q.name > q.path ? (size_t)(q.name - q.path) - 1 : 0;
	q.name_length = (size_t)(at - q.name);
	q.end = at;
	return q;
}

static const char *own_name(const struct speller *s)
{
	return dt_type__body(s->outer)->tag;
}

static const char *last_element(const char *path, const char *end)
{
	const char *slash = memrchr(path, '/', (size_t)(end - path));

	return slash ? slash + 1 : path;
}

/* The debug info has no package's name. By custom, that of `x/go-yaml/v3` or `x/yaml.v3` is yaml.
 */
static void add_package(struct dt_text *text, struct qualified_name q)
{
	const char *end = q.path + q.path_length, *at = last_element(q.path, end);

	if (at > q.path && *at == 'v' && end - at > 1 &&
	    at + 1 + strspn(at + 1, "0123456789") == end) {
		end = at - 1;
		at = last_element(q.path, end);
	}
	skip_prefix(&at, "go-");
	while (at < end && is_name_byte(*at))
		dt_text__add_bytes(text, at++, 1);
	dt_text__add(text, ".");
}

/* Go 1.18 and 1.19 end each shape with the number of its parameter: `go.shape.[]int_0`. */
static size_t length_without_number(struct qualified_name q)
{
	const char *mark = memrchr(q.name, '_', q.name_length);

	return mark && mark + 1 < q.end && mark + 1 + strspn(mark + 1, "0123456789") == q.end ?
		       (size_t)(mark - q.name) :
		       q.name_length;
}

static const char *add_name(struct speller *s, struct dt_text *text, const char *at, bool has_shape)
{
	struct qualified_name q = read_name(at), own = read_name(own_name(s));

	/* An embedded field of a struct that has no name: `struct { main.node = main.node[int] }`.
	 */
	if (dt_starts_with(q.end, " = "))
		return q.end + strlen(" = ");
	s->is_cut |= has_shape && strspn(at, "0123456789abcdef") >= HASH_DIGITS;
	if (q.path_length && skip_prefix(&q.name, "_Ctype_")) {
		dt_text__add(text, "C.");
		q.name_length = (size_t)(q.end - q.name);
	} else if (q.path_length && (q.path_length != own.path_length ||
				     memcmp(q.path, own.path, q.path_length) != 0)) {
		add_package(text, q);
	}
	dt_text__add_bytes(text, q.name, has_shape ? length_without_number(q) : q.name_length);
	/* The struct is written without its parameters. */
	return *own.end == '[' && dt_starts_with(at, own.path) ? at + strlen(own.path) : q.end;
}

static const char *add_quoted(struct dt_text *text, const char *start)
{
	const char *at = start + 1;

	while (*at && *at != '"')
		at += *at == '\\' && at[1] ? 2 : 1;
	at += *at != 0;
	dt_text__add_bytes(text, start, (size_t)(at - start));
	return at;
}

static void add_type(struct speller *s, struct dt_text *text, struct dt_type *type)
{
	const char *at = type->tag ? type->tag : dt_type__source_form(type)->name;
	DT_SCOPED_TEXT spelled = { 0 };
	bool has_shape = false;

	s->is_cut |= !at;
	while (at && *at) {
		if (skip_prefix(&at, "noalg."))
			continue;
		/* Generic code is compiled for the shape of an argument: its underlying type. */
		if (skip_prefix(&at, "go.shape."))
			has_shape = true;
		else if (skip_prefix(&at, LOCAL_MARK))
			at += strspn(at, "0123456789");
		else if (*at == '"')
			at = add_quoted(&spelled, at);
		else if (is_name_byte(*at))
			at = add_name(s, &spelled, at, has_shape);
		else
			dt_text__add_bytes(&spelled, at++, 1);
	}
	dt_text__add_printable(text, dt_text__get(&spelled));
}

static const char *name_of(const struct abi_member *m)
{
	return m->member->name ? m->member->name : "_";
}

static bool is_embedded(const struct abi_member *m)
{
	return dt_member__form(m->owner, m->member).is_embedded;
}

static void open_struct(struct speller *s, struct dt_text *text, const struct abi_layout *abi)
{
	struct qualified_name own = read_name(own_name(s));
	DT_SCOPED char *name = dt_format("%.*s", (int)own.name_length, own.name);

	dt_vec_for_each(m, &abi->members)
		s->name_width = DT_MAX(s->name_width, is_embedded(m) ? 0 : strlen(name_of(m)));
	dt_text__add(text, "type ");
	dt_text__add_printable(text, name);
	dt_text__add(text, " struct {");
}

static void add_field_name(const struct speller *s, struct dt_text *text, const char *name)
{
	size_t start = text->length;

	dt_text__add_printable(text, name);
	dt_text__pad(text, start + s->name_width);
	dt_text__add(text, " ");
}

static void declare(struct speller *s, struct dt_text *text, const struct abi_member *m)
{
	DT_SCOPED_TEXT type = { 0 };
	struct qualified_name q;
	bool is_pointer;

	add_type(s, &type, m->type);
	is_pointer = *dt_text__get(&type) == '*';
	q = read_name(dt_text__get(&type) + is_pointer);
	if (!is_embedded(m)) {
		add_field_name(s, text, name_of(m));
	} else if (q.name_length != strlen(name_of(m)) || !dt_starts_with(q.name, name_of(m))) {
		/* It is embedded through an alias, of which only the field's name is left. */
		dt_text__add(text, is_pointer ? "*" : "");
		dt_text__add_printable(text, name_of(m));
		return;
	}
	dt_text__add(text, dt_text__get(&type));
}

static void pad(struct speller *s, struct dt_text *text, const char *free_name, u64 size)
{
	(void)free_name;
	add_field_name(s, text, "_");
	dt_text__printf(text, "[%" PRIu64 "]byte", size);
}

static void close_struct(struct speller *s, struct dt_text *text, const struct abi_layout *abi)
{
	(void)s;
	(void)abi;
	dt_text__add(text, "}");
}

static bool is_under(struct qualified_name q, const char *folders)
{
	DT_SCOPED char *first =
		dt_format("%.*s", (int)DT_MIN(strcspn(q.path, "/"), q.path_length), q.path);

	return dt_is_one_of(first, folders);
}

static const char *find_obstacle(const struct abi_layout *abi)
{
	struct qualified_name q = read_name(abi->body->tag ? abi->body->tag : "");

	if (!q.path_length || dt_type__source_form(abi->body)->is_built_in ||
	    dt_starts_with(q.path, "noalg.") || dt_starts_with(q.path, "go.shape.") ||
	    dt_starts_with(q.path, "map."))
		return "It has no name in the source, or is how Go keeps a slice, string, map, channel or closure.";
	if (is_under(q, "runtime internal reflect sync"))
		return "It belongs to Go's runtime.";
	if (dt_starts_with(q.name, "_Ctype_"))
		return "cgo made it from a struct of C, which sets its order.";
	dt_vec_for_each(m, &abi->members) {
		if (m->type->tag && !strcmp(m->type->tag, "structs.HostLayout"))
			return "It has a structs.HostLayout, so code outside Go relies on its layout.";
	}
	return NULL;
}

/* `Name [0]byte` at the end may stand for the bytes that follow the struct. */
static bool may_be_open(const struct abi_member *m)
{
	return dt_type__is(m->type, DT_TYPE_ARRAY) && strcmp(name_of(m), "_") != 0;
}

/*
 * A last field of no size is followed by a byte, so that its address is not that of the next
 * object. At the front it costs nothing.
 */
static void adapt(struct abi_layout *abi)
{
	struct abi_member *members = abi->members.at, *last = dt_vec__last(&abi->members);

	for (size_t i = 1; i < abi->members.count && !last->width && !may_be_open(last); i++) {
		struct abi_member moved = *last;

		memmove(members + 1, members, (abi->members.count - 1) * sizeof(*members));
		members[0] = moved;
		members[0].start = 0;
	}
	abi->has_end_byte = !last->width;
}

static void add_cautions(struct suggestion *a)
{
	if (*read_name(a->abi.body->tag).end == '[')
		dt_vec__add(&a->warnings, GENERIC_WARNING);
	dt_vec__add(
		&a->warnings,
		"This was made without seeing the source. It lacks struct tags and comments, and names packages by their paths, so move the fields in your own definition.");
	dt_vec__add(
		&a->warnings,
		"These rely on the order: literals without keys, conversions to another struct type, encoding/binary, reflection by index, cgo, assembly and unsafe. So do 64-bit atomics on 32-bit machines, and the order of the keys that encoding/json writes.");
}

const struct syntax syntax_go = {
	.indent = "\t",
	.comment_start = "// ",
	.comment_end = "",
	.open = open_struct,
	.declare = declare,
	.pad = pad,
	.close = close_struct,
	.find_obstacle = find_obstacle,
	.adapt = adapt,
	.add_cautions = add_cautions,
};
