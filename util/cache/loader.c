// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A loader that answers from the cache, and first puts there what the object's own loader says. Its
 * handles hold that loader's numbers. It implements only the callbacks that the views use.
 */
#include "types/loader.h"
#include "cache/codec.h"

/* What a row is asked about, and where its result goes. */
struct request {
	u64 number;
	void *result;
	const char *name;
	/* Set only if the cached object lacks the entry, and the reader has the debug info. */
	struct dt_debuginfo *reader;
	struct dt_type *type; /* the reader's, if it is at hand */
};

static u64 number_in(struct dt_handle handle)
{
	return (uintptr_t)handle.entry;
}

static struct dt_handle handle_with(u64 number)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	return (struct dt_handle){ (void *)(uintptr_t)number, NULL };
}

static struct dt_handle real_handle(const struct request *r)
{
	return r->reader->loader->handle_of(r->reader, r->number);
}

static struct dt_type *real_type(const struct request *r)
{
	return r->type ? r->type : r->reader->loader->type_at(r->reader, real_handle(r));
}

/* `serialise` asks the reader if the request has one, and then serialises the result. */
static void ask(struct dt_debuginfo *info, enum dt_entry_kind kind, dt_serialiser *serialise,
		struct request request)
{
	struct dt_entry_key key = dt_entry_key(kind, request.number);
	struct dt_cached_object *cached = info->state;

	if (dt_cached_object__read(cached, key, serialise, &request))
		return;
	request.reader =
		dt_cached_object__reader(cached)->loader ? dt_cached_object__reader(cached) : NULL;
	dt_cached_object__write(cached, key, serialise, &request);
	request.reader = NULL;
	dt_cached_object__read(cached, key, serialise, &request);
}

static void ask_of_type(struct dt_type *type, enum dt_entry_kind kind, dt_serialiser *serialise,
			void *result)
{
	ask(type->info, kind, serialise,
	    (struct request){ number_in(type->handle), .result = result });
}

static void serialise_unit(struct dt_codec *codec, struct dt_unit **where)
{
	struct dt_unit unit = codec->writes && *where ? **where : (struct dt_unit){ 0 };
	u8 language = dt_language__number(unit.language);
	u64 key;

	dt_codec__plain(codec, &unit);
	dt_codec__plain(codec, &language);
	EVERY_MEMBER(struct dt_unit, &unit, NOT_KEPT(info), NOT_KEPT(language), TEXT(name),
		     NOT_KEPT(has_no_twins), PLAIN(lists_all_holders), PLAIN(states_atomics),
		     PLAIN(states_alignments), PLAIN(describes_variables), NOT_KEPT(missing_file),
		     PLAIN(types), NOT_KEPT(headers));
	if (codec->writes)
		return;
	unit.info = codec->cached->info;
	unit.language = dt_language__numbered(language);
	unit.has_no_twins = false; /* units of one name are one here */
	unit.headers = NULL;
	unit.missing_file = NULL;
	key = dt_hash_text(language * 2u + unit.states_atomics, unit.name ? unit.name : "");
	*where = dt_map__get(&codec->cached->units, key);
	if (!*where) {
		*where = dt_arena__copy(&codec->cached->arena, &unit, 1, sizeof(unit));
		dt_map__set(&codec->cached->units, key, *where);
	}
}

static void serialise_type(struct dt_codec *codec, void *request)
{
	struct request *r = request;
	struct dt_type *type = r->reader ? real_type(r) : r->result;

	EVERY_MEMBER(struct dt_type, type, NOT_KEPT(info), STRUCT(unit, serialise_unit),
		     NOT_KEPT(handle), TEXT(tag), COPIED(kind), COPIED(flavour), COPIED(is_float),
		     COPIED(is_declaration), NOT_KEPT(is_storage), COPIED(overlaps),
		     NOT_KEPT(has_subscript), NOT_KEPT(is_reordered), COPIED(count),
		     COPIED(has_size), NOT_KEPT(has_members), NOT_KEPT(target_qualifiers),
		     NOT_KEPT(wrapper_kind), NOT_KEPT(nr_members), COPIED(size), COPIED(identity),
		     NOT_KEPT(target), NOT_KEPT(body), NOT_KEPT(pointer), NOT_KEPT(members),
		     NOT_KEPT(name), TEXT(scoped_name), { NOT_KEPT(prototype) }, NOT_KEPT(form));
}

struct dt_type *dt_cached_object__type(struct dt_cached_object *cached, u64 number)
{
	struct dt_type *type = dt_map__get(&cached->types, number);

	if (!type) {
		type = dt_type__new(dt_cached_object__debuginfo(cached), DT_TYPE_VOID);
		type->handle = handle_with(number);
		ask_of_type(type, DT_ENTRY_TYPE, serialise_type, type);
		type->body = type->kind == DT_TYPE_TYPEDEF ? NULL : type;
		dt_map__set(&cached->types, number, type);
	}
	return type;
}

static void serialise_qualified(struct dt_codec *codec, struct dt_qualified *qualified)
{
	EVERY_MEMBER(struct dt_qualified, qualified, TYPE(type), COPIED(qualifiers));
}

static void serialise_target(struct dt_codec *codec, void *request)
{
	struct request *r = request;

	if (r->reader)
		*(struct dt_qualified *)r->result = r->reader->loader->target(real_type(r));
	serialise_qualified(codec, r->result);
}

void dt_cached_object__note_type(struct dt_cached_object *cached, struct dt_type *type, u64 number)
{
	struct request request = { number, &(struct dt_qualified){ 0 }, .reader = type->info,
				   .type = type };
	struct dt_cursor bytes;

	if (dt_cached_object__find(cached, dt_entry_key(DT_ENTRY_TYPE, number), &bytes))
		return;
	dt_cached_object__write(cached, dt_entry_key(DT_ENTRY_TYPE, number), serialise_type,
				&request);
	/* One that has its body is not in an endless chain. */
	if (type->kind == DT_TYPE_TYPEDEF && type->body && type->body->kind != DT_TYPE_VOID)
		dt_cached_object__write(cached, dt_entry_key(DT_ENTRY_TARGET, number),
					serialise_target, &request);
}

static struct dt_qualified target(struct dt_type *type)
{
	struct dt_qualified found = { type->info->void_type, 0 };

	ask_of_type(type, DT_ENTRY_TARGET, serialise_target, &found);
	return found;
}

struct listed_members {
	struct dt_member *at;
	size_t count;
	bool overlaps, has_subscript;
};

static void serialise_member(struct dt_codec *codec, void *member)
{
	EVERY_MEMBER(struct dt_member, member, PLAIN(offset), TEXT(name), TYPE(type),
		     owner->handle /* a number */, PLAIN(bits), PLAIN(first_bit), PLAIN(is_base),
		     PLAIN(role), PLAIN(case_value));
}

static void serialise_members(struct dt_codec *codec, void *request)
{
	struct request *r = request;
	struct listed_members *listed = r->result;
	DT_SCOPED dt_member_list real = { 0 };

	if (r->reader) {
		r->reader->loader->members(real_type(r), &real);
		dt_vec_for_each(member, &real)
			member->handle = handle_with(
				r->reader->loader->number_of(r->reader, member->handle));
		*listed = (struct listed_members){ real.at, real.count, real_type(r)->overlaps,
						   real_type(r)->has_subscript };
	}
	dt_codec__plain(codec, listed);
	dt_codec__array(codec, &listed->at, listed->count, sizeof(*listed->at), serialise_member);
}

static void members(struct dt_type *body, dt_member_list *all)
{
	struct listed_members listed = { 0 };

	ask_of_type(body, DT_ENTRY_MEMBERS, serialise_members, &listed);
	body->overlaps |= listed.overlaps;
	body->has_subscript = listed.has_subscript;
	for (size_t i = 0; i < listed.count; i++)
		dt_vec__add(all, listed.at[i]);
}

static void serialise_member_type(struct dt_codec *codec, void *request)
{
	struct request *r = request;

	if (r->reader)
		*(struct dt_qualified *)r->result =
			r->reader->loader->member_type(r->reader, real_handle(r));
	serialise_qualified(codec, r->result);
}

static struct dt_qualified member_type(struct dt_debuginfo *info, struct dt_handle member)
{
	struct dt_qualified found = { info->void_type, 0 };

	ask(info, DT_ENTRY_MEMBER_TYPE, serialise_member_type,
	    (struct request){ number_in(member), .result = &found });
	return found;
}

static void serialise_member_form(struct dt_codec *codec, void *request)
{
	struct request *r = request;

	if (r->reader)
		r->reader->loader->member_form(r->reader, real_handle(r), r->result);
	EVERY_MEMBER(struct dt_member_form, r->result, COPIED(alignment), COPIED(access),
		     COPIED(is_artificial), COPIED(is_embedded));
}

static void member_form(struct dt_debuginfo *info, struct dt_handle member,
			struct dt_member_form *form)
{
	ask(info, DT_ENTRY_MEMBER_FORM, serialise_member_form,
	    (struct request){ number_in(member), .result = form });
}

static void serialise_definition(struct dt_codec *codec, void *request)
{
	struct request *r = request;

	if (r->reader)
		*(struct dt_type **)r->result = r->reader->loader->definition(r->reader, r->name);
	dt_codec__type(codec, r->result);
}

static struct dt_type *definition(struct dt_debuginfo *info, const char *name)
{
	struct dt_type *found = NULL;

	ask(info, DT_ENTRY_DEFINITION, serialise_definition,
	    (struct request){ dt_hash_text(0, name), &found, .name = name });
	return found;
}

static void serialise_argument(struct dt_codec *codec, void *request)
{
	struct request *r = request;

	if (r->reader)
		*(struct dt_type **)r->result = dt_type__argument(real_type(r));
	dt_codec__type(codec, r->result);
}

static struct dt_type *argument(struct dt_type *body)
{
	struct dt_type *found = NULL;

	ask_of_type(body, DT_ENTRY_ARGUMENT, serialise_argument, &found);
	return found;
}

static void serialise_scoped_name(struct dt_codec *codec, void *request)
{
	struct request *r = request;

	if (r->reader)
		*(const char **)r->result = dt_type__scoped_name(real_type(r));
	dt_codec__text(codec, r->result);
}

static const char *scoped_name(struct dt_type *type)
{
	const char *name = type->tag;

	ask_of_type(type, DT_ENTRY_SCOPED_NAME, serialise_scoped_name, &name);
	return name;
}

static void serialise_parameter(struct dt_codec *codec, void *parameter)
{
	EVERY_MEMBER(struct dt_parameter, parameter, TEXT(name),
		     STRUCT(declared, serialise_qualified), PLAIN(is_artificial));
}

static void serialise_prototype(struct dt_codec *codec, void *request)
{
	struct request *r = request;
	struct dt_prototype *prototype = r->result;

	if (r->reader)
		*prototype = *dt_type__prototype(real_type(r));
	dt_codec__plain(codec, prototype);
	EVERY_MEMBER(struct dt_prototype, prototype,
		     ARRAY(parameters, owner->count, serialise_parameter), PLAIN(count),
		     PLAIN(nr_listed), PLAIN(is_variadic), PLAIN(is_old_style), PLAIN(is_external),
		     PLAIN(is_irregular), PLAIN(never_returns));
}

static void prototype(struct dt_type *function, struct dt_prototype *result)
{
	ask_of_type(function, DT_ENTRY_PROTOTYPE, serialise_prototype, result);
}

static void serialise_enumerator(struct dt_codec *codec, void *enumerator)
{
	EVERY_MEMBER(struct dt_enumerator, enumerator, TEXT(name), PLAIN(value), PLAIN(is_signed));
}

static void serialise_source_form(struct dt_codec *codec, void *request)
{
	struct request *r = request;
	struct dt_source_form *form = r->result;

	if (r->reader)
		*form = *dt_type__source_form(real_type(r));
	dt_codec__plain(codec, form);
	EVERY_MEMBER(struct dt_source_form, form, PLAIN(alignment),
		     ARRAY(bounds, owner->nr_bounds, NULL),
		     ARRAY(enumerators, owner->nr_enumerators, serialise_enumerator),
		     PLAIN(nr_bounds), PLAIN(nr_enumerators), TYPE(owner), TEXT(name),
		     PLAIN(access), PLAIN(is_built_in));
}

static void source_form(struct dt_type *type, struct dt_source_form *form)
{
	ask_of_type(type, DT_ENTRY_SOURCE_FORM, serialise_source_form, form);
}

static void serialise_entry(struct dt_codec *codec, void *entry)
{
	EVERY_MEMBER(struct dt_vtable_entry, entry, PLAIN(offset), TYPE(type));
}

static void serialise_class(struct dt_codec *codec, void *request)
{
	struct request *r = request;
	struct dt_class *class = r->result;

	if (r->reader)
		r->reader->loader->class(real_type(r), class);
	dt_codec__plain(codec, &class->nr_entries);
	EVERY_MEMBER(struct dt_class, class, ARRAY(entries, owner->nr_entries, serialise_entry),
		     PLAIN(nr_entries), COPIED(passing), NOT_KEPT(has_sought_base),
		     NOT_KEPT(virtual_base));
}

static void class(struct dt_type *body, struct dt_class *result)
{
	ask_of_type(body, DT_ENTRY_CLASS, serialise_class, result);
}

static void serialise_file(struct dt_codec *codec, void *position)
{
	EVERY_MEMBER(struct dt_position, position, TEXT(file), TEXT(folder),
		     ARRAY(md5, DT_MD5_SIZE, NULL), PLAIN(line), PLAIN(column));
}

static void serialise_position(struct dt_codec *codec, void *request)
{
	struct request *r = request;
	struct dt_position *found = r->result;

	if (r->reader)
		*found = r->reader->loader->position(r->reader, real_handle(r));
	dt_codec__plain(codec, found);
	serialise_file(codec, found);
}

static struct dt_position position(struct dt_debuginfo *info, struct dt_handle handle)
{
	struct dt_position found = { 0 };

	ask(info, DT_ENTRY_POSITION, serialise_position,
	    (struct request){ number_in(handle), .result = &found });
	return found;
}

static void serialise_line(struct dt_codec *codec, void *request)
{
	struct request *r = request;
	struct dt_position *found = r->result;

	if (r->reader)
		*found = dt_debuginfo__position_of_code(r->reader, r->number);
	dt_codec__plain(codec, found);
	serialise_file(codec, found);
}

static struct dt_position position_of_code(struct dt_debuginfo *info, u64 address)
{
	struct dt_position found = { 0 };

	ask(info, DT_ENTRY_LINE, serialise_line, (struct request){ address, .result = &found });
	return found;
}

static void serialise_inlined_call(struct dt_codec *codec, void *call)
{
	EVERY_MEMBER(struct dt_inlined_call, call, TEXT(name), STRUCT(position, serialise_file),
		     PLAIN(size), PLAIN(start));
}

static void serialise_inlined_calls(struct dt_codec *codec, void *request)
{
	struct request *r = request;
	dt_inlined_calls real = { 0 }, *calls = r->result;

	if (r->reader)
		r->reader->loader->inlined_calls(r->reader, r->number, &real);
	dt_codec__plain(codec, &real.count);
	dt_codec__array(codec, &real.at, real.count, sizeof(*real.at), serialise_inlined_call);
	for (size_t i = 0; !codec->writes && real.at && i < real.count; i++)
		dt_vec__add(calls, real.at[i]);
	if (codec->writes)
		dt_vec__free(&real);
}

static void inlined_calls(struct dt_debuginfo *info, u64 address, dt_inlined_calls *calls)
{
	ask(info, DT_ENTRY_INLINED_CALLS, serialise_inlined_calls,
	    (struct request){ address, .result = calls });
}

static bool open_cached(struct dt_debuginfo *info, void *cached)
{
	info->state = cached;
	return true;
}

static void close_cached(struct dt_debuginfo *info)
{
	info->state = NULL;
}

const struct dt_loader dt_cache_loader = {
	.open = open_cached,
	.close = close_cached,
	.target = target,
	.members = members,
	.member_type = member_type,
	.definition = definition,
	.prototype = prototype,
	.source_form = source_form,
	.scoped_name = scoped_name,
	.argument = argument,
	.class = class,
	.member_form = member_form,
	.position = position,
	.position_of_code = position_of_code,
	.inlined_calls = inlined_calls,
};
