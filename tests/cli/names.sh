#!/bin/bash
# names from addresses, guessed names, Go's maps and interfaces, and --inline
# It runs alone, so that perf loses no sample.
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

[ "$(uname -m)" = x86_64 ] || skip "its cases are for x86-64"
need gcc g++ go
record_faults true

# Each touch is a page fault. `late` gets the pointer in a way that no code shows.
cat >alias.c <<'END'
#include <sys/mman.h>
#define APART __attribute__((noipa))
struct gate { long holders, turns; };
static inline void count(long *number) { ++*number; }
APART void enter(struct gate *gate) { count(&gate->holders); }
APART void late(long hidden) { long *word = (long *)(hidden ^ 1); *word = 1; }
APART void apart(long hidden) { long *word = (long *)(hidden ^ 1); *word = 1; }
int main(void)
{
	struct gate *gate = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	for (int i = 0; i < 50; i++) {
		enter(gate);
		madvise(gate, 4096, MADV_DONTNEED);
		late((long)&gate->holders ^ 1);
		madvise(gate, 4096, MADV_DONTNEED);
		apart((long)&gate->turns ^ 1);
		madvise(gate, 4096, MADV_DONTNEED);
	}
}
END
gcc -O2 -g -o alias alias.c
"$DT" record -q -N -e page-faults:u -c 1 -- ./alias
run report -s sym,path
has 'late +struct gate.holders'
has 'apart +apart\(\):word\[\]'

run report -s sym --no-children -S enter -g folded,0,caller
has 'main;enter$'
run report -s sym --no-children -S enter -g folded,0,caller --inline
has 'main;enter;count \(inlined\)$'
run report --inline --pprof inlined.pb.gz
go tool pprof -traces inlined.pb.gz >out
has ' count \(inline\)$'

cat >guess.c <<'END'
struct job { long id, count; int loads[8]; };
struct queue { struct job *first; };
void plain(struct job *job) { job->count = 1; }
void stacked(struct queue *queue, long i)
{
	__asm__("mov (%%rdi),%%rdx; and $-4,%%rdx; mov 12(%%rdx,%%rsi,4),%%eax" ::: "rdx", "rax");
}
int main(void) { return 0; }
END
gcc -O2 -g -fcf-protection=none -o guess guess.c
synthesize "$PWD/guess" 'stacked+7*60'
run summary
has 'struct job.loads.* \(guessed\)'
has 'rest on several guesses'
synthesize "$PWD/guess" 'plain+0*60'
run summary
has 'struct job.count'
lacks guess[e]

# A timer's sample is on the instruction after the load, which is of another inlined function.
cat >table.cc <<'END'
#include <unordered_map>
struct Ledger { std::unordered_map<long, long> accounts; long entries; };
static inline long wait_for(const long *word) { return *(const volatile long *)word; }
static inline long mix(long x) { return x * 6364136223846793005 + 1; }
__attribute__((noipa)) void post(Ledger &ledger)
{
	for (long i = 0; i < 3000000; i++)
		ledger.accounts[i * 7919 % 300007]++;
}
__attribute__((noipa)) long probe(const long *words)
{
	long x = 1;
	for (int i = 0; i < 3000000; i++)
		x = mix(x + wait_for(words + ((unsigned long)x >> 41)));
	return x;
}
long words[1 << 23];
int main()
{
	Ledger ledger;
	for (long &word : words)
		word = 2;
	post(ledger);
	probe(words);
}
END
g++ -O2 -g -o table table.cc
"$DT" record -q -N -- ./table
run report -s path
has ' Ledger.accounts\[\] *$'
lacks 'accounts\[\]\[\]'
run report -s sym --no-children --path 'words[]' -S probe -g folded,0,1,caller --inline
has 'wait_for \(inlined\)$'

mkdir -p shop/stock
echo 'module example.org/shop' >shop/go.mod
cat >shop/stock/stock.go <<'END'
package stock

import "bytes"

type Order interface{ Less(a, b []byte) bool }
type ByBytes struct{}

func (*ByBytes) Less(a, b []byte) bool { return bytes.Compare(a, b) < 0 }

type Shelf struct {
	Order  Order
	Labels []byte
	Counts map[int]int
}

//go:noinline
func (s *Shelf) Visit(i int) bool {
	s.Counts[i*7919%1000003]++
	return s.Order.Less(s.Labels[:4096], s.Labels[4096:])
}
END
cat >shop/main.go <<'END'
package main

import "example.org/shop/stock"

func main() {
	shelf := &stock.Shelf{&stock.ByBytes{}, make([]byte, 8192), map[int]int{}}
	for i := 0; i < 3000000; i++ {
		shelf.Visit(i)
	}
}
END
(cd shop && GOCACHE=$scratch/cache go build -o ../program)
"$DT" record -q -N -- ./program
run report -s path,sym
has ' stock.Shelf.Labels\[\] +\[.\] cmpbody'
has ' stock.Shelf.Counts\[\] +\[.\] runtime.mapassign'
lacks 'struct \{'
lacks 'with -g' err
run report -s path -v
has 'example.org/shop/stock.Shelf.Labels'
