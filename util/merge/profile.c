// SPDX-License-Identifier: GPL-2.0-or-later
#include "merge/profile.h"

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

/* A place in one layout of a type. */
struct merged_place {
	const struct matched_type *type;
	const struct shape *shape; /* of the whole type; NULL for those in parentheses */
	struct member_ref ref;
	u64 ref_key, offset;
	const char *field;
	size_t recording; /* the first that has it */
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

static const struct merged_place *keep_place(struct merged_profile *m, const struct location *own)
{
	const struct annotated_data_type *data_type = own->data_type;
	const struct dt_answer *answer = &own->answer;
	struct matched_type *type =
		type_matcher__add(&m->types, data_type->type, data_type->name,
				  annotated_data_type__has_offsets(data_type), m->nr_recordings);
	struct merged_place new = { type,
				    answer->type ? shapes__of(&m->shapes, answer->type) : NULL,
				    .offset = answer->offset,
				    .field = kept_names__text(&m->names, answer->field),
				    .recording = m->nr_recordings },
			    *place;
	const u64 words[] = { (uintptr_t)type, (uintptr_t) new.shape, new.offset,
			      (uintptr_t) new.field };
	u64 key = dt_hash_bytes(0, (const char *)words, sizeof(words));

	type_matcher__add_user(&m->types, type, own->key.dso);
	place = dt_map__get(&m->places, key);
	if (place)
		return place;
	if (answer->type) {
		new.ref = member_ref__to(answer, &m->profile.arena);
		new.ref_key = member_ref__key(answer);
	}
	place = dt_arena__copy(&m->profile.arena, &new, 1, sizeof(new));
	dt_map__set(&m->places, key, place);
	if (!dt_map__get(&m->first_places, (uintptr_t)type))
		dt_map__set(&m->first_places, (uintptr_t)type, place);
	return place;
}

static u64 hash_code(u64 hash, const struct map_symbol *code)
{
	return dt_hash_mix(
		dt_hash_mix(dt_hash_mix(hash, (uintptr_t)code->dso), (uintptr_t)code->symbol),
		code->address);
}

static u64 hash_location(const struct location *l, const struct merged_place *place)
{
	const u64 words[] = { l->key.level,	  (uintptr_t)place,	   l->answer.rules,
			      (uintptr_t)l->path, (uintptr_t)l->line.file, (u64)l->line.line };

	return hash_code(
		hash_code(dt_hash_bytes(0, (const char *)words, sizeof(words)), &l->sampled),
		&l->blamed);
}

/* Its type and place are set when all recordings are known. */
static struct location copy_location(struct merged_profile *m, const struct location *own)
{
	struct location copy = {
		.key.level = own->key.level,
		.sampled = kept_names__code(&m->names, &own->sampled),
		.blamed = kept_names__code(&m->names, &own->blamed),
		.answer.rules = own->answer.rules,
		.path = keep_path(m, own->path),
		.line = { kept_names__text(&m->names, own->line.file), .line = own->line.line },
	};

	copy.key.dso = kept_names__code(&m->names, &(struct map_symbol){ .dso = own->key.dso }).dso;
	return copy;
}

static u32 add_location(struct adder *a, u32 number)
{
	struct merged_profile *m = a->merged;
	const struct merged_place *place;
	struct location copy;

	if (a->locations[number])
		return a->locations[number];
	copy = copy_location(m, profile__location(a->profile, number));
	place = keep_place(m, profile__location(a->profile, number));
	a->locations[number] =
		dt_table__number(&m->location_keys, &(u64){ hash_location(&copy, place) });
	if (a->locations[number] > m->locations.count) {
		dt_vec__add(&m->locations, copy);
		dt_vec__add(&m->location_places, place);
	}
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
	merged->nr_recordings++;
	add_frames(&a);
	dt_vec_for_each(hit, &profile->hits) {
		if (hit->location)
			add_hit(&a, hit);
	}
	shapes__forget_types(&merged->shapes);
	merged->session.lost_samples += profile->session->lost_samples;
	return true;
}

/* A bit-field has one width in all builds, so that it has one row. */
static const char *first_spelling(struct dt_map *fields, const struct merged_place *place)
{
	u64 key = dt_hash_bytes(dt_hash_mix(place->ref_key, (uintptr_t)place->type->first),
				place->field, strcspn(place->field, ":"));

	if (!dt_map__get(fields, key))
		dt_map__set(fields, key, (void *)place->field);
	return dt_map__get(fields, key);
}

/* Gives the location its place in the first build of its type, if that has it. */
static void place_location(struct merged_profile *m, struct location *location,
			   const struct merged_place *place, struct dt_map *fields)
{
	const struct merged_place *first =
		dt_map__get(&m->first_places, (uintptr_t)place->type->first);
	struct dt_answer *answer = &location->answer;
	u64 offset;

	location->data_type = &first->type->data_type;
	answer->offset = place->offset;
	answer->field = place->field;
	if (place->shape != first->shape && place->recording != first->recording) {
		if (place->shape && first->shape &&
		    shape__translate(place->shape, &place->ref, first->shape, &offset))
			answer->offset = offset;
		else
			location->is_of_other_build = true;
	}
	if (place->shape && place->field && !location->is_of_other_build)
		answer->field = first_spelling(fields, place);
	location->cache_line = answer->offset / m->session.file.cache_line;
}

static void place_locations(struct merged_profile *m)
{
	DT_SCOPED_MAP fields = { 0 };

	type_matcher__match(&m->types);
	for (size_t i = 0; i < m->locations.count; i++)
		place_location(m, &m->locations.at[i], m->location_places.at[i], &fields);
}

const struct profile *merged_profile__finish(struct merged_profile *merged)
{
	struct profile *profile = &merged->profile;
	struct hit *hits = dt_arena__alloc(&profile->arena, merged->hits.count, sizeof(*hits));
	const char **causes = dt_arena__alloc(&profile->arena, merged->hits.count, sizeof(*causes));

	place_locations(merged);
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
	dt_vec__free(&merged->location_places);
	dt_map__free(&merged->places);
	dt_map__free(&merged->first_places);
	shapes__free(&merged->shapes);
	dt_map__free(&merged->paths);
	dt_map__free(&merged->threads);
	kept_names__free(&merged->names);
	type_matcher__free(&merged->types);
}
