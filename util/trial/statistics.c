// SPDX-License-Identifier: GPL-2.0-or-later
#include "trial/statistics.h"

#include <math.h>

static double mean_of(const differences *all)
{
	double sum = 0;

	dt_vec_for_each(each, all)
		sum += *each;
	return all->count ? sum / (double)all->count : 0;
}

void spread__add(struct spread *spread, const differences *all)
{
	double mean = mean_of(all);

	dt_vec_for_each(each, all)
		spread->squares += (*each - mean) * (*each - mean);
	spread->degrees += all->count ? all->count - 1 : 0;
}

double spread__deviation(struct spread spread)
{
	return spread.degrees ? sqrt(spread.squares / (double)spread.degrees) : INFINITY;
}

/* The 97.5% point. Beyond the table, the first terms of its series are right to 0.001. */
static double t_quantile(size_t degrees)
{
	static const double first[] = {
		INFINITY, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365
	};
	double n = (double)degrees;

	return degrees < DT_COUNT(first) ?
		       first[degrees] :
		       1.95996 + 2.37227 / n + 2.8225 / (n * n) + 2.556 / (n * n * n);
}

struct estimate differences__estimate(const differences *all, struct spread spread)
{
	double mean = mean_of(all),
	       error = all->count ? spread__deviation(spread) / sqrt((double)all->count) : INFINITY,
	       margin = spread.degrees ? t_quantile(spread.degrees) * error : INFINITY;

	return (struct estimate){ mean, error, mean - margin, mean + margin };
}
