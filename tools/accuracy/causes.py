"""Holds the causes that a recording gets against callgrind's simulation of the caches.

An instruction's time comes from the samples, and its runs and misses from the simulation. A miss of the last cache is
given SLOW_MISS nanoseconds, and one of the first FAST_MISS. Only the program's own instructions count.
"""
import argparse
import json
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

SLOW_MISS, FAST_MISS = 100, 5
SLOW_RUN = 10  # nanoseconds
BLAMING = {"cache miss", "TLB miss", "bandwidth", "set conflict"}


@dataclass
class Simulated:
    runs: int = 0
    first_misses: int = 0
    last_misses: int = 0

    def cannot_wait(self, time: int) -> bool:
        """Its misses explain under a quarter of its time, even if none overlaps another."""
        return 4 * (SLOW_MISS * self.last_misses + FAST_MISS * self.first_misses) < time

    def must_wait(self, time: int) -> bool:
        """It is slow, and its misses explain all of that."""
        return self.runs > 0 and SLOW_RUN * self.runs <= time <= SLOW_MISS * self.last_misses


def second_cache_size() -> int:
    """Callgrind takes only a power of two."""
    size = int(subprocess.check_output(["getconf", "LEVEL2_CACHE_SIZE"], text=True).strip() or 0) or 1 << 20
    return 1 << size.bit_length() - 1


def read_profile(text: str, program: Path, found: dict[int, Simulated]) -> None:
    events: list[str] = []
    current, previous = "", ""
    for line in text.splitlines():
        if line.startswith("events:"):
            events = line.split()[1:]
        elif line.startswith("ob="):
            current = line[len("ob="):]
        # The line after `calls=` has the costs of the whole callee.
        elif line.startswith("0x") and current == str(program) and not previous.startswith("calls="):
            address, *numbers = line.split()
            costs = Counter(dict(zip(events, map(int, numbers))))
            one = found.setdefault(int(address, 16), Simulated())
            one.runs += costs["Ir"]
            one.first_misses += costs["D1mr"] + costs["D1mw"]
            one.last_misses += costs["DLmr"] + costs["DLmw"]
        previous = line


def simulate(program: Path, command: str, folder: Path) -> dict[int, Simulated]:
    subprocess.run(["valgrind", "--quiet", "--tool=callgrind", "--cache-sim=yes", "--D1=32768,8,64",
                    f"--LL={second_cache_size()},8,64", "--trace-children=yes", "--dump-instr=yes", "--dump-line=no",
                    "--compress-pos=no", "--compress-strings=no", "--skip-plt=no",
                    f"--callgrind-out-file={folder}/callgrind.%p", "sh", "-c", command],
                   check=True, stdout=subprocess.DEVNULL)
    found: dict[int, Simulated] = {}
    for path in folder.glob("callgrind.*"):
        read_profile(path.read_text(errors="replace"), program, found)
    return found


def sample(perf: str, program: Path, command: str, folder: Path) -> tuple[Counter[int], Counter[int]]:
    """The nanoseconds at each address, and those of them that are blamed on the caches."""
    data = str(folder / "perf.data")
    subprocess.run([perf, "record", "-q", "-N", "-e", "cpu-clock", "-o", data, "--", "sh", "-c", command],
                   check=True, stdout=subprocess.DEVNULL)
    report = json.loads(subprocess.check_output([perf, "report", "-q", "--json", "-i", data, "-s", "symoff,cause"]))
    times: Counter[int] = Counter()
    blamed: Counter[int] = Counter()
    for row in report["groups"][0]["rows"]:
        if row["instruction"].get("object") == str(program):
            address = int(row["instruction"]["address"], 16)
            times[address] += row["period"][0]
            blamed[address] += row["period"][0] * (row["cause"] in BLAMING)
    return times, blamed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--perf", required=True)
    parser.add_argument("--most-false", type=float, default=3)
    parser.add_argument("--least-found", type=float, default=90)
    parser.add_argument("program", type=Path)
    parser.add_argument("command", help="a line for the shell that runs the program, always in the same way")
    options = parser.parse_args()
    program = options.program.resolve()
    with tempfile.TemporaryDirectory() as name:
        times, blamed = sample(options.perf, program, options.command, Path(name))
        if not times:
            raise SystemExit(f"no sample is in {program}")
        simulated = simulate(program, options.command, Path(name))
    idle = [at for at, time in times.items() if simulated.get(at, Simulated()).cannot_wait(time)]
    waiting = [at for at, time in times.items() if simulated.get(at, Simulated()).must_wait(time)]
    waited = sum(times[at] for at in waiting)
    false = 100 * sum(blamed[at] for at in idle) / times.total()
    found = 100 * sum(blamed[at] for at in waiting) / waited if waited else 100
    print(f"Of the samples, {100 * sum(times[at] for at in idle) / times.total():.1f}% cannot wait for the caches, "
          f"and {100 * waited / times.total():.1f}% must.")
    print(f"False: {false:.1f}% of all samples. Found: {found:.1f}% of those that must wait.")
    if false > options.most_false or found < options.least_found:
        raise SystemExit(f"that is not within {options.most_false}% and {options.least_found}%")


main()
