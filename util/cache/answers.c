// SPDX-License-Identifier: GPL-2.0-or-later
/* The entries that answer queries. */
#include "cache/codec.h"

DT_CODEC_KNOWS(struct dt_answer, 152);
DT_CODEC_KNOWS(struct dt_link, 56);
DT_CODEC_KNOWS(struct dt_path, 80);
DT_CODEC_KNOWS(struct dt_address_expr, 144);
DT_CODEC_KNOWS(struct dt_argument, 112);
DT_CODEC_KNOWS(struct dt_call_site, 64);
DT_CODEC_KNOWS(struct dt_calls, 24);
DT_CODEC_KNOWS(struct dt_block_accesses, 24);
DT_CODEC_KNOWS(struct dt_basic_block, 24);
DT_CODEC_KNOWS(struct dt_typed_access, 32);

static void serialise_path(struct dt_codec *codec, struct dt_path *path)
{
	dt_codec__text(codec, &path->text);
	for (int i = 0; i < DT_MAX_OTHERS; i++)
		dt_codec__text(codec, &path->others[i]);
	dt_codec__type(codec, &path->owner);
	dt_codec__type(codec, &path->root.view);
}

static void serialise_answer(struct dt_codec *codec, void *query)
{
	struct dt_answer *answer = &((struct data_loc_info *)query)->answer;

	dt_codec__plain(codec, &((struct data_loc_info *)query)->question);
	dt_codec__plain(codec, answer);
	dt_codec__type(codec, &answer->type);
	dt_codec__text(codec, &answer->field);
	dt_codec__text(codec, &answer->evidence.instruction);
	dt_codec_for_each(codec, struct dt_link, link, &answer->evidence.links,
			  answer->evidence.count) {
		dt_codec__type(codec, &link->type);
		dt_codec__text(codec, &link->name);
		dt_codec__text(codec, &link->instruction);
	}
	dt_codec_for_each(codec, struct dt_path, path, &answer->path, 1)
		serialise_path(codec, path);
	dt_codec__array(codec, &answer->address_expr, 1, sizeof(*answer->address_expr));
}

static void serialise_sites(struct dt_codec *codec, const struct dt_call_site **sites, u32 count)
{
	dt_codec_for_each(codec, struct dt_call_site, site, sites, count) {
		dt_codec__text(codec, &site->name);
		dt_codec__type(codec, &site->prototype);
		dt_codec_for_each(codec, struct dt_argument, argument, &site->arguments,
				  DT_CALL_VALUES) {
			serialise_path(codec, &argument->object);
			dt_codec__type(codec, &argument->type);
			dt_codec__type(codec, &argument->declared);
		}
	}
}

static void serialise_site(struct dt_codec *codec, void *site)
{
	serialise_sites(codec, site, 1);
}

static void serialise_calls(struct dt_codec *codec, void *value)
{
	struct dt_calls *calls = value;

	dt_codec__plain(codec, calls);
	dt_codec__type(codec, &calls->prototype);
	serialise_sites(codec, &calls->sites, calls->count);
}

static void serialise_block(struct dt_codec *codec, void *pointer)
{
	dt_codec_for_each(codec, struct dt_basic_block, block, pointer, 1) {
		dt_codec_for_each(codec, struct dt_typed_access, access, &block->accesses,
				  block->count) {
			dt_codec__type(codec, &access->type);
			dt_codec__text(codec, &access->field);
		}
	}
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
			dt_cached_object__write(cached, key, serialise_block, block);
	} else if (!(*block = dt_map__get(&cached->blocks, address)) &&
		   dt_cached_object__read(cached, key, serialise_block, block)) {
		dt_map__set(&cached->blocks, address, (void *)*block);
	}
}

static void serialise_block_accesses(struct dt_codec *codec, void *pointer)
{
	dt_codec_for_each(codec, struct dt_block_accesses, around, pointer, 1) {
		serialise_shared_block(codec, &around->block);
		dt_codec_for_each(codec, struct dt_quoted_line, line, &around->lines,
				  around->nr_lines)
			dt_codec__text(codec, &line->text);
	}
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
		serialise_site(codec, &query->site);
	else if (query->question == DT_ASK_CALLS)
		serialise_calls(codec, &query->calls);
	else if (query->question == DT_ASK_BLOCK)
		serialise_block_accesses(codec, &query->block_accesses);
	else
		serialise_answer(codec, query);
}

/* An answer serves the questions that ask for less too, without what they did not ask for. */
static bool take_answer(struct data_loc_info *query, const struct data_loc_info *kept)
{
	struct dt_answer *answer = &query->answer;

	if (kept->question < query->question)
		return false;
	*answer = kept->answer;
	answer->block_accesses = NULL;
	if (query->question < DT_ASK_ADDRESS_EXPR)
		answer->address_expr = NULL;
	if (query->question < DT_ASK_PATH) {
		answer->path = NULL;
		answer->base_id = answer->base_offset = answer->pattern = answer->updates = 0;
		memset(answer->address_loads, 0, sizeof(answer->address_loads));
	}
	return true;
}

bool dt_cache__recall(struct dt_cache *cache, struct data_loc_info *query)
{
	struct dt_cached_object *cached = dt_cache__object(cache, query->object);
	struct data_loc_info kept = *query;

	if (!cached || !dt_cached_object__read(cached, key_of(query), serialise_query, &kept))
		return false;
	if (query->question <= DT_ASK_ADDRESS_EXPR)
		return take_answer(query, &kept);
	if (query->question == DT_ASK_BLOCK && kept.block_accesses && !kept.block_accesses->block)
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
