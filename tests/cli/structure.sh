#!/bin/bash
# what design.txt promises of the code's shape, and the runner's own guards
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

top=$CASES/../..
last=rules
"$BUILD/tests/check-case" --rules >rules
has '^container$' rules
cat "$CASES"/*.c "$CASES"/*.cc >cases
while read -r rule; do
	has "\) by ([a-z-]+,)*$rule(,|\"|$)" cases
	has "^$rule::" "$top/Documentation/rules.inc"
done <rules

last='reasons'
grep -ho '"(unknown: [^"]*)"' "$top/util/profile/paths.c" | tr -d '"' >reasons
sed -n 's/^\t\[DT_[A-Z_]*\] = { "\([a-z_]*\)",.*/\1/p' "$top/util/answer/verdict.c" | tail -n +4 >>reasons
has '^no_var$' reasons
while read -r reason; do
	grep -qF "\`$reason\`" "$top/Documentation/unknown.txt" || fail "unknown.txt lacks $reason"
done <reasons

# The folders in design.txt's order, as "util/hist". Each may include only itself and later ones.
last='includes'
# shellcheck disable=SC2016
sed -n '/^|Folder/,/^|===/s/^|\(`[^|]*\)|.*/\1/p' "$top/Documentation/design.txt" | grep -o '[a-z./]*/' | sed 's,^,util/,; s,/$,,; s,/\.$,,' >order
find_upward() {
	awk -F '[:"]' 'function folder(path) { sub("/[^/]*$", "", path); return path }
		NR == FNR { rank[$0] = NR; next }
		$3 !~ /^\.\./ && !(folder($1) in rank && rank[folder("util/" $3)] >= rank[folder($1)])' order -
}
(cd "$top" && grep -r --include='*.[ch]' '^#include "' util) >includes
has '^util/hist/.*"profile/' includes
find_upward <includes >out
lacks .
echo 'util/profile/counts.c:#include "hist/hists.h"' | find_upward >out
has hists.h

last='folder sizes'
(cd "$top" && find util builtin-data -name '*.c' -printf '%h\n') | sort | uniq -c | awk '$1 > 25' >out
lacks .

last='a member that the cache does not list'
mkdir answer
compile_cache() {
	sed "s/^\tbool is_tracked;/$1&/" "$top/util/answer/answer.h" >answer/answer.h
	gcc -D_GNU_SOURCE -iquote . -iquote "$top/util" -fsyntax-only "$top/util/cache/answers.c" 2>err
}
compile_cache '' || fail "the cache does not compile: $(cat err)"
! compile_cache 'bool added;' || fail "the cache compiles without a new member"
has 'missing initializer' err

last='libdw types'
(cd "$top" && grep -rlE '\bDwarf(_[A-Z]\w+)?\b' util builtin-data) >out
has '^util/dwarf/'
! grep -v "^util/dwarf/" out || fail "these use libdw's types outside the DWARF loader"

last="the engine's imports"
nm -u "$BUILD/perf-engine.o" >out
has ' dwarf_getscopes| dwarf_child'
lacks ' (_?exit|abort|errx?|__assert_fail)$'

mkdir -p runner/cli runner/shell runner/cases
cp "$top/tests/run" runner/
touch runner/cases/none.c
printf '#!/bin/sh\nexit 2\n' >runner/cli/crash.sh
printf '#!/bin/sh\necho "SKIP: no moon"\nexit 2\n' >runner/cli/asked.sh
chmod +x runner/cli/*.sh
last=tests/run
ALLOWED_SKIPS='' runner/run . '^cli/' >out || true
has '^FAIL  cli/crash.sh'
has '^skip  cli/asked.sh: no moon'
echo 'no sun' >allowed
ALLOWED_SKIPS=allowed runner/run . '^cli/' >out || true
has '^FAIL  cli/asked.sh'
echo 'asked.sh: no moon' >>allowed
ALLOWED_SKIPS=allowed runner/run . '^cli/' >out || true
has '^skip  cli/asked.sh'

last=lacks
! (lacks x absent) >out 2>&1 || fail "lacks passes on a missing file"
! (lacks '(' rules) >out 2>&1 || fail "lacks passes on a bad pattern"
