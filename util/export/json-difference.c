// SPDX-License-Identifier: GPL-2.0-or-later
/* What `diff` shows. */
#include "export/json.h"
#include "view/verdict.h"

static json_object *put_change(json_object *changes, const struct difference *difference,
			       const struct change *change, const char *offset_key)
{
	json_object *object = json_put_object(changes, NULL);

	json_put_name(object, "name", change->name);
	json_put_flag(object, "is_noise", difference__is_noise(difference, change->sides));
	for (enum side side = OLD; side < SIDES; side++) {
		const struct measure *measure = &change->sides[side];
		json_object *one = json_put(object, side == OLD ? "old" : "new",
					    measure->is_sampled ? json_object_new_object() : NULL);

		if (!one)
			continue;
		json_put_real(one, "percent", measure->percent);
		json_put_count(one, "samples", measure->samples);
		json_put_count(one, "period", measure->period);
		if (change->has_offsets)
			json_put_count(one, offset_key, measure->offset);
	}
	return object;
}

static void put_verdict(json_object *object, const struct difference *difference)
{
	struct dt_text text = { 0 };
	json_object *obstacles;

	json_put_name(object, "kind", verdict__name(difference->verdict));
	add_verdict(&text, difference);
	for (char *end = text.bytes; (end = strchr(end, '\n'));)
		*end = ' ';
	json_put_text(object, "text", &text);
	json_put_flag(object, "is_same_build", difference->is_same_build);
	obstacles = json_put_array(object, "obstacles");
	for (enum obstacle obstacle = 0; obstacle < OBSTACLES; obstacle++) {
		if (difference->obstacles >> obstacle & 1)
			json_put_name(obstacles, NULL, obstacle__name(obstacle));
	}
}

void json_put_difference(json_object *document, const struct difference *difference)
{
	json_object *changes;

	json_put(document, "old_recording", json_recording(difference->sides[OLD]->profile));
	json_put_flag(document, "has_same_event", difference->has_same_events);
	json_put_metric(document, difference->sides[NEW]);
	put_verdict(json_put_object(document, "verdict"), difference);
	if (difference->has_ratio) {
		json_put_real(document, "ratio", difference->ratio);
		json_put_name(document, "ratio_of", quantity__name(difference->quantity));
		json_put_flag(document, "is_noise", difference->is_noise);
	}
	changes = json_put_array(document, "changes");
	dt_vec_for_each(type, &difference->types) {
		json_object *fields =
			json_put_array(put_change(changes, difference, *type, "size"), "fields");

		dt_vec_for_each(field, &(*type)->fields)
			put_change(fields, difference, *field, "offset");
	}
}
