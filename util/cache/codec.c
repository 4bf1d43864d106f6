// SPDX-License-Identifier: GPL-2.0-or-later
#include "cache/codec.h"

#include "types/loader.h"

enum form {
	NO_TYPE,
	VOID,
	NUMBERED,
	OF_LIBRARY, /* numbered there */
	POINTER,
	MADE_UP, /* by the model, such as a jump table */
	ADDRESS,
};

void dt_cached_object__write(struct dt_cached_object *cached, struct dt_entry_key key,
			     dt_serialiser *serialise, void *value)
{
	struct dt_codec codec = { cached, .writes = true };

	serialise(&codec, value);
	dt_cached_object__add(cached, key, &codec.out, !codec.has_addresses);
	dt_text__free(&codec.out);
}

bool dt_cached_object__read(struct dt_cached_object *cached, struct dt_entry_key key,
			    dt_serialiser *serialise, void *value)
{
	struct dt_codec codec = { .cached = cached };

	if (!dt_cached_object__find(cached, key, &codec.in))
		return false;
	serialise(&codec, value);
	return !codec.is_incomplete;
}

void dt_codec__bytes(struct dt_codec *codec, void *bytes, size_t size)
{
	const u8 *kept = codec->writes ? NULL : dt_cursor__take(&codec->in, size, 1);

	if (codec->writes)
		dt_text__add_bytes(&codec->out, bytes, size);
	else if (kept)
		memcpy(bytes, kept, size);
	else
		memset(bytes, 0, size);
}

static u8 serialise_byte(struct dt_codec *codec, u8 byte)
{
	dt_codec__plain(codec, &byte);
	return byte;
}

void dt_codec__text(struct dt_codec *codec, const char **text)
{
	bool is_there = serialise_byte(codec, codec->writes && *text);

	if (!codec->writes)
		*text = is_there ? dt_cursor__string(&codec->in) : NULL;
	else if (is_there)
		dt_text__add_bytes(&codec->out, *text, strlen(*text) + 1);
}

void dt_codec__array(struct dt_codec *codec, void *pointer_to_array, size_t count, size_t size,
		     dt_serialiser *each)
{
	char *array = NULL;

	if (codec->writes)
		memcpy(&array, pointer_to_array, sizeof(array));
	if (serialise_byte(codec, array != NULL)) {
		array = codec->writes ? array : dt_arena__alloc(&codec->cached->arena, count, size);
		dt_codec__bytes(codec, array, count * size);
	}
	if (!codec->writes)
		memcpy(pointer_to_array, &array, sizeof(array));
	for (size_t i = 0; array && each && i < count; i++)
		each(codec, array + i * size);
}

static enum form form_of(struct dt_codec *codec, struct dt_type *type, u64 *number)
{
	const struct dt_object *object = type ? type->info->object : NULL;

	if (!type || type->kind == DT_TYPE_VOID)
		return type ? VOID : NO_TYPE;
	if (!type->unit)
		return type->kind == DT_TYPE_POINTER ? POINTER : MADE_UP;
	if (!dt_cache__object(codec->cached->cache, object) ||
	    !(*number = type->info->loader->number_of(type->info, type->handle)))
		return ADDRESS;
	return object == codec->cached->object ? NUMBERED : OF_LIBRARY;
}

static struct dt_type *serialise_numbered(struct dt_codec *codec, struct dt_type *type, u64 number,
					  bool is_own)
{
	u64 stamp = type ? type->info->object->stamp : 0;
	struct dt_cached_object *cached = codec->cached;

	dt_codec__plain(codec, &number);
	if (!is_own) {
		dt_codec__plain(codec, &stamp);
		cached = dt_cache__object_stamped(cached->cache, stamp);
	}
	if (type && cached)
		dt_cached_object__note_type(cached, type, number);
	return codec->writes || !cached ? type : dt_cached_object__type(cached, number);
}

static struct dt_type *serialise_pointer(struct dt_codec *codec, struct dt_type *type)
{
	struct dt_type *target = type ? type->target : NULL;

	dt_codec__type(codec, &target);
	return codec->writes || !target ? type : dt_type__pointer_to(target);
}

static struct dt_type *serialise_made_up(struct dt_codec *codec, struct dt_type *type)
{
	u8 kind = serialise_byte(codec, type ? type->kind : 0);

	type = type ? type : dt_type__new(dt_cached_object__debuginfo(codec->cached), kind);
	dt_codec__text(codec, &type->tag);
	dt_codec__plain(codec, &type->has_size);
	dt_codec__plain(codec, &type->size);
	dt_codec__type(codec, &type->target);
	return type;
}

void dt_codec__type(struct dt_codec *codec, struct dt_type **where)
{
	struct dt_type *type = codec->writes ? *where : NULL;
	u64 number = 0;
	enum form form = serialise_byte(codec, (u8)form_of(codec, type, &number));

	if (form == VOID)
		type = dt_cached_object__debuginfo(codec->cached)->void_type;
	else if (form == NUMBERED || form == OF_LIBRARY)
		type = serialise_numbered(codec, type, number, form == NUMBERED);
	else if (form == POINTER)
		type = serialise_pointer(codec, type);
	else if (form == MADE_UP)
		type = serialise_made_up(codec, type);
	else if (form == ADDRESS)
		dt_codec__bytes(codec, &type, sizeof(void *));
	codec->has_addresses |= form == ADDRESS;
	if (!codec->writes)
		*where = type;
}
