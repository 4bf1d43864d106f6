// SPDX-License-Identifier: GPL-2.0-or-later
// How the code reached the data.
// build: gcc -O2 -fno-tree-vectorize
// build: clang -O2 -fno-vectorize -fno-slp-vectorize
// build: aarch64-linux-gnu-gcc -O2 -fno-tree-vectorize
// build: powerpc64le-linux-gnu-gcc -O2 -fno-tree-vectorize
#include "expect.h"

struct node {
	struct node *next;
	long gap, key;
};
struct conn {
	int fd;
	char *inbox, *outbox;
	unsigned int **rows;
	struct node *nodes;
	short weights[64];
};

unsigned int hash_table[1024];
char *dictionary;

CASE int by_member(struct conn *conn, long i)
{
	return HIDE(conn->inbox[i]); // => path struct conn.inbox[]
}

CASE long by_copy(struct conn *conn, const char *end)
{
	long sum = 0;

	for (const char *at = conn->outbox; at != end; at++)
		sum = sum * 31 + *at; // => path struct conn.outbox[]
	return sum;
}

CASE unsigned int by_two_pointers(struct conn *conn, long i, long j)
{
	return HIDE(conn->rows[i][j]); // => path struct conn.rows[][]
}

CASE short in_array(struct conn *conn, long i)
{
	return HIDE(conn->weights[i]); // => path struct conn.weights[]
}

CASE long along_list(struct conn *conn)
{
	long sum = 0;

	for (struct node *node = conn->nodes; node; node = node->next)
		sum += node->key; // => path struct node.key
	return sum;
}

CASE unsigned int in_global(unsigned int hash)
{
	return HIDE(hash_table[hash % 1024]); // => path hash_table[]
}

CASE int through_global(long i)
{
	return HIDE(dictionary[i]); // => path dictionary[]
}

struct pattern {
	char *text;
	long flags;
};
struct value {
	union {
		struct value *right;
		struct pattern *patterns[2];
		struct node **buckets;
	} as;
	long size;
};

CASE long through_union(struct value *table, long i)
{
	struct node *node = table->as.buckets[i]; // => path struct value.as.buckets[]

	__asm__ volatile(""
			 :
			 : "r"(node)
			 : "memory");
	return node->key;
}

CASE int parse(const char *buffer, long i)
{
	return HIDE(buffer[i]); // => path parse():buffer[]
}

CASE long divide(long a, long b)
{
	return a / b; // => path (no memory access)
}

CASE long one_of_arrays(struct conn *conn, long i)
{
	short *at = conn->weights;
	long sum = 0;

	for (short *next = (short *)conn->inbox, *last; i--; last = at, at = next, next = last)
		sum += HIDE(*at); // => path struct conn.inbox[] or struct conn.weights[]
	return sum;
}

int main(void)
{
	return 0;
}
