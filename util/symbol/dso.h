/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Something that was mapped on the recorded machine, and the files that stand for it here. */
#pragma once

#include "base/failure.h"
#include "object/btf.h"

#include <time.h>

enum dso_kind {
	DSO_USER,
	DSO_VDSO,
	DSO_JIT,
	DSO_KERNEL,
	DSO_MODULE,
	DSO_BPF,
	DSO_TRAMPOLINE, /* code that the kernel made at run time */
};

/* A section of a module's code. */
struct text_part {
	u64 offset; /* from where the module was loaded */
	u64 size, address;
};

/* One mapping of a file. */
struct process_map {
	s32 pid; /* 0 if there is none */
	u64 start, end, time;
};

struct dso {
	enum dso_kind kind;
	const char *path, *short_name;
	struct dt_build_id build_id; /* as recorded */
	u64 load_address;	     /* of a module, or of the kernel's anchor */
	u64 load_size;		     /* of a module */
	const char *anchor;	     /* the kernel's symbol that shows where KASLR put it */
	const char *vmlinux_hint;
	struct dso *kernel; /* of a module; or NULL */

	/* Which file a program or library was; see provenance.h. */
	u64 inode, generation; /* 0 where the record has the build id in their place */
	u32 checksum; /* of a file with no build id, where `record` gave one; see record/reduced.h
		       */
	const char *held_path; /* under which `record` has it open, or NULL */
	struct process_map first,
		lasting;  /* the second is in a process that outlived the recording */
	bool is_code;	  /* else only data was mapped */
	bool shares_path; /* the header's build id for its path may be that of another file */

	struct dt_lock lock; /* modules load their kernel */
	bool is_loaded, has_sought_btf;
	bool has_locations;	  /* a profile has seen that it does */
	struct dt_object *object; /* or NULL */
	struct dt_btf
		*btf; /* or NULL. A kernel with DWARF has it for the modules that lack that. */
	DT_VEC(struct text_part) text_parts; /* of a module that has a file */
	struct dt_frames *frames;	     /* made on first use */
	struct dt_map exports;		     /* its functions by name; the same */
	struct dt_symtab listed; /* from kallsyms or a JIT's map, where there is no object */
	u64 bias;		 /* added to an offset, it gives the kernel's or a listed address */
	char *problem;		 /* why it has no types, and the cure; or NULL */
	bool is_suspect;	 /* the problem is worth telling however few samples it has */
	bool is_fatal;		 /* it is with a file that an option names */
	struct dt_arena arena;
};

/* Where to look for files. */
struct search {
	const char *symfs, *vmlinux, *kallsyms, *btf; /* NULL unless given */
	const char *kcore_dir;			      /* of the recording, or NULL */
	const char *release;			      /* of the recorded kernel, or NULL */
	u64 recorded_at; /* when the recording was written, in nanoseconds of the wall clock */
	u64 first_time, last_time; /* near its ends, by its own clock; or 0 */
	bool is_flat;		   /* programs and modules lie directly in --symfs */
	bool is_this_machine;
	bool is_copy; /* the recording's date is not perf's, and its machine may only have this
			 one's name */
	bool is_cortex_a53; /* the recorded machine, which loads modules in its own way */
	unsigned int threads;
	struct dt_store *store; /* of the engine's cache, or NULL */
	bool wants_types;	/* else symbols will do, and no image is unpacked */
	bool wants_code;	/* of a kernel too, but no debug info */
	bool ignores_vmlinux, skips_servers, shows_progress;
};

/* Finds and opens its files. Different dsos may load at once. */
void dso__load(struct dso *dso, const struct search *search);
void dso__unload(struct dso *dso);

/* The address in its object or list of an offset into it. */
bool dso__address(const struct dso *dso, u64 offset, u64 *address);
const struct dt_symbol *dso__symbol(const struct dso *dso, u64 address);
/* The function that a call from another object goes to under this name, or NULL. */
const struct dt_symbol *dso__export(struct dso *dso, const char *name);
/* Its recorded path without " (deleted)", from malloc(). */
char *dso__plain_path(const struct dso *dso);
/* The file that its code was read from, else its recorded name. */
const char *dso__long_name(const struct dso *dso);

#define LOST_CHECKSUM UINT32_MAX
#define DELETED " (deleted)"

static inline bool dso__is_kernel(const struct dso *dso)
{
	return dso->kind >= DSO_KERNEL;
}
