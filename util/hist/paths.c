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

static const char *shorten(struct profile *profile, const char *name)
{
	struct dt_text text = { 0 };

	dt_text__add_shortened(&text, name);
	name = dt_arena__strndup(&profile->arena, dt_text__get(&text), text.length);
	dt_text__free(&text);
	return name;
}

const struct path *profile__path(struct profile *profile, const struct dt_route *route,
				 enum dt_verdict verdict)
{
	const char *text = route->kind == DT_ROUTE_NO_MEMORY ? "(no memory access)" :
			   route->kind == DT_ROUTE_STACK     ? "(stack)" :
			   route->kind != DT_ROUTE_UNKNOWN   ? route->text :
			   route->hole.arguments	     ? "caller not known" :
							       reason_for(verdict);
	u64 key = dt_hash_text(route->kind, text);
	struct path *path = dt_map__get(&profile->paths, key);

	if (path)
		return path;
	path = dt_arena__alloc(&profile->arena, 1, sizeof(*path));
	path->kind = route->kind;
	path->owner = route->owner;
	path->full_name =
		route->kind ? text : dt_arena__format(&profile->arena, "(unknown: %s)", text);
	path->name = shorten(profile, path->full_name);
	dt_map__set(&profile->paths, key, path);
	return path;
}

void profile__find_paths(struct profile *profile)
{
	profile_for_each(struct location, location, &profile->locations) {
		const struct dt_answer *answer = &location->query.answer;
		struct dt_route plain = { .kind = answer->verdict == DT_NO_MEM_OPS ?
							  DT_ROUTE_NO_MEMORY :
						  answer->verdict == DT_STACK_OPERATION ?
							  DT_ROUTE_STACK :
							  DT_ROUTE_UNKNOWN };

		location->path = profile__path(profile, answer->route ? answer->route : &plain,
					       answer->verdict);
	}
}
