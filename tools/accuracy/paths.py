#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Record generated programs whose objects have known addresses, and hold each sample's path against its address."""
import argparse
import bisect
import collections
import json
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from programs import Generator

# Paths of the C library's own data are not judged.
GENERATED = re.compile(r"S\d+\.|table_|top\b|Array<")
Ranges = list[tuple[int, int]]


class Memory:
    """What a generated program told of its objects."""

    def __init__(self, told: str) -> None:
        self.named: dict[str, Ranges] = collections.defaultdict(list)
        self.targets: dict[int, tuple[int, int]] = {}
        for start, end, what in map(str.split, told.splitlines()):
            if what.isdigit():
                self.targets[int(what)] = int(start), int(end)
            else:
                self.named[what].append((int(start), int(end)))
        self.leaves = sorted((start, end, path) for path, ranges in self.named.items() if not path.endswith("*") for start, end in ranges)

    def best_path(self, address: int) -> str:
        start, end, path = self.leaves[bisect.bisect_right(self.leaves, (address, sys.maxsize, "")) - 1]
        return path if start <= address < end else "(no object)"

    def ranges_of(self, path: str) -> Ranges:
        if path in self.named:
            return self.named[path]
        if not path.endswith("[]"):
            outer, _, member = path.rpartition(".")
            holders = self.ranges_of(outer) if outer else []
            return [(at, after) for at, after, name in self.leaves
                    if name.removesuffix("[]").endswith(f".{member}") and any(start <= at < end for start, end in holders)]
        holders = self.ranges_of(path.removesuffix("[]"))
        # The elements of an array are where it is.
        return [target for at, target in self.targets.items() if any(start <= at < end for start, end in holders)] or holders

    def grade(self, path: str, address: int) -> str:
        names = path.replace("struct ", "").split(" or ")
        if not GENERATED.match(names[0]):
            return "unnamed"
        if self.best_path(address) in names:
            return "right" if len(names) == 1 else "one of several"
        return "vague" if any(start <= address < end for name in names for start, end in self.ranges_of(name)) else "wrong"


def measure(perf: str, build: str, seed: int, rounds: int, listed: str) -> collections.Counter[str]:
    is_cxx = "++" in build
    counts: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        source, program, data = Path(folder, "generated.cc" if is_cxx else "generated.c"), f"{folder}/program", f"{folder}/perf.data"
        source.write_text(Generator(seed, is_cxx).source())
        subprocess.run([*shlex.split(build), "-g", "-w", "-o", program, str(source)], check=True)
        told = subprocess.check_output([perf, "record", "-q", "-N", "-F", "10000", "-o", data, "--", program, str(rounds)], text=True)
        report = subprocess.check_output([perf, "report", "-q", "-i", data, "--no-cache", "--json", "-d", "program,libc.so.6", "-s", "sym,path,symbol_daddr"])
    memory = Memory(told)
    globals_at = {path.removesuffix("[]"): start for start, _, path in memory.leaves}
    faults: collections.Counter[str] = collections.Counter()
    for row in json.loads(report)["groups"][0]["rows"]:
        place = re.fullmatch(r"\[.\] (?:0x([0-9a-f]{16})|(.*)\+0x[0-9a-f]+)", row["symbol_daddr"])
        address = 0 if not place else int(place[1], 16) if place[1] else globals_at.get(place[2], 0)
        truth, verdict = memory.best_path(address), memory.grade(row["path"], address)
        if address and (truth != "(no object)" or verdict != "unnamed"):
            counts[verdict] += row["samples"][0]
        if address and verdict == listed:
            faults[f"{row['symbol']}: {row['path']}, which is {truth}"] += row["samples"][0]
    for fault, samples in faults.most_common():
        print(f"seed {seed}: {samples} in {fault}")
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--perf", required=True)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=40000, help="how long each program runs")
    parser.add_argument("--most-wrong", type=float, default=0.5, help="fail above this percentage of the named samples")
    parser.add_argument("--list", default="", help="print the paths of this grade, such as wrong")
    parser.add_argument("builds", nargs="+", help="a compiler and its flags")
    options = parser.parse_args()
    status = 0
    for build in options.builds:
        counts: collections.Counter[str] = collections.Counter()
        for seed in range(options.first_seed, options.first_seed + options.seeds):
            counts += measure(options.perf, build, seed, options.rounds, options.list)
        named = counts.total() - counts["unnamed"]
        print(f"{build}: {counts.total()} samples on its objects, {100 * named / max(counts.total(), 1):.1f}% named. Of those:",
              ", ".join(f"{100 * counts[verdict] / max(named, 1):.2f}% {verdict}" for verdict in ("right", "one of several", "vague", "wrong")))
        status |= not named or 100 * counts["wrong"] > options.most_wrong * named
    return status


if __name__ == "__main__":
    sys.exit(main())
