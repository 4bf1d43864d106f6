#!/bin/bash
# a report tells apart the listed types that share a name
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need gcc
cat >list.c <<'END'
struct node { long key, next; };
long in_list(struct node *p) { return p->next; }
END
cat >tree.c <<'END'
struct other { long only; };
struct node { long left, right, up; };
long in_tree(struct node *p) { return p->right; }
long in_other(struct other *p) { return p->only; }
int main(void) { return 0; }
END
gcc -O2 -g -fcf-protection=none -o both list.c tree.c
synthesize "$PWD/both" 'in_list+0*6' 'in_tree+0*3' 'in_other+0'
synthesize --output list.data "$PWD/both" 'in_list+0*6'
synthesize --output tree.data "$PWD/both" 'in_tree+0*3' 'in_other+0'

# The second run of each has its types from the cache.
for inputs in '-i perf.data' '-i perf.data' '-i list.data -i tree.data' '-i list.data -i tree.data'; do
	# shellcheck disable=SC2086
	run report -q $inputs
	diff - <(grep . out) <<-'END' || fail "'$last' differs"
		    60.00%  struct node (list.c:1)  struct node (list.c:1) +0x8 (next)
		    30.00%  struct node (tree.c:2)  struct node (tree.c:2) +0x8 (right)
		    10.00%  struct other  struct other +0 (only)
	END
done
run report -F overhead,type
has '^ +30.00%  struct node \(tree.c:2\)$'
run report -H -s sym,typecln
has '30.00% +struct node \(tree.c:2\): cache-line 0$'

# A type whose namesake is not listed keeps perf's name.
run report -s type --percent-limit 50
has '^    60.00%  struct node$'
run report -s type -S in_tree
has '^    30.00%  struct node$'

# One line may define several.
echo 'struct node { long MEMBER[COUNT]; }; long GET(struct node *p) { return p->MEMBER[0]; }' >any.c
for each in a:1 b:2 c:2; do
	gcc -O2 -g -fcf-protection=none -c -DMEMBER="${each%:*}" -DGET="get_${each%:*}" -DCOUNT="${each#*:}" -o "${each%:*}.o" any.c
done
gcc -o three a.o b.o c.o tree.c
synthesize "$PWD/three" 'get_a+0*5' 'get_b+0*3' 'get_c+0*2'
run report -s type
has '50.00%  struct node \(size 8\)$'
has '30.00%  struct node \(#1\)$'
has '20.00%  struct node \(#2\)$'
cp three copy
synthesize --output b.data "$PWD/three" 'get_b+0*3'
synthesize --output c.data "$PWD/copy" 'get_c+0'
run report -s type -i b.data -i c.data
has '75.00%  struct node \(in three\)$'
has '25.00%  struct node \(in copy\)$'

# build NAME [FILE:MEMBERS]... gives a program in which get_FILE reads the key of that file's node.
build() {
	local each
	mkdir "$1"
	for each in "${@:2}"; do
		echo "struct node { long ${each#*:}; }; long get_${each%:*}(struct node *p) { return p->key; }" >"$1/${each%:*}.c"
	done
	echo 'int main(void) { return 0; }' >"$1/main.c"
	(cd "$1" && gcc -O2 -g -fcf-protection=none "${link[@]}" -o p ./*.c)
}
# sample RECORDING PROGRAM [FILE:SAMPLES]...
sample() {
	local each samples=()
	for each in "${@:3}"; do samples+=("get_${each%:*}+0*${each#*:}"); done
	synthesize --output "$1.data" "$PWD/$2/p" "${samples[@]}"
}
# has_nodes 'SAMPLES...' RECORDING... checks the samples of each node in report and in layout.
has_nodes() {
	local name inputs=()
	for name in "${@:2}"; do inputs+=(-i "$name.data"); done
	run report -q -F sample,type "${inputs[@]}"
	[ "$(awk '/node/ { print $1 }' out | xargs)" = "$1" ] || fail "'$last' gives $(cat out)"
	run layout node "${inputs[@]}"
	[ "$(sed -n 's/.*node in .*%, \([0-9]*\) sample.*/\1/p' out | sort -rn | xargs)" = "$1" ] || fail "'$last' gives $(cat out)"
}

# Two layouts of one build are two types, however alike they are.
link=()
build one list:key,next tree:key,right,up
cp -r one moved
sample one one list:8 tree:4
sample one-list one list:8
sample one-tree one tree:4
sample moved-tree moved tree:4
has_nodes '16 8' one one
has_nodes '8 4' one-list one-tree
has_nodes '8 4' one-list moved-tree
link=('-Wl,--build-id=none')
build bare list:key,next tree:key,right,up
link=()
sample bare-list bare list:8
sample bare-tree bare tree:4
has_nodes '8 4' bare-list bare-tree
# Only the last recording shows that the first build has both.
build same other:key,right,up
sample same same other:1
has_nodes '8 5' one-list same one-tree

# The same file counts most, also if the better fit is met last.
build two list:key,right,up,next tree:key,next,up
sample two two list:1 tree:2
sample two-list two list:1
sample two-tree two tree:2
has_nodes '9 6' one two
has_nodes '9 6' two one
has_nodes '9 6' one-list two-tree two-list one-tree
has_nodes '9 2' one-list two-tree two-list
# Then the members in common do. Only one of a build goes to an earlier type.
build rivals a:key,up,x b:key,right,up,x
sample a-first rivals a:2 b:1
sample b-first rivals b:1 a:2
has_nodes '5 2' one-tree a-first
has_nodes '5 2' one-tree b-first
# A struct that fits two equally well joins neither.
build four a:key,x b:key,y
build five c:key,z
sample four four a:8 b:4
sample five five c:1
has_nodes '8 4 1' four five
