/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From perf's names for a file and a symbol to the engine's object and function. */
#pragma once

#include "../../tools/perf/util/data-type/bridge.h"
#include "object/object.h"

/* perf has both NULL and "" for an option that was not given. */
static inline const char *given(const char *text)
{
	return text && *text ? text : NULL;
}

/* Both may return NULL. */
const struct dt_object *bridge__open_object(const struct dt_bridge_question *question);
const struct dt_symbol *bridge__find_symbol(const struct dt_object *object,
					    const struct dt_bridge_question *question);
