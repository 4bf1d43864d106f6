// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/data-source.h"

#include <linux/perf_event.h>
#include <stdio.h>

#define BLOCKED_SHIFT 40
#define BLOCKED_BY_DATA 2
#define HOPS_SHIFT 43
/* In both the level's and the TLB's flags. */
#define NOT_KNOWN 1
#define HIT 2
#define MISS 4

static u64 bits(u64 source, unsigned int shift, unsigned int count)
{
	return source >> shift & (((u64)1 << count) - 1);
}

static void append(struct source_name *name, const char *first, const char *second)
{
	size_t length = strlen(name->text);

	snprintf(name->text + length, sizeof(name->text) - length, "%s%s", first, second);
}

static struct source_name join(u64 flags, const char *const *words, size_t count)
{
	struct source_name name = { "" };

	for (size_t i = 0; i < count; i++) {
		if (flags >> i & 1)
			append(&name, name.text[0] ? " or " : "", words[i]);
	}
	if (!name.text[0])
		append(&name, "N/A", "");
	return name;
}

static void add_outcome(struct source_name *name, u64 flags)
{
	if (flags & (HIT | MISS))
		append(name, " ", flags & HIT ? "hit" : "miss");
}

struct source_name data_source__level(u64 source)
{
	static const char *const by_flag[] = { "L1",
					       "LFB/MAB",
					       "L2",
					       "L3",
					       "Local RAM",
					       "Remote RAM (1 hop)",
					       "Remote RAM (2 hops)",
					       "Remote Cache (1 hop)",
					       "Remote Cache (2 hops)",
					       "I/O",
					       "Uncached" };
	static const char *const by_number[16] = {
		NULL,	"L1",	    "L2",  "L3",  "L4",	       "L2 MHB",  "Memory-side Cache",
		"L0",	"Uncached", "CXL", "I/O", "Any cache", "LFB/MAB", "RAM",
		"PMEM", NULL
	};
	static const char *const by_hops[8] = { NULL, "core, same node", "node, same socket",
						"socket, same board", "board" };
	const char *level = by_number[bits(source, PERF_MEM_LVLNUM_SHIFT, 4)],
		   *hops = by_hops[bits(source, HOPS_SHIFT, 3)];
	u64 flags = bits(source, PERF_MEM_LVL_SHIFT, 14);
	struct source_name name = { "" };

	/* The number replaced the flags, which older kernels and some processors still give. */
	if (level) {
		if (bits(source, PERF_MEM_REMOTE_SHIFT, 1))
			append(&name, "Remote", " ");
		if (hops)
			append(&name, hops, " ");
		append(&name, level, "");
	} else {
		name = join(flags >> 3, by_flag, DT_COUNT(by_flag));
	}
	if (level || flags >> 3)
		add_outcome(&name, flags);
	return name;
}

/* Older kernels, and Intel's stores, have only the flags. The nearest of those counts. */
static enum memory_level find_level(u64 source)
{
	static const u8 by_flag[] = { LEVEL_L1,	       LEVEL_L1_MISS,	LEVEL_L2,
				      LEVEL_FAR_CACHE, LEVEL_RAM,	LEVEL_RAM,
				      LEVEL_RAM,       LEVEL_FAR_CACHE, LEVEL_FAR_CACHE };
	/* In the order of data_source__level()'s names. */
	static const u8 by_number[16] = {
		[1] = LEVEL_L1,	       [2] = LEVEL_L2,	    [3] = LEVEL_FAR_CACHE,
		[4] = LEVEL_FAR_CACHE, [5] = LEVEL_L1_MISS, [6] = LEVEL_FAR_CACHE,
		[7] = LEVEL_L1,	       [9] = LEVEL_RAM,	    [11] = LEVEL_FAR_CACHE,
		[12] = LEVEL_L1_MISS,  [13] = LEVEL_RAM,    [14] = LEVEL_RAM,
	};
	enum memory_level level = by_number[bits(source, PERF_MEM_LVLNUM_SHIFT, 4)];

	for (unsigned int i = 0; !level && i < DT_COUNT(by_flag); i++)
		level = bits(source, PERF_MEM_LVL_SHIFT + 3 + i, 1) ? by_flag[i] : LEVEL_UNKNOWN;
	return level;
}

enum memory_level data_source__served_by(u64 source)
{
	enum memory_level level = find_level(source);

	if (!(source & (PERF_MEM_OP_LOAD | PERF_MEM_OP_STORE)))
		return LEVEL_UNKNOWN;
	if (data_source__is_hitm(source))
		return LEVEL_HITM;
	if (!level || level == LEVEL_RAM)
		return level;
	if ((bits(source, PERF_MEM_LVL_SHIFT, 3) & (HIT | MISS)) == MISS)
		return level < LEVEL_FAR_CACHE ? LEVEL_L1_MISS : LEVEL_L3_MISS;
	return bits(source, PERF_MEM_REMOTE_SHIFT, 1) ? LEVEL_FAR_CACHE : level;
}

struct source_name data_source__snoop(u64 source)
{
	static const char *const words[] = { "None", "Hit", "Miss", "HitM", "Fwd", "Peer" };

	return join(bits(source, PERF_MEM_SNOOP_SHIFT + 1, 4) |
			    bits(source, PERF_MEM_SNOOPX_SHIFT, 2) << 4,
		    words, DT_COUNT(words));
}

bool data_source__is_hitm(u64 source)
{
	return source >> PERF_MEM_SNOOP_SHIFT & PERF_MEM_SNOOP_HITM;
}

struct source_name data_source__tlb(u64 source)
{
	static const char *const words[] = { "L1", "L2", "Walker", "Fault" };
	u64 flags = bits(source, PERF_MEM_TLB_SHIFT, 7);
	struct source_name name = join(flags >> 3, words, DT_COUNT(words));

	add_outcome(&name, flags);
	return name;
}

struct source_name data_source__operation(u64 source)
{
	static const char *const words[] = { "Load", "Store", "Prefetch", "Exec" };

	return join(bits(source, PERF_MEM_OP_SHIFT + 1, 4), words, DT_COUNT(words));
}

struct source_name data_source__lock(u64 source)
{
	u64 flags = bits(source, PERF_MEM_LOCK_SHIFT, 2);
	struct source_name name = { "" };

	append(&name, flags & NOT_KNOWN ? "N/A" : flags ? "Yes" : "No", "");
	return name;
}

bool data_source__is_store(u64 source)
{
	return source & PERF_MEM_OP_STORE;
}

/* Intel says "L2 miss" for that, and others "walker". */
bool data_source__walks(u64 source)
{
	u64 flags = bits(source, PERF_MEM_TLB_SHIFT, 7);

	return flags & PERF_MEM_TLB_WK || (flags & MISS && flags & PERF_MEM_TLB_L2);
}

bool data_source__is_blocked(u64 source)
{
	return bits(source, BLOCKED_SHIFT, 3) & BLOCKED_BY_DATA;
}

const char *memory_level__name(enum memory_level level)
{
	static const char *const names[MEMORY_LEVELS] = {
		[LEVEL_L1] = "L1",     [LEVEL_L1_MISS] = "L1 miss",
		[LEVEL_L2] = "L2",     [LEVEL_FAR_CACHE] = "far cache",
		[LEVEL_HITM] = "HITM", [LEVEL_L3_MISS] = "L3 miss",
		[LEVEL_RAM] = "RAM",
	};

	return names[level];
}
