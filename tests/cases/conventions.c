// SPDX-License-Identifier: GPL-2.0-or-later
// Where each psABI puts a pointer that follows a struct, a vector or a result in memory.
// build: gcc -O2
// build: aarch64-linux-gnu-gcc -O2 -march=armv8.2-a+sve
// build: powerpc64le-linux-gnu-gcc -O2 -mcpu=power10
#include "expect.h"

struct first {
	long id, size;
};
struct second {
	long name, rank;
};
struct huge {
	char filler[70000];
	long beyond;
	float samples[64];
};

#define PASS(name, result, parameter, value)                                               \
	CASE result take_##name(int n, parameter given, struct first *a, struct second *b) \
	{                                                                                  \
		return (result){ 0 };                                                      \
	}                                                                                  \
	CASE long name(void *a, void *b)                                                   \
	{                                                                                  \
		long size = ((volatile long *)a)[1];                                       \
                                                                                           \
		take_##name(1, (parameter){ value }, a, b);                                \
		return size;                                                               \
	}

typedef struct {
	__int128 value;
} wide;
typedef struct __attribute__((packed)) {
	char tag;
	long value;
} misaligned;
typedef struct {
	double x, y, z;
} doubles;
typedef struct {
	double weight;
	long count;
} mixed;
typedef struct {
	long words[5];
} large;
typedef int short_vector __attribute__((vector_size(8)));

PASS(after_wide, long, wide, 1) // => struct first +0x8 (size)
PASS(after_misaligned, misaligned, misaligned, 1) // => struct first +0x8 (size)
PASS(after_doubles, doubles, doubles, 1) // => struct first +0x8 (size)
PASS(after_mixed, mixed, mixed, 1) // => struct first +0x8 (size)
PASS(after_large, long, large, 1) // => struct first +0x8 (size)
PASS(after_vector, large, short_vector, 1) // => struct first +0x8 (size)

CASE void vectors(struct huge *huge)
{
#ifdef __aarch64__
	CODE(I("add x0, x0, #0x11000") I("add x0, x0, #0x178")
	     AT("ld1w z0.s, p0/z, [x0, x1, lsl #2]", "struct huge +0x11178 (samples)")
	     AT("ld1w z0.s, p0/z, [x0, #1, mul vl]", "struct huge +0x11178 (samples)"));
#endif
}

CASE void prefixed(struct huge *huge)
{
#ifdef __powerpc__
	CODE(AT("pld 4,70000(3)", "struct huge +0x11170 (beyond)")
	     I("paddi 4,3,70000") AT("lfs 1,8(4)", "struct huge +0x11178 (samples)"));
#endif
}

int main(void)
{
	return 0;
}
