// SPDX-License-Identifier: GPL-2.0-or-later
#include "merge/profile.h"

#include "merge/member-ref.h"
#include "record/event-kind.h"

#define UNNAMED_CGROUP 1

struct merged_hit_key {
	struct hit_key key;
	const char *cause;
};

struct merged_hit {
	struct merged_hit_key key;
	struct hit_tally tally;
};

struct merged_place {
	u64 key, offset;
	const char *field;
};

/* The numbers in the merged profile of what one recording has. */
struct adder {
	struct merged_profile *merged;
	const struct profile *profile;
	u32 *events, *locations, *frames;
};

void merged_profile__init(struct merged_profile *merged, const struct profile_options *options,
			  unsigned int needs)
{
	*merged = (struct merged_profile){
		.profile = { options, &merged->session, &merged->resolver, &merged->counts, needs,
			     .is_merged = true },
		.resolver = { options, .session = &merged->session },
		.counts.frames = DT_TABLE(struct frame, struct frame),
		.hits = DT_TABLE(struct merged_hit, struct merged_hit_key),
		.location_keys = DT_TABLE(u64, u64),
		.call_keys = DT_TABLE(u64, u64),
		.places = DT_TABLE(struct merged_place, u64),
		.names.has_long_names = options->is_verbose,
	};
}

static void copy_events(struct evlist *merged, struct evsel *const *group, u32 count)
{
	u32 leader = (u32)merged->evsels.count;

	for (u32 i = 0; i < count; i++) {
		struct evsel *copy = dt_zalloc(1, sizeof(*copy));

		*copy = *group[i];
		copy->first_twin = NULL;
		copy->nr_samples = copy->total_period = copy->nr_late = 0;
		copy->name = dt_strdup(group[i]->name);
		copy->group_name = group[i]->group_name ? dt_strdup(group[i]->group_name) : NULL;
		copy->index = leader + i;
		copy->leader = leader;
		dt_vec__add(&merged->evsels, copy);
	}
}

static bool is_same_group(struct evsel *const *merged, struct evsel *const *own, size_t count)
{
	if (merged[0]->leader != merged[0]->index || DT_MAX(merged[0]->nr_members, 1) != count)
		return false;
	for (size_t i = 0; i < count; i++) {
		if (!evsel__adds_up_with(merged[i], own[i]))
			return false;
	}
	return true;
}

static void add_events(struct adder *a)
{
	const struct evlist *own = &a->profile->session->file.evlist;
	struct evlist *merged = &a->merged->session.file.evlist;
	size_t nr_known = merged->evsels.count;
	/* A recording may have one event twice. */
	DT_SCOPED bool *is_taken = dt_zalloc(nr_known + 1, sizeof(bool));

	for (size_t first = 0, count; first < own->evsels.count; first += count) {
		struct evsel **group = &own->evsels.at[first];
		size_t found = 0;

		count = DT_MIN(DT_MAX(group[0]->nr_members, 1), own->evsels.count - first);
		while (found + count <= nr_known &&
		       (is_taken[found] || !is_same_group(&merged->evsels.at[found], group, count)))
			found++;
		if (found + count <= nr_known) {
			is_taken[found] = true;
		} else {
			found = merged->evsels.count;
			copy_events(merged, group, (u32)count);
		}
		for (size_t i = 0; i < count; i++) {
			struct evsel *sum = merged->evsels.at[found + i];

			a->events[first + i] = sum->index;
			sum->nr_samples += group[i]->nr_samples;
			sum->total_period += group[i]->total_period;
			sum->nr_late += group[i]->nr_late;
		}
	}
}

static const struct path *keep_path(struct merged_profile *m, const struct path *path)
{
	u64 key = path ? spelling_key(path->full_name) : 0;
	struct path *kept = path ? dt_map__get(&m->paths, key) : NULL;

	if (path && !kept) {
		kept = dt_arena__alloc(&m->profile.arena, 1, sizeof(*kept));
		*kept = (struct path){ kept_names__text(&m->names, path->name),
				       kept_names__text(&m->names, path->full_name),
				       .kind = path->kind };
		dt_map__set(&m->paths, key, kept);
	}
	return kept;
}

static const struct thread *keep_thread(struct merged_profile *m, const struct thread *thread)
{
	const struct thread *leader =
		thread->leader == thread ? NULL : keep_thread(m, thread->leader);
	const char *name = kept_names__text(&m->names, thread__comm(thread, UINT64_MAX));
	u64 key = dt_hash_mix(dt_hash_mix(dt_hash_mix(0, (uintptr_t)name), (uintptr_t)leader),
			      (u64)(u32)thread->pid << 32 | (u32)thread->tid);
	struct thread *kept = dt_map__get(&m->threads, key);

	if (!kept) {
		kept = dt_arena__alloc(&m->profile.arena, 1, sizeof(*kept));
		*kept = (struct thread){ thread->pid, thread->tid, .stand_in = name,
					 .leader = leader ? leader : kept };
		dt_map__set(&m->threads, key, kept);
	}
	return kept;
}

/* A member has one offset and one width in all builds, so that it has one row. */
static struct merged_place find_place(struct merged_profile *m, const struct matched_type *type,
				      const struct dt_answer *answer)
{
	const char *field = answer->field ? answer->field : "";
	struct merged_place *place;
	u64 key;

	if (!answer->type)
		return (struct merged_place){ .offset = answer->offset,
					      .field = kept_names__text(&m->names, answer->field) };
	key = dt_hash_bytes(dt_hash_mix(member_ref__key(answer), (uintptr_t)type), field,
			    strcspn(field, ":"));
	place = dt_table__find(&m->places, &key);
	if (place)
		return *place;
	place = dt_table__findnew(&m->places, &key);
	place->offset = matched_type__offset(type, answer);
	place->field = kept_names__text(&m->names, answer->field);
	return *place;
}

static u64 hash_code(u64 hash, const struct map_symbol *code)
{
	return dt_hash_mix(
		dt_hash_mix(dt_hash_mix(hash, (uintptr_t)code->dso), (uintptr_t)code->symbol),
		code->address);
}

static u64 hash_location(const struct location *l)
{
	const u64 words[] = { l->key.level,
			      (uintptr_t)l->data_type,
			      l->answer.offset,
			      (uintptr_t)l->answer.field,
			      l->answer.rules,
			      (uintptr_t)l->path,
			      (uintptr_t)l->line.file,
			      (u64)l->line.line,
			      l->cache_line };

	return hash_code(
		hash_code(dt_hash_bytes(0, (const char *)words, sizeof(words)), &l->sampled),
		&l->blamed);
}

static const struct matched_type *keep_type(struct merged_profile *m,
					    const struct annotated_data_type *own)
{
	struct matched_type *type = type_matcher__match(&m->types, own->type, own->name,
							annotated_data_type__has_offsets(own));

	/* A namesake may turn up only after this recording is closed. */
	if (!type->data_type.kept_origin) {
		struct type_origin origin = annotated_data_type__origin(own);

		origin.file = kept_names__text(&m->names, origin.file);
		type->data_type.kept_origin =
			dt_arena__copy(&m->profile.arena, &origin, 1, sizeof(origin));
	}
	return type;
}

static struct location copy_location(struct merged_profile *m, const struct location *own)
{
	const struct matched_type *type = keep_type(m, own->data_type);
	struct merged_place place = find_place(m, type, &own->answer);
	struct location copy = {
		.key.level = own->key.level,
		.sampled = kept_names__code(&m->names, &own->sampled),
		.blamed = kept_names__code(&m->names, &own->blamed),
		.answer = { .offset = place.offset,
			    .field = place.field,
			    .rules = own->answer.rules },
		.data_type = &type->data_type,
		.path = keep_path(m, own->path),
		.line = { kept_names__text(&m->names, own->line.file), .line = own->line.line },
		.cache_line = place.offset / m->session.file.cache_line,
	};

	copy.key.dso = kept_names__code(&m->names, &(struct map_symbol){ .dso = own->key.dso }).dso;
	return copy;
}

static u32 add_location(struct adder *a, u32 number)
{
	struct merged_profile *m = a->merged;
	struct location copy;

	if (a->locations[number])
		return a->locations[number];
	copy = copy_location(m, profile__location(a->profile, number));
	a->locations[number] = dt_table__number(&m->location_keys, &(u64){ hash_location(&copy) });
	if (a->locations[number] > m->locations.count)
		dt_vec__add(&m->locations, copy);
	return a->locations[number];
}

/* A frame comes after that of its caller. */
static void add_frames(struct adder *a)
{
	for (u32 number = 1; number <= a->profile->counts->frames.count; number++) {
		const struct frame *own = profile__frame(a->profile, number);

		a->frames[number] = dt_table__number(
			&a->merged->counts.frames,
			&(struct frame){ a->frames[own->caller], add_location(a, own->location) });
	}
}

static u32 add_call(struct merged_profile *m, const struct map_symbol *call)
{
	struct map_symbol kept = kept_names__code(&m->names, call);
	u32 number = dt_table__number(&m->call_keys, &(u64){ hash_code(0, &kept) });

	if (number > m->calls.count)
		dt_vec__add(&m->calls, kept);
	return number;
}

/* Each machine numbers its cgroups in its own way. */
static u64 add_cgroup(struct adder *a, u64 id)
{
	const char *path = machine__cgroup(&a->profile->session->machine, id);

	if (!path)
		return id ? UNNAMED_CGROUP : 0;
	machine__name_cgroup(&a->merged->session.machine, dt_hash_text(0, path), path);
	return dt_hash_text(0, path);
}

/* Causes need threads and CPUs that no column may show. Those would grow with the recordings. */
static void add_hit(struct adder *a, const struct hit *hit)
{
	struct merged_profile *m = a->merged;
	const struct hit_key *own = &hit->key;
	unsigned int needs = m->profile.needs;
	struct merged_hit_key key = {
		{ .thread = needs & NEED_THREAD ? keep_thread(m, own->thread) : NULL,
		  .comm = kept_names__text(&m->names, own->comm),
		  .data_src = needs & NEED_DATA_SRC ? own->data_src : 0,
		  .weight = needs & NEED_WEIGHT ? own->weight : 0,
		  .time = own->time,
		  .cgroup = add_cgroup(a, own->cgroup),
		  .path = keep_path(m, own->path),
		  .caller = own->caller ? add_call(m, profile__call(a->profile, own->caller)) : 0,
		  .location = add_location(a, own->location),
		  .chain = a->frames[own->chain],
		  .cpu = needs & NEED_CPU ? own->cpu : 0,
		  .event = (u16)a->events[own->event] },
		a->profile->causes ? a->profile->causes[hit - a->profile->hits.at] : NULL
	};

	hit_tally__add(&((struct merged_hit *)dt_table__findnew(&m->hits, &key))->tally,
		       hit->tally);
}

bool merged_profile__add(struct merged_profile *merged, const struct profile *profile,
			 struct dt_error *error)
{
	DT_SCOPED u32 *events = dt_zalloc(profile->session->file.evlist.evsels.count, sizeof(u32)),
		      *locations = dt_zalloc(profile->locations.count + 1, sizeof(u32)),
		      *frames = dt_zalloc(profile->counts->frames.count + 1, sizeof(u32));
	struct adder a = { merged, profile, events, locations, frames };

	if (!merged->session.file.cache_line)
		merged->session.file.cache_line = profile->session->file.cache_line;
	add_events(&a);
	if (merged->session.file.evlist.evsels.count > MAX_EVENTS)
		return dt_fail(error, "the recordings have more than %d events together",
			       MAX_EVENTS);
	add_frames(&a);
	dt_vec_for_each(hit, &profile->hits) {
		if (hit->location)
			add_hit(&a, hit);
	}
	merged->session.lost_samples += profile->session->lost_samples;
	return true;
}

const struct profile *merged_profile__finish(struct merged_profile *merged)
{
	struct profile *profile = &merged->profile;
	struct hit *hits = dt_arena__alloc(&profile->arena, merged->hits.count, sizeof(*hits));
	const char **causes = dt_arena__alloc(&profile->arena, merged->hits.count, sizeof(*causes));

	profile->locations =
		(struct location_list){ merged->locations.at, merged->locations.count };
	profile->hits = (struct hit_list){ hits, merged->hits.count };
	profile->calls = merged->calls.at;
	profile->causes = causes;
	/* A report goes by periods, not by weights. */
	profile->scales = dt_arena__alloc(&profile->arena, merged->session.file.evlist.evsels.count,
					  sizeof(*profile->scales));
	dt_table_for_each(const struct merged_hit, hit, &merged->hits) {
		*hits++ = (struct hit){ hit->key.key, hit->tally,
					profile__location(profile, hit->key.key.location) };
		*causes++ = hit->key.cause;
	}
	return profile;
}

void merged_profile__free(struct merged_profile *merged)
{
	dt_arena__free(&merged->profile.arena);
	session__close(&merged->session);
	resolver__free(&merged->resolver);
	dt_table__free(&merged->counts.frames);
	dt_table__free(&merged->hits);
	dt_vec__free(&merged->locations);
	dt_vec__free(&merged->calls);
	dt_table__free(&merged->location_keys);
	dt_table__free(&merged->call_keys);
	dt_table__free(&merged->places);
	dt_map__free(&merged->paths);
	dt_map__free(&merged->threads);
	kept_names__free(&merged->names);
	type_matcher__free(&merged->types);
}
