#!/usr/bin/env python3
"""Has `respawnlab verify` judge every specimen of catalogue.toml, and fails on a wrong verdict."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
CATALOGUE = tomllib.loads((HERE / "catalogue.toml").read_text())
SPECIMENS: dict[str, Any] = CATALOGUE["specimen"]


def source_of(name: str) -> str:
    specimen = SPECIMENS[name]
    edits = [edit for patch in specimen.get("patches", []) for edit in CATALOGUE["patch"][patch]]
    source = (HERE / "unfixed.c").read_text()
    for old, new in edits + specimen.get("edits", []):
        if old not in source:
            raise SystemExit(f"{name}: {old!r} is not in the source")
        source = source.replace(old, new)
    return source


def fault_in(specimen: dict[str, Any], code: int, broken: dict[str, Any]) -> str | None:
    if "breaks" not in specimen:
        if code != 0 or set(broken) != set(specimen.get("may_break", [])):
            return f"a right fix got exit code {code} and breaks {sorted(broken)}"
    elif code != 1 or specimen["breaks"] not in broken:
        return f"{specimen['breaks']} was missed: exit code {code}, found {sorted(broken)}"
    elif specimen.get("says", "") not in broken[specimen["breaks"]]["happened"]:
        return f"the report says: {broken[specimen['breaks']]['happened']}"
    return None


def fault_in_proof(invariant: str, command: str) -> str | None:
    replay = subprocess.run(command + " --json", shell=True, capture_output=True, text=True)
    violations = json.loads(replay.stdout)["violations"] if replay.stdout else []
    if invariant in [violation["invariant"] for violation in violations]:
        return None
    return f"the counterexample does not replay: {command}\n{replay.stderr}"


def judge(program: str, folder: Path, name: str, seed: int) -> bool:
    path = folder / f"{name}-{seed}.c"
    path.write_text(source_of(name))
    start = time.monotonic()
    command = [program, "verify", "--candidate", str(path), "--seed", str(seed), "--json"]
    run = subprocess.run(command, capture_output=True, text=True)
    seconds = time.monotonic() - start
    if not run.stdout:
        print(f"FAIL {name}, seed {seed}: {run.stderr}", flush=True)
        return False
    invariants = json.loads(run.stdout)["subjects"][0]["invariants"]
    broken = {key: entry for key, entry in invariants.items() if entry["holds"] is False}
    specimen = SPECIMENS[name]
    fault = fault_in(specimen, run.returncode, broken)
    verdict = "right"
    if fault is None and "breaks" in specimen:
        found = broken[specimen["breaks"]]
        fault = fault_in_proof(specimen["breaks"], found["replay"])
        lines = len(found["counterexample"].splitlines())
        verdict = f"breaks {specimen['breaks']} in {lines} lines"
    mark = "FAIL" if fault else "ok  "
    print(f"{mark} {name}, seed {seed}, {seconds:.1f} s: {fault or verdict}", flush=True)
    return fault is None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="by default, every specimen")
    parser.add_argument("--program", default="build/release/respawnlab")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--print", action="store_true", help="print the sources instead")
    options = parser.parse_args()
    names = options.names or list(SPECIMENS)
    if unknown := set(names) - set(SPECIMENS):
        parser.error(f"no specimen {', '.join(sorted(unknown))}")
    if options.print:
        print("\n".join(map(source_of, names)))
        return 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [
            pool.submit(judge, options.program, Path(folder), name, seed)
            for seed in options.seeds
            for name in names
        ]
        results = [job.result() for job in jobs]
    print(f"specimens: {results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
