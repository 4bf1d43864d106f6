/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What `record` adds to perf's format. It works out each sample's callers and data address from the
 * registers and the stack, and stores only those, in perf's own fields. The marks that say so lie
 * where perf does not look. Users keep these files, so a mark never changes its meaning.
 */
#pragma once

#include "base/base.h"

/* An event's marks are in the `sig_data` of its attr, which only an event that signals uses. */
#define ATTR_MARKS_AT 120
#define REDUCED_MAGIC ((u64)0x70647472 << 32) /* "pdtr" */
#define REDUCED_VERSION 1		      /* a reader refuses a higher one */
#define REDUCED_VERSION_SHIFT 16

enum event_mark {
	/* The user's frames come from unwind tables, so none is skipped. */
	EVENT_UNWOUND = 1 << 0,
	/* Where the event gives no address, the registers did. */
	EVENT_COMPUTES_ADDRESSES = 1 << 1,
	/* The rest say how the run ended, and are the same in all events. */
	EVENT_CUT_SHORT = 1 << 2,      /* perf was killed, or reached --max-size */
	EVENT_COMMAND_FAILED = 1 << 3, /* or was stopped by a signal */
	EVENT_FALSE_START =
		1 << 4, /* it failed after only a few samples, as on a mistyped option */
	EVENT_NO_HUGE_PAGES = 1 << 5, /* the machine's transparent ones were off */
	/* Of a command whose time in the kernel was not sampled: page faults can explain that time.
	 */
	EVENT_MANY_FAULTS = 1 << 6,
};

/* Two numbers are among those marks. Each is 0 where it is not known. */
#define EVENT_KERNEL_SHIFT 7 /* that time, in eighths of all the command's CPU time */
#define EVENT_KERNEL_MASK 7
#define EVENT_TLB_SHIFT 10 /* the entries of the largest data TLB, in units of TLB_UNIT */
#define EVENT_TLB_MASK 31
#define TLB_UNIT 256

/*
 * The record of a mapping gets its file's build id. For a file that has none, the upper half of the
 * inode's generation is dt_elf__checksum(), or LOST_CHECKSUM if the file was gone.
 */

/* A sample's marks are in the reserved half of its CPU field. */
enum sample_mark {
	/* The address is from the registers, and is that of the instruction which stalled. */
	SAMPLE_COMPUTED = 1 << 0,
	/* The event gave the address, and the registers gave one too. */
	SAMPLE_CHECKED = 1 << 1,
	SAMPLE_DIFFERS = 1 << 2,
	/* The sample is on a function's first instruction, and its first caller has just called. */
	SAMPLE_AT_ENTRY = 1 << 3,
	/* What most of the mapping around the address was on, when that was last looked up. */
	SAMPLE_ON_HUGE_PAGES = 1 << 4,
	SAMPLE_ON_SMALL_PAGES = 1 << 5,
	/*
	 * A load has overwritten its own address with another, as along a list. The upper bits of
	 * the marks are the lower bits of that one, counted in NEXT_UNIT bytes.
	 */
	SAMPLE_HAS_NEXT = 1 << 6,
};

#define SAMPLE_NEXT_SHIFT 7
#define NEXT_UNIT 64
