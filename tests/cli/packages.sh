#!/bin/bash
# it works from an installation, a tarball and a Debian package, away from the checkout
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need asciidoctor dpkg-deb dpkg-shlibdeps
[ -z "${ASAN_OPTIONS:-}" ] || skip "a package is made without sanitizers"
unset MAKEFLAGS MAKELEVEL O T
compile fields fields
synthesize "$PWD/fields" 'set_total+0*7'

top=$lib/../../..
make -s -C "$top" dist O="$PWD/dist"
tar -xf dist/perf-data-type-*.tar.gz
mv perf-data-type-* source
for part in Makefile builtin-data tools util; do
	diff -r -x __pycache__ "$top/$part" "source/$part" || fail "the tarball's $part is not the checkout's"
done

# As the sources are the same, so would the objects be. make compiles them anew if the flags differ.
mkdir source/build
cp -a "$BUILD"/{flags,builtin-data,tools,util} source/build/
make -s -C source "-j$(nproc)" deb install-shim DESTDIR="$PWD/staged" PREFIX=/opt/x >/dev/null
dpkg-deb -x source/build/*.deb unpacked

touch staged/opt/x/perf
make -s -C source install-shim DESTDIR="$PWD/staged" PREFIX=/opt/x SHIMDIR=/opt/x 2>err && fail "it replaced a real perf"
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
