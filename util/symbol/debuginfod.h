/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Files from the servers in DEBUGINFOD_URLS, through elfutils' client and its cache. */
#pragma once

#include "object/elf.h"

enum debuginfod_part {
	DEBUGINFOD_DEBUG,
	DEBUGINFOD_CODE
};

/* The path of a local copy, from malloc(); or NULL. */
char *debuginfod__fetch(const struct dt_build_id *id, enum debuginfod_part part,
			bool shows_progress);
