"""Writes recordings that a test machine cannot make: of a kernel, with memory samples, and so on.

usage: synthesize.py [OPTION...] OBJECT SAMPLE...

A sample is SYMBOL+OFFSET[*COUNT][:KIND][,KEY=VALUE...], where KIND is one of SOURCES or, with --kmem,
of KMEM. With --beside, the kind `beside` is of that event. The keys are pid, tid, cpu, addr, period
weight and cgroup (1 or 2), and for an allocation size and name. A symbol of a --module is mod:NAME. @FILE stands for
the arguments in a file, one to a line.

The samples come a second apart, or as --step says. The key rN is the register that perf numbers N.
The keys stack (words from the stack pointer up), chain and calls (LBR) are lists with / between their
items. A register or an item is a number or SYMBOL+OFFSET. Registers do not go with --memory.
"""
import argparse
import re
import struct
import subprocess

PID = 4000
KASLR = 0x1E00000
MODULE_BASE = 0xFFFFFFFFC0400000
BPF_BASE = 0xFFFFFFFFC0800000
USER_BASE = 0x555555400000
JIT_BASE = 0x7F0000000000
IP, TID, TIME, ADDR, CPU, PERIOD, RAW = 1, 2, 4, 8, 0x80, 0x100, 0x400
WEIGHT, DATA_SRC, IDENTIFIER = 0x4000, 0x8000, 0x10000
CHAIN, BRANCHES, USER_REGISTERS, STACK, REGISTERS = 0x20, 0x800, 0x1000, 0x2000, 0x40000
CGROUP = 0x200000
STACK_POINTER = 0x7FFC00000000
# How many registers perf has, and the numbers of the instruction and stack pointers.
REGISTER_SETS = {"x86_64": (24, 8, 7), "aarch64": (33, 32, 31), "ppc64le": (37, 32, 1)}


def source(op, flags=0, number=0, snoop=2, lock=0, tlb=0xA):
    return op | flags << 5 | snoop << 19 | lock << 24 | tlb << 26 | number << 33


# kind: (event, data source, weight)
SOURCES = {
    "": (0, 0, 0),
    "pebs-l1": (0, source(2, flags=0xA), 5),
    "pebs-hitm": (0, source(2, flags=0x42, number=3, snoop=0x10, lock=2), 200),
    "pebs-ram": (0, source(2, flags=0x82, number=13), 400),
    "pebs-l2": (0, source(2, flags=0x22), 40),
    "pebs-walk": (0, source(2, flags=0x22, tlb=0x14), 60),
    "pebs-blocked": (0, source(2, flags=0xA) | 2 << 40, 15),
    "pebs-store": (1, source(4, flags=0xA), 1),
    "ibs-l1": (0, source(2, flags=0xA, number=1), 0),
    "ibs-other": (0, source(1, flags=1), 0),
    "ibs-ram": (0, source(2, flags=2, number=13, snoop=1, tlb=0x14), 300),
    "spe-l2": (0, source(2, flags=2, number=2), 20),
    "spe-peer": (0, source(2, flags=2, number=2, snoop=0) | 2 << 38, 20),
}

# The type and config of the events that --beside knows. Any other is taken for the cycles of a kind of core.
BESIDE = {"cpu-clock": (1, 0), "page-faults": (1, 2), "cache-misses": (0, 3)}

# They follow the two memory events. Only the last names its cache, as in most kernels.
KMEM = ["kmalloc", "kmem_cache_alloc", "kfree", "kmem_cache_free"]
FIRST_KMEM = 2


def kmem_format(name):
    fields = [("unsigned long call_site", 8, 8), ("const void * ptr", 16, 8)]
    fields += [("size_t bytes_alloc", 24, 8)] * ("alloc" in name) + [("__data_loc char[] name", 32, 4)] * (name == KMEM[-1])
    common, own = ("".join(f"\tfield:{what};\toffset:{offset};\tsize:{size};\tsigned:0;\n" for what, offset, size in part)
                   for part in ([("unsigned short common_type", 0, 2)], fields))
    return f'name: {name}\nID: {FIRST_KMEM + KMEM.index(name)}\nformat:\n{common}\n{own}\nprint fmt: "%p", REC->ptr\n'.encode()


def output_of(*command):
    return subprocess.check_output(command, text=True)


def symbols(path):
    return {r[2]: int(r[0], 16) for r in map(str.split, output_of("nm", path).splitlines()) if len(r) == 3}


class Writer:
    def __init__(self, options):
        self.options = options
        self.order = ">" if options.big_endian else "<"
        self.data = []
        self.addresses = {}
        self.deferred = []
        self.beside = 1 + options.memory if options.beside else None
        machine = output_of("readelf", "-h", options.object)
        self.arch = "aarch64" if "AArch64" in machine else "ppc64le" if "PowerPC" in machine else "x86_64"
        marks = {CHAIN: ",(chain|calls)=", BRANCHES: ",calls=", USER_REGISTERS: ",stack=", STACK: ",stack=", REGISTERS: r",r\d+=", CGROUP: ",cgroup="}
        self.context = sum(field for field, mark in marks.items() if re.search(mark, " ".join(options.samples)))

    def pack(self, layout, *values):
        return struct.pack(self.order + layout, *values)

    def record(self, kind, misc, body):
        body += bytes(-len(body) % 8)
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def sideband(self, kind, misc, body, time=1):
        self.data.append(self.record(kind, misc, body + bytes(-len(body) % 8) + self.pack("IIQIIQ", PID, PID, time, 0, 0, 1)))

    def mmap(self, mode, start, size, offset, name):
        self.sideband(1, mode, self.pack("iI3Q", -1 if mode == 1 else PID, PID, start, size, offset) + name.encode() + b"\0")

    def string(self, text):
        return self.pack("I", 64) + text.encode().ljust(64, b"\0")

    def attr(self, event):
        options = self.options
        flags = 1 << 18 | options.flags | (2 << 15 if options.event in ("pebs", "precise") and event != self.beside else 0)
        flag_bytes = flags.to_bytes(8, "little")
        if options.big_endian:
            flag_bytes = bytes(int(f"{byte:08b}"[::-1], 2) for byte in flag_bytes)
        kind = {"pebs": 4, "ibs": 11, "spe": 0, "timer": 1, "precise": 0, "watch": 5}[options.event]
        fields = IP | TID | TIME | CPU | PERIOD | IDENTIFIER | self.context
        config = event or options.config
        if event == self.beside:
            kind, config = BESIDE.get(options.beside, (0, 7 << 32))
        if options.kmem and event >= FIRST_KMEM:
            kind, fields = 2, fields | RAW
        elif options.memory:
            fields |= ADDR | WEIGHT | DATA_SRC
        head = (self.pack("II4Q", kind, 128, config, options.period, fields, 0) + flag_bytes
                + self.pack("IIQ", 0, 3 * (kind == 5), options.config1)).ljust(72, b"\0")
        mask = 2 ** REGISTER_SETS[self.arch][0] - 1
        wishes = ((BRANCHES, 0x801), (USER_REGISTERS, mask), (STACK, 512), (REGISTERS, mask))
        return (head + self.pack("4Q", *(wish * bool(fields & field) for field, wish in wishes))).ljust(128, b"\0")

    def values(self, text):
        items = (item.rpartition("+") for item in text.split("/") if item)
        return [(self.addresses[name] if name else 0) + int(number, 0) for name, _, number in items]

    def sample_context(self, mode, address, keys):
        count, ip, sp = REGISTER_SETS[self.arch]
        chain, calls, stack = (self.values(keys.get(key, "")) for key in ("chain", "calls", "stack"))
        registers = {ip: address, sp: STACK_POINTER}
        registers |= {int(key[1:]): self.values(value)[0] for key, value in keys.items() if re.fullmatch(r"r\d+", key)}
        parts = {CHAIN: [2 + len(chain), -128 if mode == 1 else -512, address, *chain],
                 BRANCHES: [len(calls), *(word for call in calls for word in (call, 0, 0))],
                 USER_REGISTERS: [2, *(registers.get(number, 0) for number in range(count))],
                 STACK: [8 * len(stack), *stack] + [8 * len(stack)] * bool(stack)}
        parts[REGISTERS] = parts[USER_REGISTERS]
        if self.options.defer:
            cookie = len(self.data) + len(self.deferred) + 1
            parts[CHAIN] = [2, -640, cookie]
            self.deferred.append(self.pack(f"{3 + len(chain)}Q", cookie, 1 + len(chain), address, *chain))
        return b"".join(self.pack("Q", word % 2**64) for field, words in parts.items() if self.context & field for word in words)

    def sample(self, mode, address, kind, time, keys):
        others = {name: (FIRST_KMEM + i, 0, 0) for i, name in enumerate(KMEM)} | {"beside": (self.beside, 0, 0)}
        event, data_source, weight = (SOURCES | others)[kind]
        defaults = {"pid": PID, "tid": PID, "cpu": time % 2, "addr": 0, "size": 0, "weight": weight, "period": self.options.period * (self.options.event != "spe")}
        pid, tid, cpu, data, size, weight, period = (int(keys.get(key, str(default)), 0) for key, default in defaults.items())
        is_memory = self.options.memory and kind not in KMEM
        body = self.pack("QQIIQ", event + 1, address, pid, tid, time) + self.pack("Q", data) * is_memory + self.pack("IIQ", cpu, 0, period)
        body += self.sample_context(mode, address, keys) + self.pack("QQ", weight, data_source) * is_memory
        body += self.pack("Q", int(keys.get("cgroup", 0))) * bool(self.context & CGROUP)
        if kind in KMEM:
            body += self.pack("I", 60) + self.pack("4QI", 0, address, data, size, 36) + keys.get("name", "").encode().ljust(24, b"\0")
        return self.record(9, mode | (1 << 14 if self.options.event in ("pebs", "ibs") else 0), body)

    def tracing_data(self):
        head = b"\x17\x08Dtracing0.6\0" + self.pack("BBI", self.options.big_endian, 8, 4096)
        head += b"".join(name + self.pack("Q", 0) for name in (b"header_page\0", b"header_event\0"))
        formats = b"".join(self.pack("Q", len(text)) + text for text in map(kmem_format, KMEM))
        return head + self.pack("II", 0, 1) + b"kmem\0" + self.pack("I", len(KMEM)) + formats + self.pack("IIQ", 0, 0, 0)

    def features(self, names, mode):
        options = self.options
        found = re.search(r"Build ID: (\w+)", output_of("readelf", "-n", options.object))
        name = "[kernel.kallsyms]" if mode == 1 else options.object
        features = {3: self.string(options.host), 4: self.string(options.release), 6: self.string(options.arch or self.arch), 7: self.pack("II", 2, 2)}
        if options.caches:
            caches = [(1, "Data", "32K", "0"), (2, "Unified", "1024K", "0")]
            caches += [(1, "Data", "64K", options.caches_of), (2, "Unified", "2048K", options.caches_of)] * bool(options.caches_of)
            levels = (self.pack("4I", level, 64, 64, 8) + b"".join(map(self.string, words)) for level, *words in caches)
            features[20] = self.pack("II", 1, len(caches)) + b"".join(levels)
        if options.cpu_id:
            features[9] = self.string(options.cpu_id)
        if options.kmem:
            features[1] = self.tracing_data()
        if found and not options.no_build_id:
            features[2] = self.record(0, mode, self.pack("i", -1) + bytes.fromhex(found[1]).ljust(24, b"\0") + name.encode() + b"\0")
        features[12] = self.pack("II", len(names), 128) + b"".join(
            self.attr(i) + self.pack("I", 1) + self.string(name) + self.pack("Q", i + 1) for i, name in enumerate(names))
        return dict(sorted(features.items()))

    def write(self, names, mode):
        ids = b"".join(self.pack("Q", i + 1) for i in range(len(names)))
        attrs = b"".join(self.attr(i) + self.pack("QQ", 104 + 8 * i, 8) for i in range(len(names)))
        size, start = sum(map(len, self.data)), 104 + len(ids) + len(attrs)
        features = self.features(names, mode)
        with open(self.options.output, "wb") as file:
            file.write(self.pack("13Q", 0x32454C4946524550, 104, 144, 104 + len(ids), len(attrs), start, size, 0, 0,
                                 sum(1 << bit for bit in features), 0, 0, 0) + ids + attrs)
            file.writelines(self.data)
            at = start + size + 16 * len(features)
            for feature in features.values():
                file.write(self.pack("QQ", at, len(feature)))
                at += len(feature)
            file.writelines(features.values())


def map_kernel(writer, options):
    addresses = {name: address + options.kaslr for name, address in symbols(options.object).items()}
    start = min(a for a in addresses.values() if a >> 63)
    writer.mmap(1, start, 1 << 24, addresses["_text"], "[kernel.kallsyms]_text")
    if options.module:
        writer.mmap(1, MODULE_BASE, 1 << 16, 0, "/lib/modules/6.12.0-test/kernel/my-fs.ko.xz")
        addresses |= {"mod:" + name: address + MODULE_BASE for name, address in symbols(options.module).items()}
    writer.sideband(17, 0, writer.pack("QIHH", BPF_BASE, 256, 1, 0) + b"bpf_prog_0123_filter\0")
    return addresses | {"bpf": BPF_BASE, "module": MODULE_BASE}


def map_program(writer, options):
    header = output_of("readelf", "-hlW", options.object)
    offset, start, size = (int(n, 16) for n in re.findall(r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E", header)[0])
    base = USER_BASE if "DYN" in header.split("Machine")[0] else 0
    writer.mmap(2, base + start - start % 4096, size + start % 4096, offset - start % 4096, options.mapped_as or options.object)
    writer.mmap(2, JIT_BASE, 4096, 0, "//anon")
    if options.library:
        writer.mmap(2, JIT_BASE + 4096, 4096, 0, options.library)
    if options.reuse_pid:
        writer.sideband(3, 0, writer.pack("II", 1, 1) + b"shell\0")
        writer.sideband(7, 0, writer.pack("4IQ", PID, 1, PID, 1, 0), options.reuse_pid * 10**9)
    return {name: address + base for name, address in symbols(options.object).items()} | {"jit": JIT_BASE}


def main():
    parser = argparse.ArgumentParser(fromfile_prefix_chars="@")
    parser.add_argument("--output", default="perf.data")
    parser.add_argument("--event", default="pebs", choices=["pebs", "ibs", "spe", "timer", "precise", "watch"])
    parser.add_argument("--name", help="of the event")
    parser.add_argument("--beside", help="the name of one more event; it does not go with --kmem")
    for field, default in (("--config", 0), ("--config1", 0), ("--flags", 0), ("--period", 1)):
        parser.add_argument(field, type=lambda text: int(text, 0), default=default, help="in perf_event_attr")
    parser.add_argument("--host", default="test")
    parser.add_argument("--release", default="6.12.0-test")
    parser.add_argument("--cpu-id")
    parser.add_argument("--comm", default="program")
    parser.add_argument("--mapped-as", help="the path that the program had")
    parser.add_argument("--caches-of", help="a list of CPUs that have caches twice as large")
    parser.add_argument("--kaslr", type=int, default=KASLR, help="how far the kernel was moved")
    parser.add_argument("--module")
    parser.add_argument("--arch")
    parser.add_argument("--library", help="also mapped, and never sampled")
    parser.add_argument("--reuse-pid", type=int, help="at this second, a shell's child takes over the pid")
    parser.add_argument("--lost", type=int)
    parser.add_argument("--throttle", type=int, help="the event, from 1")
    parser.add_argument("--step", type=int, default=10**9 + 1, help="in nanoseconds")
    parser.add_argument("--repeat", type=int, default=1, help="all of the samples, this often")
    for flag in ("--kernel", "--memory", "--caches", "--kmem", "--big-endian", "--maps-last", "--unknown-record", "--trace", "--no-build-id", "--defer"):
        parser.add_argument(flag, action="store_true")
    parser.add_argument("object")
    parser.add_argument("samples", nargs="+")
    options = parser.parse_args()

    writer, mode = Writer(options), 1 if options.kernel else 2
    writer.sideband(3, 0, writer.pack("II", PID, PID) + options.comm.encode() + b"\0")
    addresses = writer.addresses = (map_kernel if options.kernel else map_program)(writer, options)
    if options.unknown_record:
        writer.data.append(writer.record(200, 0, b"from a future perf"))
    if options.trace:
        writer.data.append(writer.record(71, 0, bytes(40)))
    for number in (1, 2) * bool(writer.context & CGROUP):
        writer.sideband(19, 0, writer.pack("Q", number) + b"/service%d\0" % number)
    if options.lost:
        writer.sideband(13, 0, writer.pack("Q", options.lost))
    if options.throttle:
        writer.sideband(5, 0, writer.pack("3Q", 1, options.throttle, options.throttle))
    maps = len(writer.data)
    for number, text in enumerate(options.samples * options.repeat):
        text, *keys = text.split(",")
        name, offset, count, kind = re.fullmatch(r"(.+?)\+(\w+)(?:\*(\d+))?(?::(.*))?", text).groups("")
        time, keys = 10**9 + options.step * number, dict(key.split("=") for key in keys)
        writer.data.append(writer.sample(mode, addresses[name] + int(offset, 0), kind, time, keys) * int(count or 1))
    for chain in writer.deferred:
        writer.sideband(22, mode, chain)
    if options.maps_last:
        writer.data = writer.data[maps:] + writer.data[:maps]
    names = ["mem-loads", "mem-stores"] if options.memory else ["cpu-clock" if options.event == "timer" else "cycles:pp"]
    names[0] = options.name or names[0]
    writer.write(names + [options.beside] * bool(options.beside) + ["kmem:" + name for name in KMEM] * options.kmem, mode)


main()
