/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a format of debug info must give to fill the model. A new format fills a dt_loader, and is
 * named in choose_loader() of annotate-data.c. Only this folder calls a loader, and keeps what it
 * returns. Memory comes from the dt_debuginfo's arena.
 */
#pragma once

#include "types/class.h"
#include "types/locals.h"
#include "types/source-form.h"

typedef DT_VEC(struct dt_member) dt_member_list;

struct dt_loader {
	/* What the threads share for one object. Both may be NULL. */
	void *(*new_index)(void);
	void (*delete_index)(void *index);
	/* Sets info->state, or returns false if nothing can be read. */
	bool (*open)(struct dt_debuginfo *info, void *index);
	void (*close)(struct dt_debuginfo *info);

	/* As in debuginfo.h. */
	struct dt_unit *(*unit_of_code)(struct dt_debuginfo *info, u64 address);
	struct dt_type *(*function_at)(struct dt_unit *unit, u64 address);
	struct dt_type *(*function_named)(struct dt_unit *unit, const char *name);
	struct dt_type *(*struct_named)(struct dt_unit *unit, const char *name);
	bool (*holders)(struct dt_unit *unit, struct dt_type *held, size_t most,
			dt_holders *holders);
	void (*code_at)(struct dt_unit *unit, u64 address, dt_ranges *ranges);
	bool (*global_at)(struct dt_debuginfo *info, struct dt_unit *unit, u64 address,
			  struct dt_global *global);

	/* The parts of a type that are read on first use. */
	struct dt_qualified (*target)(struct dt_type *type);
	void (*members)(struct dt_type *body, dt_member_list *members);
	struct dt_qualified (*member_type)(struct dt_debuginfo *info, struct dt_handle member);
	/* The one definition of a struct or union in the object, by its scoped name; or NULL. */
	struct dt_type *(*definition)(struct dt_debuginfo *info, const char *name);
	void (*prototype)(struct dt_type *function, struct dt_prototype *prototype);
	void (*source_form)(struct dt_type *type, struct dt_source_form *form);

	/* The rest may be NULL, in a format that does not tell. */
	bool (*has_types)(struct dt_unit *unit);
	enum dt_obstacle (*obstacle)(struct dt_debuginfo *info, struct dt_unit *unit);
	u64 (*unit_number)(struct dt_debuginfo *info, u64 address);
	const char *(*scoped_name)(struct dt_type *type);
	struct dt_type *(*argument)(struct dt_type *body);
	struct dt_type *(*described_at)(struct dt_debuginfo *info, u64 address);
	void (*structs)(struct dt_unit *unit, dt_types *structs);
	void (*structs_that_start_with)(struct dt_unit *unit, const char *member,
					dt_types *structs);
	bool (*is_declared_with)(struct dt_type *body);
	struct dt_type *(*twin)(struct dt_unit *unit, const char *name);
	void (*class)(struct dt_type *body, struct dt_class *class);
	void (*member_form)(struct dt_debuginfo *info, struct dt_handle member,
			    struct dt_member_form *form);
	struct dt_position (*position)(struct dt_debuginfo *info, struct dt_handle handle);
	struct dt_position (*position_of_code)(struct dt_debuginfo *info, u64 address);
	/* Appends those around the address, the outermost first. */
	void (*inlined_calls)(struct dt_debuginfo *info, u64 address, dt_inlined_calls *calls);
	void (*entry_registers)(struct dt_type *function, u64 entry,
				struct dt_type *types[DT_REGS]);
	void (*locals)(struct dt_type *function, bool wants_numbers, struct dt_locals *locals);
	void (*scope_code)(const struct dt_scope *scope, dt_ranges *ranges);
	const char *(*variable_name)(struct dt_handle variable);
	struct dt_type *(*variable_type)(struct dt_debuginfo *info, struct dt_handle variable);

	/* For the cache, which a format has only with all rows. A number holds in any thread and
	 * run; 0 is none. */
	u64 (*number_of)(struct dt_debuginfo *info, struct dt_handle handle);
	struct dt_handle (*handle_of)(struct dt_debuginfo *info, u64 number);
	struct dt_type *(*type_at)(struct dt_debuginfo *info, struct dt_handle handle);
};

/* library.c: corrects the members that a loader gave, which are by offset. */
void dt_type__reveal_members(struct dt_type *body, dt_member_list *members);

/* For loaders. */
struct dt_type *dt_type__new(struct dt_debuginfo *info, enum dt_type_kind kind);
