// SPDX-License-Identifier: GPL-2.0-or-later
/* The cures that need no source: huge pages, and the allocator. */
#include "base/lines.h"
#include "object/file.h"
#include "trial/plan.h"

#include <glob.h>
#include <gnu/libc-version.h>

/* A cause needs this much of the time. */
#define MIN_PERCENT 3.0

#define HUGE_PAGES "glibc.malloc.hugetlb=1"
#define KEEP \
	"glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=1073741824:glibc.malloc.top_pad=67108864"
#define LIBRARY_FOLDERS "{/usr/lib/*-linux-gnu,/usr/lib64,/usr/lib,/usr/local/lib}"

enum fit {
	FITS_WAITING = 1,    /* misses, and page faults */
	FITS_ALLOCATING = 2, /* the allocator, and page faults */
	FITS_EITHER = FITS_WAITING | FITS_ALLOCATING,
};

static const struct recipe {
	const char *name, *library, *variable, *value;
	bool has_huge_pages;
	unsigned int fits;
} recipes[] = {
	/* Of two that are as good, the earlier wins. */
	{ "malloc keeps freed memory", NULL, "GLIBC_TUNABLES", KEEP, false, FITS_ALLOCATING },
	{ "Huge pages for the heap", NULL, "GLIBC_TUNABLES", HUGE_PAGES, true, FITS_WAITING },
	{ "Huge pages, and malloc keeps freed memory", NULL, "GLIBC_TUNABLES", HUGE_PAGES ":" KEEP,
	  true, FITS_EITHER },
	{ "mimalloc", "mimalloc", NULL, NULL, false, FITS_ALLOCATING },
	{ "jemalloc", "jemalloc", NULL, NULL, false, FITS_ALLOCATING },
	{ "tcmalloc", "tcmalloc_minimal", NULL, NULL, false, FITS_ALLOCATING },
	{ "mimalloc with huge pages", "mimalloc", "MIMALLOC_LARGE_OS_PAGES", "1", true,
	  FITS_EITHER },
	{ "jemalloc with huge pages", "jemalloc", "MALLOC_CONF", "thp:always,metadata_thp:auto",
	  true, FITS_EITHER },
};

static const char *find_library(const char *name, struct dt_arena *arena)
{
	DT_SCOPED char *pattern = dt_format(LIBRARY_FOLDERS "/lib%s.so.[0-9]", name);
	const char *path = NULL;
	glob_t found;

	if (!glob(pattern, GLOB_BRACE, NULL, &found)) {
		path = dt_arena__format(arena, "%s", found.gl_pathv[found.gl_pathc - 1]);
		globfree(&found);
	}
	return path;
}

static bool has_huge_pages(void)
{
	struct lines reader =
		lines__read(open_regular("/sys/kernel/mm/transparent_hugepage/enabled"));
	const char *line = lines__next(&reader);
	bool has_them = line && !strstr(line, "[never]");

	free(reader.text);
	return has_them;
}

/* Whether a file that the program mapped has this in its name. */
static bool has_mapped(const struct review *review, const char *part)
{
	dt_vec_for_each(dso, &review->seen.usage.profile->session->machine.dsos) {
		if (strstr(dt_basename((*dso)->path), part))
			return true;
	}
	return false;
}

static unsigned int find_fits(const struct review *review)
{
	const struct observations *seen = &review->seen;
	double faults = usage__percent(&seen->usage, seen->shares[CAUSE_PAGE_FAULT]),
	       allocating = usage__percent(&seen->usage, seen->shares[CAUSE_ALLOCATOR]),
	       waiting = usage__percent(&seen->usage, observations__waiting(seen)),
	       unknown = usage__percent(&seen->usage, seen->shares[CAUSE_UNKNOWN]);

	/* Most users may not sample the kernel, and then no page fault shows. */
	if (evlist__excludes_kernel(&seen->usage.profile->session->file.evlist))
		return FITS_EITHER;
	return (waiting + faults + unknown / 2 >= MIN_PERCENT ? FITS_WAITING : 0) |
	       (allocating + faults >= MIN_PERCENT ? FITS_ALLOCATING : 0);
}

/* What the user has set stays in force. */
static const char *assign(const char *variable, const char *value, struct dt_arena *arena)
{
	const char *old = getenv(variable),
		   *separator = !strcmp(variable, "MALLOC_CONF") ? "," : ":";

	if (!old || !*old || dt_starts_with(variable, "MIMALLOC"))
		return dt_arena__format(arena, "%s=%s", variable, value);
	return dt_arena__format(arena, "%s=%s%s%s", variable, old, separator, value);
}

static void add_note(trial_notes *notes, const char *note)
{
	dt_vec_for_each(known, notes) {
		if (!strcmp(*known, note))
			return;
	}
	dt_vec__add(notes, note);
}

/* Returns why it cannot work, or NULL. */
static const char *find_obstacle(const struct recipe *recipe, const struct review *review,
				 const char *library, struct dt_arena *arena)
{
	if (review && !has_mapped(review, "libc.so.6") && !has_mapped(review, "libc-2."))
		return "The program does not load glibc, so no setting of the allocator can work.";
	if (review && (has_mapped(review, "jemalloc") || has_mapped(review, "mimalloc") ||
		       has_mapped(review, "tcmalloc")))
		return "The program has an allocator other than glibc's already, so no other is tried.";
	if (recipe->has_huge_pages && !has_huge_pages())
		return "Huge pages cannot work here: /sys/kernel/mm/transparent_hugepage/enabled is 'never', or missing.";
	if (recipe->has_huge_pages && !recipe->library &&
	    strverscmp(gnu_get_libc_version(), "2.35") < 0)
		return "glibc's malloc has huge pages only from version 2.35 on.";
	if (recipe->library && !library)
		return dt_arena__format(arena, "%.*s is not installed.",
					(int)strcspn(recipe->library, "_"), recipe->library);
	return NULL;
}

void search__add_settings(struct search_for_gain *search, const struct review *review,
			  trial_notes *notes)
{
	unsigned int fits = review ? find_fits(review) : FITS_EITHER;
	struct dt_arena *arena = &search->arena;

	/* Another allocator also puts objects nearer to each other. */
	fits |= fits && !has_huge_pages() ? FITS_ALLOCATING : 0;
	if (!fits)
		add_note(
			notes,
			"Hardly any time is in cache misses, page faults or the allocator, so no setting is tried.");
	else if (fits != FITS_EITHER)
		add_note(
			notes,
			fits == FITS_WAITING ?
				"Hardly any time is in the allocator or page faults, so only settings with huge pages are tried." :
				"Hardly any time is in cache misses or page faults, so huge pages are not tried alone.");
	for (const struct recipe *recipe = recipes; recipe < recipes + DT_COUNT(recipes);
	     recipe++) {
		const char *library = recipe->library ? find_library(recipe->library, arena) : NULL,
			   *obstacle = find_obstacle(recipe, review, library, arena);
		struct setting *setting = dt_arena__alloc(arena, 1, sizeof(*setting));

		if (!(recipe->fits & fits))
			continue;
		if (obstacle) {
			add_note(notes, obstacle);
			continue;
		}
		*setting =
			(struct setting){ recipe->name,
					  { library ? assign("LD_PRELOAD", library, arena) : NULL },
					  recipe->has_huge_pages };
		if (recipe->variable)
			setting->assignments[!!library] =
				assign(recipe->variable, recipe->value, arena);
		search__add(search,
			    (struct trial){ recipe->name, FAMILY_SETTING, .setting = setting });
	}
}
