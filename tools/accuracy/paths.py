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
Objects = list[tuple[int, int, str]]


def true_path(objects: Objects, address: int) -> str:
    _, end, path = objects[bisect.bisect_right(objects, (address, sys.maxsize, "")) - 1]
    return path if objects[0][0] <= address < end else "(no object)"


def grade(path: str, truth: str) -> str:
    names = path.replace("struct ", "").split(" or ")
    if not GENERATED.match(names[0]):
        return "unnamed"
    is_right = any(name == truth or name + "[]" == truth and name.startswith("table_") or
                   name.endswith(".*") and truth.startswith(name[:-1]) for name in names)
    return "wrong" if not is_right else "right" if len(names) == 1 else "one of several"


def measure(perf: str, build: str, seed: int, rounds: int, shows_faults: bool) -> collections.Counter[str]:
    is_cxx = "++" in build
    counts: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        source, program, data = Path(folder, "generated.cc" if is_cxx else "generated.c"), f"{folder}/program", f"{folder}/perf.data"
        source.write_text(Generator(seed, is_cxx).source())
        subprocess.run([*shlex.split(build), "-g", "-w", "-o", program, str(source)], check=True)
        told = subprocess.check_output([perf, "record", "-q", "-N", "-F", "10000", "-o", data, "--", program, str(rounds)], text=True)
        report = subprocess.check_output([perf, "report", "-q", "-i", data, "--no-cache", "--json", "-d", "program,libc.so.6", "-s", "sym,path,symbol_daddr"])
    objects = sorted((int(start), int(end), path) for start, end, path in map(str.split, told.splitlines()))
    faults: collections.Counter[str] = collections.Counter()
    for row in json.loads(report)["groups"][0]["rows"]:
        address = int((row["data_address"] or {}).get("address") or "0", 16)
        truth = true_path(objects, address)
        verdict = grade(row["path"], truth)
        if address and (truth != "(no object)" or verdict != "unnamed"):
            counts[verdict] += row["samples"][0]
        if address and verdict == "wrong":
            faults[f"{row['function']}: {row['path']}, which is {truth}"] += row["samples"][0]
    for fault, samples in faults.most_common() if shows_faults else []:
        print(f"seed {seed}: {samples} in {fault}")
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--perf", required=True)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=20000, help="how long each program runs")
    parser.add_argument("--most-wrong", type=float, default=0.5, help="fail above this percentage of the named samples")
    parser.add_argument("--list", action="store_true", help="print each wrong path")
    parser.add_argument("builds", nargs="+", help="a compiler and its flags")
    options = parser.parse_args()
    status = 0
    for build in options.builds:
        counts: collections.Counter[str] = collections.Counter()
        for seed in range(options.first_seed, options.first_seed + options.seeds):
            counts += measure(options.perf, build, seed, options.rounds, options.list)
        named = counts.total() - counts["unnamed"]
        print(f"{build}: {counts.total()} samples on its objects, {100 * named / max(counts.total(), 1):.1f}% named. Of those:",
              ", ".join(f"{100 * counts[verdict] / max(named, 1):.2f}% {verdict}" for verdict in ("right", "one of several", "wrong")))
        status |= not named or 100 * counts["wrong"] > options.most_wrong * named
    return status


if __name__ == "__main__":
    sys.exit(main())
