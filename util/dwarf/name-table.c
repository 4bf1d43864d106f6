// SPDX-License-Identifier: GPL-2.0-or-later
/* A unit's functions and variables by symbol name. */
#include "dwarf/contents.h"

/* An inlined copy's origin has a specification, and compilers go no further. */
#define MAX_ORIGINS 4
/* Names lie all over a large section, so this many are fetched before the first is read. */
#define BATCH 32

struct dt_name_slot {
	u32 hash, entry; /* the entry is 0 in a free one */
};

struct name {
	const char *text; /* or NULL */
	u32 entry;
	bool is_external, is_body;
};

/* As die_get_linkage_name() and die_get_flag() would have it, several times faster. */
static struct name read_name(const struct dt_cu *cu, const struct dt_skimmer *skimmer, u32 entry)
{
	Dwarf_Die own = dt_cu__die(cu, entry), die = own;
	struct name name = { .entry = entry };
	const char *plain = NULL;
	struct dt_labels labels;

	for (int depth = 0; depth < MAX_ORIGINS; depth++) {
		dt_skimmer__read_labels(skimmer, &die, &labels);
		name.is_body |= !depth && labels.entry.tag == DW_TAG_subprogram &&
				dt_skimmed__is_defined(&labels.entry);
		name.is_external |= labels.entry.traits & DT_HAS_EXTERNAL;
		name.text = name.text ? name.text : dt_label__text(&labels.linkage_name);
		plain = plain || name.text ? plain : dt_label__text(&labels.name);
		if (!labels.origin.valp || !dwarf_formref_die(&labels.origin, &die))
			break;
		if (die.cu != own.cu) {
			name.text = die_get_linkage_name(&own);
			name.is_external |= die_get_flag(&own, DW_AT_external);
			break;
		}
	}
	name.text = name.text ? name.text : plain;
	return name;
}

static struct dt_name_table new_table(size_t count)
{
	u32 capacity = (u32)(count + count / 2 + 1);

	return (struct dt_name_table){ dt_zalloc(capacity, sizeof(struct dt_name_slot)), capacity };
}

static struct dt_name_slot *find_slot(const struct dt_name_table *table, u64 hash)
{
	u32 at = (u32)((hash >> 32) * table->capacity >> 32);

	while (table->slots[at].entry && table->slots[at].hash != (u32)hash)
		at = at + 1 == table->capacity ? 0 : at + 1;
	return &table->slots[at];
}

/* A definition follows its declaration, and says more. */
static void add_name(struct dt_contents *contents, const struct name *name)
{
	u64 hash = dt_hash_text(0, name->text);
	struct dt_name_slot slot = { (u32)hash, name->entry };

	if (name->is_external)
		*find_slot(&contents->declared, hash) = slot;
	if (name->is_body && !find_slot(&contents->defined, hash)->entry)
		*find_slot(&contents->defined, hash) = slot;
}

void dt_cu__read_names(struct dt_cu *cu, struct dt_contents *contents)
{
	contents->declared = new_table(contents->named.count);
	contents->defined = new_table(contents->bodies.count);
	for (size_t first = 0; first < contents->named.count; first += BATCH) {
		size_t count = DT_MIN(BATCH, contents->named.count - first);
		struct name names[BATCH];

		for (size_t i = 0; i < count; i++) {
			if (first + i + BATCH < contents->named.count)
				__builtin_prefetch(
					dt_cu__die(cu, contents->named.at[first + i + BATCH]).addr);
			names[i] = read_name(cu, &contents->skimmer, contents->named.at[first + i]);
			for (int line = 0; names[i].text && line < 3; line++)
				__builtin_prefetch(names[i].text + 64 * line);
		}
		for (size_t i = 0; i < count; i++) {
			if (names[i].text)
				add_name(contents, &names[i]);
		}
	}
	dt_vec__free(&contents->named);
}

Dwarf_Die dt_cu__find_name(const struct dt_cu *cu, const struct dt_name_table *table,
			   const char *name)
{
	u32 entry = find_slot(table, dt_hash_text(0, name))->entry;
	const char *own = entry ? read_name(cu, &cu->contents->skimmer, entry).text : NULL;

	return own && !strcmp(own, name) ? dt_cu__die(cu, entry) : DIE_NONE;
}
