// SPDX-License-Identifier: GPL-2.0-or-later
#include "dwarf/frames.h"

#include "base/hash.h"
#include "dwarf/dwarf-aux.h"

#define MAX_TERMS 4

struct known_rule {
	u64 address;
	struct dt_frame_rule rule;
};

struct dt_frames {
	const struct dt_object *object;
	Dwarf_CFI *loaded; /* .eh_frame, or NULL */
	Dwarf *dwarf;	   /* for .debug_frame; opened on first use */
	struct dt_table rules;
};

struct dt_frames *dt_frames__new(const struct dt_object *object)
{
	struct dt_frames *frames = dt_zalloc(1, sizeof(*frames));

	frames->object = object;
	frames->loaded = object->code ? dwarf_getcfi_elf(object->code->elf) : NULL;
	frames->rules = DT_TABLE(struct known_rule, u64);
	return frames;
}

static Dwarf_Frame *find_frame(struct dt_frames *frames, u64 address)
{
	const struct dt_elf *debug = frames->object->debug;
	Dwarf_Frame *frame;
	Dwarf_CFI *table;

	if (frames->loaded && !dwarf_cfi_addrframe(frames->loaded, address, &frame))
		return frame;
	if (!frames->dwarf && debug && dt_object__unpack(frames->object, DT_DWARF_FRAMES))
		frames->dwarf = dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL);
	table = frames->dwarf ? dwarf_getcfi(frames->dwarf) : NULL;
	return table && !dwarf_cfi_addrframe(table, address, &frame) ? frame : NULL;
}

static const struct dt_frame_value lost = { .base = DT_NO_REG };

/* A number, or a dt_frame_value while it is worked out. */
struct term {
	s64 number;
	u8 base; /* DT_NO_REG for a number */
	bool is_loaded;
};

static bool combine(u8 atom, struct term *a, struct term b)
{
	if (a->is_loaded || b.base != DT_NO_REG || (atom != DW_OP_plus && a->base != DT_NO_REG))
		return false;
	a->number = atom == DW_OP_plus ? dt_add(a->number, b.number) :
		    atom == DW_OP_and  ? a->number & b.number :
		    atom == DW_OP_ge   ? a->number >= b.number :
					 (s64)((u64)a->number << (b.number & 63));
	return true;
}

/* The expression of x86-64's lazy PLT tests the low bits of %rip, which loading does not change. */
static struct term term_of_register(const struct dt_frames *frames, u64 reg, u64 offset,
				    u64 address)
{
	if (reg && reg == frames->object->arch->dwarf_ip)
		return (struct term){ (s64)(address + offset), DT_NO_REG, false };
	return (struct term){ (s64)offset, reg < DT_SCRATCH ? (u8)reg : DT_SCRATCH, false };
}

/* It knows what compilers and linkers write: for the PLT, realigned frames and signal frames. */
static struct dt_frame_value evaluate(const struct dt_frames *frames, const Dwarf_Op *op,
				      size_t count, u64 address)
{
	struct term stack[MAX_TERMS];
	size_t depth = 0;

	for (const Dwarf_Op *end = op + count; op < end; op++) {
		bool ok = depth < MAX_TERMS;

		if (ok && op->atom == DW_OP_call_frame_cfa)
			stack[depth++] = (struct term){ 0, DT_FRAME_CFA, false };
		else if (ok && op->atom == DW_OP_bregx)
			stack[depth++] = term_of_register(frames, op->number, op->number2, address);
		else if (ok && op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
			stack[depth++] = term_of_register(frames, op->atom - DW_OP_breg0,
							  op->number, address);
		else if (ok && op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
			stack[depth++] = (struct term){ op->atom - DW_OP_lit0, DT_NO_REG, false };
		else if (depth && op->atom == DW_OP_deref && !stack[depth - 1].is_loaded)
			stack[depth - 1].is_loaded = true;
		else if (depth && op->atom == DW_OP_plus_uconst)
			ok = combine(DW_OP_plus, &stack[depth - 1],
				     (struct term){ (s64)op->number, DT_NO_REG, false });
		else if (depth > 1 && (op->atom == DW_OP_plus || op->atom == DW_OP_and ||
				       op->atom == DW_OP_ge || op->atom == DW_OP_shl))
			depth--, ok = combine(op->atom, &stack[depth - 1], stack[depth]);
		else
			ok = false;
		if (!ok)
			return lost;
	}
	if (!depth)
		return lost;
	return (struct dt_frame_value){ .offset = (s32)stack[depth - 1].number,
					.base = stack[depth - 1].base,
					.is_loaded = stack[depth - 1].is_loaded };
}

static struct dt_frame_value find_saved(const struct dt_frames *frames, Dwarf_Frame *frame, int reg,
					u64 address)
{
	struct dt_frame_value place;
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dwarf_frame_register(frame, reg, room, &ops, &count))
		return lost;
	if (!count)
		return (struct dt_frame_value){ .base = DT_NO_REG, .is_unchanged = !ops };
	place = evaluate(frames, ops, count, address);
	if (place.is_loaded)
		return lost;
	place.is_loaded = true;
	return place;
}

static struct dt_frame_rule read_rule(struct dt_frames *frames, u64 address)
{
	struct dt_frame_rule rule = DT_NO_FRAME_RULE;
	DT_SCOPED Dwarf_Frame *frame = find_frame(frames, address);
	int column = frame ? dwarf_frame_info(frame, NULL, NULL, &rule.is_signal) : -1;
	size_t count;
	Dwarf_Op *ops;

	if (column >= 0 && !dwarf_frame_cfa(frame, &ops, &count)) {
		rule.cfa = evaluate(frames, ops, count, address);
		rule.return_address = find_saved(frames, frame, column, address);
		rule.fp = find_saved(frames, frame, frames->object->arch->fp, address);
	}
	return rule;
}

struct dt_frame_rule dt_frames__rule(struct dt_frames *frames, u64 address)
{
	struct known_rule *known = dt_table__find(&frames->rules, &address);
	struct dt_frame_rule rule = known ? known->rule : read_rule(frames, address);

	if (!known)
		((struct known_rule *)dt_table__findnew(&frames->rules, &address))->rule = rule;
	return rule;
}

void dt_frames__delete(struct dt_frames *frames)
{
	if (!frames)
		return;
	dwarf_cfi_end(frames->loaded);
	dwarf_end(frames->dwarf);
	dt_table__free(&frames->rules);
	free(frames);
}
