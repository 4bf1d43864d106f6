// SPDX-License-Identifier: GPL-2.0-or-later
#include "dwarf/frames.h"

#include "base/hash.h"
#include "dwarf-aux.h"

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

static enum dt_saving find_saving(Dwarf_Frame *frame, int reg, s32 *offset)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dwarf_frame_register(frame, reg, room, &ops, &count))
		return DT_LOST;
	if (!count)
		return ops ? DT_LOST : DT_UNCHANGED;
	if (count > 2 || ops->atom != DW_OP_call_frame_cfa ||
	    (count == 2 && ops[1].atom != DW_OP_plus_uconst))
		return DT_LOST;
	*offset = count == 2 ? (s32)ops[1].number : 0;
	return DT_SAVED;
}

static struct dt_frame_rule read_rule(struct dt_frames *frames, u64 address)
{
	struct dt_frame_rule rule = { .base = DT_NO_REG };
	Dwarf_Frame *frame = find_frame(frames, address);
	bool is_signal = false;
	int column = frame ? dwarf_frame_info(frame, NULL, NULL, &is_signal) : -1;
	size_t count;
	Dwarf_Op *ops;

	if (column >= 0 && !is_signal && !dwarf_frame_cfa(frame, &ops, &count) && count == 1 &&
	    ops->atom == DW_OP_bregx && ops->number < DT_SCRATCH) {
		rule.base = (u8)ops->number;
		rule.offset = (s32)ops->number2;
		rule.return_address = find_saving(frame, column, &rule.return_offset);
		rule.fp = find_saving(frame, frames->object->arch->fp, &rule.fp_offset);
	}
	free(frame);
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
