/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One object's BTF, parsed by libbpf, checked, and indexed by name. A module's continues the
 * kernel's. It does not change once it is bound, so any number of threads may read it.
 */
#pragma once

#include "base/hash.h"
#include "object/object.h"

/* A type, or a symbol, under the hash of its name. */
struct dt_named {
	u64 hash;
	u32 index;
};

typedef DT_VEC(struct dt_named) dt_name_index;

struct dt_btf {
	char *path;
	struct btf *types;
	struct btf
		*outline; /* of the kernel's types, in a module built outside its tree; or NULL */
	const struct dt_btf *kernel; /* for a module; else NULL */
	size_t size;
	u32 first_id, end_id; /* its own */
	dt_name_index functions, structs, variables;

	const struct dt_object *object;
	/* A function's clones and parts are under its own name. */
	dt_name_index code_symbols, data_symbols;
};

/* These return NULL with the cause in `error`. `kernel` is NULL except for a module. */
struct dt_btf *dt_btf__parse(const char *path, struct dt_cursor bytes, const struct dt_btf *kernel,
			     struct dt_error *error);
struct dt_btf *dt_btf__from_elf(const struct dt_elf *file, const struct dt_btf *kernel,
				struct dt_error *error);
/* Raw BTF, or an ELF file with it. errno is ENOENT if there is no such file. */
struct dt_btf *dt_btf__open(const char *path, const struct dt_btf *kernel, struct dt_error *error);
void dt_btf__delete(struct dt_btf *btf);

/* BTF has no build id, so this holds it against the object's symbols. False if it is another's. */
bool dt_btf__bind(struct dt_btf *btf, const struct dt_object *object, struct dt_error *error);

/* Returns the number of entries under the name, which ends at its first dot. */
size_t dt_name_index__find(const dt_name_index *index, const char *name,
			   const struct dt_named **first);
