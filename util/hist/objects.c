// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/objects.h"

/* Objects further apart than this are in different arrays or heaps. */
#define WIDEST_GAP (16 << 20)
#define MAX_THREADS 64
/* Data does not stay in a cache if its misses there have one part in this many of its latency. */
#define MISSED_SHARE 10

struct in_object usage__in_object(const struct usage *usage, const struct hit *hit)
{
	const struct dt_answer *answer = &hit->location->answer;
	const struct field_usage *field = usage__field_of(usage, hit);
	u32 span = hit->key.path ? hit->key.owner_offset :
				   dt_answer__addressing(answer)->path.owner_offset;
	struct dt_type *type = field ? field->owner->type : NULL, *owner = hit__path(hit)->owner;
	u64 size = DT_MAX(answer->size, 1);

	if (type && dt_type__is_aggregate(type) && !field->span.array_size &&
	    !(span && owner && dt_type__only_wraps(type)))
		return (struct in_object){ type, usage__offset_at(usage, hit->location),
					   dt_type__size(type), false };
	if (span && owner)
		return (struct in_object){ owner, span - 1, dt_type__size(owner), false };
	return (struct in_object){ .size = type && !hit->key.is_bulk ?
						   DT_MAX(field->span.size, size) :
						   size,
				   .is_element = true };
}

struct seen {
	u64 object; /* the sort key */
	u32 space;
	s32 thread;
};

struct group {
	struct objects objects;
	DT_VEC(struct seen) seen;
	u64 starts[MAX_CACHE_LINE];
	DT_VEC(const struct access *) accesses;
	double latencies[MEMORY_LEVELS]; /* of all memory samples in its lines */
};

/*
 * A line's memory samples tell of all data in it. They may be on a neighbouring field, or under
 * another path, since they have no callers.
 */
struct line_latencies {
	const struct access *end;
	double by_level[MEMORY_LEVELS];
};

static struct line_latencies read_line(const struct usage *usage, const struct access *first)
{
	const struct accesses *accesses = &usage->profile->accesses;
	struct line_latencies line = { .end = first };

	for (; line.end < accesses->all.at + accesses->all.count &&
	       access__is_beside(first, line.end, usage->line_size);
	     line.end++) {
		const struct hit *hit = profile__hit_of(usage->profile, line.end);

		line.by_level[data_source__served_by(hit->key.data_src)] +=
			(double)hit->tally.cost / (double)DT_MAX(hit->tally.period, 1);
	}
	return line;
}

static unsigned int find_nearest_cache(const double latencies[MEMORY_LEVELS])
{
	double all = 0, missed = 0;

	for (enum memory_level level = LEVEL_L1; level < MEMORY_LEVELS; level++)
		all += latencies[level];
	for (enum memory_level level = LEVEL_RAM; level > LEVEL_L1; level--) {
		missed += latencies[level];
		if (missed * MISSED_SHARE > all)
			return level >= LEVEL_L3_MISS ? 4 : level >= LEVEL_FAR_CACHE ? 3 : 2;
	}
	return 1;
}

/* The accesses come by line. */
static void add_access(struct group *group, const struct usage *usage, const struct access *access,
		       const struct in_object *span, const struct line_latencies *line)
{
	const struct hit *hit = profile__hit_of(usage->profile, access);
	struct objects *objects = &group->objects;

	if (!group->accesses.count ||
	    !access__is_beside(*dt_vec__last(&group->accesses), access, usage->line_size)) {
		for (enum memory_level level = 0; level < MEMORY_LEVELS; level++)
			group->latencies[level] += line->by_level[level];
	}
	objects->served[data_source__served_by(hit->key.data_src)]++;
	dt_vec__add(&group->accesses, access);
	objects->size = !objects->samples++ || objects->size == span->size ? span->size : 0;
	group->starts[(access->address - span->offset) % usage->line_size]++;
	dt_vec__add(&group->seen, (struct seen){ access->address - span->offset, access->space,
						 hit->key.thread ? hit->key.thread->tid : 0 });
}

static u32 count_threads(const struct seen *first, const struct seen *end)
{
	s32 threads[MAX_THREADS];
	u32 count = 0;

	for (const struct seen *seen = first; seen < end && count < MAX_THREADS; seen++) {
		u32 at = 0;

		while (at < count && threads[at] != seen->thread)
			at++;
		threads[at] = seen->thread;
		count += at == count;
	}
	return count;
}

typedef DT_VEC(u64) numbers;

/* Samples hit only some of the objects, so a gap is a multiple of the stride. Nine in ten must be.
 */
static u64 find_stride(numbers *gaps, u64 size)
{
	u64 stride = 0, fitting = 0;

	dt_vec__sort_by_key(gaps);
	dt_vec_for_each(gap, gaps)
		stride = dt_gcd(stride, *gap) >= size ? dt_gcd(stride, *gap) : stride;
	dt_vec_for_each(gap, gaps)
		fitting += stride && *gap % stride == 0;
	return fitting * 10 >= gaps->count * 9 ? stride : 0;
}

static void count_objects(struct group *group)
{
	const struct seen *end = group->seen.at + group->seen.count;
	struct objects *objects = &group->objects;
	DT_SCOPED numbers counts = { 0 }, gaps = { 0 };
	u64 covered = 0;

	dt_vec__sort_by_key(&group->seen);
	for (const struct seen *first = group->seen.at, *next; first < end; first = next) {
		u32 threads;

		for (next = first;
		     next < end && next->object == first->object && next->space == first->space;)
			next++;
		threads = count_threads(first, next);
		objects->most_threads = DT_MAX(objects->most_threads, threads);
		objects->nr_shared += threads > 1;
		dt_vec__add(&counts, (u64)(next - first));
		if (next < end && next->space == first->space &&
		    next->object - first->object < WIDEST_GAP)
			dt_vec__add(&gaps, next->object - first->object);
	}
	objects->nr_objects = counts.count;
	objects->stride = find_stride(&gaps, DT_MAX(objects->size, 1));
	dt_vec__sort_by_key(&counts);
	while (covered * 2 < objects->samples && objects->nr_hottest < counts.count)
		covered += counts.at[counts.count - ++objects->nr_hottest];
}

static void finish(struct group *group, const struct usage *usage)
{
	struct objects *objects = &group->objects;
	u64 line_size = usage->line_size;
	struct footprint footprint = footprint__of(
		(struct access_list){ group->accesses.at, group->accesses.count }, line_size);

	count_objects(group);
	for (u32 i = 0; i < line_size; i++)
		objects->start =
			group->starts[i] > group->starts[objects->start] ? i : objects->start;
	objects->start_share = (double)group->starts[objects->start] / (double)objects->samples;
	objects->nr_lines = footprint.nr_lines;
	objects->working_set = footprint.used ? footprint.used : footprint.least_lines * line_size;
	objects->may_be_larger = !footprint.used;
	objects->span = footprint.span;
	if (usage->weighing.metric != METRIC_COUNT)
		objects->nearest_cache = find_nearest_cache(group->latencies);
	dt_vec__free(&group->seen);
	dt_vec__free(&group->accesses);
}

void object_counts__take(struct object_counts *object_counts, const struct usage *usage,
			 bool is_by_path)
{
	const struct profile *profile = usage->profile;
	struct line_latencies line = { .end = profile->accesses.all.at };
	DT_SCOPED DT_VEC(struct group *) groups = { 0 };

	dt_vec_for_each(access, &profile->accesses.all) {
		const struct hit *hit = profile__hit_of(profile, access);
		const struct field_usage *field = usage__field_of(usage, hit);
		const void *key = !field     ? NULL :
				  is_by_path ? (const void *)hit__path(hit) :
					       field->owner;
		struct group *group = dt_map__get(&object_counts->by_group, (uintptr_t)key);
		struct in_object span;

		if (access == line.end)
			line = read_line(usage, access);
		if (!key ||
		    (is_by_path ? hit__path(hit)->kind < DT_PATH_LOCAL : !field->owner->type))
			continue;
		span = usage__in_object(usage, hit);
		/* An index hides where the struct around an array starts. */
		if (!is_by_path && dt_type__is_aggregate(field->owner->type) &&
		    (!span.type ||
		     dt_type__identity(span.type) != dt_type__identity(field->owner->type)))
			continue;
		if (!group) {
			group = dt_arena__alloc(&object_counts->arena, 1, sizeof(*group));
			dt_map__set(&object_counts->by_group, (uintptr_t)key, group);
			dt_vec__add(&groups, group);
		}
		add_access(group, usage, access, &span, &line);
	}
	dt_vec_for_each(group, &groups)
		finish(*group, usage);
}

const struct objects *object_counts__of(const struct object_counts *object_counts,
					const void *group)
{
	return dt_map__get(&object_counts->by_group, (uintptr_t)group);
}

void object_counts__free(struct object_counts *object_counts)
{
	dt_map__free(&object_counts->by_group);
	dt_arena__free(&object_counts->arena);
}

unsigned int objects__cache_level(const struct objects *objects, const struct perf_file *file)
{
	for (unsigned int i = 0;
	     objects->samples >= FEW_ADDRESSES && !objects->may_be_larger && i < MAX_CACHE_LEVELS;
	     i++) {
		if (objects->working_set <= file->cache_sizes[i])
			return objects->nearest_cache && i + 1 >= objects->nearest_cache ? i + 1 :
											   0;
	}
	return 0;
}
