#!/bin/bash
# record keeps each sampled build once, within a limit, where the user says; and earlier copies still serve
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

record_faults true # skips where this machine cannot record
cat >job.c <<'END'
#include <time.h>
struct ledger { long opened; volatile long FIELD; } ledger;
const char ballast[3 << 20] = { 1 };
__attribute__((noipa)) void post(struct ledger *ledger) { for (int i = 0; i < 1000000; i++) ledger->FIELD++; }
int main(void) { while (clock() < CLOCKS_PER_SEC / 4) post(&ledger); }
END

# job FIELD OPTION...: records a build that is deleted at once, into FIELD.data.
job() {
	last="record of $1"
	"$DT" record -q -e cpu-clock:u -o "$1.data" "${@:2}" -- sh -c "cp $1 job; ./job; rm job" 2>err
}

names() {
	run report -i "$1.data"
	has "\($1\)"
}

copies() {
	find "$1" -name elf -size +3M | wc -l
}

for field in first second third; do
	gcc -O2 -g -DFIELD=$field -o $field job.c
done
job first && job first
[ "$(copies .debug)" = 1 ] || fail "one build has $(copies .debug) copies"
names first
has ' post$' <("$RECORDER" report -i first.data --stdio -g none -s sym 2>/dev/null | sed 's/[ -]*$//')
job second
job first
job third --copies-limit 9
has 'removed the [0-9]+ oldest' err
names first
names third
run report -i second.data
lacks ledger
job second --copies-limit 1
has 'cannot keep a copy of .*/job.*--copies-limit' err

# The new recording needs a copy that is there already, and larger than the limit.
job second
job first
job first --copies-limit 1
size=$(find .debug/perf-data-type -type f -links 1 -printf '%s\n' | awk '{ sum += $1 } END { print int((sum + 1048575) / 1048576) }')
has "removed the [0-9]+ oldest .* is 1 MB; $size MB are left" err
names first

# A large program that is overwritten in place.
gcc -O2 -g -DFIELD=large -o job -x c <(sed 's/3 << 20/70 << 20/' job.c)
"$DT" record -q -e cpu-clock:u -o large.data -- ./job
cat second >job && names large

rm -r .debug job
PERF_BUILDID_DIR=$PWD/chosen job first
printf '[buildid]\ndir = %s\n' "$PWD/set" >.perfconfig
job second
rm .perfconfig
job third -N
[ "$(copies chosen)$(copies set)" = 11 ] || fail "the copies are not where they were asked for"
[ ! -e .debug ] || fail "there are copies in the default folder too"
PERF_BUILDID_DIR=$PWD/chosen names first
touch .debug
job first
has 'cannot keep a copy of .*/job.* in .*/.debug: Not a directory' err
rm .debug

# Two builds with no build id run from one inode, and each is then gone.
for field in first second; do
	gcc -O2 -g -DFIELD=$field -Wl,--build-id=none -o $field job.c
done
"$DT" record -q -e cpu-clock:u -- sh -c 'cp first job; ./job; cp second job; ./job; cp third job'
run report
has '\(first\)'
has '\(second\)'
lacks third
rm -r .debug
run report
lacks ledger
has 'job is not the file that ran' err

# A library that is loaded late is kept too.
gcc -O2 -g -DFIELD=late -Dmain=start -shared -fPIC -o plugin.so job.c
cat >host.c <<'END'
#include <dlfcn.h>
#include <unistd.h>
int main(void) { sleep(4); return ((int (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "start"))() < 0; }
END
gcc -o host host.c -ldl
"$DT" record -q -e cpu-clock:u -o late.data -- sh -c './host; rm plugin.so'
names late

# Earlier versions named a copy after one mapping of it: its path, process, address and time.
[ "$(uname -m)" = x86_64 ] || skip "the rest is written for x86-64"
printf 'struct ledger { long opened, kept; };\nvoid post(struct ledger *l) { l->kept = 1; }\n' >old.c
gcc -O2 -g -fcf-protection=none -nostdlib -static -Wl,-e,post,-Ttext=0x401000 -o old old.c
synthesize --output kept.data --mapped-as '/srv/old (deleted)' "$PWD/old" 'post+0'
mv old .debug/perf-data-type/file-0123456789abcdef
ln -s file-0123456789abcdef .debug/perf-data-type/mapped-03fc16f1565a549a
names kept
job third --copies-limit 0
names kept

# The guide's way to another machine, where neither the program nor its home folder is.
cd "$scratch" && mkdir there here && cd there
compile moved fields
PERF_BUILDID_DIR=$PWD/files "$DT" record -q -e page-faults:u -c 1 -- ./moved >/dev/null 2>err || fail "cannot record: $(cat err)"
cp -r perf.data files ../here
cd ../here && rm -r ../there
PERF_BUILDID_DIR=$PWD/none run report -n
has "moved is not there; copy the recorded machine's ~/.debug, and name it with 'perf --buildid-dir'" err
PERF_BUILDID_DIR=$PWD/files run report -n
has_fields
