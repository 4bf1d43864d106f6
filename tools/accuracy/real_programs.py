"""Measures on the programs of tools/programs: how much data gets a name, how true the causes are, and what patches and `try` gain."""
import argparse
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import package

RECIPES = Path(__file__).resolve().parent.parent / "programs"


def prepare(name: str, cache: Path, work: Path) -> Path:
    recipe, folder = RECIPES / name, work.resolve() / name
    if not os.access(recipe, os.X_OK):
        raise SystemExit(f"{RECIPES} has no program '{name}'")
    if not (folder / "program").exists():
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(package.fetch(recipe.read_text().splitlines()[1].split()[-1], cache, ""), folder, symlinks=True)
        subprocess.run(recipe, cwd=folder, check=True)
        subprocess.run("./make-it", cwd=folder, check=True)
    return folder


def record(perf: str, folder: Path) -> str:
    data = f"{folder}.data"
    subprocess.run([perf, "record", "-q", "-N", "-o", data, "--", "./run-it"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return data


def measure_names(perf: str, folder: Path) -> str:
    """Of the samples of user code that touch memory, less those on the stack."""
    document = json.loads(subprocess.check_output([perf, "report", "-q", "--json", "-s", "dso", "-c", "program", "-i", data := record(perf, folder)]))
    objects = ",".join(row["dso"] for row in document["groups"][0]["rows"] if not row["dso"].startswith("[kernel"))
    kinds: Counter[str] = Counter()
    for path in json.loads(subprocess.check_output([perf, "summary", "--json", "-c", "program", "-d", objects, "-i", data]))["paths"]:
        kinds["named" if path["kind"] in ("member", "global") else path["kind"]] += path["samples"]
    shown = ("named", "local", "unknown")
    return ", ".join(f"{100 * kinds[kind] / sum(kinds[each] for each in shown):.1f}% {kind}" for kind in shown)


def time_change(folder: Path, diff: str, settings: Path, pairs: int) -> str:
    """Builds a changed copy, and times the two in turns. The interval is about one of 95%."""
    copy = folder.with_suffix(".changed")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(folder, copy, symlinks=True)
    subprocess.run(["patch", "-s", "-p1"], cwd=copy, input=diff, text=True, check=True)
    subprocess.run("./make-it", cwd=copy, check=True)
    ratios, outputs = [], set()
    for _ in range(pairs):
        seconds = {}
        for side in folder, copy:
            start = time.monotonic()
            outputs.add(subprocess.check_output(["sh", "-ac", '. "$0"; ./run-it', settings if side == copy else os.devnull], cwd=side))
            seconds[side] = time.monotonic() - start
        ratios.append(math.log(seconds[copy] / seconds[folder]))
    shutil.rmtree(copy)
    if len(outputs) > 1:
        raise SystemExit(f"{folder.name} prints something else after the change")
    mean, error = statistics.mean(ratios), 2.2 * statistics.stdev(ratios) / math.sqrt(pairs)
    return "{:.1f}% saved ({:.1f} to {:.1f})".format(*(100 - 100 * math.exp(each) for each in (mean, mean + error, mean - error)))


def measure_patch(perf: str, folder: Path, pairs: int) -> str:
    diff = subprocess.check_output([perf, "patch", "-q", "-i", record(perf, folder)], cwd=folder, text=True, stderr=subprocess.DEVNULL)
    edits = f"{diff.count('__builtin_prefetch')} prefetches, huge pages in {diff.count('MADV_HUGEPAGE);')} files"
    return f"{edits}: {time_change(folder, diff, Path(os.devnull), pairs)}" if diff else "no patch"


def measure_try(perf: str, folder: Path, pairs: int, seconds: int) -> str:
    kept = folder.with_suffix(".kept")
    command = [perf, "try", "-q", "--json", f"--time={seconds}", "--build=./make-it", f"--output={kept}", "--", "./run-it"]
    document = json.loads(subprocess.check_output(command, cwd=folder, stdin=subprocess.DEVNULL))
    choice = document.get("choice", {})
    if choice.get("outcome") != "better":
        return "nothing kept"
    names = "; ".join(trial["name"] for trial in document["trials"] if trial.get("is_kept"))
    again = time_change(folder, (kept / "changes.diff").read_text(), kept / "environment", pairs)
    return f"{names}: {choice['percent']:.1f}% ({choice['low']:.1f} to {choice['high']:.1f}); again {again}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--perf", type=lambda path: str(Path(path).resolve()), required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="not below a build folder, whose files get no patch")
    parser.add_argument("--pairs", type=int, default=12)
    parser.add_argument("--time", type=int, default=240)
    parser.add_argument("what", choices=["build", "names", "causes", "patch", "try"])
    parser.add_argument("programs", nargs="+")
    options = parser.parse_args()
    for name in options.programs:
        folder = prepare(name, options.cache, options.work)
        print(f"{name}: ", end="", flush=True)
        if options.what == "causes":
            subprocess.run([sys.executable, "-B", Path(__file__).resolve().with_name("causes.py"), "--perf", options.perf, folder / "program", "./run-it"], cwd=folder, check=True)
        elif options.what == "names":
            print(measure_names(options.perf, folder), flush=True)
        elif options.what == "patch":
            print(measure_patch(options.perf, folder, options.pairs), flush=True)
        elif options.what == "try":
            print(measure_try(options.perf, folder, options.pairs, options.time), flush=True)
        else:
            print(folder, flush=True)


main()
