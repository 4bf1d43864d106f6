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

void dt_shelf__write(struct dt_shelf *shelf, struct dt_entry_key key, dt_passer *pass, void *value)
{
	struct dt_codec codec = { shelf, .writes = true };

	pass(&codec, value);
	dt_shelf__add(shelf, key, &codec.out, !codec.has_addresses);
	dt_text__free(&codec.out);
}

bool dt_shelf__read(struct dt_shelf *shelf, struct dt_entry_key key, dt_passer *pass, void *value)
{
	struct dt_codec codec = { .shelf = shelf };

	if (!dt_shelf__find(shelf, key, &codec.in))
		return false;
	pass(&codec, value);
	return true;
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

static u8 pass_byte(struct dt_codec *codec, u8 byte)
{
	dt_codec__plain(codec, &byte);
	return byte;
}

void dt_codec__text(struct dt_codec *codec, const char **text)
{
	bool is_there = pass_byte(codec, codec->writes && *text);

	if (!codec->writes)
		*text = is_there ? dt_cursor__string(&codec->in) : NULL;
	else if (is_there)
		dt_text__add_bytes(&codec->out, *text, strlen(*text) + 1);
}

void *dt_codec__array(struct dt_codec *codec, void *pointer_to_array, size_t count, size_t size)
{
	void *array = NULL;

	if (codec->writes)
		memcpy(&array, pointer_to_array, sizeof(array));
	if (pass_byte(codec, array != NULL)) {
		array = codec->writes ? array : dt_arena__alloc(&codec->shelf->arena, count, size);
		dt_codec__bytes(codec, array, count * size);
	}
	if (!codec->writes)
		memcpy(pointer_to_array, &array, sizeof(array));
	return array;
}

static enum form form_of(struct dt_codec *codec, struct dt_type *type, u64 *number)
{
	const struct dt_object *object = type ? type->info->object : NULL;

	if (!type || type->kind == DT_TYPE_VOID)
		return type ? VOID : NO_TYPE;
	if (!type->unit)
		return type->kind == DT_TYPE_POINTER ? POINTER : MADE_UP;
	if (!dt_cache__shelf(codec->shelf->cache, object) ||
	    !(*number = type->info->loader->number_of(type->info, type->handle)))
		return ADDRESS;
	return object == codec->shelf->object ? NUMBERED : OF_LIBRARY;
}

static struct dt_type *pass_numbered(struct dt_codec *codec, struct dt_type *type, u64 number,
				     bool is_own)
{
	u64 stamp = type ? type->info->object->stamp : 0;
	struct dt_shelf *shelf = codec->shelf;

	dt_codec__plain(codec, &number);
	if (!is_own) {
		dt_codec__plain(codec, &stamp);
		shelf = dt_cache__shelf_stamped(shelf->cache, stamp);
	}
	if (type && shelf)
		dt_shelf__note_type(shelf, type, number);
	return codec->writes || !shelf ? type : dt_shelf__type(shelf, number);
}

static struct dt_type *pass_pointer(struct dt_codec *codec, struct dt_type *type)
{
	struct dt_type *target = type ? type->target : NULL;

	dt_codec__type(codec, &target);
	return codec->writes || !target ? type : dt_type__pointer_to(target);
}

static struct dt_type *pass_made_up(struct dt_codec *codec, struct dt_type *type)
{
	u8 kind = pass_byte(codec, type ? type->kind : 0);

	type = type ? type : dt_type__new(dt_shelf__mirror(codec->shelf), kind);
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
	enum form form = pass_byte(codec, (u8)form_of(codec, type, &number));

	if (form == VOID)
		type = dt_shelf__mirror(codec->shelf)->void_type;
	else if (form == NUMBERED || form == OF_LIBRARY)
		type = pass_numbered(codec, type, number, form == NUMBERED);
	else if (form == POINTER)
		type = pass_pointer(codec, type);
	else if (form == MADE_UP)
		type = pass_made_up(codec, type);
	else if (form == ADDRESS)
		dt_codec__bytes(codec, &type, sizeof(void *));
	codec->has_addresses |= form == ADDRESS;
	if (!codec->writes)
		*where = type;
}
