// SPDX-License-Identifier: GPL-2.0-or-later
#include "export/html.h"

#include "export/json.h"

#define EMBED(name, path)                                                            \
	__asm__(".pushsection .rodata\n.globl " #name "\n" #name ": .incbin \"" path \
		"\"\n.byte 0\n.popsection");                                         \
	extern const char name[] __attribute__((visibility("hidden")))

EMBED(page_style, "util/export/page/style.css");
EMBED(page_parts, "util/export/page/parts.js");
EMBED(page_map, "util/export/page/map.js");
EMBED(page_layout, "util/export/page/layout.js");
EMBED(page_causes, "util/export/page/causes.js");
EMBED(page_views, "util/export/page/views.js");
EMBED(page_list, "util/export/page/list.js");

/* Nothing can be fetched, whatever a name holds. */
static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<title>Data types</title>\n";

/* For the page's own code, the notes and the events. */
#define RESERVED 100000

struct contents {
	const struct review *review;
	struct budget budget;
	json_object *document;
};

static void put_summary(void *context)
{
	struct contents *c = context;

	json_put_sharing(c->document, &c->review->seen.sharing, &c->review->seen.usage, &c->budget);
	json_put_summary(c->document, c->review, SIZE_MAX, &c->budget);
	json_put_page_code(c->document, c->review, &c->budget);
}

static void add_profile(struct dt_text *page, const struct review *review, struct budget budget)
{
	struct contents c = { review, budget, json_document("layout", review->seen.usage.profile) };
	DT_SCOPED_TEXT json = { 0 };

	advisor__search(&review->advisor, review->types.at, review->types.count, put_summary, &c);
	json_put_layouts(c.document, review, true, &c.budget);
	budget__put_note(&c.budget, json_object_object_get(c.document, "missing"));
	json_finish(c.document, &json);
	for (const char *at = dt_text__get(&json); *at;) {
		size_t length = strcspn(at, "<");

		dt_text__add_bytes(page, at, length);
		dt_text__add(page, at[length] ? ESCAPED_BRACKET : "");
		at += length + (at[length] != 0);
	}
}

bool html__build(struct dt_text *page, struct review *review, u64 most_bytes,
		 struct dt_error *error)
{
	struct budget budget = { .total = most_bytes - DT_MIN(most_bytes, RESERVED) };

	while (review->types.count &&
	       !budget__admits(&budget, usage__percent(&review->seen.usage,
						       (*dt_vec__last(&review->types))->sum))) {
		review->types.count--;
		budget.left_out[BUDGET_LAYOUTS]++;
	}
	if (!usage__read_code(&review->seen.usage, &review->types, error))
		return false;
	dt_text__printf(
		page,
		"%s<style>\n%s</style>\n<body>\n<noscript>This page needs JavaScript.</noscript>\n",
		head, page_style);
	dt_text__add(page, "<script id=\"profile\" type=\"application/json\">");
	add_profile(page, review, budget);
	dt_text__printf(page, "</script>\n<script>\n%s%s%s%s%s%s</script>\n</body>\n</html>\n",
			page_parts, page_map, page_layout, page_causes, page_views, page_list);
	return true;
}
