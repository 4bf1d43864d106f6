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
