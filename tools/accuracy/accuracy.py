"""Grades data-type profilers against what the compiler meant. Documentation/measurements.txt has the method."""
import argparse
import bisect
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from labels import Labels, build_with_clang, build_with_gcc, output_of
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


def ask(perf: str, *arguments: str) -> str:
    return subprocess.run([perf, *arguments, "--stdio"], capture_output=True, text=True, errors="replace", check=True).stdout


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


def read_rules(perf: str, recording: str) -> dict[str, list[str]]:
    """The rules behind each answer. Upstream perf has no such key."""
    try:
        report = ask(perf, "report", "-i", recording, "--no-demangle", "-s", "symoff,rules", "-t", ";", "-w", "10,300,900")
    except subprocess.CalledProcessError:
        return {}
    return {place: re.findall(r"[a-z-]+", names) for place, names in re.findall(r"; *\[\.\] (\S+) *; *([a-z][a-z,-]*) *$", report, re.M)}


def measure(perf: str, recording: str, fields: dict[str, str], listed: str) -> str:
    report = ask(perf, "report", "-i", recording, "--no-demangle", "-s", "symoff,typeoff", "-t", ";", "-w", "10,300,900")
    answers = dict(re.findall(r"; *\[\.\] (\S+) *;(.*?) *$", report, re.M))
    layouts = read_layouts(ask(perf, "annotate", "-i", recording, "--data-type"))
    rules = read_rules(perf, recording)
    counts: Counter[str] = Counter()
    by_rule: dict[str, Counter[str]] = defaultdict(Counter)
    for place, field in fields.items():
        verdict = grade(answers.get(place, ""), field, layouts)
        counts[verdict] += 1
        for rule in rules.get(place, []):
            by_rule[rule][verdict] += 1
        if verdict == listed:
            print(f"{place}: {field} was meant, not {answers.get(place)}")
    totals = "  ".join(f"{name} {100 * counts[name] / len(fields):5.2f}" for name in GRADES)
    rows = [f"    by {rule:16} {sum(grades.values()):6} answers {grades['wrong']:5} wrong" for rule, grades in sorted(by_rule.items())]
    return "\n".join([f"{totals}  {Path(perf).name}", *rows])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", required=True, help="a compiler and its flags")
    parser.add_argument("--label", default="", help="what to call the build")
    parser.add_argument("--perf", action="append", required=True, help="a program to grade; may be repeated")
    parser.add_argument("--list", choices=GRADES, default="", help="print the answers of one grade")
    parser.add_argument("--package", help="a Debian source package, in place of the sources")
    parser.add_argument("--cache", type=Path, default=Path("packages"), help="where packages are unpacked")
    parser.add_argument("sources", nargs="*")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        program, recording, places = Path(folder, "program"), f"{folder}/perf.data", Path(folder, "places")
        compiler, *flags = shlex.split(options.build)
        if options.package:
            options.sources, needed = pick(fetch(options.package, options.cache), compiler, flags)
            flags += needed
        if not options.sources:
            print(f"{options.label}: there is no source that compiles; the package may need its build dependencies", file=sys.stderr)
            return 1
        builder = build_with_clang if "clang" in compiler else build_with_gcc
        fields = by_symbol(builder(compiler, flags, options.sources, program), program)
        if not fields:
            print(f"{options.label}: the compiler labelled no access; clang needs -O1 or more", file=sys.stderr)
            return 1
        places.write_text("\n".join(fields))
        output_of(sys.executable, str(SYNTHESIZE), "--output", recording, str(program), f"@{places}")
        for perf in options.perf:
            print(f"{options.label:40} {len(fields):6} accesses  {measure(perf, recording, fields, options.list)}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
