// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/findings.h"

/* Objects are said to start at a place in a line if it has this share of the samples. */
#define USUAL_START 0.9
/* Half of the samples are on a few objects if those are one in this many. */
#define FEW 10

const char *finding__title(const struct finding *finding)
{
	static const char *const titles[SHARING_KINDS][2] = {
		[SHARING_FALSE] = { "False sharing", "Suspected false sharing" },
		[SHARING_TRUE] = { "True sharing", "Suspected true sharing" },
		[SHARING_UNCLEAR] = { "Contention", "Suspected contention" },
	};

	return titles[finding->kind][finding__is_suspect(finding)];
}

const char *finding__grounds(const struct finding *finding)
{
	static const char *const grounds[] = {
		[GROUNDS_DIVIDED] =
			"Threads or CPUs that run at the same time use the type in different ways, as they would with one object between them.",
		[GROUNDS_GLOBAL] =
			"The code names these addresses, and the threads or CPUs ran at the same time.",
		[GROUNDS_ADDRESS] =
			"The data addresses are in one line, which different CPUs used at the same time while it was written.",
		[GROUNDS_HITM] =
			"The data addresses are in one line, and loads found it modified in another CPU's cache (HITM).",
	};

	if (finding->kind == SHARING_UNCLEAR)
		return "Loads found the line modified in another CPU's cache (HITM), but the write was not sampled, or too seldom to name it.";
	return grounds[finding->grounds];
}

void add_bytes(struct dt_text *text, u64 bytes)
{
	static const char *const units[] = { "bytes", "KiB", "MiB", "GiB", "TiB" };
	double size = (double)bytes;
	size_t unit = 0;

	for (; size >= 1000 && unit + 1 < DT_COUNT(units); unit++)
		size /= 1024;
	dt_text__printf(text, "%.*f %s", unit && size < 10 && size != (double)(int)size, size,
			units[unit]);
}

static void add_working_set(struct dt_text *text, const struct objects *objects,
			    const struct perf_file *file)
{
	unsigned int level = objects__cache_level(objects, file), beyond = 0;

	while (beyond < MAX_CACHE_LEVELS && file->cache_sizes[beyond] &&
	       file->cache_sizes[beyond] < objects->working_set)
		beyond++;
	dt_text__add(text, objects->may_be_larger ? "at least " : "about ");
	add_bytes(text, objects->working_set);
	if (!level && !beyond)
		return;
	dt_text__printf(text, beyond ? ", more than L%u (" : ", within L%u (",
			beyond ? beyond : level);
	add_bytes(text, file->cache_sizes[(beyond ? beyond : level) - 1]);
	dt_text__add(text, ")");
}

const char *memory_level__name(enum memory_level level)
{
	static const char *const names[MEMORY_LEVELS] = {
		[LEVEL_L1] = "L1",     [LEVEL_L1_MISS] = "L1 miss",
		[LEVEL_L2] = "L2",     [LEVEL_FAR_CACHE] = "far cache",
		[LEVEL_HITM] = "HITM", [LEVEL_L3_MISS] = "L3 miss",
		[LEVEL_RAM] = "RAM",
	};

	return names[level];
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
	dt_text__printf(text, "Seen: %" PRIu64 " object%s in %" PRIu64 " line%s. In use: ",
			objects->nr_objects, plural(objects->nr_objects), objects->nr_lines,
			plural(objects->nr_lines));
	add_working_set(text, objects, &usage->profile->session->file);
	dt_text__add(text, ".");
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
		dt_text__printf(text, " %s at byte %u of a line.",
				objects->nr_objects > 1 ? "They start" : "It starts",
				objects->start);
	else
		dt_text__add(text, " They start at different places in a line.");
	if (objects->nr_shared)
		dt_text__printf(text, " Several threads use %" PRIu64 " of them, up to %u at one.",
				objects->nr_shared, objects->most_threads);
	else
		dt_text__add(text, " Each was seen in one thread.");
}
