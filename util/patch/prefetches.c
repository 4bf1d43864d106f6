// SPDX-License-Identifier: GPL-2.0-or-later
/* Which lines to prefetch for, and what to say of them. */
#include "patch/patcher.h"

/* A loop's slow lines need this much of the profile, and so does a line that gets a reason. */
#define MIN_PERCENT 2.0

/* What the second cache holds comes soon enough. */
static bool waits_long(const struct evidence *e, const struct hardware *hardware)
{
	return (e->cause == CAUSE_CACHE_MISS || e->cause == CAUSE_TLB_MISS) &&
	       !(e->used && e->used <= hardware->second_cache);
}

bool patcher__find_misses(struct patcher *p, struct dt_error *error)
{
	if (!p->options->nr_lines)
		patcher__find_lines(p, &p->loops.lines, CHANGE_PREFETCH, waits_long);
	if (p->options->nr_lines > MAX_CHANGES)
		return dt_fail(error, "patch takes at most %d lines", MAX_CHANGES);
	for (size_t i = 0; i < p->options->nr_lines; i++) {
		const char *word = p->options->lines[i], *colon = strrchr(word, ':');
		char *end = NULL;
		unsigned long line = colon ? strtoul(colon + 1, &end, 10) : 0;
		struct source_file *file =
			colon ? source_files__find(&p->source->files,
						   keep(p, "%.*s", (int)(colon - word), word)) :
				NULL;

		if (!line || line > UINT32_MAX || *end || !file || !file->name)
			return dt_fail(error,
				       "'%s' is not FILE:LINE, of a file under the current folder",
				       word);
		dt_vec__add(&p->loops.lines, (struct slow_line){ file, (u32)line, 100, NULL });
	}
	return true;
}

static double percent_of_lines(const struct patcher *p, u64 lines)
{
	double percent = 0;

	for (size_t i = 0; i < p->loops.lines.count; i++)
		percent += lines >> i & 1 ? p->loops.lines.at[i].percent : 0;
	return percent;
}

static void plan(struct patcher *p, const struct prefetched_loop *loop)
{
	struct patched result = { CHANGE_PREFETCH,
				  keep(p, "%s:%u", loop->place.file->name, loop->place.line),
				  patcher__new_owner(p),
				  .summary = "Prefetch what later passes of this loop need." };

	if (!p->options->nr_lines)
		result.summary = keep(p, "%s %.0f%% of the time waits for that.", result.summary,
				      percent_of_lines(p, loop->lines));
	if (result.owner) {
		prefetched_loop__rewrite(loop, &p->source->files, result.owner);
		dt_vec__add(&p->patch->all, result);
	}
}

static const char *find_reason(struct patcher *p, const struct slow_line *slow)
{
	dt_vec_for_each(command, &p->source->commands) {
		if (!slow->refusal && command->error &&
		    command__uses(command, &p->source->files, slow->file))
			return keep(p, "%s does not parse (%s); %s",
				    command->file ? source_file__label(command->file) :
						    command->path,
				    command->error, command__remedy(command));
	}
	return slow->refusal ?
		       slow->refusal :
	       slow->file->is_generated ?
		       "its file is generated" :
		       "no loop in its unit gets that address from an array, in a way that holds for all its instances";
}

void patcher__plan_prefetches(struct patcher *p)
{
	/* The lines are sorted, so the heaviest loops come first. */
	for (size_t i = 0; i < p->loops.lines.count; i++) {
		dt_vec_for_each(loop, &p->loops.all) {
			if (!loop->count || !loop->lines ||
			    (size_t)__builtin_ctzll(loop->lines) != i ||
			    percent_of_lines(p, loop->lines) < MIN_PERCENT)
				continue;
			plan(p, loop);
			p->prefetched |= loop->lines;
		}
	}
	dt_vec_for_each(slow, &p->loops.lines) {
		if (!(p->prefetched >> (slow - p->loops.lines.at) & 1) &&
		    slow->percent >= MIN_PERCENT)
			dt_vec__add(
				&p->patch->all,
				(struct patched){ CHANGE_PREFETCH,
						  keep(p, "%s:%u", slow->file->name, slow->line),
						  .summary = keep(p, "No patch: %s.",
								  find_reason(p, slow)) });
	}
}
