"""Grades data-type profilers against what the compiler meant. Documentation/measurements.txt has the method."""
import argparse
import bisect
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from floor import ALL, Scores, find_faults
from kernel import build_kernel
from labels import Labels, build_with_clang, build_with_gcc, output_of, tool_of
from package import fetch, pick

SYNTHESIZE = Path(__file__).resolve().parents[2] / "tests/workloads/synthesize.py"
GRADES = ("right", "vague", "missed", "wrong")
Member = tuple[int, int, str, str]  # offset, size, type, name


def by_symbol(labels: Labels, program: Path) -> dict[str, str]:
    """Keys labels as `symbol+offset`, in functions whose name and address are theirs alone."""
    rows = [row for row in map(str.split, output_of("nm", "-nS", str(program)).splitlines()) if len(row) == 4 and row[2] in "tTW"]
    starts = [int(row[0], 16) for row in rows]
    uses = Counter(word for row in rows for word in (row[0], row[3]))
    named = {}
    for address, field in labels.items():
        start, size, _, name = rows[bisect.bisect(starts, address) - 1]
        if 0 <= address - int(start, 16) < int(size, 16) and uses[start] == uses[name] == 1:
            named[f"{name}+{address - int(start, 16):#x}"] = field
    return named


def ask(command: list[str], *arguments: str) -> str:
    """The command is a perf, and the options that name its input."""
    return subprocess.run([command[0], *arguments, *command[1:], "--stdio"], capture_output=True, text=True, errors="replace", check=True).stdout


def read_layouts(text: str) -> dict[str, list[Member]]:
    layouts: dict[str, list[Member]] = defaultdict(list)
    name = ""
    for line in text.splitlines():
        if heading := re.match(r"Annotate type: '(.*)' in ", line):
            name = heading[1]
        elif member := re.match(r" +[\d.]+ +(\w+) +(\w+)      +(.*)\t(\w*)", line):
            layouts[name].append((int(member[1], 0), int(member[2], 0), member[3], member[4]))
    return layouts


def grade(answer: str, field: str, layouts: dict[str, list[Member]]) -> str:
    parts = re.match(r"([^(].*?) \+(\w+) \((.*)\)$", answer)
    if not parts:
        return "missed"
    offset = int(parts[2], 0)
    # A bit-field is read with its neighbours, and a flexible array has no size.
    there = [m for m in layouts[parts[1]] if m[0] <= offset < m[0] + m[1] or m[0] == offset or (m[1] < 4 and abs(m[0] - offset) < 4 and ":" in parts[3])]
    if field in [m[3] for m in there] + re.findall(r"\w+", parts[3]):
        return "right"
    if not offset and any(m[2:] == (parts[1], field) for members in layouts.values() for m in members):
        return "right"  # the field is itself of this type
    return "vague" if parts[3] == "no field" or any(m[2].endswith("[]") and "[]" not in parts[3] for m in there) else "wrong"


def read_column(command: list[str], key: str) -> dict[str, str]:
    report = ask(command, "report", "--no-demangle", "-s", f"symoff,{key}", "-t", ";", "-w", "10,900,900")
    return dict(re.findall(r"; *\[[.k]\] (\S+) *; *(.*?) *$", report, re.M))


def read_rules(command: list[str]) -> dict[str, list[str]]:
    """The rules behind each answer. Upstream perf has no such key."""
    try:
        return {place: names.split(",") for place, names in read_column(command, "rules").items() if re.fullmatch(r"[a-z][a-z,-]*", names)}
    except subprocess.CalledProcessError:
        return {}


def measure(command: list[str], fields: dict[str, str], listed: str) -> Scores:
    answers = read_column(command, "typeoff")
    layouts = read_layouts(ask(command, "annotate", "--data-type"))
    rules = read_rules(command)
    scores: Scores = defaultdict(Counter)
    for place, field in fields.items():
        verdict = grade(answers.get(place, ""), field.rpartition(".")[2], layouts)
        for row in (ALL, *rules.get(place, [])):
            scores[row][verdict] += 1
        if verdict == listed:
            print(f"{place}: {field} was meant, not {answers.get(place)}")
    return scores


def show(label: str, perf: str, scores: Scores) -> None:
    total = scores[ALL].total()
    shares = "  ".join(f"{name} {100 * scores[ALL][name] / total:5.2f}" for name in GRADES)
    print(f"{label:40} {total:6} accesses  {shares}  {Path(perf).name}")
    if len(scores) > 1:
        for row, grades in sorted(scores.items()):
            print(f"    {row:16} {grades.total():6} answers {grades['right']:6} right {grades['wrong']:5} wrong")
    sys.stdout.flush()


def build(options: argparse.Namespace, program: Path) -> Labels:
    compiler, *flags = shlex.split(options.build)
    if options.kernel:
        return build_kernel(compiler, options.kernel, options.cache, program)
    sources = options.sources
    if options.package:
        sources, needed = pick(fetch(options.package, options.cache, options.sha256), compiler, flags)
        flags += needed
    if not sources:
        raise SystemExit(f"{options.label}: there is no source that compiles; the package may need its build dependencies")
    return (build_with_clang if "clang" in compiler else build_with_gcc)(compiler, flags, sources, program)


def replace_dwarf_with_btf(compiler: str, program: Path) -> None:
    types = program.with_name("btf")
    output_of("pahole", f"--btf_encode_detached={types}", str(program))
    output_of(tool_of(compiler, "objcopy"), "--strip-debug", f"--add-section=.BTF={types}", str(program))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", required=True, help="a compiler and its flags")
    parser.add_argument("--label", default="", help="what to call the build")
    parser.add_argument("--perf", action="append", required=True, help="a program to grade; may be repeated")
    parser.add_argument("--list", choices=GRADES, default="", help="print the answers of one grade")
    parser.add_argument("--package", help="a Debian source package, in place of the sources")
    parser.add_argument("--sha256", default="", help="what the package's upstream tarball must have")
    parser.add_argument("--kernel", type=Path, help="a tarball of Linux, in place of the sources")
    parser.add_argument("--btf", action="store_true", help="then grade the first program again, with BTF in place of DWARF")
    parser.add_argument("--cache", type=Path, default=Path("packages"), help="where packages are unpacked")
    parser.add_argument("--floor", type=Path, help="fail if a count is outside this file's bounds for the compiler")
    parser.add_argument("sources", nargs="*")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    compiler = shlex.split(options.build)[0]
    with tempfile.TemporaryDirectory() as folder:
        program, recording, places = Path(folder, "program"), f"{folder}/perf.data", Path(folder, "places")
        fields = by_symbol(build(options, program), program)
        if not fields:
            raise SystemExit(f"{options.label}: the compiler labelled no access; clang needs -O1 or more")
        places.write_text("\n".join(fields))
        is_kernel = bool(options.kernel)
        output_of(sys.executable, str(SYNTHESIZE), "--output", recording, *["--kernel", "--kaslr=0"] * is_kernel, str(program), f"@{places}")

        def judge(perf: str, suffix: str) -> list[str]:
            # The engine must not be graded by what it cached, and both forms of the program have one build ID.
            os.environ["XDG_CACHE_HOME"] = tempfile.mkdtemp(dir=folder)
            scores = measure([perf, "-i", recording, *["-k", str(program)] * is_kernel], fields, options.list)
            show(options.label + suffix, perf, scores)
            return find_faults(options.floor, compiler + suffix, scores) if options.floor else []

        faults = [fault for perf in options.perf for fault in judge(perf, "")]
        if options.btf:
            replace_dwarf_with_btf(compiler, program)
            faults += judge(options.perf[0], "+BTF")
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
