// SPDX-License-Identifier: GPL-2.0-or-later
/* Merges the engine's routes into one path for each text, and says why there is none. */
#include "hist/profile.h"

static const char *reason_for(enum dt_verdict verdict)
{
	static const char *const reasons[DT_VERDICTS] = {
		[DT_NO_SYM] = "no symbol",	     [DT_NO_INSN] = "code not readable",
		[DT_NO_DBGINFO] = "no debug info",   [DT_NO_CUINFO] = "no debug info",
		[DT_SKID_UNKNOWN] = "skid",	     [DT_ASM_CODE] = "assembly",
		[DT_BPF_CODE] = "BPF code",	     [DT_JIT_CODE] = "JIT code",
		[DT_NO_ARCH] = "other architecture",
	};

	return reasons[verdict] ? reasons[verdict] : "pointer not traced";
}

static void add_whole_name(struct dt_text *text, const struct dt_route *route,
			   enum dt_verdict verdict)
{
	if (route->kind == DT_ROUTE_UNKNOWN)
		dt_text__printf(text, "(unknown: %s)",
				route->hole.arguments ? "caller not known" :
				route->why	      ? route->why :
							reason_for(verdict));
	else
		dt_text__add(text, route->kind == DT_ROUTE_NO_MEMORY ? "(no memory access)" :
				   route->kind == DT_ROUTE_STACK     ? "(stack)" :
								       route->text);
	for (int i = 0; route->kind >= DT_ROUTE_GLOBAL && !route->hole.arguments &&
			i < DT_MAX_OTHERS && route->others[i];
	     i++)
		dt_text__printf(text, " or %s", route->others[i]);
}

const struct path *profile__path(struct profile *profile, const struct dt_route *route,
				 enum dt_verdict verdict)
{
	struct dt_text whole = { 0 }, brief = { 0 };
	struct path *path;
	u64 key;

	add_whole_name(&whole, route, verdict);
	key = dt_hash_text(0, whole.bytes);
	path = dt_map__get(&profile->paths, key);
	if (!path) {
		dt_text__add_shortened(&brief, whole.bytes);
		path = dt_arena__alloc(&profile->arena, 1, sizeof(*path));
		*path = (struct path){
			dt_arena__strndup(&profile->arena, dt_text__get(&brief), brief.length),
			dt_arena__strndup(&profile->arena, whole.bytes, whole.length), route->owner,
			route->kind
		};
		dt_map__set(&profile->paths, key, path);
	}
	dt_text__free(&whole);
	dt_text__free(&brief);
	return path;
}

const struct path *profile__path_of_answer(struct profile *profile, const struct dt_answer *answer)
{
	struct dt_route plain = { .kind = answer->verdict == DT_NO_MEM_OPS ? DT_ROUTE_NO_MEMORY :
					  answer->verdict == DT_STACK_OPERATION ?
									     DT_ROUTE_STACK :
									     DT_ROUTE_UNKNOWN };

	return profile__path(profile, answer->route ? answer->route : &plain, answer->verdict);
}

void profile__find_paths(struct profile *profile)
{
	profile_for_each(struct location, location, &profile->locations)
		location->path = profile__path_of_answer(profile, &location->query.answer);
}
