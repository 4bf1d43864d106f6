// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Merges the engine's answers into one annotated_data_type for each type. `PyObject` and
 * `struct _object` are one type; two structs of one name with different layouts are two.
 */
#include "profile/draft.h"
#include "types/source-form.h"

#include <ctype.h>

const struct annotated_data_type unknown_type = { .name = "(unknown)" },
				 stack_operation_type = { .name = "(stack operation)" },
				 stack_canary_type = { .name = "(stack canary)" };

static void count_spelling(struct annotated_data_type *data_type, struct dt_type *type, u64 samples,
			   struct dt_arena *arena)
{
	struct spelling **at = &data_type->spellings;

	while (*at && (*at)->type != type &&
	       strcmp(dt_type__name((*at)->type), dt_type__name(type)) != 0)
		at = &(*at)->next;
	if (!*at)
		*at = dt_arena__copy(arena, &(struct spelling){ .type = type }, 1, sizeof(**at));
	(*at)->samples += samples;
}

static void choose_spelling(struct annotated_data_type *data_type)
{
	const struct spelling *best = data_type->spellings;

	for (const struct spelling *each = best->next; each; each = each->next) {
		if (each->samples != best->samples ?
			    each->samples > best->samples :
			    strcmp(dt_type__name(each->type), dt_type__name(best->type)) < 0)
			best = each;
	}
	data_type->type = best->type;
	data_type->name = dt_type__name(best->type);
}

void draft__merge_types(struct draft *draft)
{
	DT_SCOPED_MAP by_identity = { 0 };

	dt_vec_for_each(location, &draft->locations) {
		const struct dt_answer *answer = &location->answer;
		struct annotated_data_type *found;

		location->data_type = answer->verdict == DT_STACK_OPERATION ?
					      &stack_operation_type :
				      answer->verdict == DT_STACK_CANARY ? &stack_canary_type :
									   &unknown_type;
		if (!answer->type)
			continue;
		found = dt_map__get(&by_identity, dt_type__merge_key(answer->type));
		if (!found) {
			found = dt_arena__alloc(draft->arena, 1, sizeof(*found));
			dt_map__set(&by_identity, dt_type__merge_key(answer->type), found);
		}
		count_spelling(found, answer->type, location->samples, draft->arena);
		choose_spelling(found);
		location->data_type = found;
	}
}

static bool is_named(struct dt_type *type, const char *wanted)
{
	const char *name = dt_type__name(type);
	size_t keyword = dt_starts_with(name, "struct ") ? 7 :
			 dt_starts_with(name, "union ")	 ? 6 :
							   0;

	return !strcmp(name, wanted) || !strcmp(name + keyword, wanted);
}

bool profile__fail_for_type(const struct profile *profile, const char *name, struct dt_error *error)
{
	return dt_fail(
		error,
		"no sample of %s touches a type named '%s'; 'report -s type' lists the types",
		profile->session->file.path, name);
}

const char *type_matching_name(struct dt_type *type, const char *name)
{
	struct dt_type *body = type ? dt_type__body(type) : NULL;

	return body && dt_type__is_aggregate(body) && body->tag ? dt_type__name(body) : name;
}

bool type_has_name(struct dt_type *type, const char *name)
{
	return is_named(type, name) ||
	       (dt_type__is_aggregate(type) && is_named(dt_type__body(type), name));
}

bool annotated_data_type__has_name(const struct annotated_data_type *type, const char *name)
{
	for (const struct spelling *spelling = type->spellings; spelling;
	     spelling = spelling->next) {
		if (type_has_name(spelling->type, name))
			return true;
	}
	return false;
}

struct type_origin annotated_data_type__origin(const struct annotated_data_type *type)
{
	struct dt_position at;

	if (!type->type)
		return type->kept_origin ? *type->kept_origin : (struct type_origin){ 0 };
	at = dt_type__position(dt_type__is_aggregate(type->type) ? dt_type__body(type->type) :
								   type->type);
	return (struct type_origin){ at.file, at.line, dt_type__size(type->type) };
}

static bool is_in_word(char c)
{
	return isalnum((u8)c) || c == '_' || c & 0x80;
}

/* 0 for a word that compilers may leave out. */
static u64 hash_word(const char *word, size_t length)
{
	char text[sizeof("struct")] = "";

	while (isdigit((u8)*word) && strchr("uUlL", word[length - 1]))
		length--;
	if (length < sizeof(text))
		memcpy(text, word, length);
	return *text && dt_is_one_of(text, "struct class int") ? 0 : dt_hash_bytes(0, word, length);
}

u64 spelling_key(const char *name)
{
	u64 key = 0, words = 0; /* the second is of those since the last sign, in any order */

	for (const char *at = name; *at;) {
		const char *start = at;

		while (is_in_word(*at))
			at++;
		if (at > start) {
			/* The low bit tells `f(int)` from `f()`. */
			words = (words + 2 * hash_word(start, (size_t)(at - start))) | 1;
		} else if (*at++ != ' ') {
			key = dt_hash_mix(dt_hash_mix(key, words), (u8)*start);
			words = 0;
		}
	}
	return dt_hash_mix(key, words);
}
