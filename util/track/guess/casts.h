/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The traces of a cast that left no variable. The declared type may then be the wrong one. */
#pragma once

#include "track/infer/choose.h"

/* Whether another struct, with another field at that place, explains the access as well. */
bool dt_function__may_be_cast(const struct dt_function *fn, u32 insn,
			      const struct dt_choice *choice);
