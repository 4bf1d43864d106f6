// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/objects.h"

/* Objects are said to start at a place in a line if it has this share of the samples. */
#define USUAL_START 0.9
/* Half of the samples are on a few objects if those are one in this many. */
#define FEW 10

static void add_working_set(struct dt_text *text, const struct objects *objects,
			    const struct perf_file *file)
{
	unsigned int level = objects__cache_level(objects, file), beyond = 0;

	while (beyond < MAX_CACHE_LEVELS && file->cache_sizes[beyond] &&
	       file->cache_sizes[beyond] < objects->working_set)
		beyond++;
	dt_text__add(text, " In use: about ");
	add_bytes(text, objects->working_set);
	if (!level && !beyond) {
		dt_text__add(text, ".");
		return;
	}
	dt_text__printf(text, beyond ? ", more than L%u (" : ", within L%u (",
			beyond ? beyond : level);
	add_bytes(text, file->cache_sizes[(beyond ? beyond : level) - 1]);
	dt_text__add(text, ").");
}

static void add_levels(struct dt_text *text, const struct objects *objects)
{
	const char *separator = " Memory samples: ";
	size_t length = text->length;

	for (enum memory_level level = LEVEL_RAM; level; level--) {
		if (!objects->served[level])
			continue;
		dt_text__printf(text, "%s%" PRIu64 " %s", separator, objects->served[level],
				memory_level__name(level));
		separator = ", ";
	}
	dt_text__add(text, text->length > length ? "." : "");
}

static const char *plural(u64 count)
{
	return count == 1 ? "" : "s";
}

void add_objects(struct dt_text *text, const struct objects *objects, const struct usage *usage,
		 bool is_whole)
{
	if (objects->samples < FEW_ADDRESSES) {
		dt_text__printf(text,
				"Too few samples have an address (%" PRIu64
				") to tell of the objects.",
				objects->samples);
		return;
	}
	dt_text__printf(text, "Seen: %" PRIu64 " object%s in %" PRIu64 " cache line%s.",
			objects->nr_objects, plural(objects->nr_objects), objects->nr_lines,
			plural(objects->nr_lines));
	if (!objects->may_be_larger) {
		add_working_set(text, objects, &usage->profile->session->file);
	} else if (objects->span) {
		dt_text__add(text, " They are spread over ");
		add_bytes(text, objects->span);
		dt_text__add(text, ".");
	}
	add_levels(text, objects);
	if (!is_whole)
		return;
	if (objects->nr_objects > 1)
		dt_text__printf(text, " Half of the samples are on %s%" PRIu64 " of them.",
				objects->nr_hottest * FEW <= objects->nr_objects ? "only " : "",
				objects->nr_hottest);
	if (objects->stride > 1)
		dt_text__printf(text, " They lie a multiple of %" PRIu64 " bytes apart.",
				objects->stride);
	if (objects->start_share >= USUAL_START)
		dt_text__printf(text, " %s at byte %u of a cache line.",
				objects->nr_objects > 1 ? "They start" : "It starts",
				objects->start);
	else
		dt_text__add(text, " They start at different places in a cache line.");
	if (objects->nr_shared)
		dt_text__printf(text, " Several threads use %" PRIu64 " of them, up to %u at one.",
				objects->nr_shared, objects->most_threads);
	else
		dt_text__add(text, " Each was seen in one thread.");
}
