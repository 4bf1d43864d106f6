// SPDX-License-Identifier: GPL-2.0-or-later
/* The entries that answer queries. */
#include "cache/codec.h"

static void serialise_path(struct dt_codec *codec, void *path)
{
	_Static_assert(DT_MAX_OTHERS == 2, "list each of the others");
	EVERY_MEMBER(struct dt_path, path, TEXT(text), { TEXT(others[0]), TEXT(others[1]) },
		     TYPE(owner), PLAIN(owner_offset),
		     { TYPE(root.view),
		       PLAIN(root.offset),
		       PLAIN(root.size),
		       PLAIN(root.has_offset),
		       PLAIN(root.arguments),
		       PLAIN(root.needs_bulk),
		       PLAIN(root.is_copy),
		       PLAIN(root.nr_loads),
		       { PLAIN(root.loads[0]) } },
		     PLAIN(kind), PLAIN(wrapping), PLAIN(delay), PLAIN(is_bulk),
		     PLAIN(in_container));
}

static void serialise_addressing(struct dt_codec *codec, void *addressing)
{
	EVERY_MEMBER(struct dt_addressing, addressing, STRUCT(path, serialise_path), PLAIN(block),
		     PLAIN(base_id), PLAIN(base_offset), { PLAIN(address_loads[0]) },
		     PLAIN(to_latch), PLAIN(pattern), PLAIN(updates),
		     { PLAIN(surroundings.before), PLAIN(surroundings.after),
		       PLAIN(surroundings.nr_plain), PLAIN(surroundings.nr_branches),
		       PLAIN(surroundings.loop), PLAIN(surroundings.is_in_loop),
		       PLAIN(surroundings.step), PLAIN(surroundings.outer_step),
		       PLAIN(surroundings.origin), PLAIN(surroundings.origin_loop),
		       PLAIN(surroundings.outer_loop), PLAIN(surroundings.known_at),
		       PLAIN(surroundings.nr_lines), PLAIN(surroundings.store_size),
		       PLAIN(surroundings.store), PLAIN(surroundings.blocker),
		       PLAIN(surroundings.is_second_touch), PLAIN(surroundings.is_slow) });
}

static void serialise_link(struct dt_codec *codec, void *link)
{
	EVERY_MEMBER(struct dt_link, link, TYPE(type), PLAIN(offset), PLAIN(stride), PLAIN(rules),
		     PLAIN(address), TEXT(name), TEXT(instruction), PLAIN(source), PLAIN(role),
		     PLAIN(depth), PLAIN(reg), PLAIN(is_one_of_several));
}

static void serialise_expr(struct dt_codec *codec, void *expr)
{
	(void)codec;
	EVERY_MEMBER(
		struct dt_address_expr, expr,
		{ { PLAIN(terms->scale), PLAIN(terms->addend), PLAIN(terms->mask),
		    PLAIN(terms->stack_offset), PLAIN(terms->reg), PLAIN(terms->may_be_narrow) } },
		PLAIN(constant), PLAIN(count), PLAIN(is_in_object));
}

/* An optional part. A kept answer also serves a question that asks for less, but without it. */
#define PART(member, first_question, each) \
	((void)ARRAY(member, 1, each),     \
	 owner->member = query->question >= (first_question) ? owner->member : NULL)

static void serialise_answer(struct dt_codec *codec, struct data_loc_info *query)
{
	u8 answered = query->question;

	dt_codec__plain(codec, &answered);
	codec->is_incomplete = answered < query->question;
	dt_codec__plain(codec, &query->answer);
	EVERY_MEMBER(
		struct dt_answer, &query->answer, PLAIN(address), PLAIN(verdict), PLAIN(size),
		PLAIN(reads), PLAIN(writes), PLAIN(is_atomic), PLAIN(repeats),
		{ PLAIN(mnemonic[0]) }, TYPE(type), PLAIN(offset), TEXT(field), PLAIN(data_address),
		{ ARRAY(evidence.links, owner->evidence.count, serialise_link),
		  PLAIN(evidence.count), TEXT(evidence.instruction) },
		PLAIN(rules), PLAIN(is_private), PLAIN(is_tracked),
		PART(addressing, DT_ASK_PATH, serialise_addressing),
		PART(address_expr, DT_ASK_ADDRESS_EXPR, serialise_expr), NOT_KEPT(block_accesses));
	if (!codec->writes)
		query->answer.block_accesses = NULL;
}

static void serialise_argument(struct dt_codec *codec, void *argument)
{
	EVERY_MEMBER(struct dt_argument, argument, STRUCT(object, serialise_path), TYPE(type),
		     PLAIN(offset), TYPE(declared), PLAIN(value_class), PLAIN(is_indexed));
}

static void serialise_site(struct dt_codec *codec, void *site)
{
	EVERY_MEMBER(struct dt_call_site, site, PLAIN(address), PLAIN(entry), TEXT(name),
		     PLAIN(is_tail), PLAIN(is_selected), TYPE(prototype), PLAIN(is_bulk),
		     PLAIN(length), ARRAY(arguments, DT_CALL_VALUES, serialise_argument));
}

static void serialise_calls(struct dt_codec *codec, void *calls)
{
	dt_codec__bytes(codec, calls, sizeof(struct dt_calls));
	EVERY_MEMBER(struct dt_calls, calls, ARRAY(sites, owner->count, serialise_site),
		     TYPE(prototype), PLAIN(count), PLAIN(is_known), PLAIN(makes_frame));
}

static void serialise_access(struct dt_codec *codec, void *access)
{
	EVERY_MEMBER(struct dt_typed_access, access, TYPE(type), PLAIN(offset), TEXT(field),
		     PLAIN(size), PLAIN(writes), PLAIN(repeats));
}

static void serialise_block(struct dt_codec *codec, void *block)
{
	EVERY_MEMBER(struct dt_basic_block, block, PLAIN(address),
		     ARRAY(accesses, owner->count, serialise_access), PLAIN(count), PLAIN(loop));
}

static void serialise_block_entry(struct dt_codec *codec, void *pointer)
{
	dt_codec__array(codec, pointer, 1, sizeof(struct dt_basic_block), serialise_block);
}

/* A block is an entry of its own, since many samples may be in a long one. */
static void serialise_shared_block(struct dt_codec *codec, const struct dt_basic_block **block)
{
	struct dt_cached_object *cached = codec->cached;
	u64 address = codec->writes ? (*block)->address : 0;
	struct dt_entry_key key;
	struct dt_cursor bytes;

	dt_codec__plain(codec, &address);
	key = dt_entry_key(DT_ENTRY_BLOCK, address);
	if (codec->writes) {
		if (!dt_cached_object__find(cached, key, &bytes))
			dt_cached_object__write(cached, key, serialise_block_entry, block);
	} else if (!(*block = dt_map__get(&cached->blocks, address)) &&
		   dt_cached_object__read(cached, key, serialise_block_entry, block)) {
		dt_map__set(&cached->blocks, address, (void *)*block);
	}
	codec->is_incomplete |= !*block;
}

static void serialise_line(struct dt_codec *codec, void *line)
{
	EVERY_MEMBER(struct dt_quoted_line, line, PLAIN(address), TEXT(text));
}

static void serialise_around(struct dt_codec *codec, void *around)
{
	EVERY_MEMBER(struct dt_block_accesses, around, STRUCT(block, serialise_shared_block),
		     ARRAY(lines, owner->nr_lines, serialise_line), PLAIN(nr_lines));
}

static void serialise_block_accesses(struct dt_codec *codec, void *pointer)
{
	dt_codec__array(codec, pointer, 1, sizeof(struct dt_block_accesses), serialise_around);
}

static struct dt_entry_key key_of(const struct data_loc_info *query)
{
	switch (query->question) {
	case DT_ASK_ARGUMENTS:
		return dt_entry_key(DT_ENTRY_SITE, query->ip);
	case DT_ASK_CALLS:
		return dt_entry_key(DT_ENTRY_CALLS, query->ip);
	case DT_ASK_BLOCK:
		return dt_entry_key(DT_ENTRY_BLOCK_ACCESSES, query->ip);
	default:
		return dt_entry_key(DT_ENTRY_ANSWER,
				    dt_hash_mix(dt_hash_mix(0, query->ip),
						query->is_late + 2u * query->is_return));
	}
}

static void serialise_query(struct dt_codec *codec, void *value)
{
	struct data_loc_info *query = value;

	if (query->question == DT_ASK_ARGUMENTS)
		dt_codec__array(codec, &query->site, 1, sizeof(*query->site), serialise_site);
	else if (query->question == DT_ASK_CALLS)
		serialise_calls(codec, &query->calls);
	else if (query->question == DT_ASK_BLOCK)
		serialise_block_accesses(codec, &query->block_accesses);
	else
		serialise_answer(codec, query);
}

bool dt_cache__recall(struct dt_cache *cache, struct data_loc_info *query)
{
	struct dt_cached_object *cached = dt_cache__object(cache, query->object);
	struct data_loc_info kept = *query;

	if (!cached || !dt_cached_object__read(cached, key_of(query), serialise_query, &kept))
		return false;
	*query = kept;
	return true;
}

void dt_cache__keep(struct dt_cache *cache, struct data_loc_info *query)
{
	struct dt_cached_object *cached = dt_cache__object(cache, query->object);

	if (!cached)
		return;
	if (query->question <= DT_ASK_ADDRESS_EXPR && query->answer.block_accesses)
		dt_cached_object__write(
			cached, dt_entry_key(DT_ENTRY_BLOCK_ACCESSES, query->answer.address),
			serialise_block_accesses, &query->answer.block_accesses);
	dt_cached_object__write(cached, key_of(query), serialise_query, query);
	dt_cache__recall(cache, query);
}
