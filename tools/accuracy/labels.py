"""Builds a program so that the compiler says which field each instruction means.

gcc's labels come from assembler.py. clang's IR has alias metadata with the struct and offset of each
access; giving each access a line number of its own carries that to the instructions. Neither changes the code.
"""
import re
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

Labels = dict[int, str]  # from an instruction's address to a field, as `a` or `a.b`

ASSEMBLER = Path(__file__).resolve().with_name("assembler.py")
LINK = ["-nostartfiles", "-Wl,--unresolved-symbols=ignore-all,--export-dynamic,-e,0"]
FIRST_LINE = 1_000_000
MEMORY_OPERAND = re.compile(r"\(%(?!rip)|\(,%|\[(x\d|sp)|\(%rip\)|\(r\d+\)")


def output_of(*command: str) -> str:
    return subprocess.check_output(command, text=True, errors="replace")


def tool_of(compiler: str, name: str) -> str:
    return output_of(compiler, f"-print-prog-name={name}").strip()


def labelling_flags(compiler: str, folder: Path) -> list[str]:
    """Puts an `as` in the folder, and gives the flags with which gcc uses it."""
    real = shutil.which(tool_of(compiler, "as")) or "as"
    wrapper = folder / "as"
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-S", str(ASSEMBLER), real])} "$@"\n')
    wrapper.chmod(0o755)
    return ["-dP", f"-B{folder}/"]


def take_labels(compiler: str, linked: Path, program: Path) -> Labels:
    """Writes the program without the section that holds them."""
    table = program.with_name("meant")
    if " .meant " not in output_of("readelf", "-SW", str(linked)):
        return {}
    output_of(tool_of(compiler, "objcopy"), f"--dump-section=.meant={table}", "--remove-section=.meant", str(linked), str(program))
    return {int.from_bytes(m[1], "little"): m[2].decode() for m in re.finditer(rb"(?s)(.{8})([\w.]+)\0", table.read_bytes())}


def build_with_gcc(compiler: str, flags: list[str], sources: list[str], program: Path) -> Labels:
    linked = program.with_name("linked")
    subprocess.run([compiler, "-g", "-w", *labelling_flags(compiler, program.parent), *flags, *sources, *LINK, "-o", str(linked)], check=True)
    return take_labels(compiler, linked, program)


class Metadata:
    """The numbered nodes of one file of LLVM IR."""

    def __init__(self, text: str) -> None:
        self.nodes = dict(re.findall(r"^(!\d+) = (?:distinct )?(.*)", text, re.M))
        self.structs: dict[str, list[str]] = defaultdict(list)
        for node, body in self.nodes.items():
            if "DW_TAG_structure_type" in body or "DW_TAG_class_type" in body:
                if self.get(node, "elements"):
                    self.structs[(self.get(node, "identifier") or self.get(node, "name")).strip('"')].append(node)

    def get(self, node: str, key: str) -> str:
        found = re.search(rf'[( ]{key}: ("[^"]*"|[^,)]*)', self.nodes.get(node, ""))
        return found[1] if found else ""

    def innermost_field(self, node: str, bit: int) -> str:
        while "DIDerivedType" in self.nodes.get(node, "") and "pointer_type" not in self.nodes[node]:
            node = self.get(node, "baseType")
        if "DW_TAG_union_type" in self.nodes.get(node, ""):
            return ""
        for member in re.findall(r"!\d+", self.nodes.get(self.get(node, "elements"), "")):
            start = int(self.get(member, "offset") or 0)
            if "DW_TAG_member" in self.nodes[member] and start <= bit < start + int(self.get(member, "size") or 0):
                return self.innermost_field(self.get(member, "baseType"), bit - start) or self.get(member, "name").strip('"')
        return ""

    def field_of(self, tag: str) -> str:
        access = re.match(r"!\{(!\d+), (!\d+), i64 (\d+)", self.nodes[tag])
        name = re.match(r'!\{!"([^"]+)"', self.nodes[access[1]]) if access and access[1] != access[2] else None
        structs = self.structs[name[1]] if name else []
        return self.innermost_field(structs[0], int(access[3]) * 8) if access and len(structs) == 1 else ""


def number_accesses(path: Path, fields: list[str]) -> None:
    text = path.read_text()
    metadata = Metadata(text)
    added: list[str] = []

    def relocate(access: re.Match[str]) -> str:
        field = metadata.field_of(access[3])
        if not field:
            return access[0]
        node = f"!{10 * FIRST_LINE + len(fields)}"
        added.append(node + " = " + re.sub(r"line: \d+", f"line: {FIRST_LINE + len(fields)}", metadata.nodes[access[2]]))
        fields.append(field)
        return f"{access[1]}{node}, !tbaa {access[3]}"

    text = re.sub(r"(?m)^(  (?:store |\S+ = load ).*!dbg )(!\d+), !tbaa (!\d+)", relocate, text)
    path.write_text("\n".join([text, *added]))


def build_with_clang(compiler: str, flags: list[str], sources: list[str], program: Path) -> Labels:
    fields: list[str] = []
    files = [program.with_name(f"{i}.ll") for i in range(len(sources))]
    for source, file in zip(sources, files):
        subprocess.run([compiler, "-g", "-w", *flags, "-S", "-emit-llvm", source, "-o", str(file)], check=True)
        number_accesses(file, fields)
    subprocess.run([compiler, "-g", "-w", *flags, "-Xclang", "-disable-llvm-passes", *map(str, files), *LINK, "-o", str(program)], check=True)
    found: dict[int, list[int]] = defaultdict(list)
    line = 0
    for text in output_of("objdump", "-dl", "--no-show-raw-insn", str(program)).splitlines():
        if place := re.match(r"\S.*:(\d+|\?)( \(disc.*)?$", text):
            line = int(place[1].replace("?", "0"))
        elif line >= FIRST_LINE and (code := re.match(r" *(\w+):\t(?!lea|nop|cs |data16|ldp|stp)(.*)", text)) and MEMORY_OPERAND.search(code[2]):
            found[line].append(int(code[1], 16))
    # A reload or a spill takes its neighbour's line, and then it is not clear which is the access.
    return {addresses[0]: fields[line - FIRST_LINE] for line, addresses in found.items() if len(addresses) == 1}
