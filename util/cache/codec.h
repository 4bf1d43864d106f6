/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Turns values into an entry and back. One function describes a value for both ways: when the
 * codec writes, it changes nothing; when it reads, it fills the value, with the cache loader's
 * types.
 *
 * Only the same build reads an entry, so a struct goes as its bytes, and then what it points to.
 */
#pragma once

#include "cache/cached-object.h"

enum dt_entry_kind {
	DT_ENTRY_ANSWER,
	DT_ENTRY_SITE,
	DT_ENTRY_CALLS,
	DT_ENTRY_TYPE,
	DT_ENTRY_TARGET,
	DT_ENTRY_MEMBERS,
	DT_ENTRY_MEMBER_TYPE,
	DT_ENTRY_MEMBER_FORM,
	DT_ENTRY_DEFINITION,
	DT_ENTRY_PROTOTYPE,
	DT_ENTRY_SOURCE_FORM,
	DT_ENTRY_SCOPED_NAME,
	DT_ENTRY_ARGUMENT,
	DT_ENTRY_CLASS,
	DT_ENTRY_POSITION,
	/* The rest are in DT_CACHED_CODE. */
	DT_ENTRY_BLOCK_ACCESSES,
	DT_ENTRY_BLOCK,
	DT_ENTRY_LINE,
	DT_ENTRY_INLINED_CALLS,
};

static inline struct dt_entry_key dt_entry_key(enum dt_entry_kind kind, u64 number)
{
	return (struct dt_entry_key){ kind < DT_ENTRY_BLOCK_ACCESSES ? DT_CACHED_ANSWERS :
								       DT_CACHED_CODE,
				      dt_hash_mix(dt_hash_mix(0, kind), number) };
}

struct dt_codec {
	struct dt_cached_object *cached;
	bool writes;
	bool has_addresses; /* of this process, so that the entry cannot be saved */
	bool is_incomplete; /* what was read lacks something that is wanted */
	struct dt_text out;
	struct dt_cursor in;
};

typedef void dt_serialiser(struct dt_codec *codec, void *value);

void dt_cached_object__write(struct dt_cached_object *cached, struct dt_entry_key key,
			     dt_serialiser *serialise, void *value);
/* Returns false if there is no such entry, or it is incomplete. */
bool dt_cached_object__read(struct dt_cached_object *cached, struct dt_entry_key key,
			    dt_serialiser *serialise, void *value);

void dt_codec__bytes(struct dt_codec *codec, void *bytes, size_t size);
#define dt_codec__plain(codec, value) dt_codec__bytes(codec, value, sizeof(*(value)))
/* The pointers that these three take may be NULL. */
void dt_codec__text(struct dt_codec *codec, const char **text);
void dt_codec__type(struct dt_codec *codec, struct dt_type **type);
/* Takes the bytes of the elements, and then calls `each`, which may be NULL, for their pointers. */
void dt_codec__array(struct dt_codec *codec, void *pointer_to_array, size_t count, size_t size,
		     dt_serialiser *each);

/*
 * Lists all members of a struct in their order, each in the macro below that says how it goes.
 * The list is an initializer, so the build stops at a member that is left out of it.
 */
#pragma GCC diagnostic error "-Wmissing-field-initializers"
#define EVERY_MEMBER(type, pointer, ...)     \
	do {                                 \
		type *owner = (pointer);     \
		(void)(type){ __VA_ARGS__ }; \
	} while (0)
#define PLAIN(member) (+owner->member) /* it went with the bytes; a pointer does not compile */
#define COPIED(member) (dt_codec__plain(codec, &owner->member), +owner->member)
#define TEXT(member) (dt_codec__text(codec, &owner->member), owner->member)
#define TYPE(member) (dt_codec__type(codec, &owner->member), owner->member)
#define STRUCT(member, serialise) (serialise(codec, &owner->member), owner->member)
#define ARRAY(member, count, each) \
	(dt_codec__array(codec, &owner->member, count, sizeof(*owner->member), each), owner->member)
#define NOT_KEPT(member) (owner->member) /* whoever reads the entry sets it */
