#!/bin/bash
# memory is known as shared after mremap, and System V segments of two namespaces are not
# It runs alone, so that both CPUs are its own.
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

record_faults true # skips where this machine cannot record
[ "$(nproc)" -gt 1 ] || skip "it needs two CPUs"
cat >pair.c <<'END'
#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
struct totals { long in, out; };
__attribute__((noipa)) void count_in(struct totals *t) { for (int i = 0; i < 100000; i++) __atomic_fetch_add(&t->in, 1, 5); }
__attribute__((noipa)) void count_out(struct totals *t) { for (int i = 0; i < 100000; i++) __atomic_fetch_add(&t->out, 1, 5); }
static void *attach(void) { int id = shmget(IPC_PRIVATE, 4096, 0600); void *p = shmat(id, 0, 0); shmctl(id, IPC_RMID, 0); return p; }
static void pin(int nth) { cpu_set_t all, one = { 0 }; int cpu = 0; sched_getaffinity(0, sizeof(all), &all);
	while (!CPU_ISSET(cpu, &all) || nth--) cpu++;
	CPU_SET(cpu, &one); sched_setaffinity(0, sizeof(one), &one); }
int main(int argc, char **argv)
{
	int file = memfd_create("totals", 0), is_child;
	void *totals = !strcmp(argv[1], "segment") ? attach() : ftruncate(file, 1 << 24) ? 0 :
		mremap(mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0), 4096, 1 << 24, MREMAP_MAYMOVE);

	pin(is_child = !fork());
	if (!strcmp(argv[1], "apart"))
		totals = unshare(CLONE_NEWIPC) ? 0 : attach();
	fclose(fopen(is_child ? "child" : "parent", "w"));
	while (clock() < CLOCKS_PER_SEC * (argc > 2 ? 60 : 0.5))
		(is_child ? count_in : count_out)(totals);
	wait(0);
}
END
gcc -O2 -g -o pair pair.c

# Each is recorded from its start, and while it runs.
check() {
	"$DT" record -q -N -e cpu-clock:u -- "${@:2}"
	run sharing
	last="sharing of '${*:2}'"
	$1 '^False sharing'
	rm child parent
	setsid "${@:2}" long &
	eventually test -e child -a -e parent
	"$DT" record -q -N -e cpu-clock:u -p $! -- sleep 0.5
	kill -- -$!
	run sharing
	last="sharing of a running '${*:2}'"
	$1 '^False sharing'
	run report
	has '\(in\)'
	has '\(out\)'
}

check has ./pair remapped
check has ./pair segment
unshare -r true 2>/dev/null || skip "this user cannot make a mount namespace; the rest passed"
check lacks unshare -r ./pair apart
