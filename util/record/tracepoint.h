/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tracepoints whose raw data means something here, and where their fields are in it. */
#pragma once

#include "base/cursor.h"
#include "base/vec.h"

enum trace_kind {
	TRACE_USER_FAULT,
	TRACE_KERNEL_FAULT,
	TRACE_ALLOCATION,
	TRACE_FREE,
};

enum trace_field {
	TRACE_IP,
	TRACE_ADDRESS,
	TRACE_ERROR_CODE,
	TRACE_POINTER,
	TRACE_CALL_SITE,
	TRACE_BYTES,
	TRACE_CACHE_NAME,
	TRACE_FIELDS,
};

struct tracepoint {
	u64 id; /* the config of its events */
	enum trace_kind kind;
	struct {
		u32 offset, size; /* the size is 0 if it lacks the field */
	} fields[TRACE_FIELDS];
};

typedef DT_VEC(struct tracepoint) tracepoints;

/* Reads a recording's tracing data. Returns false if it is damaged. */
bool tracepoints__parse(tracepoints *all, struct dt_cursor data);
const struct tracepoint *tracepoints__find(const tracepoints *all, u64 id);

/* A field that it lacks is 0 or NULL. Data that is too short sets `raw->overrun`. */
u64 tracepoint__number(const struct tracepoint *tracepoint, enum trace_field field,
		       struct dt_cursor *raw);
const char *tracepoint__string(const struct tracepoint *tracepoint, enum trace_field field,
			       struct dt_cursor *raw);

static inline bool tracepoint__is_kmem(const struct tracepoint *tracepoint)
{
	return tracepoint->kind >= TRACE_ALLOCATION;
}
