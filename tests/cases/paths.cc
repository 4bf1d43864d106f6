// SPDX-License-Identifier: GPL-2.0-or-later
// A container's elements go by the user's member, and names are short.
// build: g++ -std=c++17 -O2
// build: clang++ -std=c++17 -O2 -stdlib=libc++ -fstandalone-debug
#include "expect.h"

#include <memory>
#include <string>
#include <vector>

template <typename T>
struct Cache {
	T *last;
	long hits;
};

struct Terrain {
	std::vector<float> heights;
	std::unique_ptr<int[]> marks;
	std::vector<std::vector<int>> grid;
};

CASE float height(const Terrain &terrain, long i)
{
	return terrain.heights.data()[i]; // => path Terrain.heights[]
}

CASE int mark(const Terrain &terrain, long i)
{
	return terrain.marks[i]; // => path Terrain.marks[]
}

CASE long hits(const Cache<std::vector<std::string>> &cache)
{
	return cache.hits; // => path Cache<std::vector<std::string>>.hits
}

template <typename T>
class Array
{
	T *items;
	long length;

      public:
	explicit Array(long count)
	    : items(new T[count]), length(count)
	{
		__asm__ volatile(""
				 :
				 : "r"(items)
				 : "memory");
	}
	~Array()
	{
		delete[] items;
	}
	T operator[](long i) const
	{
		return HIDE(items[i]); // => path Search.scores[]
	}
};

struct Search {
	long steps;
	Array<short> scores;
};

CASE short score(const Search &search, long i)
{
	return search.scores[i];
}

struct Shorts {
	short *first;
	explicit Shorts(long count)
	    : first(new short[count])
	{
		__asm__ volatile(""
				 :
				 : "r"(first)
				 : "memory");
	}
	~Shorts()
	{
		delete[] first;
	}
	short operator[](long i) const
	{
		return first[i]; // => path local_buffers():late[]
	}
};

CASE short local_buffers(long count, long i)
{
	Shorts early(count), late(2 * count);

	return late[i];
}

int main()
{
	return 0;
}
