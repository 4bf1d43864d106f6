// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Suggestions as Rust source. The debug info does not say repr(C). It lists fields as they are
 * declared, so offsets that do not rise show that a struct lacks it, and offsets that rise show
 * nothing. Either way, a new order holds only with it.
 *
 * A type is named there by where it is defined, with all its arguments and with no lifetimes:
 * `alloc::vec::Vec<&app::Item, alloc::alloc::Global>` for `Vec<&'static Item>`.
 */
#include "layout/suggestion.h"
#include "layout/syntax.h"
#include "types/member-chain.h"
#include "types/source-form.h"

/* Without Result, which many crates define anew. */
#define PRELUDE "Box Option String Vec Send Sync Unpin Fn FnMut FnOnce Iterator"
#define KEYWORDS \
	"abstract as async await become box break const continue do dyn else enum extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try type typeof unsafe unsized use virtual where while yield"

/* Rewrites the name of a type. */
struct rewriter {
	struct speller *speller;
	const char *own; /* the struct's whole name */
	const char *at;
	struct dt_text text;
	int depth;
	bool elides_lifetimes; /* as the parameters and result of a function do */
};

/* A path such as `core::cell::Cell`. */
struct rust_path {
	const char *start, *name, *end;
};

static struct rust_path read_path(const char *at)
{
	struct rust_path path = { at, at, at };

	for (;;) {
		if (skip_prefix(&path.end, "::"))
			path.name = path.end;
		else if (is_name_byte(*path.end))
			path.end++;
		else
			return path;
	}
}

static bool is_in_library(const char *path)
{
	return dt_starts_with(path, "core::") || dt_starts_with(path, "alloc::") ||
	       dt_starts_with(path, "std::");
}

static bool is_named(struct rust_path path, const char *names)
{
	DT_SCOPED char *name = dt_format("%.*s", (int)(path.end - path.name), path.name);

	return dt_is_one_of(name, names);
}

static void add_between(struct dt_text *text, const char *start, const char *end)
{
	dt_text__add_bytes(text, start, (size_t)(end - start));
}

/* The library defines most types in private modules, and exports them from the topmost one. */
static void add_library_module(struct dt_text *text, struct rust_path path)
{
	static const struct {
		const char *defined, *exported;
	} exceptions[] = { { "sync::atomic::", "sync::atomic::" },
			   { "sync::mpsc::", "sync::mpsc::" },
			   { "os::fd::", "os::fd::" },
			   { "os::unix::net::", "os::unix::net::" },
			   { "core_arch::x86", "arch::x86_64::" },
			   { "core_arch::a", "arch::aarch64::" } };
	const char *module = strstr(path.start, "::") + 2;

	if (is_named(path, PRELUDE))
		return;
	dt_text__add(text, "std::");
	for (size_t i = 0; i < DT_COUNT(exceptions); i++) {
		if (dt_starts_with(module, exceptions[i].defined)) {
			dt_text__add(text, exceptions[i].exported);
			return;
		}
	}
	if (module < path.name)
		add_between(text, module, strstr(module, "::") + 2);
}

/* As code in the struct's own module would name it. */
static void add_path(struct rewriter *r, struct rust_path path)
{
	struct rust_path own = read_path(r->own);
	size_t crate = strcspn(own.start, ":"), module = (size_t)(own.name - own.start);
	const char *rest = path.start;

	if (is_in_library(path.start)) {
		add_library_module(&r->text, path);
		rest = path.name;
	} else if (!strncmp(path.start, own.start, module)) {
		rest += module;
	} else if (!strncmp(path.start, own.start, crate + 1)) {
		dt_text__add(&r->text, "crate");
		rest += crate;
	}
	add_between(&r->text, rest, path.end);
}

static void rewrite_type(struct rewriter *r);

/* The allocator cannot be named in stable Rust. */
static bool skip_default_argument(struct rewriter *r)
{
	return skip_prefix(&r->at, ", alloc::alloc::Global") ||
	       skip_prefix(&r->at, ", std::hash::random::RandomState") ||
	       skip_prefix(&r->at, ", std::collections::hash::map::RandomState");
}

/* Takes the opening bracket and the types after it, but not the closing one. Returns their number.
 */
static unsigned int rewrite_list(struct rewriter *r, bool has_defaults)
{
	unsigned int count = 0;

	dt_text__add_bytes(&r->text, r->at++, 1);
	while (*r->at && !strchr(")>]", *r->at)) {
		if (has_defaults && skip_default_argument(r))
			continue;
		if (*r->at == ',') {
			dt_text__add_bytes(&r->text, r->at++, 1);
			continue;
		}
		rewrite_type(r);
		count++;
	}
	return count;
}

static void close_list(struct rewriter *r)
{
	if (*r->at)
		dt_text__add_bytes(&r->text, r->at++, 1);
}

/* From `<(u8, u16), Output=bool>` to `(u8, u16) -> bool`. */
static void rewrite_closure_trait(struct rewriter *r)
{
	bool elided = r->elides_lifetimes;

	r->elides_lifetimes = true;
	r->at++;
	rewrite_list(r, false);
	close_list(r);
	if (!skip_prefix(&r->at, ", Output=()") && skip_prefix(&r->at, ", Output=")) {
		dt_text__add(&r->text, " -> ");
		rewrite_type(r);
	}
	skip_prefix(&r->at, ">");
	r->elides_lifetimes = elided;
}

static void rewrite_named(struct rewriter *r)
{
	struct rust_path path = read_path(r->at);

	add_path(r, path);
	/* The struct is written without its parameters. */
	if (dt_ends_with(r->own, ">") && skip_prefix(&r->at, r->own))
		return;
	r->at = path.end;
	if (is_named(path, "fn") && *r->at == '(') {
		r->elides_lifetimes = true;
		rewrite_list(r, false);
		close_list(r);
	} else if (is_in_library(path.start) && is_named(path, "Fn FnMut FnOnce") &&
		   dt_starts_with(r->at, "<(")) {
		rewrite_closure_trait(r);
	} else if (*r->at == '<') {
		rewrite_list(r, is_in_library(path.start));
		close_list(r);
	}
}

/* Up to a comma or a closing bracket. */
static void rewrite_type(struct rewriter *r)
{
	bool elided = r->elides_lifetimes;

	r->depth++;
	while (*r->at && !strchr(",)>]", *r->at)) {
		/* Such as `{closure_env#0}`, which no source can name. */
		if (*r->at == '{' || r->depth > DT_MAX_TYPE_DEPTH) {
			r->speller->is_cut = true;
			r->at += strlen(r->at);
		} else if (is_name_byte(*r->at)) {
			rewrite_named(r);
		} else if (skip_prefix(&r->at, "->")) {
			dt_text__add(&r->text, "->");
		} else if (skip_prefix(&r->at, "&")) {
			dt_text__add(&r->text, r->elides_lifetimes ? "&" : "&'static ");
		} else if (*r->at == '(' || *r->at == '[') {
			bool is_tuple = *r->at == '(' && !dt_starts_with(r->at, "(dyn ");

			dt_text__add(&r->text,
				     rewrite_list(r, false) == 1 && is_tuple && r->at[-1] != ',' ?
					     "," :
					     "");
			close_list(r);
		} else {
			dt_text__add_bytes(&r->text, r->at++, 1);
		}
	}
	r->depth--;
	r->elides_lifetimes = elided;
}

static void add_type(struct speller *s, struct dt_text *text, struct dt_type *type, int depth)
{
	struct rewriter r = { .speller = s, .own = dt_type__scoped_name(dt_type__body(s->outer)) };

	if (type->kind == DT_TYPE_ARRAY && depth < DT_MAX_NESTING) {
		dt_text__add(text, "[");
		add_type(s, text, dt_type__target(type), depth + 1);
		dt_text__printf(text, "; %" PRIu64 "]", type->count);
		return;
	}
	r.at = type->tag ? dt_type__scoped_name(type) : dt_type__source_form(type)->name;
	if (r.at)
		rewrite_type(&r);
	s->is_cut |= !r.at || *r.at;
	dt_text__add_printable(text, dt_text__get(&r.text));
	dt_text__free(&r.text);
}

/* rustc calls all that lies between public and private protected. */
static const char *visibility_of(enum dt_access access)
{
	return access == DT_ACCESS_PUBLIC    ? "pub " :
	       access == DT_ACCESS_PROTECTED ? "pub(crate) " :
					       "";
}

static void add_identifier(struct dt_text *text, const char *name)
{
	dt_text__add(text, dt_is_one_of(name, KEYWORDS) ? "r#" : "");
	dt_text__add_printable(text, name);
}

static void open_struct(struct speller *s, struct dt_text *text, const struct abi_layout *abi)
{
	DT_SCOPED char *name = dt_format("%.*s", (int)strcspn(abi->body->tag, "<"), abi->body->tag);

	(void)s;
	if (abi->is_aligned_by_hand)
		dt_text__printf(text, "#[repr(C, align(%" PRIu64 "))]\n", abi->alignment);
	else
		dt_text__add(text, "#[repr(C)]\n");
	dt_text__printf(text, "%sstruct ", visibility_of(dt_type__source_form(abi->body)->access));
	add_identifier(text, name);
	dt_text__add(text, " {");
}

static void declare(struct speller *s, struct dt_text *text, const struct abi_member *m)
{
	dt_text__add(text, visibility_of(dt_member__form(m->owner, m->member).access));
	add_identifier(text, m->member->name);
	dt_text__add(text, ": ");
	add_type(s, text, m->type, 0);
	dt_text__add(text, ",");
}

static void pad(struct speller *s, struct dt_text *text, const char *free_name, u64 size)
{
	(void)s;
	dt_text__printf(text, "_%s: [u8; %" PRIu64 "],", free_name, size);
}

static void close_struct(struct speller *s, struct dt_text *text, const struct abi_layout *abi)
{
	(void)s;
	(void)abi;
	dt_text__add(text, "}");
}

/* A variant is a struct in the scope of its enum. The names of modules and functions are lower
 * case. */
static bool is_variant(struct rust_path path)
{
	const char *scope = path.name - strlen("::");

	while (scope > path.start && scope[-1] != ':')
		scope--;
	return *scope >= 'A' && *scope <= 'Z';
}

static bool is_unsized(struct dt_type *type)
{
	return (type->kind == DT_TYPE_ARRAY && !type->unit) ||
	       (type->tag &&
		(dt_starts_with(type->tag, "dyn ") || dt_starts_with(type->tag, "(dyn ")));
}

static const char *find_obstacle(const struct abi_layout *abi)
{
	const char *name = dt_type__scoped_name(abi->body);
	struct rust_path path = read_path(name ? name : "");

	if (!name || path.name == path.start || *abi->body->tag == '{')
		return "It is a tuple, a closure or a wide pointer, whose order the compiler chooses.";
	if (is_in_library(name) || dt_starts_with(name, "hashbrown::"))
		return "It belongs to Rust's standard library.";
	if (abi->body->kind == DT_TYPE_STRUCT &&
	    (abi->body->overlaps || (*path.end != '{' && is_variant(path))))
		return "It is an enum or a variant of one, whose order the compiler chooses.";
	dt_vec_for_each(m, &abi->members) {
		if (!m->member->name || !strcmp(m->member->name, "__0"))
			return "It is a tuple struct, so a new order would rename its fields.";
		if (is_unsized(m->type) || abi_member__end(m) > abi->size * 8)
			return "It ends in a field whose size is not fixed.";
	}
	return NULL;
}

static bool adds_padding(const struct suggestion *a)
{
	dt_vec_for_each(m, &a->members) {
		if (m->padding)
			return true;
	}
	return a->end_padding;
}

/* A slice at the end shows as one element. That gives itself away only if it passes the end. */
static bool may_end_in_slice(const struct abi_layout *abi)
{
	const struct abi_member *last = dt_vec__last(&abi->members);

	return last->width && dt_align(last->start / 8, abi->alignment) == abi->size;
}

static void add_cautions(struct suggestion *a)
{
	if (a->abi.body->is_reordered)
		dt_vec__add(
			&a->warnings,
			"rustc chose the present order, so the struct is not #[repr(C)] now. The new order holds only with that attribute.");
	else
		dt_vec__add(
			&a->warnings,
			"The new order holds only with #[repr(C)]. The debug info does not say whether the struct has that now. If it has, C code, a file format or a pointer cast may rely on the present order.");
	if (may_end_in_slice(&a->abi))
		dt_vec__add(
			&a->notes,
			dt_arena__format(
				&a->arena,
				"If %s is a slice or a str, it shows here as one element, and must stay last.",
				dt_vec__last(&a->abi.members)->member->name));
	if (adds_padding(a))
		dt_vec__add(&a->notes,
			    "Each struct expression must also set the padding, to such as [0; N].");
	if (strchr(a->abi.body->tag, '<'))
		dt_vec__add(&a->warnings, GENERIC_WARNING);
	dt_vec__add(
		&a->warnings,
		"This was made without seeing the source. It lacks lifetimes, other attributes and comments, and names the types of other crates by where they are defined, so move the fields in your own definition.");
	dt_vec__add(
		&a->warnings,
		"Fields are dropped in their declared order. A derived PartialOrd, Ord or Hash follows it too, as do formats such as bincode.");
}

const struct syntax syntax_rust = {
	.indent = "    ",
	.comment_start = "// ",
	.comment_end = "",
	.allocation_advice = "Box, Vec and Arc honour that; memory from C's malloc() does not.",
	.open = open_struct,
	.declare = declare,
	.pad = pad,
	.close = close_struct,
	.find_obstacle = find_obstacle,
	.add_cautions = add_cautions,
};
