#!/bin/bash
# huge and cyclic inputs, a closed pipe and Ctrl-C end cleanly
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

cat >huge.c <<'END'
struct vast { long id; char bytes[1L << 30]; long last; };
struct step { struct step *next; long count; };
long last(struct vast *vast) { return vast->last; }
void long_walk(struct step *step)
{
	__asm__ volatile("mov %0,%%rax\n.rept 25000\nmov (%%rax),%%rcx\ntest %%rcx,%%rcx\nje 1f\nmov %%rcx,%%rax\n1:\n.endr\n"
			 "incq 8(%%rax)" : : "D"(step) : "rax", "rcx", "memory");
}
int main(void) { return 0; }
END
need gcc
gcc -O2 -g -fcf-protection=none -o huge huge.c
synthesize "$PWD/huge" last+0 long_walk+275003
run annotate --data-type
has '100.00 +0x40000008 +0x8      long int	last;'
has '100.00 +0x8 +0x8      long int	count;'

last='a closed pipe'
"$DT" annotate --code-with-type 2>err | head -n 1 >out
[ "${PIPESTATUS[0]}" = 0 ] || fail "$last is a failure"
lacks . err

mkfifo endless
status=0
timeout --preserve-status -s INT 0.5 "$DT" report -i endless || status=$?
[ $status = 130 ] || fail "Ctrl-C gave status $status"

# A struct that holds itself, which no compiler writes.
cat >cycle.c <<'END'
struct inner { long value; };
struct outer { struct inner inner; };
long get(struct outer *outer) { return outer->inner.value; }
int main(void) { return 0; }
END
gcc -O2 -g -dA -S -fcf-protection=none cycle.c
mapfile -t structs < <(sed -n 's/.*(DIE (\(0x[0-9a-f]*\)) DW_TAG_structure_type).*/\1/p' cycle.s)
sed -i "s/${structs[0]}\(\s*# DW_AT_type\)/${structs[1]}\1/" cycle.s
gcc -o cycle cycle.s
synthesize "$PWD/cycle" get+0
run annotate --type-stat
has '1 : bad_offset'

# Under a limit on the address space, it reserves no heap ahead of need. It opens the FIFO once that is set up.
mkfifo late
(ulimit -v $((1 << 37)) && exec "$DT" report --stdio -i late >/dev/null 2>&1) &
{ heap=$(awk '/\[heap\]/ { getline; size += $2 } END { print size + 0 }' "/proc/$!/smaps"); } >late
wait $! || true
((heap < 16000)) || fail "it has reserved $heap kB of heap under 'ulimit -v'"

# More libraries than a process may have files open.
echo 'struct job { long id, count; }; void set(struct job *job) { job->count = 1; }' | gcc -O2 -g -shared -fPIC -xc -o 0.so -
for i in {1..99}; do cp 0.so "$i.so"; done
cat >many.c <<'END'
#include <dlfcn.h>
#include <sys/mman.h>
int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		((void (*)(void *))dlsym(dlopen(argv[i], RTLD_NOW), "set"))(mmap(0, 64, PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0));
}
END
gcc -o many many.c -ldl
record_faults ./many ./*.so
ulimit -n 40
run report -n
has ' 100 .*struct job \+0x8 \(count\)'
