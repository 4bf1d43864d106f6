#!/bin/bash
# the cache spares a second run the DWARF, and changes no result, whatever happens to it
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

export XDG_CACHE_HOME=$scratch/cache
file=cache/perf-data-type/answers.sqlite

need gcc g++
cat >spy.c <<'END'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
void *dwarf_begin_elf(void *elf, int command, void *group)
{
	creat("opened-dwarf", 0600);
	return ((__typeof__(dwarf_begin_elf) *)dlsym(RTLD_NEXT, "dwarf_begin_elf"))(elf, command, group);
}
END
gcc -shared -fPIC -o spy.so spy.c
cat >spied <<END
#!/bin/sh
ASAN_OPTIONS=\$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=$PWD/spy.so exec "$DT" "\$@"
END
chmod +x spied
DT=$PWD/spied

# same COMMAND...: it prints what it does without the cache.
same() {
	run "$@" --no-cache
	cat out err >wanted
	rm -f opened-dwarf
	run "$@"
	cat out err | diff wanted - || fail "'$last' prints something else with the cache"
}

warm() {
	same "$@"
	[ ! -e opened-dwarf ] || fail "'$last' opened DWARF again"
}

cold() {
	same "$@"
	[ -e opened-dwarf ] || fail "'$last' did not open DWARF"
}

# Each command adds what it needs to what the earlier ones left.
each_command() {
	local command words
	for command in 'report -s type,typeoff,typecln,path' 'annotate --data-type' 'report --json' \
		layout 'layout -v' 'layout --suggest' 'layout --json' summary 'summary --json' sharing; do
		read -ra words <<<"$command"
		same "${words[@]}"
		warm "${words[@]}"
	done
	same annotate --code-with-type
}

compile fields fields
synthesize "$PWD/fields" 'set_total+0*7'
run report --no-cache
[ ! -e cache ] || fail "--no-cache made a cache"
cold report
has 'struct account \+0x58 \(total\)'
[ "$(stat -c %a "${file%/*}" $file | xargs)" = '700 600' ] || fail "others may read the cache"
warm report

chmod 644 $file
warm report
[ "$(stat -c %a $file)" = 600 ] || fail "others may still read the cache"

# The same build id and the same time, but other debug info.
sed 's/total/gross/g' fields >changed
touch -r fields changed
cat changed >fields
touch -r changed fields
cold report
has 'struct account \+0x58 \(gross\)'

size=$(stat -c %s $file)
cp $file whole
for ((at = 0; at < size; at += 1021)); do
	cp whole $file
	printf 'damage%.0s' {1..40} | dd of=$file bs=1 seek=$at conv=notrunc status=none
	same report
done
for damage in "truncate -s $((size / 2)) $file" "cp /bin/sh $file" "truncate -s 0 $file"; do
	$damage
	cold report
	warm report
done

for obstacle in mkfifo mkdir 'ln -s ../../victim'; do
	rm -r $file
	$obstacle $file
	cold report
done
[ ! -e victim ] || fail "it wrote through a link"
XDG_CACHE_HOME=/proc/none cold report

rm -r cache
last='a full disk'
(ulimit -f 8 && "$DT" report --stdio -q 2>&1 || echo failed) | cat >out
has gross
lacks 'failed|perf-data-type:'
same report

rm -r cache
for i in {1..8}; do
	"$DT" layout --stdio >"out$i" 2>/dev/null &
done
wait
warm layout
for i in {1..8}; do
	cmp out "out$i" || fail "runs at the same time differ"
done

for delay in 0.00{2,4,6,8} 0.0{10,13,16,20,30}; do
	rm -rf cache
	timeout --foreground -s KILL "$delay" "$DT" layout --stdio >/dev/null 2>&1 || true
	same layout
done

python3 - $file <<'END'
import os, sqlite3, sys
with sqlite3.connect(sys.argv[1]) as db:
    for key in range(1, 31):
        db.execute("INSERT INTO chunks(key, bytes) VALUES(?, ?)", (key, os.urandom(100000)))
        db.execute("INSERT INTO uses VALUES(?, ?)", (key, key))
END
touch fields
cold report --cache-size 1
warm report --cache-size 1
size=$(stat -c %s $file)
((size > 800000 && size <= 1000000)) || fail "a cache of 1 MB has $size bytes"

# The instructions of one line add up, although each has an entry of its own.
cat >lines.c <<'END'
struct tally { volatile long hits; };
void often(struct tally *t) { t->hits = 0; t->hits = 0; t->hits = 0; }
void seldom(struct tally *t) { t->hits = 1; }
int main(void) { return 0; }
END
gcc -O2 -g -fcf-protection=none -o lines lines.c
mapfile -t stores < <(objdump -d --disassemble=often lines |
	awk '/>:$/ { start = $1 } /\(%rdi\)|\[x0\]/ { sub(":", "", $1); print "0x" $1 " - 0x" start }')
synthesize "$PWD/lines" "often+$((stores[0]))*20" "often+$((stores[1]))*20" "often+$((stores[2]))*20" 'seldom+0*30'
each_command
warm layout
has ' 60 +often  lines.c:2 '

compile shapes shapes
record_faults -d ./shapes
each_command

compile_names
synthesize --memory "$PWD/names" 'count_keys+0*60:pebs-l1' 'read_odd+0*40:pebs-l1' 'draw+0*5:pebs-hitm,tid=7,addr=0x100e8'
each_command
"$DT" report --html page.html --no-cache 2>err
mv page.html wanted.html
for _ in cold warm; do
	"$DT" report --html page.html 2>err
	cmp page.html wanted.html || fail "the page differs with the cache"
done

# Answers that rest on another file follow it.
compile fields fields -gsplit-dwarf
synthesize "$PWD/fields" 'set_total+0*7'
same report
sed -i 's/total/gross/g' ./*.dwo
same report
has 'struct account \+0x58 \(gross\)'

cat >user.cc <<'END'
#include "support/classes.h"
extern "C" long weigh(Homed *homed) { return homed->weight; }
int main() { delete new Homed; }
END
g++ -O2 -g -shared -fPIC -o libhomed.so "$CASES/support/classes-other.cc"
g++ -O2 -g -fcf-protection=none -I "$CASES" -o user user.cc -L. -lhomed
synthesize --output alone.data "$PWD/user" weigh+0
synthesize --library "$PWD/libhomed.so" "$PWD/user" weigh+0
cold report
warm report
has 'struct Homed \+0x10 \(weight\)'
same report -i alone.data
lacks weight
sed -i 's/weight/height/g' libhomed.so
cold report
has 'struct Homed \+0x10 \(height\)'
