// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/demangle.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

bool symbol_has_name(const struct dt_symbol *symbol, const char *shown, const char *wanted)
{
	return !strcmp(symbol->name, wanted) ||
	       (dt_starts_with(shown, wanted) && strchr("(", shown[strlen(wanted)]));
}

static char *demangle_with(const char *name, int options)
{
	char *bare, *plain, *whole;
	const char *suffix;

	if (name[0] != '_' || (name[1] != 'Z' && name[1] != 'R'))
		return NULL;
	suffix = dt_ends_with(name, "@plt") ? "@plt" : "";
	bare = dt_strdup(name);
	bare[strlen(bare) - strlen(suffix)] = 0;
	plain = cplus_demangle(bare, DMGL_AUTO | options);
	whole = plain ? dt_format("%s%s", plain, suffix) : NULL;
	free(plain);
	free(bare);
	return whole;
}

char *demangle(const char *name)
{
	return demangle_with(name, DMGL_PARAMS | DMGL_ANSI);
}

char *demangle_briefly(const char *name)
{
	return demangle_with(name, 0);
}
