// SPDX-License-Identifier: GPL-2.0-or-later
#include "merge/json-lists.h"

struct adder {
	struct summed_list *list;
	double weight_of_percent; /* in the totals */
};

static u64 count_of(json_object *object, const char *name)
{
	return json_object_get_uint64(json_object_object_get(object, name));
}

/* A key of "*" stands for the keys of all inner elements, in any order. */
static u64 key_of(json_object *object, const struct list_kind *kind)
{
	u64 hash = 0;

	for (const char *const *name = kind->keys; *name; name++) {
		bool is_inner = **name == '*';
		json_object *value =
			json_object_object_get(object, is_inner ? kind->inner->name : *name);

		for (size_t i = 0; is_inner && i < json_object_array_length(value); i++)
			hash += key_of(json_object_array_get_idx(value, i), kind->inner);
		hash = dt_hash_mix(
			hash,
			spelling_key(value && !is_inner ? json_object_get_string(value) : ""));
	}
	return hash;
}

static struct summed_element *find_element(struct summed_list *list, struct summed_element *parent,
					   u64 key)
{
	struct summed_element *element =
		dt_map__get(&list->by_key, dt_hash_mix(key, (uintptr_t)parent));

	if (!element) {
		element = dt_arena__alloc(&list->arena, 1, sizeof(*element));
		element->serial = parent->below.count;
		dt_map__set(&list->by_key, dt_hash_mix(key, (uintptr_t)parent), element);
		dt_vec__add(&parent->below, element);
	}
	return element;
}

/* It takes the list out of its owner, so that an element that is kept holds no other. */
static void add_list(const struct adder *a, struct summed_element *parent, json_object *owner,
		     const struct list_kind *kind)
{
	json_object *array = json_object_object_get(owner, kind->name);

	for (size_t i = 0; i < json_object_array_length(array); i++) {
		json_object *object = json_object_array_get_idx(array, i);
		struct summed_element *element =
			find_element(a->list, parent, key_of(object, kind));
		double percent = json_object_get_double(json_object_object_get(object, "percent"));
		struct sample_sum sum = sample_sum__scaled(
			(struct sample_sum){ WEIGHT_OF_A_SAMPLE, count_of(object, "samples"),
					     .writes = count_of(object, "writes") },
			percent * a->weight_of_percent);

		sample_sum__add(&element->sum, sum);
		element->hitms += count_of(object, "hitm");
		if (kind->inner)
			add_list(a, element, object, kind->inner);
		if (element->heaviest && sum.weight <= element->heaviest_weight)
			continue;
		json_object_put(element->heaviest);
		element->heaviest = json_object_get(object);
		element->heaviest_weight = sum.weight;
	}
	json_object_object_del(owner, kind->name);
}

void summed_list__add(struct summed_list *list, json_object *document, const struct usage *usage,
		      const struct totals *totals)
{
	add_list(&(struct adder){ list, usage->weight * totals->scale / 100 }, &list->root,
		 document, list->kind);
}

static int compare_elements(const void *left, const void *right)
{
	const struct summed_element *a = *(struct summed_element *const *)left,
				    *b = *(struct summed_element *const *)right;

	return a->hitms != b->hitms	      ? DT_COMPARE(b->hitms, a->hitms) :
	       a->sum.weight != b->sum.weight ? DT_COMPARE(b->sum.weight, a->sum.weight) :
						DT_COMPARE(a->serial, b->serial);
}

static json_object *put_list(json_object *owner, struct summed_element *parent,
			     const struct list_kind *kind, const struct totals *totals)
{
	json_object *array = json_put_array(owner, kind->name);

	dt_vec__sort(&parent->below, compare_elements);
	for (size_t i = 0; i < parent->below.count && (!kind->most || i < kind->most); i++) {
		struct summed_element *element = parent->below.at[i];
		json_object *object = json_put(array, NULL, json_object_get(element->heaviest));

		json_put_sum(object, &totals->usage, element->sum);
		if (element->hitms)
			json_put_count(object, "hitm", element->hitms);
		if (kind->inner)
			put_list(object, element, kind->inner, totals);
	}
	return array;
}

json_object *summed_list__put(struct summed_list *list, json_object *document,
			      const struct totals *totals)
{
	return put_list(document, &list->root, list->kind, totals);
}

static void free_element(struct summed_element *element)
{
	dt_vec_for_each(inner, &element->below)
		free_element(*inner);
	dt_vec__free(&element->below);
	json_object_put(element->heaviest);
}

void summed_list__free(struct summed_list *list)
{
	free_element(&list->root);
	dt_map__free(&list->by_key);
	dt_arena__free(&list->arena);
}
