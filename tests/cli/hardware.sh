#!/bin/bash
# the events, modules and tables of arm64 and POWER kernels
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need aarch64-linux-gnu-gcc powerpc64le-linux-gnu-gcc
cat >walk.c <<'END'
struct node { struct node *next; long pad[11], far; };
struct cfg { long scale; };
long walk(volatile struct node *n, volatile struct cfg *c) { struct node *m = n->next; return (long)m + c->scale; }
long far(struct node *n) { return n->far; }
int main(void) { return 0; }
END
aarch64-linux-gnu-gcc -O2 -g -o arm walk.c
powerpc64le-linux-gnu-gcc -O2 -g -o power walk.c

synthesize --event precise "$PWD/arm" 'walk+4'
run report
has '^# Skid'
has '\(next\)'
synthesize --event watch "$PWD/arm" 'walk+4'
run report
has '\(scale\)'
synthesize --event spe --memory "$PWD/arm" 'walk+4'
run report
has '100.00% .*\(scale\)'
synthesize --event spe --memory --repeat 50 "$PWD/arm" 'walk+4:spe-peer,tid=1,addr=0x5000' 'walk+4:spe-peer,tid=2,addr=0x5000'
run sharing
has '^No false sharing and no true sharing'

synthesize "$PWD/power" 'far+0'
run report -s typecln
has 'struct node: cache-line 0'
run report -s typecln --line-size 32
has 'struct node: cache-line 3'
refuse "line-size cannot use '48'" report --line-size 48

# The loader makes a stub for each of the three branches, and one to spare: 48 bytes. ftrace's follow.
cat >module.S <<'END'
	.section .plt, "ax"
	.byte 0
	.section .text.ftrace_trampoline, "ax"
	.byte 0
	.section .text.calls, "ax"
	.p2align 2
	.type first, %function
first:	bl one
	bl two
	b one
	.type second, %function
second:	adrp x0, one
	.type third, %function
third:	.rept 16
	ret
	.endr
END
aarch64-linux-gnu-gcc -c -o my-fs.ko module.S
printf '.globl _text\n_text: nop\n.section .init.text,"ax"\nnop\n' |
	aarch64-linux-gnu-gcc -xassembler -nostdlib -static -Wl,-Ttext=0xffff800080000000,-e,_text -o vmlinux -
install -D my-fs.ko root/lib/modules/6.12.0-test/kernel/my-fs.ko

# second_is_at OFFSET ARGUMENT...: for synthesize.
second_is_at() {
	synthesize --kernel --module my-fs.ko "${@:2}" vmlinux "module+$1"
	run report --symfs root -s symoff ${kallsyms:+--kallsyms "$kallsyms"}
	has ' second\+0x0$'
}

second_is_at $((48 + 12 + 12))
second_is_at $((48 + 24 + 12)) --release 6.1.0
# A Cortex-A53 has one more stub, and the adrp at offset 12 aligns its section to 32.
second_is_at $((96 + 12)) --cpu-id 0x00000000410fd034
printf '%s\n' 'ffff800081e00000 T _text' $'ffffffffc0400200 t first\t[my_fs]' >listed
kallsyms=listed second_is_at $((0x200 + 12))

# POWER's fixups have two words, where others' have three.
cat >fixup.c <<'END'
struct first { long a; };
struct second { long b; };
#define MAY_FAULT(label) __asm__ goto("1: nop\n.pushsection __ex_table,\"a\"\n.long 1b - ., %l0 - .\n.popsection" :::: label)
long read(volatile struct first *first, volatile struct second *second)
{
	MAY_FAULT(one);
	MAY_FAULT(two);
	MAY_FAULT(two);
	return 0;
one:	return first->a;
two:	return second->b;
}
__asm__(".pushsection .init.text,\"ax\"\n nop\n.popsection\n.globl _text\n_text: nop\n");
END
powerpc64le-linux-gnu-gcc -O2 -g -fno-pie -nostdlib -static -Wl,-e,read -o fixup fixup.c
"$BUILD/tests/list-edges" fixup >out
[ "$(wc -l <out) $(cut -d' ' -f2 out | sort -u | wc -l)" = '3 2' ] || fail "the fixups are misread: $(cat out)"

# The cores of a hybrid CPU have caches of two sizes. Those that ran the code count.
compile fields fields
for case in 0:32768,1048576 5:65536,2097152; do
	synthesize --caches --caches-of 1,4-7 "$PWD/fields" "set_total+0*9,cpu=${case%:*}"
	"$DT" report --json >out
	has "\"cache_sizes\":\[${case#*:}\]"
done
