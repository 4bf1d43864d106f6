#!/bin/bash
# only the file that ran is used: after an upgrade or a rebuild, in a container, on huge pages
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

cat >service.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
struct ledger { long opened; volatile long FIELD; };
extern char __start_hot[], __stop_hot[];
__attribute__((noipa, section("hot"), aligned(4096))) void post(struct ledger *ledger, long n) { while (n--) ledger->FIELD++; }
__asm__(".pushsection hot,\"ax\"; .subsection 1; .balign 4096; .popsection");
int main(int argc, char **argv)
{
	static char copy[1 << 16];
	size_t size = __stop_hot - __start_hot;

	if (argc > 2) {
		memcpy(copy, __start_hot, size);
		mmap(__start_hot, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
		memcpy(__start_hot, copy, size);
		mprotect(__start_hot, size, PROT_READ | PROT_EXEC);
	}
	fclose(fopen("started", "w"));
	post(calloc(1, sizeof(struct ledger)), atol(argv[1]));
}
END
record_faults true
gcc -O2 -g -DFIELD=right -o right service.c
gcc -O2 -g -DFIELD=wrong -o wrong service.c
short=100000000 long=100000000000 service=''
trap 'kill $service 2>/dev/null || true; rm -rf "$scratch"' EXIT

start() {
	rm -f started
	"$@" &
	service=$!
	eventually test -e started || fail "'$*' did not start"
}

stop() {
	kill "$service"
	wait "$service" || true
}

is_right() {
	run report "$@"
	has 'struct ledger \+0x8 \(right\)'
	lacks wrong
}

is_unknown() {
	run report
	lacks ledger
	has "$1" err
}

record -e cpu-clock:u ./right $short huge
is_right
start ./right $long huge
record -e cpu-clock:u -p "$service" -- sleep 0.2
stop
is_right

cp right app
start ./app $long
cp wrong new && mv new app
record -e cpu-clock:u -p "$service" -- sleep 0.2
is_right
"$DT" record -q -o kept.data -e cpu-clock:u -p "$service" -- sleep 0.2
if [ -x "$BUILD/perf-data-type-sampler" ]; then
	run top -p "$service" --iterations 1
	has '\(right\)'
fi
stop
is_unknown "app.*'perf data-type record'"
is_right -i kept.data

# perf reads the build id when it stops, from what has the name by then. A perf that records it
# with the mapping knows better, and says that the build differs.
for change in 'cp wrong new && mv new app' 'cp wrong app' 'rm app && cp wrong app'; do
	rm app && cp right app
	record --no-bpf-event -e cpu-clock:u sh -c "./app $short; sleep 2; $change; ./right 1"
	is_unknown 'app (was replaced|is not the file|has build id)'
done
rm app && cp right app
"$DT" record -q -e cpu-clock:u sh -c "timeout 1 ./app $long; rm app && cp wrong app"
is_right
rm app && cp right app
record -e cpu-clock:u ./app $short
rm app && cp right app
is_right # the same build
cp perf.data copy.data
is_right -i copy.data
mkdir -p "root$PWD"
cp right "root$PWD/app" && cp wrong app
is_right --symfs root
objcopy -R .note.gnu.build-id right bare
record -e cpu-clock:u ./bare $short
sleep 0.1 && objcopy -R .note.gnu.build-id wrong other && mv other bare
sleep 0.1 && cp perf.data copy.data && mv copy.data perf.data
is_unknown 'bare (was replaced|is not the file)'

unshare -m true 2>/dev/null || skip "this user cannot make a mount namespace; the rest passed"
start unshare -m sh -c "mount --bind right app && touch started && exec sleep 100"
enter=(nsenter -t "$service" -m --root --wd="$PWD")
record -e cpu-clock:u "${enter[@]}" "$PWD/app" $short
is_right
"$DT" record -q -o kept.data -e cpu-clock:u "${enter[@]}" "$PWD/app" $short
stop
is_unknown 'app (is not the file that ran|was replaced|has build id)'
is_right -i kept.data
"$DT" record -q -e cpu-clock:u unshare -m sh -c "mount --bind right app && timeout 1 ./app $long; true"
is_right
