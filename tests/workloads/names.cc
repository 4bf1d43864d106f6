// SPDX-License-Identifier: GPL-2.0-or-later
/* Types whose names are a trial for a terminal, a page and JSON. */
template <typename Key, typename Value> struct table {
	Key *keys;
	char gap[128];
	Value count;
};

template <typename T> struct script {
	T text;
};

/* The tests rename this to what no compiler would write. */
struct XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX {
	long YYYYYYYYYYYYYYYY;
};

struct shape {
	virtual ~shape() = default;
	char kind;
};

struct circle : shape {
	explicit circle(const table<char, long> &owner) : index(owner)
	{
	}
	char filled;
	double radius;
	char label[200];
	const table<char, long> &index;
	long draws;
};

extern "C" {
long count_keys(volatile table<script<int>, long> *table)
{
	long count = table->count;

	return count + table->keys->text;
}

long read_odd(XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX *odd)
{
	return odd->YYYYYYYYYYYYYYYY;
}

long draw(volatile circle *circle)
{
	long draws = circle->draws;

	return draws + circle->filled;
}
}

int main()
{
	table<char, long> index{};
	static shape *volatile kept = new circle(index);

	delete kept;
}
