// SPDX-License-Identifier: GPL-2.0-or-later
#include "cause/diagnosis.h"

#include <assert.h>
#include <fnmatch.h>

/* A part with less than this percentage of the profile joins none but its own path's. */
#define MIN_LINK_PERCENT 0.1
/* Two arrays are one if both of their ends agree to within one part in this many of their size. */
#define SAME_ENDS 20
#define MIN_ROW_PERCENT 1.0
#define COLLECTOR_FILES "@(?(l|js|lj_|m)gc|*_gc|gc?(module|_*)).@(c|cc|cpp)"

struct group_key {
	const void *data, *code;
	u64 cause;
};

/* A union-find forest. */
struct group {
	struct group_key key;
	u32 parent, diagnosis; /* the second is 1 + an index, in a root */
};

struct member {
	const struct evidence *evidence;
	u32 group;
};

struct builder {
	const struct observations *seen;
	struct dt_table groups;
	DT_VEC(struct member) all, heavy;
};

static const char collector, everywhere;

static struct group *root_of(const struct builder *b, u32 index)
{
	struct group *group = dt_table__at(&b->groups, index);

	while (group->parent != index)
		group = dt_table__at(&b->groups, index = group->parent);
	return group;
}

static bool is_in_collector(const struct evidence *e, const struct observations *seen)
{
	const struct map_symbol *code = &e->location->blamed;
	const char *file = usage__percent(&seen->usage, e->sum) >= MIN_LINK_PERCENT &&
					   map_symbol__has_code(code) ?
				   resolver__position(seen->usage.profile->resolver, code->dso,
						      code->symbol->start)
					   .file :
				   NULL;

	return file && !fnmatch(COLLECTOR_FILES, dt_basename(file), FNM_EXTMATCH);
}

static bool is_sharing(const struct evidence *e)
{
	return e->cause == CAUSE_FALSE_SHARING || e->cause == CAUSE_TRUE_SHARING;
}

/* The instructions of a source line that have no data are one row. */
static u64 place_of(const struct evidence *e, const struct observations *seen)
{
	int line =
		e->key.path->kind != DT_PATH_UNKNOWN &&
				usage__percent(&seen->usage, e->sum) >= MIN_ROW_PERCENT ?
			resolver__own_position(seen->usage.profile->resolver, &e->location->blamed)
				.line :
			0;

	return line ? (u64)line * 2 + 1 : (e->key.address - e->location->blamed.symbol->start) * 2;
}

static struct group_key key_of(const struct evidence *e, const struct observations *seen)
{
	const struct path *path = e->key.path;
	bool is_named = path->kind >= DT_PATH_LOCAL;
	const void *function = e->location->blamed.symbol;

	if (is_sharing(e))
		return (struct group_key){ e->sharing, NULL, e->cause };
	if (e->cause == CAUSE_ALLOCATOR)
		return (struct group_key){ &everywhere, NULL,
					   e->cause + NR_CAUSES * (u64)e->key.service };
	if (e->cause == CAUSE_PAGE_FAULT)
		return (struct group_key){ is_named && (e->key.event ||
							e->hit->key.is_named_by_client) ?
						   (const void *)path :
						   &everywhere,
					   NULL, e->cause };
	if (!is_named)
		return (struct group_key){
			path, function, e->cause + NR_CAUSES * (function ? place_of(e, seen) : 0)
		};
	if (e->cause == CAUSE_CACHE_MISS && is_in_collector(e, seen))
		return (struct group_key){ &collector, NULL, e->cause };
	return (struct group_key){ path,
				   e->cause == CAUSE_CACHE_MISS ?
					   evidence__code(e, seen->usage.profile)->symbol :
					   NULL,
				   e->cause };
}

u64 evidence__group_name(const struct evidence *e, const struct observations *seen)
{
	struct group_key key = key_of(e, seen);
	const struct dt_symbol *function = key.code;
	u64 hash = dt_hash_mix(key.cause, key.data == &collector);

	if (key.data == e->key.path || is_sharing(e))
		hash = dt_hash_mix(hash, spelling_key(e->key.path->full_name));
	return function ? dt_hash_text(hash, function->name) : hash;
}

bool evidence__waits_for(const struct evidence *user, const struct evidence *load)
{
	const s16 *loads = dt_answer__addressing(&user->location->answer)->address_loads;

	for (int i = 0; i < DT_MAX_ADDRESS_LOADS && loads[i] && load->key.dso == user->key.dso;
	     i++) {
		if (load->key.address == user->key.address + (u64)loads[i])
			return true;
	}
	return load != user && load->key.dso == user->key.dso &&
	       evidence__surroundings(user)->origin == DT_ORIGIN_AHEAD &&
	       load->key.address ==
		       user->key.address + (u64)(s64)evidence__surroundings(user)->known_at;
}

static bool is_array(const struct evidence *e, const struct usage *usage)
{
	enum dt_pattern pattern = dt_answer__addressing(&e->location->answer)->pattern;

	return e->footprint.span && dt_ends_with(e->key.path->name, "[]") &&
	       usage__percent(usage, e->sum) >= MIN_ROW_PERCENT &&
	       (pattern == DT_PATTERN_INDEXED || pattern == DT_PATTERN_SWEPT);
}

static bool are_one_array(const struct evidence *a, const struct evidence *b,
			  const struct usage *usage)
{
	u64 tolerance = a->footprint.span / SAME_ENDS;

	return a->key.path != b->key.path && is_array(a, usage) && is_array(b, usage) &&
	       a->location->answer.size == b->location->answer.size &&
	       dt_abs((s64)(a->footprint.first - b->footprint.first)) <= tolerance &&
	       dt_abs((s64)(a->footprint.last - b->footprint.last)) <= tolerance;
}

static bool belong_together(const struct evidence *a, const struct evidence *b,
			    const struct usage *usage)
{
	struct dt_type *own = a->key.path->owner, *their = b->key.path->owner;

	if (a->cause != b->cause || a->key.service || b->key.service || is_sharing(a))
		return false;
	if (are_one_array(a, b, usage))
		return true;
	if (!cause__is_finding(a->cause) ||
	    a->location->blamed.symbol != b->location->blamed.symbol)
		return false;
	return (a->key.naming_call == b->key.naming_call &&
		(evidence__waits_for(a, b) || evidence__waits_for(b, a))) ||
	       (own && their && dt_type__identity(own) == dt_type__identity(their) &&
		!strstr(a->key.path->name, "[]") && !strstr(b->key.path->name, "[]"));
}

static void join_groups(struct builder *b)
{
	dt_vec_for_each(one, &b->heavy) {
		for (const struct member *other = b->heavy.at; other < one; other++) {
			struct group *own, *their;

			if (!belong_together(one->evidence, other->evidence, &b->seen->usage))
				continue;
			own = root_of(b, one->group);
			their = root_of(b, other->group);
			own->parent = their->parent;
		}
	}
}

static int compare_parts(const void *left, const void *right)
{
	const struct evidence *a = *(const struct evidence *const *)left,
			      *b = *(const struct evidence *const *)right;

	return a->sum.weight != b->sum.weight ?
		       DT_COMPARE(b->sum.weight, a->sum.weight) :
	       a->key.address != b->key.address ?
		       DT_COMPARE(a->key.address, b->key.address) :
		       strcmp(a->key.path->full_name, b->key.path->full_name);
}

static int compare_paths(const void *left, const void *right)
{
	const struct diagnosed_path *a = left, *b = right;

	return a->sum.weight != b->sum.weight ? DT_COMPARE(b->sum.weight, a->sum.weight) :
						strcmp(a->path->full_name, b->path->full_name);
}

static struct type_usage *struct_of(const struct evidence *e, const struct usage *usage)
{
	const struct field_usage *field = e->key.naming_call || !e->key.path->owner ?
						  NULL :
						  usage__field_at(usage, e->location);
	struct dt_type *type = field ? field->owner->type : NULL;

	return type && dt_type__is_aggregate(type) && !dt_type__only_wraps(type) ? field->owner :
										   NULL;
}

static int compare_clients(const void *left, const void *right)
{
	const struct client *a = left, *b = right;

	return a->sum.weight != b->sum.weight ? DT_COMPARE(b->sum.weight, a->sum.weight) :
						DT_COMPARE(a->code->address, b->code->address);
}

static void find_clients(struct diagnosis *d)
{
	DT_SCOPED_TABLE clients = DT_TABLE(struct client, struct map_symbol *);

	dt_vec_for_each(part, &d->parts) {
		const struct map_symbol *code =
			(*part)->key.client ? evidence__code(*part, d->usage->profile) : NULL;

		if (code && code->symbol)
			sample_sum__add(&((struct client *)dt_table__findnew(&clients, &code))->sum,
					(*part)->sum);
	}
	d->clients.count = 0;
	dt_table_for_each(const struct client, client, &clients)
		dt_vec__add(&d->clients, *client);
	dt_vec__sort(&d->clients, compare_clients);
}

static void finish(struct diagnosis *d)
{
	DT_SCOPED_TABLE paths = DT_TABLE(struct diagnosed_path, struct path *);

	dt_vec__sort(&d->parts, compare_parts);
	dt_vec_for_each(part, &d->parts)
		sample_sum__add(
			&((struct diagnosed_path *)dt_table__findnew(&paths, &(*part)->key.path))
				 ->sum,
			(*part)->sum);
	d->paths.count = 0;
	dt_table_for_each(const struct diagnosed_path, path, &paths)
		dt_vec__add(&d->paths, *path);
	dt_vec__sort(&d->paths, compare_paths);
	find_clients(d);
	d->type = struct_of(d->parts.at[0], d->usage);
}

static int compare_diagnoses(const void *left, const void *right)
{
	const struct diagnosis *a = left, *b = right;

	return a->sum.weight != b->sum.weight ? DT_COMPARE(b->sum.weight, a->sum.weight) :
						compare_parts(a->parts.at, b->parts.at);
}

static void add_member(struct builder *b, const struct evidence *e)
{
	struct group_key key = key_of(e, b->seen);
	size_t count = b->groups.count;
	struct group *group = dt_table__findnew(&b->groups, &key);
	struct member member = { e, (u32)dt_table__index(&b->groups, group) };

	if (b->groups.count > count)
		group->parent = member.group;
	dt_vec__add(&b->all, member);
	if (key.data != &collector && usage__percent(&b->seen->usage, e->sum) >= MIN_LINK_PERCENT)
		dt_vec__add(&b->heavy, member);
}

diagnoses observations__diagnose(const struct observations *seen)
{
	struct builder b = { seen, .groups = DT_TABLE(struct group, struct group_key) };
	diagnoses found = { 0 };

	dt_table_for_each(const struct evidence, e, &seen->evidences.all) {
		if (e->sum.samples)
			add_member(&b, e);
	}
	join_groups(&b);
	dt_vec_for_each(member, &b.all) {
		const struct evidence *e = member->evidence;
		struct group *root = root_of(&b, member->group);

		if (!root->diagnosis) {
			dt_vec__add(&found, (struct diagnosis){
						    &seen->usage, e->cause,
						    .finding = is_sharing(e) ? e->sharing : NULL,
						    .is_collector = root->key.data == &collector });
			root->diagnosis = (u32)found.count;
		}
		assert(root->diagnosis <= found.count);
		dt_vec__add(&found.at[root->diagnosis - 1].parts, e);
		sample_sum__add(&found.at[root->diagnosis - 1].sum, e->sum);
	}
	dt_vec_for_each(diagnosis, &found)
		finish(diagnosis);
	dt_vec__sort(&found, compare_diagnoses);
	dt_table__free(&b.groups);
	dt_vec__free(&b.all);
	dt_vec__free(&b.heavy);
	return found;
}

void diagnosis__absorb(struct diagnosis *diagnosis, struct diagnosis *other)
{
	dt_vec_for_each(part, &other->parts)
		dt_vec__add(&diagnosis->parts, *part);
	sample_sum__add(&diagnosis->sum, other->sum);
	finish(diagnosis);
	diagnosis__free(other);
}

void diagnosis__free(struct diagnosis *diagnosis)
{
	dt_vec__free(&diagnosis->parts);
	dt_vec__free(&diagnosis->paths);
	dt_vec__free(&diagnosis->clients);
}
