#!/bin/bash
# a kernel under KASLR, its modules and its BPF programs
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need gcc xz zstd
cat >kernel.c <<'END'
struct rq { long clock, nr_running; };
long running(struct rq *rq) { return rq->nr_running; }
__asm__(".pushsection .init.text,\"ax\"\n nop\n.popsection\n.globl _text\n_text: nop\n");
END
printf '.globl copy\ncopy: mov (%%rsi),%%rax\nret\n.size copy, . - copy\n' >copy.S
cat >module.c <<'END'
struct mount { long id, blocks; };
extern struct mount root_mount;
long blocks(void) { return root_mount.blocks; }
END
flags=(-O2 -g -fno-pie -mcmodel=kernel -nostdlib -fcf-protection=none)

gcc "${flags[@]}" -static -no-pie -Wl,-Ttext=0xffffffff81000000,-e,running,--build-id -o vmlinux kernel.c copy.S 2>/dev/null
gcc "${flags[@]}" -r -o my-fs.ko module.c
synthesize --kernel --module my-fs.ko vmlinux 'running+0*8' 'mod:blocks+0*4' 'copy+0*2' 'bpf+4'

run report -n -k vmlinux -s dso,sym,typeoff
has ' 8  \[kernel.kallsyms\] +\[k\] running +struct rq \+0x8 \(nr_running\)$'
has ' 1  bpf_prog_0123_filter +\[k\] bpf_prog_0123_filter +\(unknown\)$'
run annotate -k vmlinux --type-stat
has '^ +1 : asm_code$'
has '^ +1 : bpf_code$'

mkdir elsewhere
cd elsewhere
install -D ../vmlinux root/usr/lib/debug/boot/vmlinux-6.12.0-test
modules=root/lib/modules/6.12.0-test/kernel
mkdir -p $modules
for pack in xz:xz zstd:zst gzip:gz; do
	${pack%:*} -c ../my-fs.ko >"$modules/my-fs.ko.${pack#*:}"
	run report -i ../perf.data -n --symfs root -s dso,typeoff
	has ' 8  \[kernel.kallsyms\] +struct rq '
	has ' 4  \[my_fs\] +struct mount \+0x8 \(blocks\)$'
	rm $modules/*
done

nm ../vmlinux | sed 's/^ffffffff81/ffffffff84/; s/$/\r/' >kallsyms
run report -i ../perf.data -n --kallsyms kallsyms -s sym,type
has ' 8  \[k\] running +\(unknown\)'
has 'no vmlinux found; .*or pass -k' err
sed -i 's/^[0-9a-f]*/0/' kallsyms
refuse 'kallsyms lists no addresses' report -i ../perf.data --kallsyms kallsyms

gcc "${flags[@]}" -O1 -static -no-pie -Wl,-e,running,--build-id -o other ../kernel.c
refuse 'other has build id .* give -k the vmlinux or vmlinuz' report -i ../perf.data -k other
