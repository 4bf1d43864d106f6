// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/demangle.h"

#include "base/base.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

char *demangle(const char *name, bool with_parameters)
{
	char *bare, *plain, *whole;
	const char *suffix;

	if (name[0] != '_' || (name[1] != 'Z' && name[1] != 'R'))
		return NULL;
	suffix = dt_ends_with(name, "@plt") ? "@plt" : "";
	bare = dt_strdup(name);
	bare[strlen(bare) - strlen(suffix)] = 0;
	plain = cplus_demangle(bare, DMGL_AUTO | (with_parameters ? DMGL_PARAMS | DMGL_ANSI : 0));
	whole = plain ? dt_format("%s%s", plain, suffix) : NULL;
	free(plain);
	free(bare);
	return whole;
}
