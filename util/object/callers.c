// SPDX-License-Identifier: GPL-2.0-or-later
/* Who calls a function, found without disassembling. */
#include "object/object.h"

#include "base/hash.h"

#define CHUNK (64 << 10)
#define MAX_CALL 5
/* For each function that is asked about, so a larger section would take too long. */
#define MAX_SCANNED (16 << 20)

static void scan_section(const struct dt_object *object, const struct dt_section *section,
			 const struct dt_map *starts, dt_direct_calls *calls)
{
	for (u64 at = 0; at < section->size; at += CHUNK) {
		size_t kept = calls->count, first = kept;

		object->arch->find_calls(section->bytes + at,
					 DT_MIN(CHUNK + MAX_CALL, section->size - at),
					 section->address + at, calls);
		for (size_t i = first; i < calls->count; i++) {
			const struct dt_symbol *target = dt_map__get(starts, calls->at[i].target);

			if (calls->at[i].address < section->address + at + CHUNK && target &&
			    (target->binding == STB_LOCAL || calls->at[i].is_jump))
				calls->at[kept++] = calls->at[i];
		}
		calls->count = kept;
	}
}

static void fill(const struct dt_object *object, dt_direct_calls *calls)
{
	DT_SCOPED_MAP starts = { 0 };

	dt_vec_for_each(symbol, &object->functions.symbols)
		dt_map__set(&starts, symbol->start, symbol);
	dt_vec_for_each(section, &object->sections) {
		if (section->flags & SHF_EXECINSTR && section->bytes && object->arch->find_calls)
			scan_section(object, section, &starts, calls);
	}
	dt_vec__sort_by_key(calls);
}

size_t dt_object__callers(const struct dt_object *object, u64 function,
			  const struct dt_direct_call **first)
{
	struct dt_call_index *index = object->call_index;
	size_t start, end;

	dt_lock__take(&index->lock);
	if (!index->is_filled)
		fill(object, &index->calls);
	index->is_filled = true;
	dt_lock__release(&index->lock);
	start = dt_vec__count_up_to(&index->calls, function - 1);
	end = dt_vec__count_up_to(&index->calls, function);
	*first = start < end ? &index->calls.at[start] : NULL;
	return start < end ? end - start : 0;
}

bool dt_object__is_only_called(const struct dt_object *object, const struct dt_symbol *function)
{
	u32 number = (u32)function->start;

	if (function->binding != STB_LOCAL || strstr(function->name, ".cold"))
		return false;
	if (dt_is_clone(function->name) &&
	    (strstr(function->name, ".isra") || strstr(function->name, ".constprop") ||
	     strstr(function->name, ".part")))
		return true;
	dt_vec_for_each(slot, &object->slots) {
		if (slot->value == function->start)
			return false;
	}
	dt_vec_for_each(section, &object->sections) {
		if (!section->bytes)
			continue;
		if (section->size > MAX_SCANNED ||
		    (object->is_fixed &&
		     memmem(section->bytes, section->size, &number, sizeof(number))) ||
		    (section->flags & SHF_WRITE &&
		     memmem(section->bytes, section->size, &function->start,
			    sizeof(function->start))) ||
		    (section->flags & SHF_EXECINSTR &&
		     (!object->arch->may_refer ||
		      object->arch->may_refer(section->bytes, section->size, section->address,
					      function->start))))
			return false;
	}
	return true;
}
