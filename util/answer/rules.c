// SPDX-License-Identifier: GPL-2.0-or-later
#include "answer/rules.h"

static const struct {
	const char *name, *meaning;
} all[DT_RULES] = {
	[DT_RULE_PASSED] = { "passed", "the value is passed as a parameter of this type" },
	[DT_RULE_STORED] = { "stored", "the value is stored in a field of this type" },
	[DT_RULE_RETURNED] = { "returned", "the value is returned as this type" },
	[DT_RULE_FLOWS] = { "flows", "the value becomes a variable of this type where paths meet" },
	[DT_RULE_ELSEWHERE] = { "elsewhere",
				"a variable of this type holds the value later, or on another path" },
	[DT_RULE_UNSET] = { "unset-variable",
			    "the variable has one location for all its scope, and may not be set yet" },
	[DT_RULE_UNION] = { "union-member",
			    "the pointer was loaded from a union that may hold others" },
	[DT_RULE_TAG] = { "tag-bits",
			  "taking a tag from a pointer's low or top bits leaves the same object" },
	[DT_RULE_LOOP] = { "loop-step", "a pointer that a loop moves stays in its object" },
	[DT_RULE_NEXT_ELEMENT] = { "next-element",
				   "what lies past the end is another element, as the function steps through such an array" },
	[DT_RULE_HIDDEN_SCALE] = { "hidden-scale",
				   "the index was multiplied by the element's size where that cannot be seen" },
	[DT_RULE_FOLDED_INDEX] = { "folded-index",
				   "an address just before an array is of an element, as in a[i - 1]" },
	[DT_RULE_CONTAINER] = { "container",
				"what lies outside the object is in a struct around it, of a type that the function uses" },
	[DT_RULE_SUBCLASS] = { "subclass",
			       "what lies past the object is in the only struct that starts with it and has a field there" },
	[DT_RULE_SPILL] = { "spill",
			    "a store just before a variable is said to be in a stack slot puts it there" },
	[DT_RULE_STACK_OBJECT] = { "stack-object",
				   "these bytes of the stack hold an object of this type at another time" },
	[DT_RULE_GLOBAL_NAME] = { "global-name",
				  "a global with no type is of the struct that it is named after, and has the size of" },
	[DT_RULE_TAGGED_WORD] = { "tagged-word",
				  "this member is declared as a number, but is known to hold a pointer with flags in it" },
	[DT_RULE_HOLDER] = { "holder",
			     "of all structs that hold the object, only this one has fields at all that the function touches around it" },
	[DT_RULE_CALLERS] = { "callers", "every caller whose argument has a type passes this one" },
	[DT_RULE_CALLEE] = { "callee",
			     "the function that takes or returns the value uses it as this type" },
	[DT_RULE_ARRAY] = { "array",
			    "no struct holds the object, and all that the function touches after it fits more of its kind" },
	[DT_RULE_ONE_PATH] = { "one-path",
			       "where paths meet, the value has this type on some and no type on the others" },
	[DT_RULE_HEADER] = { "header",
			     "what lies before a pointer to bytes is in the only struct that ends with such bytes and has a field there" },
	[DT_RULE_KNOWN_SUM] = { "known-sum",
				"the address is the sum of two members that is known to lead to this struct, as in skb_shinfo()" },
	[DT_RULE_DECODED] = { "decoded",
			      "the inlined function that decodes the pointer returns this type" },
	[DT_RULE_WHOLE_OBJECT] = { "whole-object",
				   "the code finds a virtual base without the vtable, so the object is of just this class" },
};

const char *dt_rule__name(enum dt_rule rule)
{
	return all[rule].name;
}

const char *dt_rule__meaning(enum dt_rule rule)
{
	return all[rule].meaning;
}

bool dt_rules__are_stacked(dt_rules rules)
{
	return __builtin_popcount(rules & ~(DT_BY(PASSED) | DT_BY(RETURNED) | DT_BY(STORED) |
					    DT_BY(SPILL) | DT_BY(GLOBAL_NAME))) > 1;
}

void dt_rules__add_names(dt_rules rules, struct dt_text *text)
{
	for (dt_rules left = rules; left; left &= left - 1)
		dt_text__printf(text, "%s%s", left == rules ? "" : ",",
				all[__builtin_ctz(left)].name);
}
