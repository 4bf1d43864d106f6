// SPDX-License-Identifier: GPL-2.0-or-later
/* One huge page takes one fault and one entry of the TLB, where small ones take 512. */
#include "cure/cure.h"

/* The pages are this many times what the TLB holds. */
#define FAR_MORE 2

bool evidence__exceeds_tlb(const struct evidence *e, const struct hardware *hardware)
{
	return e->cause == CAUSE_CACHE_MISS && e->key.dso && !dso__is_kernel(e->key.dso) &&
	       DT_MIN(e->footprint.least_pages,
		      (e->footprint.last - e->footprint.first) / SMALL_PAGE) >=
		       (u64)FAR_MORE * hardware->tlb_entries &&
	       !evidence__is_on_huge_pages(e);
}

void add_huge_page_advice(struct dt_text *text, const struct evidence *e,
			  const struct profile *profile)
{
	const struct dso *dso = evidence__code(e, profile)->dso;

	dt_text__add(text, "madvise(MADV_HUGEPAGE)");
	if (evlist__has_mark(&profile->session->file.evlist, EVENT_NO_HUGE_PAGES))
		dt_text__add(text,
			     ", once /sys/kernel/mm/transparent_hugepage/enabled is not 'never'");
	else if (!dso || !dso->object || !dt_object__section(dso->object, ".go.buildinfo"))
		dt_text__add(text, ", or GLIBC_TUNABLES=glibc.malloc.hugetlb=1");
	dt_text__add(text, ".");
}

static bool propose(struct cure *cure, const struct review *review)
{
	(void)review;
	dt_text__add(&cure->words, "Use huge pages: ");
	add_huge_page_advice(&cure->words, diagnosis__heaviest(&cure->diagnosis),
			     diagnosis__profile(&cure->diagnosis));
	/* An event that counts faults has no other finding, so its data stays apart. */
	cure->subject = diagnosis__heaviest(&cure->diagnosis)->key.event ? NULL : &cure_huge_pages;
	return true;
}

const struct cure_kind cure_huge_pages = { "huge_pages", FOR(TLB_MISS) | FOR(PAGE_FAULT), propose,
					   NULL };
