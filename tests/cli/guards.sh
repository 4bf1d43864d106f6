#!/bin/bash
# CI's guards can fail: the accuracy floor, and the list of skips
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need gcc clang python3
top=$CASES/../..

cat >pair.c <<'END'
struct pair { long first, second; };
long get_first(struct pair *pair) { return pair->first; }
void set_second(struct pair *pair, long value) { pair->second = value; }
END

# grade COMPILER ROW...: holds the answers of $graded against a floor of those rows.
grade() {
	last="the floor '${*:2}'"
	printf '%s\n' "${@:2}" >floor
	python3 -B "$top/tools/accuracy/accuracy.py" --build "$1 -O2" --perf "$graded" --floor floor pair.c >out 2>err
}

# breaks PATTERN COMPILER ROW...
breaks() {
	! grade "${@:2}" || fail "$last held"
	has "$1" err
}

graded=$DT
for compiler in gcc clang; do
	grade $compiler "$compiler all 2 0" 'other all 9 0' || fail "$last broke: $(cat err)"
	has ' 2 accesses +right 100.00 '
done
breaks 'gcc, all: 2 right, fewer than 3' gcc 'gcc all 3 0'
breaks 'gcc, passed: 0 right, fewer than 1' gcc 'gcc all 2 0' 'gcc passed 1 0'
breaks "there is no row 'gcc all'" gcc 'clang all 2 0'
breaks 'floor:2: this is not' gcc 'gcc all 2 0' 'gcc passed 1'

cat >liar <<END
#!/bin/sh
"$DT" "\$@" | sed 's/+0x8 (second)/+0 (first)/'
END
chmod +x liar
graded=$PWD/liar
breaks 'gcc, all: 1 wrong, more than 0' gcc 'gcc all 1 0'

# A machine that cannot record fails CI, where it would otherwise skip all that records.
mkdir -p runner/{cli,shell,cases}
cp "$top/tests/run" runner/
touch runner/cases/none.c
printf '#!/bin/bash\n. "%s/data-type.sh"\nRECORDER=false record true\n' "$lib" >runner/cli/record.sh
chmod +x runner/cli/record.sh
cat "$top"/.ci/allowed-skips* >allowed
last=tests/run
ALLOWED_SKIPS=allowed runner/run . '^cli/' >out || true
has '^FAIL  cli/record.sh'
has 'forbids recording'
