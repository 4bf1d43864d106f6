// SPDX-License-Identifier: GPL-2.0-or-later
/* No analysis sees all that relies on an order. An author who knows of something tends to say so.
 */
#include "patch/layout/survey.h"

#include <regex.h>

#define GAP "[^.;]{0,60}"
#define THINGS "\\b(fields?|members?|elements?|entr(y|ies)|bytes)\\b"
/* Beside a member. */
#define OF_PLACE                                                \
	"\\b(must|keep|needs? to|has to|should)\\b" GAP         \
	"\\b(first|last|adjacent|together|follow|precede|"      \
	"contiguous|offset|in sync)\\b|" THINGS GAP             \
	"\\b(above|below|that follow|from here|this point)\\b|" \
	"\\b(everything|all|nothing)\\b" GAP                    \
	"\\b(above|below|from here|this point)\\b|(not|n't) (move|reorder)"
/* Above the struct, or in it. */
#define OF_ORDER                                                                                 \
	"(not|n't) (reorder|rearrange)|\\border\\b" GAP "\\b(matters|important|significant)\\b|" \
	"\\b(layout|" THINGS ")" GAP "\\bmust\\b" GAP                                            \
	"\\b(match|same|identical|agree)\\b|\\bon.disk (format|layout|struct)|\\bwire format"

static bool says(const regex_t *pattern, const struct source_file *file, size_t token)
{
	regmatch_t range = { (regoff_t)file->tokens.at[token].start,
			     (regoff_t)file->tokens.at[token].end };

	return file->tokens.at[token].kind == CXToken_Comment &&
	       !regexec(pattern, file->text, 1, &range, REG_STARTEND);
}

void read_comments(struct target *t, size_t start)
{
	struct source_file *file = t->file;
	regex_t of_place, of_order;
	size_t token = start, field = 0;

	if (regcomp(&of_place, OF_PLACE, REG_EXTENDED | REG_ICASE | REG_NOSUB) ||
	    regcomp(&of_order, OF_ORDER, REG_EXTENDED | REG_ICASE | REG_NOSUB))
		dt_out_of_memory();
	while (token && (file->tokens.at[token - 1].kind == CXToken_Comment ||
			 token_is(file, token - 1, "typedef")))
		token--;
	for (; token < file->tokens.count; token++) {
		while (field < t->fields.count &&
		       file->tokens.at[token].start >= t->fields.at[field].text.end)
			field++;
		if (field == t->fields.count)
			break;
		if (says(&of_order, file, token))
			target__pin(t, 0, SIZE_MAX, token_place(file, token),
				    "has a comment on the order");
		else if (file->tokens.at[token].start >= t->fields.at[field].text.start &&
			 says(&of_place, file, token))
			target__pin(t, field, field + 1, token_place(file, token),
				    "has a comment on its place");
	}
	regfree(&of_place);
	regfree(&of_order);
}
