/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What kind of trouble the time on one path is, by how the code that touches it goes through
 * memory. */
#pragma once

#include "hist/path-usage.h"

enum trouble {
	TROUBLE_DIRECT,	 /* the code is handed the object */
	TROUBLE_POINTER, /* it has just loaded the pointer to it */
	TROUBLE_LOOKUP,
	TROUBLE_SWEEP,
	TROUBLE_CHAIN,
	TROUBLE_SWITCH,
	TROUBLE_BULK,
	TROUBLE_ATOMIC,
	TROUBLES,
};

struct diagnosis {
	enum trouble trouble;
	const struct path_site
		*site; /* the heaviest of that kind in the heaviest function that has one */
};

struct diagnosis diagnose(const struct path_usage *path);
