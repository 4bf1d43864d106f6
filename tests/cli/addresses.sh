#!/bin/bash
# a timer's registers give the data address, though they are from after the instruction, or give none
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

# gives ADDRESS 'INSTRUCTION; ...' REGISTERS: the sample is just after the last instruction.
gives() {
	printf '.globl _start\n.type _start,%%function\n_start: %s\n.set length,.-_start\n%s\n.size _start,.-_start\n.data\n.type total,%%object\ntotal: .quad 0,0\n.size total,16\n' "$2" "$end" >code.s
	"$compiler" -nostdlib -static -o code code.s
	synthesize --event timer "$PWD/code" "_start+0x$(nm code | awk '/ length$/ { print $1 }'),$3"
	run report -s symbol_daddr
	last="$last, after $2"
	has "100.00% +\[.\] $1 *\$"
}

none='(0x)?0{16}'
if [ "$(uname -m)" = x86_64 ]; then # perf numbers them ax, bx, cx, dx, si, di
	compiler=gcc end=ret
	gives 0x0*5018 'mov 0x18(%rdi),%rax' r5=0x5000
	gives 0x0*5028 'mov %eax,8(%rdi,%rsi,4)' r5=0x5000,r4=8
	gives "$none" 'mov (%rdi),%rdi' r5=0x5000
	gives 0x0*7008 'mov %rsi,%rdi; mov 8(%rdi),%rdi' r5=0x5000,r4=0x7000
	gives 0x0*7018 'lea 0x10(%rsi),%rdi; mov 8(%rdi),%rdi' r5=0x5000,r4=0x7000
	gives "$none" 'mov %rsi,%rdi; mov (%rdx),%rsi; mov 8(%rdi),%rdi' r5=0x5000,r4=0x7000
	gives 0x0*500c 'movslq %ecx,%rax; mov (%rdx,%rax,4),%eax' r3=0x5000,r2=0x900000003,r0=77
	gives "$none" 'movslq %ecx,%rax; mov (%rdx,%rax,4),%eax' r3=0x5000,r2=0xffffffff
	gives "$none" 'mov %fs:8(%rdi),%rax' r5=0x5000
	gives "$none" 'vpgatherdd %xmm2,(%rdi,%xmm1,4),%xmm0' r5=0x5000
	gives "$none" 'lea 8(%rdi),%rax' r5=0x5000
	gives 'total\+0x8' 'incq total+8(%rip)' r0=0
fi

need aarch64-linux-gnu-gcc powerpc64le-linux-gnu-gcc
compiler=aarch64-linux-gnu-gcc end=ret
gives 0x0*5018 'ldr x1, [x0, #24]' r0=0x5000
gives 0x0*5000 'ldr x1, [x0], #8' r0=0x5008
gives 0x0*5008 'ldr x1, [x0, #8]!' r0=0x5008
gives 0x0*500c 'ldr w2, [x0, w1, uxtw #2]' r0=0x5000,r1=0x900000003
gives "$none" 'ldr x0, [x0]' r0=0x5000
gives 0x0*7000 'mov x0, x19; ldp x0, x1, [x0]' r0=0x5000,r19=0x7000

compiler=powerpc64le-linux-gnu-gcc end=blr
gives 0x0*5018 'ld 9,24(3)' r3=0x5000
gives 0x0*5008 'ldu 9,8(3)' r3=0x5008
gives 0x0*5020 'lwzx 9,3,4' r3=0x5000,r4=0x20
gives "$none" 'ld 3,0(3)' r3=0x5000

# Real samples that have both: the fault's address, and registers.
record_faults true
compile fields fields
"$DT" record -q -N -m 512 -e page-faults:u -c 1 -o perf.data -- ./fields 2>err || fail "$(cat err)"
run sharing -v
has '^# Of [6-9][0-9]{2} that have one from both.*, 0 differ'
run layout account
has 'Seen: [0-9]{3} objects'
