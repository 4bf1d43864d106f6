/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A sample's data address, from its registers and its instruction's address expression. */
#pragma once

#include "answer/address-expr.h"
#include "record/sample.h"

/* Whether its registers are those just after its instruction if it `is_late`, else just before. */
bool perf_sample__has_timely_registers(const struct perf_sample *sample, bool is_late);
/* `bias` leads from the object's addresses to those at run time. Returns 0 if there is none. */
u64 perf_sample__compute_address(const struct perf_sample *sample, const struct dt_arch *arch,
				 const struct dt_address_expr *expr, u64 bias);
/* Whether the address that its event gave is in the access. `size` is 0 if it is not known. */
bool perf_sample__agrees_with(const struct perf_sample *sample, u64 computed, u8 size);
