"""Stands in for the assembler under `gcc -dP`, and notes which field each instruction means.

-dP prints each instruction's RTL as a comment, and the RTL names the field behind a memory operand:
`[4 L_5(D)->top+0 S8 A64]`. Each such address and name goes to the section .meant. The code stays as it is.
"""
import os
import re
import subprocess
import sys
from collections.abc import Iterator

RTL_START = re.compile(r"(#|//) ?\((call_|jump_)?insn")
MEMORY_END = re.compile(r"\+(\d+) S\d+ A\d+( AS\d+)?\]")
BRACKETS = re.compile(r"\[[^][]*\]|<[^<>]*>|\([^()]*\)|\{[^{}]*\}")


def memory_operands(rtl: str) -> Iterator[tuple[str, int]]:
    """Each one's source expression, and the offset from that."""
    for end in MEMORY_END.finditer(rtl):
        depth, start = 1, end.start()
        while depth and start:
            start -= 1
            depth += {"]": 1, "[": -1}.get(rtl[start], 0)
        yield rtl[start + 1 : end.start()].partition(" ")[2], int(end[1])


def field_path(expression: str) -> str:
    """`p_3->a[i].b` gives `a.b`. Indices and unnamed members are left out."""
    if re.search(r"BIT_FIELD_REF|_EXPR|D\.\d+$", expression):
        return ""
    text = re.sub(r"\.D\.\d+", "", expression.replace("->", "."))
    while (shorter := BRACKETS.sub("", text)) != text:
        text = shorter
    text = re.sub(r"\.\d\w*", "", re.sub(r"_vptr\.\w+", "_vptr", text))
    return ".".join(re.findall(r"\.([A-Za-z_]\w*)", text))


def only_field(rtl: str) -> str:
    pattern = re.split(r" \d+ \{[*\w]+\}\s", rtl)[0]  # what follows are notes
    operands = set(memory_operands(pattern))
    if len(operands) != 1 or "asm_operands" in pattern:
        return ""
    expression, offset = operands.pop()
    return "" if offset else field_path(expression)


def label(lines: list[str]) -> Iterator[str]:
    rtl = ""
    for number, line in enumerate(lines):
        text = line.strip()
        if RTL_START.match(text):
            rtl = line
        elif text.startswith(("#", "//")):
            rtl = rtl and rtl + line
        elif rtl and text and text[0] != "." and not text.endswith(":"):
            is_whole = re.search(r"\[c=\d+", text)  # else the RTL covers several instructions
            if is_whole and (path := only_field(rtl)):
                yield f'.Lmeant{number}:\n.pushsection .meant,"?"\n.quad .Lmeant{number}\n.asciz "{path}"\n.popsection\n'
            rtl = ""
        yield line


def main(command: list[str]) -> int:
    """The command is the real assembler's."""
    if not (command[-1].endswith(".s") and os.path.isfile(command[-1])):
        return subprocess.call(command)
    with open(command[-1], encoding="latin-1") as source:
        text = "".join(label(source.readlines()))
    return subprocess.run(command[:-1], input=text.encode("latin-1")).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
