// SPDX-License-Identifier: GPL-2.0-or-later
// The C++ library's containers, and what compilers make of classes.
// build: g++ -std=c++17 -O2
// build: clang++ -std=c++17 -O2 -gsimple-template-names
// build: clang++ -std=c++17 -O2 -stdlib=libc++
#include "expect.h"

#include <list>
#include <map>
#include <unordered_map>
#include <variant>

struct Account {
	long opened, balance;
};
struct Shared {
	long owner, uses;
};
struct Left : virtual Shared {
	long left;
};
struct Holder {
	long id;
	Left part;
} any_holder;
template <class T, int N>
struct Box {
	long id;
	T items[N];
};

std::list<Account> any_list;

CASE long hashed(std::unordered_map<int, Account> &all, int key)
{
	auto found = all.find(key);

	return found == all.end() ? 0 : found->second.balance; // => struct Account +0x8 (balance)
}

// clang describes a list's nodes only where one is made.
CASE void append(std::list<Account> &all)
{
	all.emplace_back();
}

CASE long listed(std::list<Account> &all)
{
	return all.front().balance; // => struct Account +0x8 (balance)
}

struct Bank {
	std::map<long, Account> accounts;
	long vault[8];
} any_bank;

CASE long ordered(Bank *bank, long key)
{
	return bank->accounts.lower_bound(key)->second.balance; // => struct Account +0x8 (balance)
}

std::variant<Account, Shared> any_variant;

CASE void either(std::variant<Account, Shared> *variant)
{
	CODE(AT("mov 8(%%rdi),%%rax", "~(some variant))"));
}

CASE long virtual_base(Holder *holder)
{
	CODE(AT("mov 32(%%rdi),%%rax", "struct Holder +0x20 (part.uses)"));
	return 0;
}

CASE long arguments(Box<short, 3> *box)
{
	return box->id; // => ~, 3> +0 (id)
}

int main()
{
	return 0;
}
