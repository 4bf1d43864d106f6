// SPDX-License-Identifier: GPL-2.0-or-later
/* The entries that answer queries. */
#include "cache/codec.h"

DT_CODEC_KNOWS(struct dt_answer, 152);
DT_CODEC_KNOWS(struct dt_link, 56);
DT_CODEC_KNOWS(struct dt_route, 80);
DT_CODEC_KNOWS(struct dt_recipe, 144);
DT_CODEC_KNOWS(struct dt_argument, 112);
DT_CODEC_KNOWS(struct dt_call_site, 64);
DT_CODEC_KNOWS(struct dt_calls, 24);
DT_CODEC_KNOWS(struct dt_surroundings, 24);
DT_CODEC_KNOWS(struct dt_basic_block, 24);
DT_CODEC_KNOWS(struct dt_typed_access, 32);

static void pass_route(struct dt_codec *codec, struct dt_route *route)
{
	dt_codec__text(codec, &route->text);
	for (int i = 0; i < DT_MAX_OTHERS; i++)
		dt_codec__text(codec, &route->others[i]);
	dt_codec__type(codec, &route->owner);
	dt_codec__type(codec, &route->hole.view);
}

static void pass_answer(struct dt_codec *codec, void *query)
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
	dt_codec_for_each(codec, struct dt_route, route, &answer->route, 1)
		pass_route(codec, route);
	dt_codec__array(codec, &answer->recipe, 1, sizeof(*answer->recipe));
}

static void pass_sites(struct dt_codec *codec, const struct dt_call_site **sites, u32 count)
{
	dt_codec_for_each(codec, struct dt_call_site, site, sites, count) {
		dt_codec__text(codec, &site->name);
		dt_codec__type(codec, &site->prototype);
		dt_codec_for_each(codec, struct dt_argument, argument, &site->arguments,
				  DT_CALL_PLACES) {
			pass_route(codec, &argument->object);
			dt_codec__type(codec, &argument->type);
			dt_codec__type(codec, &argument->declared);
		}
	}
}

static void pass_site(struct dt_codec *codec, void *site)
{
	pass_sites(codec, site, 1);
}

static void pass_calls(struct dt_codec *codec, void *value)
{
	struct dt_calls *calls = value;

	dt_codec__plain(codec, calls);
	dt_codec__type(codec, &calls->prototype);
	pass_sites(codec, &calls->sites, calls->count);
}

static void pass_block(struct dt_codec *codec, void *pointer)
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
static void pass_shared_block(struct dt_codec *codec, const struct dt_basic_block **block)
{
	struct dt_shelf *shelf = codec->shelf;
	u64 address = codec->writes ? (*block)->address : 0;
	struct dt_entry_key key;
	struct dt_cursor bytes;

	dt_codec__plain(codec, &address);
	key = dt_entry_key(DT_ENTRY_BLOCK, address);
	if (codec->writes) {
		if (!dt_shelf__find(shelf, key, &bytes))
			dt_shelf__write(shelf, key, pass_block, block);
	} else if (!(*block = dt_map__get(&shelf->blocks, address)) &&
		   dt_shelf__read(shelf, key, pass_block, block)) {
		dt_map__set(&shelf->blocks, address, (void *)*block);
	}
}

static void pass_surroundings(struct dt_codec *codec, void *pointer)
{
	dt_codec_for_each(codec, struct dt_surroundings, around, pointer, 1) {
		pass_shared_block(codec, &around->block);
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
	case DT_ASK_SURROUNDINGS:
		return dt_entry_key(DT_ENTRY_SURROUNDINGS, query->ip);
	default:
		return dt_entry_key(DT_ENTRY_ANSWER,
				    dt_hash_mix(dt_hash_mix(0, query->ip),
						query->is_late + 2u * query->is_return));
	}
}

static void pass_query(struct dt_codec *codec, void *value)
{
	struct data_loc_info *query = value;

	if (query->question == DT_ASK_ARGUMENTS)
		pass_site(codec, &query->site);
	else if (query->question == DT_ASK_CALLS)
		pass_calls(codec, &query->calls);
	else if (query->question == DT_ASK_SURROUNDINGS)
		pass_surroundings(codec, &query->surroundings);
	else
		pass_answer(codec, query);
}

/* An answer serves the questions that ask for less too, without what they did not ask for. */
static bool take_answer(struct data_loc_info *query, const struct data_loc_info *kept)
{
	struct dt_answer *answer = &query->answer;

	if (kept->question < query->question)
		return false;
	*answer = kept->answer;
	answer->surroundings = NULL;
	if (query->question < DT_ASK_RECIPE)
		answer->recipe = NULL;
	if (query->question < DT_ASK_ROUTE) {
		answer->route = NULL;
		answer->anchor = answer->anchor_offset = answer->pattern = answer->updates = 0;
		memset(answer->feeders, 0, sizeof(answer->feeders));
	}
	return true;
}

bool dt_cache__recall(struct dt_cache *cache, struct data_loc_info *query)
{
	struct dt_shelf *shelf = dt_cache__shelf(cache, query->object);
	struct data_loc_info kept = *query;

	if (!shelf || !dt_shelf__read(shelf, key_of(query), pass_query, &kept))
		return false;
	if (query->question <= DT_ASK_RECIPE)
		return take_answer(query, &kept);
	if (query->question == DT_ASK_SURROUNDINGS && kept.surroundings &&
	    !kept.surroundings->block)
		return false;
	*query = kept;
	return true;
}

void dt_cache__keep(struct dt_cache *cache, struct data_loc_info *query)
{
	struct dt_shelf *shelf = dt_cache__shelf(cache, query->object);

	if (!shelf)
		return;
	if (query->question <= DT_ASK_RECIPE && query->answer.surroundings)
		dt_shelf__write(shelf, dt_entry_key(DT_ENTRY_SURROUNDINGS, query->answer.address),
				pass_surroundings, &query->answer.surroundings);
	dt_shelf__write(shelf, key_of(query), pass_query, query);
	dt_cache__recall(cache, query);
}
