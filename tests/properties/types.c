// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes random types as BTF, which needs no compiler. */
#include "properties.h"

#include "object/btf.h"

#include <bpf/btf.h>
#include <stdio.h>

#define CODE 0x1000
#define NR_SCALARS 4

struct made {
	int id;
	u64 size, alignment;
};

static struct made add_struct(struct btf *btf, const char *name, const struct made *made,
			      size_t nr_made)
{
	struct made members[16], whole = { .alignment = 1 };
	u64 count = 1 + random_below(DT_COUNT(members)), starts[DT_COUNT(members)];

	for (u64 i = 0; i < count; i++) {
		struct made *m = &members[i];

		*m = made[random_below(random_below(3) ? NR_SCALARS : nr_made)];
		if (m->size <= 16 && !random_below(4)) {
			u64 length = 2 + random_below(9);

			m->id = btf__add_array(btf, made[2].id, m->id, (u32)length);
			m->size *= length;
		}
		starts[i] = dt_align(whole.size, m->alignment);
		whole.size = starts[i] + m->size;
		whole.alignment = DT_MAX(whole.alignment, m->alignment);
	}
	whole.size = dt_align(whole.size, whole.alignment);
	whole.id = btf__add_struct(btf, name, (u32)whole.size);
	for (u64 i = 0; i < count; i++)
		btf__add_field(btf, (char[]){ (char)('a' + i), 0 }, members[i].id,
			       (u32)starts[i] * 8, 0);
	return whole;
}

void random_types__make(struct random_types *types)
{
	static const char *const scalars[NR_SCALARS] = { "char", "short", "int", "long" };
	struct made made[NR_SCALARS + NR_RANDOM_STRUCTS];
	struct btf *btf = btf__new_empty();
	struct dt_error error;
	struct dt_unit *unit;
	const void *bytes;
	u32 size;

	for (u64 i = 0; i < NR_SCALARS; i++)
		made[i] = (struct made){ btf__add_int(btf, scalars[i], 1 << i, 0), 1 << i, 1 << i };
	for (size_t i = 0; i < NR_RANDOM_STRUCTS; i++)
		made[NR_SCALARS + i] =
			add_struct(btf, (char[]){ (char)('A' + i), 0 }, made, NR_SCALARS + i);
	bytes = btf__raw_data(btf, &size);
	types->btf = dt_btf__parse("random", dt_cursor__new(bytes, size, false), NULL, &error);
	btf__free(btf);
	types->object = dt_object__new_in_memory("random", EM_X86_64, false);
	dt_vec__add(&types->object->functions.symbols,
		    (struct dt_symbol){ .start = CODE, .end = CODE + 1, .name = "f" });
	if (!types->btf || !dt_btf__bind(types->btf, types->object, &error)) {
		puts(error.message);
		exit(EXIT_FAILURE);
	}
	types->object->btf = types->btf;
	types->engine = dt_engine__new(&(struct dt_engine_setup){ .threads = 1 });
	unit = dt_debuginfo__unit_of_code(dt_engine__debuginfo(types->engine, types->object), CODE);
	for (size_t i = 0; i < NR_RANDOM_STRUCTS; i++)
		types->structs[i] = dt_unit__struct_named(unit, (char[]){ (char)('A' + i), 0 });
}

void random_types__free(struct random_types *types)
{
	dt_engine__delete(types->engine);
	dt_object__delete(types->object);
	dt_btf__delete(types->btf);
}
