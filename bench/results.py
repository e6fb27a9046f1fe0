"""Runs respawnlab-bench, and reads what it wrote."""

import json
import statistics
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Ratio:
    median: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.median:.2f}x ({self.low:.2f}-{self.high:.2f})"


class Results:
    """The repetitions of each benchmark, by its name JOB/WAY/SIZE."""

    def __init__(self, path: Path) -> None:
        report = json.loads(path.read_text())
        self.context: dict[str, Any] = report["context"]
        self.runs: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for run in sorted(report["benchmarks"], key=lambda run: int(run["family_index"])):
            if run["run_type"] == "iteration":
                self.runs[run["name"]].append(run)

    def values(self, name: str, key: str = "cpu_time") -> list[float]:
        return [run[key] for run in self.runs[name]]

    def median(self, name: str, key: str = "cpu_time") -> float:
        return statistics.median(self.values(name, key))

    def ratio(self, over: str, under: str) -> Ratio:
        """Of the times, with the middle half of all pairs of repetitions as its spread."""
        pairs = sorted(a / b for a in self.values(over) for b in self.values(under))
        quarter = len(pairs) // 4
        return Ratio(statistics.median(pairs), pairs[quarter], pairs[-1 - quarter])


def measure(program: Path, pattern: str, repetitions: int, seconds: float, out: Path) -> Results:
    command = [
        str(program),
        f"--benchmark_filter={pattern}",
        f"--benchmark_repetitions={repetitions}",
        f"--benchmark_min_time={seconds}",
        "--benchmark_enable_random_interleaving=true",
        f"--benchmark_out={out}.part",
    ]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode != 0:
        cause = run.stderr.partition("respawnlab-bench: ")[2].strip()
        raise RuntimeError(cause or f"{program} failed")
    return Results(Path(f"{out}.part").replace(out))


def duration(nanoseconds: float) -> str:
    for unit, size in (("ms", 1e6), ("us", 1e3)):
        if nanoseconds >= size:
            return f"{nanoseconds / size:.3g} {unit}"
    return f"{nanoseconds:.3g} ns"


def table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows]
    lines.insert(1, "|" + "|".join("-" * (width + 2) for width in widths) + "|")
    return "\n".join(lines)
