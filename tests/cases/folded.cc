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

// Their symbols differ in one digit, as those of one class's constructors do.
namespace bank
{
struct C1 {
	long id, kind, flags, owner;
	long get();
};
struct C2 {
	long id, kind, flags, limit;
	long get();
};

CASE long C1::get()
{
	return owner; // => ambiguous
}

CASE long C2::get()
{
	return limit;
}
} // namespace bank

int main()
{
	return 0;
}
