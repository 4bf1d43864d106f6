#!/bin/bash
# a kernel as distributions ship it: a packed image or its memory, with BTF and no DWARF
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need gcc aarch64-linux-gnu-gcc pahole python3 xz zstd lz4
cat >kernel.c <<'END'
struct rq { long clock, cold[15], nr_running; long load __attribute__((aligned(64))); };
const char banner[] = "Linux version 6.12.0-test (a@b)";
long running(struct rq *rq) { return rq->nr_running + rq->clock; }
#define MORE(n) long NAME(n)(struct rq *rq) { return rq->cold[n % 15] + n; }
#define NAME(n) JOIN(PREFIX, n)
#define JOIN(a, b) GLUE(a, b)
#define GLUE(a, b) a##b
#define TEN(n) MORE(n##0) MORE(n##1) MORE(n##2) MORE(n##3) MORE(n##4) MORE(n##5) MORE(n##6) MORE(n##7) MORE(n##8) MORE(n##9)
TEN(1) TEN(2) TEN(3) TEN(4)
#ifdef TYPES
__asm__(".pushsection .BTF,\"a\"\n.incbin \"" TYPES "\"\n.popsection");
#endif
END
cat >module.c <<'END'
struct rq { long clock, cold[15], nr_running; long load __attribute__((aligned(64))); };
struct mount { long id, blocks; struct rq *rq; };
long blocks(struct mount *mount) { return mount->blocks; }
END
cat >kernel.lds <<'END'
SECTIONS {
	. = 0xffffffff81000000;
	.text : { _text = .; . += 64; _stext = .; *(.text*) _etext = .; }
	.rodata : { __start_rodata = .; *(.rodata*) }
	.notes : { __start_notes = .; *(.note.gnu.build-id) __stop_notes = .; }
	.BTF : { __start_BTF = .; *(.BTF) __stop_BTF = .; }
	.init.text : { _sinittext = .; BYTE(0) _einittext = .; }
	/DISCARD/ : { *(.eh_frame) *(.note*) }
}
END

# build OUTPUT PREFIX COMPILER FLAG...: also leaves OUTPUT.btf, OUTPUT.list and OUTPUT.bare.
build() {
	local link=("${@:3}" -O2 -g -fno-pie -fno-ipa-icf -nostdlib -static -DPREFIX="$2" '-Wl,-T,kernel.lds,--build-id' -o "$1" kernel.c)
	"${link[@]}" 2>/dev/null
	pahole --btf_encode_detached="$1.btf" "$1"
	"${link[@]}" -DTYPES="\"$1.btf\"" 2>/dev/null
	nm -n "$1" | python3 -c 'import sys; [print(f"{int(l[:16], 16) + 0x1e00000:x}{l[16:]}", end="") for l in sys.stdin]' >"$1.list"
	"${3%gcc}strip" -o "$1.bare" "$1"
}
pack() {
	python3 "$workloads/pack-kernel.py" "$@"
}
has_rq() {
	has ' 8  \[k\] running +struct rq \+(0x80 \(nr_running|0 \(clock)\)$'
}

x86=(gcc -mcmodel=kernel -fcf-protection=none)
build stock own "${x86[@]}"
build other foreign "${x86[@]}" -falign-functions=64
"${x86[@]}" -O2 -g -fno-pie -c -o my-fs.ko module.c
pahole --btf_encode_detached=my_fs --btf_base stock.btf my-fs.ko
objcopy --strip-debug --add-section .BTF=my_fs my-fs.ko
synthesize --kernel --module my-fs.ko stock 'running+0*8' 'mod:blocks+0*4'
report=(report -n -s 'sym,typeoff')

mkdir -p root/boot root/lib/modules/6.12.0-test/kernel
xz -c my-fs.ko >root/lib/modules/6.12.0-test/kernel/my-fs.ko.xz
image=root/boot/vmlinuz-6.12.0-test
for packer in zstd gzip lz4 xz; do
	pack bzimage $packer stock.bare >$image
	run "${report[@]}" --symfs root --kallsyms stock.list
	has_rq
	has ' 4  \[k\] blocks +struct mount \+0x8 \(blocks\)$'
	has 'BTF' err
done
run "${report[@]}" -k $image --kallsyms stock.list
has_rq
nm -n stock >root/boot/System.map-6.12.0-test
run "${report[@]}" --symfs root
has_rq

run annotate --data-type --symfs root
has "Annotate type: 'struct rq'"
run annotate --stdio --code-with-type --symfs root running
has 'data-type: struct rq \+0x80 \(nr_running\)'
run explain --symfs root running+0
has 'struct rq'
run layout --symfs root --suggest rq
has 'load __attribute__\(\(aligned\(64\)\)\)'
has 'BTF'
run diff --symfs root perf.data perf.data
has 'struct rq'
run report --symfs root --html page.html
has 'nr_running' page.html
rm root/boot/System.map-6.12.0-test

# What is wrong is named, and gives no type.
run "${report[@]}" --symfs root
lacks 'struct rq'
has 'vmlinuz-6.12.0-test has no symbols.*--kallsyms' err
run "${report[@]}" --symfs root --kallsyms other.list
lacks 'struct rq'
has 'other.list does not list the symbols of the kernel in' err
good=(--kallsyms stock.list -k "$image")
refuse 'BTF of other.btf is of another build' "${report[@]}" "${good[@]}" --btf other.btf
head -c 300 stock.btf >cut.btf
refuse 'cut.btf.* (damaged|cut short)' "${report[@]}" "${good[@]}" --btf cut.btf
refuse 'missing.btf' "${report[@]}" "${good[@]}" --btf missing.btf
head -c 1400 $image >short
refuse 'cannot unpack short: it is cut short' "${report[@]}" --kallsyms stock.list -k short
{ head -c 1300 $image && tail -c +1301 $image | tr '\0-\177' x; } >damaged
refuse 'cannot unpack damaged' "${report[@]}" --kallsyms stock.list -k damaged
pack bzimage xz other.bare >$image
run "${report[@]}" --symfs root --kallsyms stock.list
lacks 'struct rq'
has 'vmlinuz-6.12.0-test has build id' err

mkdir -p memory/proc memory/sys/kernel/btf
objcopy -O binary -j .text my-fs.ko module.text
pack kcore cat stock.bare module.text >memory/proc/kcore
{ cat stock.list && printf 'ffffffffc0400000 t blocks\t[my_fs]\n'; } >memory/proc/kallsyms
cp my_fs memory/sys/kernel/btf/
run "${report[@]}" --symfs memory
has_rq
has ' 4  \[k\] blocks +struct mount \+0x8 \(blocks\)$'
pack kcore cat other.bare >memory/proc/kcore
cp other.list memory/proc/kallsyms
run "${report[@]}" --symfs memory
lacks 'struct rq'
has 'kcore is not the memory of the recorded kernel' err

build arm own aarch64-linux-gnu-gcc
synthesize --kernel arm 'running+0*8'
for form in arm64:cat arm64:gzip zboot:gzip zboot:zstd; do
	pack "${form%:*}" "${form#*:}" arm.bare >$image
	run "${report[@]}" --symfs root --kallsyms arm.list
	has_rq
done
