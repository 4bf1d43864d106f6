/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the files of the BTF loader share. A handle is a btf_type or btf_member, and its dt_btf. */
#pragma once

#include "object/btf.h"
#include "types/loader.h"

#include <bpf/btf.h>

/* A member that is a struct or union. */
struct dt_btf_holding {
	u64 held; /* the address of its btf_type, as a sort key */
	u32 holder, offset;
};

struct dt_btf_reader {
	struct dt_unit unit;
	struct dt_map types;
	struct dt_type *unknown_function; /* stands for one whose prototype is not to be trusted */
	DT_VEC(struct dt_btf_holding) holdings; /* filled on first use */
	bool has_holdings;
};

static inline struct dt_btf_reader *dt_btf_reader__of(const struct dt_debuginfo *info)
{
	return info->state;
}

/* type.c */
struct dt_qualified dt_btf__type(struct dt_debuginfo *info, const struct dt_btf *btf, u32 id);
struct dt_qualified dt_btf__target(struct dt_type *type);
void dt_btf__members(struct dt_type *body, dt_member_list *members);
struct dt_qualified dt_btf__member_type(struct dt_debuginfo *info, struct dt_handle member);
void dt_btf__prototype(struct dt_type *function, struct dt_prototype *prototype);
void dt_btf__source_form(struct dt_type *type, struct dt_source_form *form);

/* symbols.c */
struct dt_type *dt_btf__function_at(struct dt_unit *unit, u64 address);
struct dt_type *dt_btf__function_named(struct dt_unit *unit, const char *name);
void dt_btf__code_at(struct dt_unit *unit, u64 address, dt_ranges *ranges);
bool dt_btf__global_at(struct dt_debuginfo *info, struct dt_unit *unit, u64 address,
		       struct dt_global *global);
