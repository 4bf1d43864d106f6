#!/bin/bash
# it works from an installation, a tarball and a Debian package, away from the checkout
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need asciidoctor dpkg-deb dpkg-shlibdeps
[ -z "${ASAN_OPTIONS:-}" ] || skip "it builds its own copy, without sanitizers"
unset MAKEFLAGS MAKELEVEL O T
compile fields fields
synthesize "$PWD/fields" 'set_total+0*7'

make -s -C "$lib/../../.." dist O="$PWD/dist"
tar -xf dist/perf-data-type-*.tar.gz
mv perf-data-type-* source
make -s -C source "-j$(nproc)" CFLAGS=-O0 deb install-shim DESTDIR="$PWD/staged" PREFIX=/opt/x >/dev/null
dpkg-deb -x source/build/*.deb unpacked

touch staged/opt/x/perf
make -s -C source CFLAGS=-O0 install-shim DESTDIR="$PWD/staged" PREFIX=/opt/x SHIMDIR=/opt/x 2>err && fail "it replaced a real perf"
last=install-shim
has 'is a real perf' err
rm -r source

[ -s staged/opt/x/share/man/man1/perf-data-type-report.1 ] || fail "a manual page is missing"
for DT in staged/opt/x/bin/{perf-data-type,perf} unpacked/usr/{bin/perf-data-type,lib/perf-data-type/perf}; do
	PATH=$PWD/unpacked/usr/bin:$PATH run report -n -s typeoff
	has ' 7  struct account \+0x58 \(total\)'
done

need perf
last='perf data-type'
PATH=$PWD/staged/opt/x/bin:$PATH perf data-type report -n >out </dev/null
has ' 7 .*struct account \+0x58 \(total\)'
