#!/bin/bash
# page faults are typed at the faulting instruction, and kmem events name what the code cannot
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

cat >kernel.c <<'END'
struct rq { long clock; };
long typed(struct rq *rq) { return rq->clock; }
void make_buffer(void) { __asm__("nop; nop; nop"); }
__asm__(".globl _text, copy\n_text: nop\n.type copy, @function\ncopy: mov (%rsi),%rax\nret\n.size copy, . - copy\n");
END
gcc -O2 -g -fno-pie -mcmodel=kernel -nostdlib -fcf-protection=none -static -no-pie \
	-Wl,-Ttext=0xffffffff81000000,-e,typed,--build-id -o vmlinux kernel.c
at=addr=0xffff888000010
events=(
	"copy+0*1:pebs-l1,${at}018" # before it is allocated
	"make_buffer+1:kmem_cache_alloc,${at}000,size=192"
	"copy+0*20:pebs-l1,${at}018"
	"copy+0*2:pebs-l1,${at}0c0" # past its end
	"typed+0*9:pebs-l1,${at}000"
	"make_buffer+0:kmem_cache_free,${at}000,name=dentry"
	"copy+0*4:pebs-l1,${at}018" # freed
	"make_buffer+2:kmalloc,${at}010,size=512"
	"copy+0*30:pebs-l1,${at}018"
)
for order in '' --big-endian; do
	synthesize $order --kernel --memory --kmem vmlinux "${events[@]}"
	run report -n -k vmlinux -s typeoff
	has ' 20  \(slab dentry\) \+0x18 \(no field\)$'
	has ' 30  \(allocated at make_buffer\+0x2\) \+0x8 \(no field\)$'
	has ' 9  struct rq \+0 \(clock\)$'
	has ' 7  \(unknown\)$'
	lacks kmem:
done
run report -k vmlinux -s sym
has "of event 'kmem:kmalloc'"
synthesize --kernel --memory --kmem vmlinux "${events[@]:7}"
run report -k vmlinux
has 'has allocations but no frees' err
for damage in 's/ptr;/ptx;/' 's/ptr;/pt\x01;/' 's/ptr;/p[r;/' 's/^ID: /ID:"/' 's/ptr;\toffset:1/ptr;\toffset:9/'; do
	sed "$damage" perf.data >damaged.data
	refuse 'damaged.data is damaged' report -k vmlinux -i damaged.data
done

compile fields fields
need "$RECORDER"
"$RECORDER" record -q -N -e exceptions:page_fault_user -o /dev/null true >/dev/null 2>&1 ||
	skip "this machine cannot record exceptions:page_fault_user; the kmem part passed"
record -e exceptions:page_fault_user,kmem:kmalloc ./fields
run report -n -s typeoff
has_fields
has 'only name the data addresses of other samples' err
"$RECORDER" record -q -N -e exceptions:page_fault_user -o - ./fields >piped.data
run report -n -s typeoff -i piped.data
has_fields

# A fault on fetching an instruction says nothing of its data.
cat >fetch.c <<'END'
struct far { long field; } object;
__attribute__((noipa, aligned(1 << 18))) long far_away(struct far *far) { return far->field; }
int main(void) { object.field = 0; return far_away(&object); }
END
gcc -O2 -g -fcf-protection=none -o fetch fetch.c
for event in exceptions:page_fault_user 'page-faults:u -d -c 1'; do
	# shellcheck disable=SC2086
	record -e $event ./fetch
	run report -n -s sym,type
	has ' 1  \[\.\] far_away +\(unknown\)'
done
