/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The mean of paired differences, and how sure it is, by Student's t. */
#pragma once

#include "base/vec.h"

typedef DT_VEC(double) differences;

/* The spread of one difference, from several lists that each have their own mean. */
struct spread {
	double squares;
	size_t degrees;
};

/* A 95% interval. It is infinite without a spread. */
struct estimate {
	double mean, error, low, high;
};

void spread__add(struct spread *spread, const differences *all);
double spread__deviation(struct spread spread);
struct estimate differences__estimate(const differences *all, struct spread spread);
