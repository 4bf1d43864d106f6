// SPDX-License-Identifier: GPL-2.0-or-later
/* A prefetch, where the address is first known. */
#include "cure/cure.h"

static void add_loop(struct cure *cure, const char *before, const struct evidence *e)
{
	dt_text__add(&cure->words, before);
	cure__add_place(cure, " at ", e, evidence__surroundings(e)->origin_loop);
}

static void advise_caller(struct cure *cure, const struct evidence *e)
{
	const struct profile *profile = diagnosis__profile(&cure->diagnosis);
	const struct map_symbol *call = profile__call(
		profile, e->key.naming_call ? e->key.naming_call : e->hit->key.caller);
	struct dt_position position =
		call ? resolver__own_position(profile->resolver, call) : (struct dt_position){ 0 };

	dt_text__add(&cure->words, "No loop here can look ahead. Prefetch it in a caller");
	if (position.file) {
		dt_text__add(&cure->words, ", before ");
		dt_text__add_printable(&cure->words, dt_basename(position.file));
		dt_text__printf(&cure->words, ":%d,", position.line);
	}
	dt_text__add(&cure->words, " if that knows later addresses early.");
	cure->subject =
		e->key.path->owner && !strstr(e->key.path->name, "[]") && cure->diagnosis.type ?
			(const void *)cure->diagnosis.type :
			e->key.path;
}

static bool propose(struct cure *cure, const struct review *review)
{
	const struct evidence *first = cure__find_chain(cure);
	const struct dt_surroundings *around = evidence__surroundings(first);

	(void)review;
	if (around->origin == DT_ORIGIN_AHEAD) {
		add_loop(cure, "The loop", first);
		dt_text__add(&cure->words, " can read later addresses");
		cure__add_place(cure, " as it does at ", first, around->known_at);
		dt_text__add(&cure->words, ". Prefetch those");
		if (around->outer_loop)
			cure__add_place(cure, "; if it is short, from the loop at ", first,
					around->outer_loop);
		dt_text__add(&cure->words, ".");
	} else if (around->origin == DT_ORIGIN_COUNTER &&
		   (!around->step || evidence__step(first) >= cure->diagnosis.usage->line_size ||
		    around->step == DT_VARIABLE_STEP)) {
		add_loop(cure, "The address follows from the counter of the loop", first);
		dt_text__add(&cure->words, ". Prefetch those of later passes.");
	} else if (around->origin == DT_ORIGIN_COMPUTED) {
		add_loop(cure, "The loop", first);
		dt_text__add(&cure->words, " gets the address");
		cure__add_place(cure, " at ", first, around->known_at);
		dt_text__add(&cure->words, ". Prefetch there, if later keys are known early.");
	} else {
		advise_caller(cure, first);
	}
	cure__add_key_advice(cure);
	return true;
}

const struct cure_kind cure_prefetch = { "prefetch", FOR(CACHE_MISS), propose, NULL };
