/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the files of the DWARF loader share.
 *
 * libdw is not safe to share, so each thread has a reader of its own, with the units and types
 * that it has met. They all sit on one mapping of the file, and share one dt_index, which says
 * only which unit to ask.
 */
#pragma once

#include "dwarf/dwarf-aux.h"
#include "types/loader.h"

struct dt_record {
	u64 address;
	Dwarf_Die die;
};

struct dt_reader {
	struct dt_index *index;
	Dwarf *dwarf, *alt; /* the second may be NULL */
	struct dt_map units, types, line_tables;
	struct dt_map skeletons;	  /* by split unit, since libdw leads only the other way */
	DT_VEC(struct dt_record) records; /* of Go's types */
	bool has_records;
	const struct dt_language *shared_language; /* of units that name none; found on first use */
};

static inline struct dt_reader *dt_reader__of(const struct dt_debuginfo *info)
{
	return info->state;
}

static inline struct dt_handle dt_handle__of(const Dwarf_Die *die)
{
	return (struct dt_handle){ die->addr, die->cu };
}

static inline Dwarf_Die dt_handle__die(struct dt_handle handle)
{
	return (Dwarf_Die){ .addr = (void *)handle.entry, .cu = handle.unit };
}

/* index.c */
void *dt_index__new(void);
void dt_index__delete(void *index);
bool dt_reader__open(struct dt_debuginfo *info, void *index);
void dt_reader__close(struct dt_debuginfo *info);
u64 dt_reader__unit_number(struct dt_debuginfo *info, u64 address);
/* Each of these returns NULL if no unit has it. The last two read every unit, once. */
struct dt_cu *dt_reader__unit_of_code(struct dt_debuginfo *info, u64 address);
struct dt_cu *dt_reader__unit_of_data(struct dt_debuginfo *info, u64 address);
/* Also NULL if units define the name in different sizes. */
struct dt_cu *dt_reader__unit_of_type(struct dt_debuginfo *info, u64 name_hash);

/* type.c: the type that an entry is, and the type that it has. */
struct dt_type *die_as_type(struct dt_debuginfo *info, Dwarf_Die *die);
struct dt_qualified die_get_type(struct dt_debuginfo *info, Dwarf_Die *die);

/* coroutine.c. The frame that a function resumes, where it does not say so; else NULL. */
struct dt_type *dt_dwarf__coroutine_frame(struct dt_type *function);
void dt_dwarf__mend_frame(struct dt_type *body, dt_member_list *members);

/* descriptor.c */
struct dt_type *dt_dwarf__as_descriptor(struct dt_type *type);
void dt_dwarf__descriptor_members(struct dt_type *body, dt_member_list *members);

/* The rest are rows of the dt_loader. type.c: */
void dt_dwarf__members(struct dt_type *body, dt_member_list *members);
struct dt_qualified dt_dwarf__target(struct dt_type *type);
struct dt_type *dt_dwarf__argument(struct dt_type *body);
void dt_dwarf__prototype(struct dt_type *function, struct dt_prototype *prototype);
void dt_dwarf__source_form(struct dt_type *type, struct dt_source_form *form);
void dt_dwarf__member_form(struct dt_debuginfo *info, struct dt_handle member,
			   struct dt_member_form *form);
/* class.c, global.c and go-types.c: */
struct dt_type *dt_dwarf__described_at(struct dt_debuginfo *info, u64 address);
void dt_dwarf__class(struct dt_type *body, struct dt_class *class);
bool dt_dwarf__global_at(struct dt_debuginfo *info, struct dt_unit *unit, u64 address,
			 struct dt_global *global);
/* lines.c: */
struct dt_position dt_dwarf__position(struct dt_debuginfo *info, struct dt_handle handle);
struct dt_position cu_find_lineinfo(struct dt_debuginfo *info, u64 address);
void dt_dwarf__inlined_calls(struct dt_debuginfo *info, u64 address, dt_inlined_calls *calls);
/* obstacles.c: */
enum dt_obstacle dt_dwarf__obstacle(struct dt_debuginfo *info, struct dt_unit *unit);
/* locals.c: */
void die_collect_vars(struct dt_type *function, bool wants_numbers, struct dt_locals *locals);
void dt_dwarf__entry_registers(struct dt_type *function, u64 entry, struct dt_type *types[DT_REGS]);
