// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The experiments behind Documentation/skid.txt, for x86-64. In each loop one known instruction,
 * marked `stall`, takes nearly all the time. Where the timer's samples land shows the skid:
 *
 *	perf record -e cpu-clock:u ./stalls && perf data-type report -n -s sym,symoff
 */
#include <stdlib.h>

#define LINE 64
#define LINES (1L << 22)
#define EXPERIMENT(name, body)                                           \
	__attribute__((noinline)) static void name(void *at)             \
	{                                                                \
		long turns = LINES / 2;                                  \
                                                                         \
		__asm__ volatile("1:\n" body                             \
				 : "+D"(at), "+d"(turns)                 \
				 :                                       \
				 : "rax", "rcx", "rsi", "r8", "memory"); \
	}
#define AGAIN "dec %%rdx\n jne 1b\n"

/* clang-format off */
EXPERIMENT(load,       "mov (%%rdi),%%rdi # stall\n nop\n nop\n nop\n nop\n nop\n" AGAIN)
EXPERIMENT(locked,     "lock incq 8(%%rdi) # stall\n add $64,%%rdi\n" AGAIN)
EXPERIMENT(fused,      "imul $2654435761 & 0x7fffffff,%%rdx,%%rax\n and $0xfffffc0,%%rax\n lfence\n dec %%rdx\n"
		       "cmp %%rdx,16(%%rdi,%%rax) # stall\n jne 1b\n")
EXPERIMENT(repeated,   "mov %%rdi,%%rsi\n mov $4096,%%ecx\n rep lodsq # stall\n sub $63,%%rdx\n" AGAIN)
EXPERIMENT(before_ret, "sub $128,%%rsp\n call 2f\n add $128,%%rsp\n" AGAIN "jmp 3f\n"
		       "2: mov (%%rdi),%%rdi # stall\n ret\n 3:")
EXPERIMENT(store,      "imul $2654435761 & 0x7fffffff,%%rdx,%%rax\n and $0xfffffc0,%%rax\n"
		       "mov %%rdx,8(%%rdi,%%rax) # stall\n nop\n" AGAIN)
/* clang-format on */

int main(void)
{
	char *lines = calloc(LINES, LINE);

	if (!lines)
		return 1;
	for (long i = 0; i < LINES; i++)
		*(void **)(lines + i * LINE) = lines + (i * 1664525 + 1013904223) % LINES * LINE;
	load(lines);
	locked(lines);
	fused(lines);
	repeated(lines);
	before_ret(lines);
	for (int i = 0; i < 8; i++)
		store(lines);
	free(lines);
	return 0;
}
