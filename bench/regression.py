"""Compares core in the working tree with core at another revision."""

import math
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from results import duration, measure, table

ROUNDS = 10
LEAST_SLOWDOWN = 1.10
SIGNIFICANCE = 0.002  # a case; the whole grid then raises a false alarm in 2% of runs at most


def build_revision(root: Path, revision: str) -> Path:
    parse = ["git", "rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"]
    commit = subprocess.run(parse, cwd=root, capture_output=True, text=True).stdout.strip()
    if not commit:
        raise RuntimeError(f"--against: git has no revision {revision!r}")
    tree = root / "build/against" / commit
    tree.mkdir(parents=True, exist_ok=True)
    archive = subprocess.check_output(["git", "archive", commit], cwd=root)
    subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
    subprocess.run([tree / "ci/build", "release", "respawnlab-bench"], check=True)
    return tree / "build/release/respawnlab-bench"


def chance_of(slower: int, rounds: int) -> float:
    """The sign test: how often equal programs would lose this many rounds or more."""
    return sum(math.comb(rounds, k) for k in range(slower, rounds + 1)) / (1 << rounds)


def compare(old: Path, new: Path, pattern: str, out: Path) -> bool:
    """Prints a table, and returns whether any case is significantly slower."""
    times: dict[str, dict[Path, list[float]]] = defaultdict(lambda: {old: [], new: []})
    for number in range(ROUNDS):
        print(f"round {number + 1} of {ROUNDS}", file=sys.stderr)
        # A new process each round, since the layout of memory is part of the noise.
        for program in (old, new) if number % 2 == 0 else (new, old):
            results = measure(program, pattern, 3, 0.02, out / "round.json")
            for name in results.runs:
                times[name][program].append(min(results.values(name)))

    rows = [["Benchmark", "Before", "Now", "Time", "Rounds slower", "Verdict"]]
    for name, both in times.items():
        ratios = [now / before for before, now in zip(both[old], both[new])]
        if not ratios:
            continue  # only one revision has it
        slower = sum(ratio > 1 for ratio in ratios)
        typical = statistics.median(ratios)
        regressed = typical > LEAST_SLOWDOWN and chance_of(slower, ROUNDS) < SIGNIFICANCE
        medians = [duration(statistics.median(both[program])) for program in (old, new)]
        verdict = "SLOWER" if regressed else "ok"
        rows.append([name, *medians, f"{typical:.2f}x", f"{slower} of {ROUNDS}", verdict])
    print(table(rows))
    return any(row[-1] == "SLOWER" for row in rows)
