/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where a host keeps bytes for the engine from one run to the next. It may lose any of them. */
#pragma once

#include "base/text.h"
#include "base/vec.h"

typedef DT_VEC(struct dt_text) dt_rows;

/* A row comes back as it was written, and only to the same build of the engine. Any thread may call
 * these. */
struct dt_store {
	/* An object's first rows are under its stamp. */
	bool (*has)(struct dt_store *store, u64 key);
	/* Appends them, the oldest first. The caller frees them. */
	void (*read)(struct dt_store *store, u64 key, dt_rows *rows);
	/* Takes over the row's bytes. */
	void (*write)(struct dt_store *store, u64 key, struct dt_text row, bool replaces_all);
};
