// SPDX-License-Identifier: GPL-2.0-or-later
// build: g++ -O2 $CASES/support/classes-other.cc
// build: g++ -O2 -fPIC -shared -fdebug-types-section $CASES/support/classes-other.cc
// build: clang++ -O2 $CASES/support/classes-other.cc
#include "support/classes.h"
#include "expect.h"

#include <memory>
#include <vector>

namespace disk
{
struct Node {
	long id, block;
};
} // namespace disk
namespace net
{
struct Node {
	long id, port;
};
} // namespace net

struct Named {
	long name;
};
struct Sized {
	long unit, size;
};
struct File : Named, Sized {
	long mode;
};
struct Left : virtual Sized {
	long left;
};
template <class T>
struct Slot {
	long version;
	T value;
};
struct Guard {
	~Guard();
};
struct Source {
	virtual void skip();
	virtual net::Node *next();
};
void Source::skip()
{
}
net::Node *Source::next()
{
	return HIDE((net::Node *)nullptr);
}
CASE Guard::~Guard()
{
	HIDE(this);
}
CASE void may_throw(long value)
{
	if (value)
		throw 1;
}

CASE long namespaces(const disk::Node &a, net::Node *b)
{
	HIDE(a.block); // => struct disk::Node +0x8 (block)
	return b->port; // => struct net::Node +0x8 (port)
}

CASE long bases(File *file, Left *left)
{
	HIDE(file->size); // => struct File +0x10 (size)
	return left->size; // => struct Sized +0x8 (size)
}

CASE long virtual_result(Source *source)
{
	return source->next()->port; // => struct net::Node +0x8 (port)
}

CASE long library(const std::unique_ptr<net::Node> &node, const std::vector<Slot<int>> &slots, long i)
{
	HIDE(node->port); // => struct net::Node +0x8 (port)
	return slots[i].value; // => struct Slot<int> +0x8 (value)
}

CASE long defined_elsewhere(Homed *homed)
{
	return homed->weight; // => struct Homed +0x10 (weight)
}

CASE long landing_pad(std::unique_ptr<disk::Node> *owner, long value)
{
	disk::Node *node = HIDE(owner->get());

	try {
		may_throw(value);
	} catch (...) {
		return node->block; // => struct disk::Node +0x8 (block)
	}
	return 0;
}

CASE long lambda(net::Node *node)
{
	auto port = [node]() CASE {
		return node->port; // => struct net::Node +0x8 (port)
	};

	return port() + 1;
}

// A class is described only where it is constructed.
Left a_left;
std::vector<Slot<int>> some_slots;

int main()
{
	return 0;
}
