/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The rules that guess. Most answers follow from declared types alone; one that needs a guess
 * names each rule that it rests on. A rule is applied in one place, which is where its name stands
 * in util/track/, and has a case in tests/cases/. `make accuracy` shows whether it pays.
 */
#pragma once

#include "base/text.h"

enum dt_rule {
	DT_RULE_PASSED,
	DT_RULE_STORED,
	DT_RULE_RETURNED,
	DT_RULE_FLOWS,
	DT_RULE_ELSEWHERE,
	DT_RULE_UNSET,
	DT_RULE_UNION,
	DT_RULE_TAG,
	DT_RULE_LOOP,
	DT_RULE_NEXT_ELEMENT,
	DT_RULE_HIDDEN_SCALE,
	DT_RULE_FOLDED_INDEX,
	DT_RULE_CONTAINER,
	DT_RULE_SUBCLASS,
	DT_RULE_SPILL,
	DT_RULE_STACK_OBJECT,
	DT_RULE_GLOBAL_NAME,
	DT_RULE_TAGGED_WORD,
	DT_RULE_HOLDER,
	DT_RULE_CALLERS,
	DT_RULE_CALLEE,
	DT_RULE_ARRAY,
	DT_RULE_ONE_PATH,
	DT_RULE_HEADER,
	DT_RULE_KNOWN_SUM,
	DT_RULE_DECODED,
	DT_RULE_WHOLE_OBJECT,
	DT_RULES,
};

/* A set of them. */
typedef u32 dt_rules;
#define DT_BY(rule) ((dt_rules)1 << DT_RULE_##rule)

const char *dt_rule__name(enum dt_rule rule);
const char *dt_rule__meaning(enum dt_rule rule);
/* Whether a name rests on more than one guess. Those that only carry a declared type along do not
 * count. */
bool dt_rules__are_stacked(dt_rules rules);
/* Adds their names, with commas between. */
void dt_rules__add_names(dt_rules rules, struct dt_text *text);
