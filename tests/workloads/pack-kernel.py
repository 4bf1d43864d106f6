"""Writes a kernel to standard output in a form that it is shipped or seen in.

usage: pack-kernel.py bzimage|arm64|zboot|kcore PACKER VMLINUX [MODULE-TEXT]

PACKER is xz, zstd, gzip, lz4 or cat. A kcore has the kernel where synthesize.py's KASLR puts it.
"""
import struct
import subprocess
import sys

KASLR = 0x1E00000
MODULE_BASE = 0xFFFFFFFFC0400000
PACKERS = {"xz": "xz --check=crc32 --x86 --lzma2", "zstd": "zstd", "gzip": "gzip -n", "lz4": "lz4 -l", "cat": "cat"}

form, packer, path, *module = sys.argv[1:]
elf = open(path, "rb").read()


def pack(data):
    return subprocess.run(PACKERS[packer].split(), input=data, capture_output=True, check=True).stdout


def segments():
    table, count = struct.unpack_from("<Q", elf, 32)[0], struct.unpack_from("<H", elf, 56)[0]
    for kind, _, offset, address, _, size in (struct.unpack_from("<IIQQQQ", elf, table + 56 * i) for i in range(count)):
        if kind == 1 and address >> 63:
            yield address, elf[offset:offset + size]


def memory():
    start, image = min(segments())[0], bytearray()
    for address, data in sorted(segments()):
        image += bytes(address - start - len(image)) + data
    return start, image


def bzimage():
    payload = pack(elf) + struct.pack("<I", len(elf)) * (packer != "gzip")
    setup = bytearray(1024)
    setup[0x1F1], setup[0x202:0x206] = 1, b"HdrS"
    struct.pack_into("<II", setup, 0x248, 100, len(payload))
    return setup + bytes(100) + payload + b"signature"


def arm64():
    image = memory()[1]
    image[0x38:0x3C] = b"ARM\x64"
    return pack(image)


def zboot():
    payload = arm64()
    return (b"MZ\0\0zimg" + struct.pack("<II", 64, len(payload))).ljust(64, b"\0") + payload + b"signature"


def kcore():
    start, image = memory()
    parts = [(start + KASLR, image)] + [(MODULE_BASE, open(name, "rb").read()) for name in module]
    head, at = elf[:16] + struct.pack("<H", 4) + elf[18:24] + struct.pack("<QQQI6H", 0, 64, 0, 0, 64, 56, len(parts), 0, 0, 0), 4096
    for address, data in parts:
        head += struct.pack("<II6Q", 1, 7, at, address, 0, len(data), len(data), 1)
        at += len(data)
    return head.ljust(4096, b"\0") + b"".join(data for _, data in parts)


sys.stdout.buffer.write(globals()[form]())
