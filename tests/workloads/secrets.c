// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Reads a secret of 32 bytes from the standard input, and keeps it in registers and on the stack
 * while it works: in a loop, in the C library, in the kernel, in a signal handler and in a thread.
 */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APART __attribute__((noinline))
#define WORDS 4

struct mixer {
	unsigned long rounds;
	volatile unsigned long sum;
	char from[1 << 16], to[1 << 16];
};

static struct mixer mixer;
static unsigned long secret[WORDS];

APART static void stir(struct mixer *m, unsigned long a, unsigned long b, unsigned long c,
		       unsigned long d)
{
	for (unsigned long i = 0; i < m->rounds; i++) {
		m->sum += a ^ i;
		m->sum ^= (b | i) + (c & i) + (d ^ i);
		__asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d));
	}
}

#ifdef __x86_64__
/* The unwind table knows nothing of the push, so the secret lies where a return address should. */
APART static void mislead(struct mixer *m, unsigned long key)
{
	unsigned long left = m->rounds;

	__asm__ volatile("sub $128,%%rsp; push %2; push %2; push %%rbp; mov %%rsp,%%rbp\n"
			 "1: incq (%1); dec %0; jnz 1b\n"
			 "pop %%rbp; add $144,%%rsp"
			 : "+D"(left)
			 : "S"(&m->sum), "d"(key)
			 : "memory");
	__asm__ volatile("push %2; 1: incq (%1); dec %0; jnz 1b; pop %2"
			 : "=D"(left)
			 : "S"(&m->sum), "d"(key), "0"(m->rounds)
			 : "memory");
}
#endif

APART static void *work(void *unused)
{
	volatile unsigned long copies[256];
	int zeroes = open("/dev/zero", O_RDONLY);

	for (int i = 0; i < 256; i++)
		copies[i] = secret[i % WORDS];
	stir(&mixer, copies[0], copies[1], copies[2], copies[3]);
#ifdef __x86_64__
	mislead(&mixer, copies[0]);
#endif
	for (unsigned long i = 0; i < mixer.rounds >> 12; i++) {
		if (read(zeroes, mixer.from, sizeof(mixer.from)) < 0)
			_Exit(EXIT_FAILURE);
		memcpy(mixer.to, mixer.from, sizeof(mixer.from) - copies[0] % 2);
	}
	close(zeroes);
	return unused;
}

static void handle(int number)
{
	(void)number;
	work(NULL); /* NOLINT(bugprone-signal-handler): the signal is raised here */
}

int main(int argc, char **argv)
{
	pthread_t thread;

	mixer.rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : 5000000;
	if (read(STDIN_FILENO, secret, sizeof(secret)) != sizeof(secret))
		return EXIT_FAILURE;
	work(NULL);
	signal(SIGUSR1, handle);
	raise(SIGUSR1);
	return pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, NULL);
}
