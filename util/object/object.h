/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A program, library, kernel or module as the engine sees it: bytes and symbols in one address
 * space. It does not change once the engine has it, so any number of threads may read it.
 *
 * Addresses are those of the link. Three kinds of thing have none there, and are given one so
 * that the engine can treat them as it treats any global: a module's sections, thread-local
 * variables (DT_TLS_SPACE + their offset), and symbols that another object defines.
 */
#pragma once

#include "arch/arch.h"
#include "base/cursor.h"
#include "base/failure.h"
#include "base/store.h"
#include "object/elf.h"
#include "object/symtab.h"

#define DT_TLS_SPACE ((u64)1 << 61)
#define DT_MODULE_BASE ((u64)0x10000000)

struct dt_section {
	u64 address, size;
	const u8 *bytes; /* NULL if the file holds none */
	const char *name;
	u64 flags;
};

/* A word that the dynamic linker fills in. */
struct dt_slot {
	u64 address;
	u64 value;
	const char *symbol; /* or NULL */
	enum dt_relocation kind;
};

/* Control can go from one instruction to another although the code does not show it. */
struct dt_hidden_edge {
	u64 from, to;
};

/* Variables whose contents mean more than their types say. */
enum dt_landmark {
	DT_PER_CPU_OFFSET,
	DT_THIS_CPU_OFF,
	DT_STACK_GUARD,
	DT_STACK_GUARD_ALIAS,
	DT_PV_OPS,
	DT_PV_LOCK_OPS,
	DT_LANDMARKS,
};

extern const char *const dt_landmark_names[DT_LANDMARKS];

/* Filled on first use. */
struct dt_call_index {
	struct dt_lock lock;
	bool is_filled;
	dt_direct_calls calls;
};

struct dt_object {
	const char *path;
	const char *root, *home;    /* --symfs, and its path where it ran; each may be NULL */
	struct dt_elf *code;	    /* NULL for code that was read from memory */
	struct dt_elf *debug;	    /* may be `code`, or NULL */
	struct dt_elf *alt;	    /* what dwz moved out of `debug`, or NULL */
	const struct dt_btf *btf;   /* where there is no `debug`; or NULL */
	const struct dt_arch *arch; /* NULL if it is not supported */
	bool is_kernel;		    /* vmlinux or a module */
	bool is_module;
	bool is_fixed; /* code may hold addresses as plain numbers */

	u64 stamp;	      /* stands for its files and build ids, where it has DWARF; else 0 */
	unsigned int threads; /* that decompress it */
	DT_VEC(struct dt_section) sections;
	struct dt_symtab functions, data;
	struct dt_symtab unnamed; /* the functions that a stripped file has no symbol for */
	DT_VEC(struct dt_slot) slots;
	DT_VEC(const char *) needed; /* the names of its libraries */
	DT_VEC(struct dt_hidden_edge) hidden_edges;
	const struct dt_symbol *landmarks[DT_LANDMARKS];
	const struct dt_section *percpu;
	struct dt_call_index *call_index;
	u64 text_start; /* the kernel's _text, or where a module's code starts */
	u64 toc;
	s64 tls_start; /* of a program's own TLS, from the thread pointer */
	u64 tls_size;
	DT_VEC(void *) memory; /* from malloc(), behind the sections where there is no file */
	struct dt_arena arena;
};

/* How an object's DWARF is decompressed. */
struct dt_unpacking {
	unsigned int threads;
	bool is_put_off;	/* until it is read, so that damage gives no warning */
	struct dt_store *store; /* it is put off too if this knows the object; may be NULL */
};

/* Takes over the files. Damaged debug info is left out, with the cause in `warning`. */
struct dt_object *dt_object__new(struct dt_elf *code, struct dt_elf *debug, struct dt_elf *alt,
				 struct dt_unpacking unpacking, struct dt_error *warning);
/* A kernel or module with no file. The caller adds its sections and `memory`. */
struct dt_object *dt_object__new_in_memory(const char *path, u16 machine, bool is_module);
/* For those, and for a stripped kernel: follows the adding of symbols to `functions` and `data`. */
void dt_object__finish_symbols(struct dt_object *object);
void dt_object__delete(struct dt_object *object);
/* Comes before reading that part of its DWARF. Returns false if it is damaged. */
bool dt_object__unpack(const struct dt_object *object, enum dt_dwarf_part part);

const struct dt_section *dt_object__section_at(const struct dt_object *object, u64 address);
const struct dt_section *dt_object__section(const struct dt_object *object, const char *name);
/* The function around an address, whose name may be empty; or NULL. */
const struct dt_symbol *dt_object__function(const struct dt_object *object, u64 address);
/* The bytes from the address to the end of its section. */
struct dt_cursor dt_object__bytes(const struct dt_object *object, u64 address);
/* Whether it is linked against the library that has this file name. */
bool dt_object__needs(const struct dt_object *object, const char *library);
const struct dt_slot *dt_object__slot(const struct dt_object *object, u64 address);
/* The pointer that the address holds once the object is loaded at its link address. */
bool dt_object__read_pointer(const struct dt_object *object, u64 address, u64 *value);
/* The address of a file offset; for a module, of an offset into its loaded text. */
bool dt_object__address(const struct dt_object *object, u64 offset, u64 *address);

/*
 * The places that seem to jump to a function, or to call a static one, by a scan of all the code.
 * Some may be in the middle of an instruction. Returns their number.
 */
size_t dt_object__callers(const struct dt_object *object, u64 function,
			  const struct dt_direct_call **first);

/* Whether those are surely all its callers, since nothing takes its address. */
bool dt_object__is_only_called(const struct dt_object *object, const struct dt_symbol *function);

static inline bool dt_object__is_landmark(const struct dt_object *object, enum dt_landmark which,
					  u64 address)
{
	const struct dt_symbol *symbol = object->landmarks[which];

	return symbol && address - symbol->start < DT_MAX(symbol->end - symbol->start, 1);
}

static inline bool dt_section__contains(const struct dt_section *section, u64 address)
{
	return section && address - section->address < section->size;
}
