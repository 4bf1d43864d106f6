#!/bin/bash
# a reduced recording tells what the registers and stacks did, to us and to perf
# It runs alone, so that perf loses no sample.
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need python3 objcopy
record_faults true # skips where this machine cannot record
compile callers callers -pthread
compile secrets secrets -pthread
compile particles particles
head -c 32 /dev/zero >zeroes
rounds=60000000 # for over a hundred samples in each call of stir(), of which only some touch memory

# The same samples, read as they are and after record has had them from a stand-in for perf.
mkdir mock
# shellcheck disable=SC2016
printf '#!/bin/sh\nwhile [ "$1" != -o ]; do shift; done\ncp raw.data "$2"\n' >mock/perf
chmod +x mock/perf
for case in "cpu-clock:u ./secrets $rounds" 'cpu-clock:u ./particles 100' 'page-faults:u -c 1 ./callers'; do
	# shellcheck disable=SC2086
	record -m 512 -d --sample-cpu --user-callchains --call-graph dwarf,4096 -o raw.data -e $case <zeroes
	PATH=$PWD/mock:$PATH "$DT" record -q -N -e cpu-clock:u -o reduced.data true
	for kind in raw reduced; do
		run report -q -i $kind.data -n -g folded,0 --no-children -s sym,path,caller,symbol_daddr
		sort out >$kind.txt
	done
	has ' 0x0000[1-9a-f]|mixer\+' reduced.txt
	diff raw.txt reduced.txt || fail "the reduced samples of '$case' differ"
done

# perf finds the callers and the addresses, in each form of the file.
read_by_perf() {
	last="perf script $*"
	"$RECORDER" script -F ip,sym,addr "$@" 2>err | awk -v RS= '{ $1 = $1; print }' >out
	has '^[0-9a-f]{6,} (mixer )?[0-9a-f]+ stir[.a-z0-9]* [0-9a-f]+ work [0-9a-f]+ main '
}

"$DT" record -q -N -- ./secrets $rounds <zeroes
read_by_perf
has ' stir[.a-z0-9]* [0-9a-f]+ work .* main ' <(grep -E ' (__restore_rt|handle|raise)' out) # through a signal's frame
samples=$(wc -l <out)
[ "$(stat -c %s perf.data)" -lt $((32768 + samples * 256)) ] || fail "$samples samples take $(stat -c %s perf.data) bytes"
lacks 'REGS|STACK_USER' <("$RECORDER" evlist -v)
has "$PWD/secrets" <("$RECORDER" buildid-list)
"$DT" record -q -N -z -o packed.data -- ./secrets $rounds <zeroes
read_by_perf -i packed.data
run report -i packed.data -s path
has 'struct mixer.sum'
"$DT" record -q -N -o - -- sh -c "echo noise; ./secrets $rounds" <zeroes >stream.data 2>err
has '^noise$' err
read_by_perf -i - <stream.data
# Newer perfs refuse a record whose size is not whole words.
python3 - stream.data <<'END' || fail "the stream has a record of an odd size"
import struct, sys
data, at = open(sys.argv[1], "rb").read(), 16
while at < len(data):
    size = struct.unpack_from("H", data, at + 6)[0]
    assert size and size % 8 == 0
    at += size
END
run report -i stream.data -s path,caller
has 'struct mixer.sum +work'
"$DT" record -q -N --max-size 40K -o short.data -- ./secrets 100000000000 <zeroes
[ "$(stat -c %s short.data)" -lt 400000 ] || fail "--max-size did not count"
run diff short.data stream.data
has 'a recording was cut short'
"$DT" record -q -N --no-registers -o bare.data -- true
has 'sample_freq=2500$' <("$RECORDER" evlist -F -i bare.data)

python3 - <<'END'
data = open("perf.data", "rb").read()
open("newer.data", "wb").write(data.replace(b"\x01\x00rtdp", b"\x02\x00rtdp"))
END
refuse 'recorded by a newer perf-data-type' report -i newer.data

# A stripped program gets its debug info only afterwards.
for flags in '' -static; do
	# shellcheck disable=SC2086
	compile whole callers -pthread $flags
	objcopy --strip-all whole stripped
	"$DT" record -q -N -e page-faults:u -c 1 -- ./stripped
	run report -n -s path
	lacks 'struct conn'
	cp whole stripped
	run report -n -s path
	has '% +140 +struct conn.tail\[\]'
	has '% +320 +struct account.guard'
	# shellcheck disable=SC2086
	compile whole particles $flags
	objcopy --strip-all whole stripped
	"$DT" record -q -N -e cpu-clock:u -- ./stripped 100
	cp whole stripped
	run sharing -v
	has 'touch memory, (9[0-9]|100)\.[0-9]% have a data address'
done

# Callers lie beyond a large frame, a realigned one and the PLT.
[ "$(uname -m)" = x86_64 ] || skip "the rest is written for x86-64"
cat >frames.c <<'END'
#include <string.h>
#include <sys/mman.h>
#define APART __attribute__((noipa))
struct job { char *wide, *aligned; };
APART void large(char *to) { volatile char room[6000]; room[0] = 0; memset(to, room[0], 40 << 12); room[1] = 0; }
APART void realigned(char *to, int n) { volatile char own[n], line[64] __attribute__((aligned(64))); own[0] = line[0] = 0; memset(to, line[0], 50 << 12); own[0] = 1; }
APART char *pages(void) { return mmap(0, 50 << 12, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }
APART int run(struct job *job) { large(job->wide); realigned(job->aligned, 9); return 0; }
APART int hop(void) { char byte; for (int i = 0; i < 100000000; i++) memset(&byte, 0, 1); return 0; }
int main(int argc, char **argv) { return argc > 1 ? hop() : run(&(struct job){ pages(), pages() }); }
END
gcc -O2 -g -fno-builtin -Wl,-z,lazy -fcf-protection=none -o frames frames.c
"$DT" record -q -N -e page-faults:u -c 1 --stack-size 8192 -- ./frames
run report -n -s path
has '% +40 +struct job.wide\[\]'
has '% +50 +struct job.aligned\[\]'
"$DT" record -q -N -e cpu-clock:u -- ./frames plt
run report -s sym,caller
has '(memset|\*ABS\*.*)@plt +hop'
