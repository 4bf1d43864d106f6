// SPDX-License-Identifier: GPL-2.0-or-later
/* Which of the structs around a place gives it its name, and which only wrap it. */
#include "path/path.h"
#include "runtime/runtime.h"

#define NO_STEP DT_MAX_NESTING
#define MAX_BASES 8

/* How good a start a type is for a path. */
enum wrapper_kind {
	UNJUDGED,
	NAMELESS,
	LIBRARY, /* it only wraps, and its members mean nothing to the user */
	THIN, /* the user's, but it says less than what holds it: a union, a link, a lone member */
	OWN,
};

/* A struct with no tag goes by the typedef that is nearest to it. */
static struct dt_type *named_type(struct dt_type *type)
{
	struct dt_type *body = dt_type__body(type);

	while (!body->tag && type != body && dt_type__target(type) != body)
		type = dt_type__target(type);
	return body->tag ? body : type;
}

static bool has_prefix_among(const char *name, const char *prefixes)
{
	for (const char *at = prefixes; at && *at; at += strspn(at, " ")) {
		size_t length = strcspn(at, " ");

		if (at[length - 1] == '*' ? !strncmp(name, at, length - 1) :
					    !strncmp(name, at, length) && !name[length])
			return true;
		at += length;
	}
	return false;
}

static bool is_link(struct dt_type *body)
{
	struct dt_member *members = dt_type__members(body);

	for (u32 i = 0; i < body->nr_members; i++) {
		struct dt_type *type = dt_type__body(dt_member__type(body, &members[i]));

		if (type->kind != DT_TYPE_POINTER || !dt_type__same(dt_type__target(type), body))
			return false;
	}
	return true;
}

struct buffer {
	struct dt_type *element; /* that its pointers lead to */
	bool has_subscript, has_more;
};

static void survey_buffer(struct dt_type *body, struct buffer *buffer, int depth)
{
	struct dt_member *members = dt_type__members(body);

	buffer->has_subscript |= body->has_subscript;
	buffer->has_more |= depth == MAX_BASES;
	for (u32 i = 0; i < body->nr_members && !buffer->has_more; i++) {
		struct dt_type *type = dt_type__body(dt_member__type(body, &members[i]));

		if (members[i].is_base) {
			survey_buffer(type, buffer, depth + 1);
		} else if (type->kind == DT_TYPE_POINTER) {
			buffer->has_more = buffer->element &&
					   !dt_type__same(buffer->element, dt_type__target(type));
			buffer->element = dt_type__target(type);
		} else {
			buffer->has_more = type->kind == DT_TYPE_SCALAR ? type->is_float :
									  dt_type__size(type) > 1;
		}
	}
}

/* A class that is indexed like an array, and has only pointers into one buffer and its sizes. */
static bool only_holds_buffer(struct dt_type *body)
{
	struct buffer buffer = { 0 };

	if (dt_type__language(body)->has_classes)
		survey_buffer(body, &buffer, 0);
	return buffer.has_subscript && buffer.element && !buffer.has_more;
}

static enum wrapper_kind judge(struct dt_type *type)
{
	struct dt_type *body = dt_type__body(type);
	const struct dt_language *language = dt_type__language(body);
	const char *name = dt_type__scoped_name(type);

	/* Go names a struct that has no name by its whole declaration. */
	if (!name || dt_starts_with(name, "struct {"))
		return NAMELESS;
	if (has_prefix_among(name, language->wrappers) ||
	    has_prefix_among(name, dt_runtime__of(body->info->object, language)->wrappers) ||
	    only_holds_buffer(body))
		return LIBRARY;
	dt_type__members(body);
	return body->overlaps || body->nr_members == 1 || is_link(body) ? THIN : OWN;
}

static enum wrapper_kind wrapper_kind_of(struct dt_type *type)
{
	if (!dt_type__is_aggregate(type))
		return NAMELESS;
	type = named_type(type);
	if (!type->wrapper_kind)
		type->wrapper_kind = judge(type);
	return type->wrapper_kind;
}

bool dt_type__only_wraps(struct dt_type *type)
{
	return wrapper_kind_of(type) == LIBRARY;
}

/* The innermost struct of the user's that the chain goes into. One that it ends at comes second. */
static unsigned int find_owner(const struct dt_member_chain *chain)
{
	unsigned int own = NO_STEP, thin = NO_STEP;
	enum wrapper_kind wrapper_kind = NAMELESS;

	for (unsigned int i = 0; i < chain->depth; i++) {
		const struct dt_member *member = chain->steps[i].member;

		/* A container's base class is part of it. */
		if (wrapper_kind != LIBRARY || !member || !member->is_base)
			wrapper_kind = wrapper_kind_of(chain->steps[i].type);
		if (i + 1 == chain->depth && (own != NO_STEP || thin != NO_STEP))
			break;
		if (wrapper_kind == OWN)
			own = i;
		else if (wrapper_kind == THIN && thin == NO_STEP)
			thin = i;
	}
	return own != NO_STEP ? own : thin;
}

bool dt_member_chain__is_named(const struct dt_member_chain *chain)
{
	return find_owner(chain) != NO_STEP;
}

static void add_owner(struct dt_text *text, struct dt_type *type)
{
	const struct dt_language *language = dt_type__language(dt_type__body(type));

	dt_text__add(text, language->has_scopes || language->has_dotted_names ?
				   dt_type__scoped_name(type) :
				   dt_type__name(type));
}

/* A map or a channel is a pointer, to what is in other languages the container itself. */
static bool is_go_map(struct dt_type *type)
{
	struct dt_type *body = dt_type__body(type),
		       *target = body->kind == DT_TYPE_POINTER &&
						 dt_type__language(body)->has_runtime_types ?
					 dt_type__target(body) :
					 NULL;

	return target && dt_type__only_wraps(target);
}

/* Adds the members below a step, up to the first that only wraps. Returns whether there is one. */
static bool add_members(struct dt_text *text, const struct dt_member_chain *chain,
			unsigned int from)
{
	bool is_wrapped = false;

	for (unsigned int i = from; i < chain->depth; i++) {
		const struct dt_step *step = &chain->steps[i];

		if (i > from && !step->member && !dt_ends_with(dt_text__get(text), "[]"))
			dt_text__add(text, "[]");
		if (i > from && !is_wrapped && step->member && step->member->name) {
			dt_text__add(text, ".");
			/* Compilers add the class's name to that of its vtable pointer. */
			dt_text__add(text, dt_starts_with(step->member->name, "_vptr") ?
						   "_vptr" :
						   step->member->name);
		}
		is_wrapped |= dt_type__only_wraps(step->type) || is_go_map(step->type);
	}
	return is_wrapped;
}

/* A struct of the user's goes by its container, unless that only holds one, as a shared pointer. */
static bool is_in_container(const struct dt_path *object, const struct dt_member_chain *chain,
			    unsigned int owner, bool is_indexed)
{
	struct dt_type *outermost = dt_type__body(chain->steps[0].type);

	if (!object->in_container || object->kind < DT_PATH_GLOBAL || object->root.arguments ||
	    object->others[0])
		return false;
	if (!owner || !dt_type__only_wraps(chain->steps[0].type))
		return is_indexed;
	return !dt_type__is_template(outermost, dt_type__language(outermost)->shared_boxes);
}

static struct dt_path enter_owner(struct dt_debuginfo *info, struct dt_path object,
				  const struct dt_member_chain *chain, unsigned int owner,
				  bool is_indexed)
{
	struct dt_type *type = named_type(chain->steps[owner].type);
	struct dt_path path = { .kind = DT_PATH_MEMBER, .owner = type };
	struct dt_text text = { 0 };
	size_t start;

	if (is_in_container(&object, chain, owner, is_indexed)) {
		path.kind = object.kind;
		dt_text__add(&text, object.text);
	} else {
		add_owner(&text, type);
	}
	start = text.length;
	path.wrapping = add_members(&text, chain, owner) ? DT_WRAPPED : DT_UNWRAPPED;
	if (text.length == start && path.wrapping != DT_WRAPPED)
		dt_text__add(&text, ".*");
	if (!strstr(text.bytes + start, "[]") &&
	    chain->offset - chain->steps[owner].start < INT32_MAX)
		path.owner_offset = (u32)(1 + chain->offset - chain->steps[owner].start);
	path.text = dt_path__keep(info, &text);
	return path;
}

/* A link of the user's own, as in a ring, goes by the member that it was reached from. */
static bool is_reached_link(const struct dt_path *object, const struct dt_member_chain *chain)
{
	struct dt_type *type = chain->steps[0].type;

	return object->kind >= DT_PATH_GLOBAL && wrapper_kind_of(type) == THIN &&
	       is_link(dt_type__body(type));
}

/* As the buckets of a hash table do. */
static bool leads_to_node(const struct dt_member_chain *chain)
{
	struct dt_type *type = dt_type__body(dt_member_chain__leaf(chain)->type);

	return type->kind == DT_TYPE_POINTER && dt_type__only_wraps(dt_type__target(type));
}

struct dt_path dt_path__enter(struct dt_debuginfo *info, struct dt_path path,
			      const struct dt_member_chain *chain, bool is_indexed)
{
	unsigned int owner = is_reached_link(&path, chain) ? NO_STEP : find_owner(chain);
	struct dt_text text = { 0 };

	if (owner != NO_STEP)
		return enter_owner(info, path, chain, owner, is_indexed);
	dt_text__add(&text, path.text ? path.text : "");
	path.wrapping = is_reached_link(&path, chain) || add_members(&text, chain, 0) ||
					(path.in_container && leads_to_node(chain)) ?
				DT_WRAPPED :
				DT_UNWRAPPED;
	path.text = path.text ? dt_path__keep(info, &text) : NULL;
	dt_text__free(&text);
	if (path.kind == DT_PATH_STACK && path.text &&
	    dt_type__is(chain->steps[0].type, DT_TYPE_ARRAY))
		path.kind = DT_PATH_LOCAL;
	if (path.root.arguments && !path.root.nr_loads && !path.root.view &&
	    dt_type__is_aggregate(chain->steps[0].type))
		path.root.view = chain->steps[0].type;
	return path;
}

bool dt_path__trail(struct dt_debuginfo *info, struct dt_type *header, struct dt_path *path)
{
	struct dt_text text = { 0 };

	if (wrapper_kind_of(header) != OWN)
		return false;
	add_owner(&text, named_type(header));
	dt_text__add(&text, ".(trailing)[]");
	*path = (struct dt_path){ .text = dt_path__keep(info, &text),
				  .owner = named_type(header),
				  .kind = DT_PATH_MEMBER };
	return true;
}
