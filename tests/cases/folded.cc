// SPDX-License-Identifier: GPL-2.0-or-later
// Functions with the same code, of which the linker keeps one.
// build: clang++ -O2 -ffunction-sections -fuse-ld=lld -Wl,--icf=all
#include "expect.h"

struct Door {
	long id, width;
};
struct Loan {
	long id, rate, term;
};

CASE long width_of(Door *door)
{
	return door->width; // => ambiguous
}

CASE long rate_of(Loan *loan)
{
	return loan->rate;
}

CASE long term_of(Loan *loan)
{
	return loan->term; // => struct Loan +0x10 (term)
}

CASE long also_term_of(Loan *loan)
{
	return loan->term;
}

int main()
{
	return 0;
}
