#!/bin/bash
# an output file goes where its name leads, through links, descriptors and /proc
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

compile fields fields
synthesize "$PWD/fields" 'set_total+0*7'

write() {
	last="report --html $1"
	"$DT" report -q --html "$1" 2>err || fail "'$last' failed: $(cat err)"
}

write wanted
mkdir site links
ln -s ../site/page.html links/first
ln -s links/first second
for _ in new old; do
	write second
	[[ -L second && -L links/first ]] || fail "'$last' replaced a link"
	cmp wanted site/page.html
done

ln -s absent/page.html astray
ln -s loop loop
refuse 'cannot write astray: No such file' report --html astray
refuse 'cannot write loop: Too many levels' report --html loop
[[ -L astray && -L loop ]] || fail "a failure replaced a link"

for path in /proc/self/cwd/file "/proc/$$/root$PWD/file"; do
	echo earlier >file
	write "$path"
	cmp wanted file
done

ln -s /dev/fd/3 third
for path in /dev/fd/3 /proc/self/fd/3 //dev/fd/3 third; do
	echo earlier >log
	write $path 3>>log
	cmp <(echo earlier && cat wanted) log
done
