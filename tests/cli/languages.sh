#!/bin/bash
# Go, Rust, Fortran, OpenMP, lambdas and coroutines
export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need go rustc gfortran clang++ llvm-dwp
profile() {
	record_faults ./program
	run report -s sym,typeoff
}

GOCACHE=$scratch/cache go build -o program "$workloads/ledger.go"
profile
for function in slice result mapped asserted; do
	has "main.$function +struct main.Entry \+0x8 \(Amount\)"
done
has 'main.checked +struct main.Entry \+0 \(\(nil check\)\)'

for arch in arm64 ppc64le; do
	functions='slice result mapped asserted'
	[ $arch = arm64 ] || functions='slice result mapped'
	GOARCH=$arch GOCACHE=$scratch/cache go build -o program "$workloads/ledger.go"
	synthesize "$PWD/program" main.{slice,result,mapped,asserted}+0
	for function in $functions; do
		run annotate --code-with-type "main.$function"
		has 'data-type: struct main.Entry \+0x8 \(Amount\)'
	done
	has 'data-type: struct runtime.g \+0x10 \(stackguard0\)'
done

cat >plain.rs <<'END'
#![crate_type = "cdylib"]
pub struct Buf { pub count: u64 }
#[no_mangle]
pub extern "C" fn count_of(buf: &Buf) -> u64 { buf.count }
END
rustc -O -g -o program plain.rs
synthesize "$PWD/program" count_of+0
run annotate --code-with-type --percent-limit 1
has '# data-type: struct Buf \+0 \(count\)'
run report
has 'struct plain::Buf'

gfortran -O2 -g -fno-inline -fno-ipa-cp -fno-ipa-sra -o program "$workloads/cells.f90"
profile
has 'warm +struct grid::cell \+0x8 \(flow\)'
has 'seventh +real\(kind=4\) \+0'

compile program regions -fopenmp
profile
has 'main._omp_fn.0 +struct cell \+0x8 \(flow\)'

cat >steps.cc <<'END'
#include <coroutine>
#include <new>
#include <sys/mman.h>
struct Gauge { long id, level; };
struct Steps {
	struct promise_type {
		Steps get_return_object() { return { std::coroutine_handle<promise_type>::from_promise(*this) }; }
		std::suspend_always initial_suspend() { return {}; }
		std::suspend_always final_suspend() noexcept { return {}; }
		void unhandled_exception() {}
		void return_void() {}
	};
	std::coroutine_handle<> handle;
};
__attribute__((noinline)) Steps raise(Gauge *gauge) { gauge->level = 1; co_return; }
template <class F> __attribute__((noinline)) long call(F *function) { asm("" : "+r"(function)); return (*function)(); }
int main(int count, char **)
{
	char *pages = (char *)mmap(0, 8192, 3, MAP_PRIVATE | MAP_ANON, -1, 0);
	auto lambda = [count] { return count; };
	Steps steps = raise((Gauge *)pages);
	asm volatile("" : "+m"(steps));
	steps.handle.resume();
	return call((decltype(lambda) *)(pages + 4096));
}
END
for compiler in g++ clang++; do
	$compiler -std=c++20 -O2 -g -fno-strict-aliasing -o program steps.cc
	profile
	# clang 19 describes neither the frame nor where its variables are.
	readelf --debug-dump=info program >info
	if grep -Eq 'coro_frame|\.[Ff]rame' info; then
		has 'raise.* struct Gauge \+0x8 \(level\)'
	else
		has 'raise.* \(unknown\)'
	fi
	has 'main::\(lambda at line 20\) \+0 \(_*count\)'
done

# Which of the two it is depends on this machine's libdw.
clang -O2 -g -gsplit-dwarf -c -o fields.o "$workloads/fields.c"
clang -o program fields.o
llvm-dwp -e program -o program.dwp
rm fields.dwo
profile
grep -q 'struct account' out || has 'program.dwp, which needs libdw 0.191 or newer' err
