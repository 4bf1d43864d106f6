#!/bin/bash
# text files give the same result however they were saved, and outputs keep what they replace private
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need iconv
printf '.globl _text, first, second\n_text: nop\nfirst: nop\nsecond: nop\n' |
	gcc -xassembler -nostdlib -static -Wl,-Ttext=0xffffffff81000000,-e,_text -o kernel -
synthesize --kernel kernel 'first+0*2' 'second+0'
nm kernel >plain.kallsyms
printf 'first\nsecond\n' >plain.names
run report -s sym --kallsyms plain.kallsyms -S file://plain.names
has 'second'
mv out expected
for save in "tr '\n' '\r'" "sed 's/$/\r/'" "sed '1s/^/\xef\xbb\xbf/'" 'head -c -1'; do
	for kind in kallsyms names; do
		sh -c "$save" <plain.$kind >saved.$kind
	done
	run report -s sym --kallsyms saved.kallsyms -S file://saved.names
	cmp -s out expected || fail "after $save: $(cat out)"
done
for save in 'iconv -t UTF-16' 'iconv -t UTF-16BE' gzip; do
	$save <plain.kallsyms >saved
	refuse 'saved has zero bytes, .*UTF-8' report -s sym --kallsyms saved
	refuse 'saved has zero bytes, .*UTF-8' report -S file://saved
done
refuse 'plain.names has no lines such as' report -s sym --kallsyms plain.names
refuse 'cannot open the list of names \.: Is a directory' report -S file://.

compile fields fields
synthesize "$PWD/fields" 'set_total+0'
umask 022
install -m 600 /dev/null page.html
run report --html page.html
[ "$(stat -c %a page.html)" = 600 ] || fail "a private page became $(stat -c %a page.html)"
has 'struct account' page.html
echo earlier | tee log >other
"$DT" report -q --html /dev/stdout >>log
"$DT" report -q --html /dev/fd/5 5>>other
for file in log other; do
	has '^earlier' $file
	has 'struct account' $file
done
