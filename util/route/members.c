// SPDX-License-Identifier: GPL-2.0-or-later
/* Which of the structs around a place gives it its name, and which only wrap it. */
#include "lang/runtime.h"
#include "route/route.h"

#define NO_STEP DT_MAX_NESTING

/* How good a start a type is for a route. */
enum standing {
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

static enum standing judge(struct dt_type *type)
{
	struct dt_type *body = dt_type__body(type);
	const struct dt_language *language = dt_type__language(body);
	const char *name = dt_type__scoped_name(type);

	if (!name)
		return NAMELESS;
	if (has_prefix_among(name, language->wrappers) ||
	    has_prefix_among(name, dt_runtime__of(body->info->object, language)->wrappers))
		return LIBRARY;
	dt_type__members(body);
	return body->overlaps || body->nr_members == 1 || is_link(body) ? THIN : OWN;
}

static enum standing standing_of(struct dt_type *type)
{
	if (!dt_type__is_aggregate(type))
		return NAMELESS;
	type = named_type(type);
	if (!type->standing)
		type->standing = judge(type);
	return type->standing;
}

bool dt_type__only_wraps(struct dt_type *type)
{
	return standing_of(type) == LIBRARY;
}

/* The innermost struct of the user's that the path goes into. One that it ends at comes second. */
static unsigned int find_owner(const struct dt_path *path)
{
	unsigned int own = NO_STEP, thin = NO_STEP;

	for (unsigned int i = 0; i < path->depth; i++) {
		enum standing standing = standing_of(path->steps[i].type);

		if (i + 1 == path->depth && (own != NO_STEP || thin != NO_STEP))
			break;
		if (standing == OWN)
			own = i;
		else if (standing == THIN && thin == NO_STEP)
			thin = i;
	}
	return own != NO_STEP ? own : thin;
}

bool dt_path__is_named(const struct dt_path *path)
{
	return find_owner(path) != NO_STEP;
}

static void add_owner(struct dt_text *text, struct dt_type *type)
{
	const struct dt_language *language = dt_type__language(dt_type__body(type));

	dt_text__add(text, language->has_scopes || language->has_dotted_names ?
				   dt_type__scoped_name(type) :
				   dt_type__name(type));
}

/* Adds the members below a step, up to the first that only wraps. Returns whether there is one. */
static bool add_members(struct dt_text *text, const struct dt_path *path, unsigned int from)
{
	bool is_wrapped = false;

	for (unsigned int i = from; i < path->depth; i++) {
		const struct dt_step *step = &path->steps[i];

		if (i > from && !step->member && !dt_ends_with(dt_text__get(text), "[]"))
			dt_text__add(text, "[]");
		if (i > from && !is_wrapped && step->member && step->member->name) {
			dt_text__add(text, ".");
			/* Compilers add the class's name to that of its vtable pointer. */
			dt_text__add(text, dt_starts_with(step->member->name, "_vptr") ?
						   "_vptr" :
						   step->member->name);
		}
		is_wrapped |= dt_type__only_wraps(step->type);
	}
	return is_wrapped;
}

/* A struct of the user's goes by its container, unless that only holds one, as a shared pointer. */
static bool is_in_container(const struct dt_route *object, const struct dt_path *path,
			    unsigned int owner, bool is_indexed)
{
	struct dt_type *outermost = dt_type__body(path->steps[0].type);

	if (!object->in_container || object->kind < DT_ROUTE_GLOBAL || object->hole.arguments ||
	    object->others[0])
		return false;
	if (!owner || !dt_type__only_wraps(path->steps[0].type))
		return is_indexed;
	return !dt_type__is_template(outermost, dt_type__language(outermost)->shared_boxes);
}

static struct dt_route enter_owner(struct dt_debuginfo *info, struct dt_route object,
				   const struct dt_path *path, unsigned int owner, bool is_indexed)
{
	struct dt_type *type = named_type(path->steps[owner].type);
	struct dt_route route = { .kind = DT_ROUTE_MEMBER, .owner = type };
	struct dt_text text = { 0 };
	size_t start;

	if (is_in_container(&object, path, owner, is_indexed)) {
		route.kind = object.kind;
		dt_text__add(&text, object.text);
	} else {
		add_owner(&text, type);
	}
	start = text.length;
	route.wrapping = add_members(&text, path, owner) ? DT_WRAPPED : DT_UNWRAPPED;
	if (text.length == start && route.wrapping != DT_WRAPPED)
		dt_text__add(&text, ".*");
	if (!strstr(text.bytes + start, "[]") &&
	    path->offset - path->steps[owner].start < INT32_MAX)
		route.place = (u32)(1 + path->offset - path->steps[owner].start);
	route.text = dt_route__keep(info, &text);
	return route;
}

/* A link of the user's own, as in a ring, goes by the member that it was reached from. */
static bool is_reached_link(const struct dt_route *object, const struct dt_path *path)
{
	struct dt_type *type = path->steps[0].type;

	return object->kind >= DT_ROUTE_GLOBAL && standing_of(type) == THIN &&
	       is_link(dt_type__body(type));
}

struct dt_route dt_route__enter(struct dt_debuginfo *info, struct dt_route route,
				const struct dt_path *path, bool is_indexed)
{
	unsigned int owner = is_reached_link(&route, path) ? NO_STEP : find_owner(path);
	struct dt_text text = { 0 };

	if (owner != NO_STEP)
		return enter_owner(info, route, path, owner, is_indexed);
	dt_text__add(&text, route.text ? route.text : "");
	route.wrapping = is_reached_link(&route, path) || add_members(&text, path, 0) ?
				 DT_WRAPPED :
				 DT_UNWRAPPED;
	route.text = route.text ? dt_route__keep(info, &text) : NULL;
	dt_text__free(&text);
	if (route.kind == DT_ROUTE_STACK && route.text &&
	    dt_type__is(path->steps[0].type, DT_TYPE_ARRAY))
		route.kind = DT_ROUTE_LOCAL;
	if (route.hole.arguments && !route.hole.nr_loads && !route.hole.view &&
	    dt_type__is_aggregate(path->steps[0].type))
		route.hole.view = path->steps[0].type;
	return route;
}

bool dt_route__trail(struct dt_debuginfo *info, struct dt_type *header, struct dt_route *route)
{
	struct dt_text text = { 0 };

	if (standing_of(header) != OWN)
		return false;
	add_owner(&text, named_type(header));
	dt_text__add(&text, ".(trailing)[]");
	*route = (struct dt_route){ .text = dt_route__keep(info, &text),
				    .owner = named_type(header),
				    .kind = DT_ROUTE_MEMBER };
	return true;
}
