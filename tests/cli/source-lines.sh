#!/bin/bash
# source is found however it was built, and is quoted only if it is what was compiled
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need gcc clang
mkdir src build elsewhere
cat >original <<'END'
struct wide { long a; char pad[120]; long b; char more[120]; long c; };
long use(struct wide *w) { return w->a + 2 * w->b + 3 * w->c; }
int main(void) { return 0; }
END
views=(summary 'summary --json' layout 'layout --json' 'annotate --code-with-type' 'annotate --code-with-type --json' 'report --html /dev/stdout')

# build FOLDER SOURCE COMPILER...
build() {
	cp original src/p.c
	touch -d '1 hour ago' src/p.c
	(cd "$1" && "${@:3}" -O2 -g -fcf-protection=none -c "$2" -o p.o && gcc p.o -o "$scratch/build/p")
	synthesize "$PWD/build/p" 'use+0*100'
}

# shows PATTERN [OPTION...]: in each view. The line that the edit brings is in none.
shows() {
	local view
	for view in "${views[@]}"; do
		# shellcheck disable=SC2086
		run $view "${@:2}"
		has "$1"
		lacks never_compiled
	done
}

patches() {
	grep -q libclang "$BUILD/flags" || return 0
	run layout --patch
	has "$@"
}

is_found() {
	build "$@"
	run report -s srcline
	has '100.00% +p.c:2'
	patches '^\+\+\+ b/src/p.c'
	(cd elsewhere && run summary -i ../perf.data && has 'at p.c:2: long use\(')
}

for compiler in gcc 'gcc -gdwarf-4' clang; do
	read -ra cc <<<"$compiler"
	is_found src p.c "${cc[@]}" -gsplit-dwarf
	is_found src p.c "${cc[@]}" -ffile-prefix-map="$PWD"=.
	is_found build ../src/p.c "${cc[@]}" -ffile-prefix-map="$PWD"=.
	is_found build "$PWD/src/p.c" "${cc[@]}" -ffile-prefix-map="$PWD"=.
done

build src p.c gcc
shows 'long use\('
sed -i '2s/$/ long never_compiled;/' src/p.c
touch -d '1 minute' src/p.c
shows 'the file is newer than the build'
run summary
has 'at p.c:2'
patches 'p.c has changed since the build' err
run summary --prefix /
has 'at p.c:2: long use\('
# A later copy of the program does not vouch for the source.
touch -d '2 minutes' build/p
run summary --symfs /
has 'at p.c:2: \(the file is newer than the build\)'

build src p.c gcc
sed '2s/$/ long never_compiled;/' original >backup.c && touch -d '2 hours ago' backup.c
sleep 0.05 && mv backup.c src/p.c
shows 'the file is newer than the build'

# Another project may have a file of the same name.
build src p.c gcc -ffile-prefix-map="$PWD"=.
mkdir -p other/src && printf '\nnever_compiled\n' >other/src/p.c && touch -d '1 hour ago' other/src/p.c
(cd other && run summary -i ../perf.data && has 'at p.c:2: long use\(')

# With a checksum, dates do not matter.
build src p.c clang -gdwarf-5 -fno-integrated-as
touch -d '1 minute' src/p.c
shows 'long use\('
build src p.c clang -gdwarf-5
touch -d '1 minute' src/p.c
shows 'long use\('
patches '^\+\+\+ b/src/p.c'
mkdir checkout && cp original checkout/p.c
sed -i '2s/$/ long never_compiled;/' src/p.c
touch -d '1 hour ago' src/p.c
shows 'the file has changed since the build'
patches 'p.c has changed since the build' err
shows 'the file has changed since the build' --prefix /
shows 'long use\(' --prefix checkout --prefix-strip 99
