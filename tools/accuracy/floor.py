"""Holds counts of answers against the bounds in a file, such as floor.txt."""
import re
from collections import Counter
from pathlib import Path

ALL = "all"
Scores = dict[str, Counter[str]]  # the grades of all answers, and of those that rest on each rule


def find_faults(floor: Path, build: str, scores: Scores) -> list[str]:
    faults = []
    has_total = False
    for number, line in enumerate(floor.read_text().splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        bounds = re.fullmatch(r"(\S+)\s+(\S+)\s+(\d+)\s+(\d+)\s*", line)
        if not bounds:
            faults.append(f"{floor}:{number}: this is not a build, a rule and two numbers")
        elif bounds[1] == build:
            row, grades = bounds[2], scores.get(bounds[2], Counter())
            has_total |= row == ALL
            if grades["right"] < int(bounds[3]):
                faults.append(f"{floor}:{number}: {build}, {row}: {grades['right']} right, fewer than {bounds[3]}")
            if grades["wrong"] > int(bounds[4]):
                faults.append(f"{floor}:{number}: {build}, {row}: {grades['wrong']} wrong, more than {bounds[4]}")
    return faults if has_total else [*faults, f"{floor}: there is no row '{build} {ALL}'"]
