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

static void add_profile(struct dt_text *page, const struct review *review, u64 most_bytes)
{
	struct budget budget = { .total = most_bytes - DT_MIN(most_bytes, RESERVED) };
	json_object *document = json_document("layout", review->usage.profile);
	struct dt_text json = { 0 };

	json_put_sharing(document, &review->sharing, &review->usage, &budget);
	json_put_summary(document, review, SIZE_MAX, &budget);
	json_put_layouts(document, review, true, &budget);
	budget__put_note(&budget, json_object_object_get(document, "missing"));
	json_finish(document, &json);
	for (const char *at = dt_text__get(&json); *at;) {
		size_t length = strcspn(at, "<");

		dt_text__add_bytes(page, at, length);
		dt_text__add(page, at[length] ? ESCAPED_BRACKET : "");
		at += length + (at[length] != 0);
	}
	dt_text__free(&json);
}

void html__build(struct dt_text *page, const struct review *review, u64 most_bytes)
{
	dt_text__printf(
		page,
		"%s<style>\n%s</style>\n<body>\n<noscript>This page needs JavaScript.</noscript>\n",
		head, page_style);
	dt_text__add(page, "<script id=\"profile\" type=\"application/json\">");
	add_profile(page, review, most_bytes);
	dt_text__printf(page, "</script>\n<script>\n%s%s%s%s%s</script>\n</body>\n</html>\n",
			page_parts, page_map, page_layout, page_views, page_list);
}
