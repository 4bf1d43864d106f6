// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/place.h"

#include "hist/profile.h"
#include "types/path.h"

struct search_for_path {
	const struct dt_answer *answer;
	struct dt_path path;
	struct dt_text name;
};

/* Of the ways through a union, the one that the engine named. */
static bool note_path(const struct dt_path *path, void *context)
{
	struct search_for_path *search = context;
	const char *wanted = search->answer->field;
	bool is_it;

	dt_text__cut(&search->name, 0);
	dt_path__name(path, &search->name);
	is_it = !strcmp(dt_text__get(&search->name), wanted ? wanted : "");
	if (is_it || !search->path.depth)
		search->path = *path;
	return !is_it;
}

static bool start_path_at(struct dt_path *path, const char *inner)
{
	unsigned int first = 0;

	while (first < path->depth && !type_has_name(path->steps[first].type, inner))
		first++;
	path->depth -= first;
	memmove(path->steps, path->steps + first, path->depth * sizeof(*path->steps));
	path->steps[0].member = NULL;
	return path->depth;
}

/* An index that is known only at run time shows as element 0. */
static void find_array(struct place *place, const struct dt_path *path)
{
	for (unsigned int i = 1; i < path->depth; i++) {
		const struct dt_step *array = &path->steps[i - 1], *element = &path->steps[i];

		if (!element->member && element->start == array->start) {
			place->array_start = (u64)(array->start - path->steps[0].start);
			place->array_size = dt_type__size(array->type) ?
						    dt_type__size(array->type) :
						    DT_MAX_TYPE_SIZE;
			return;
		}
	}
}

bool place__find(struct place *place, const struct dt_answer *answer, const char *inner,
		 struct dt_text *name)
{
	struct search_for_path search = { .answer = answer };
	struct dt_path *path = &search.path;
	const struct dt_step *leaf;

	*place = (struct place){ .type = answer->type,
				 .offset = answer->offset,
				 .size = DT_MAX(answer->size, 1) };
	dt_type__walk(answer->type, (s64)answer->offset, note_path, &search);
	dt_text__free(&search.name);
	if (!path->depth)
		return !inner || type_has_name(answer->type, inner);
	if (inner && !start_path_at(path, inner))
		return false;
	leaf = dt_path__leaf(path);
	place->type = path->steps[0].type;
	place->offset -= (u64)path->steps[0].start;
	if (!path->in_hole) {
		place->skew = answer->offset - (u64)leaf->start;
		place->offset -= place->skew;
		place->size = DT_MAX(leaf->member ? dt_member__size(leaf[-1].type, leaf->member) :
						    dt_type__size(leaf->type),
				     1);
	}
	find_array(place, path);
	if (name)
		dt_path__name(path, name);
	return true;
}
