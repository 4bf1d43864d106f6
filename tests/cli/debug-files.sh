#!/bin/bash
# each way to a program's debug info
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

typed() {
	run report -n "$@"
	has ' 7 .*struct account \+0x58 \(total\)'
}

untyped() {
	run report -n
	lacks account
}

mkdir 'my prógrams'
program="$PWD/my prógrams/fields"
compile "$program" fields
synthesize "$program" 'set_total+0*7'
id=$(readelf -n "$program" | sed -n 's/.*Build ID: //p')
by_id=.build-id/${id:0:2}/${id:2}
cp "$program" whole
objcopy --only-keep-debug --compress-debug-sections whole fields.debug
objcopy --strip-all --add-gnu-debuglink=fields.debug whole "$program"
untyped

install -D fields.debug 'my prógrams/.debug/fields.debug'
typed

compile 'my prógrams/.debug/fields.debug' fields -O1
untyped
has 'fields.debug has build id .* but the recording needs' err
rm -r 'my prógrams/.debug'

install -D "$program" "root$program"
install -D fields.debug "root/usr/lib/debug/$by_id.debug"
typed --symfs root

rm "$program"
install -D whole ".debug/$by_id/elf"
typed
rm -r .debug

need g++
cat >user.cc <<'END'
#include "support/classes.h"
extern "C" long weigh(Homed *homed) { return homed->weight; }
int main() { delete new Homed; }
END
g++ -O2 -g -shared -fPIC -o libhomed.so "$CASES/support/classes-other.cc"
g++ -O2 -g -fcf-protection=none -I "$CASES" -o user user.cc -L. -lhomed
synthesize --output library.data --library "$PWD/libhomed.so" "$PWD/user" weigh+0
run report -i library.data
has 'struct Homed \+0x10 \(weight\)'

need dwz
cp whole "$program"
cp whole twin
dwz -m common.debug -M ../common.debug "$program" twin
typed
run report -s path
has '% +struct account.total'
rm common.debug
untyped
has 'needs the shared debug file ../common.debug' err
