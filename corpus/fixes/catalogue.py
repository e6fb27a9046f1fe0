#!/usr/bin/env python3
"""Has `verify` or `fuzz` judge the specimens of catalogue.toml, and fails on a wrong verdict."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).parent
CATALOGUE = tomllib.loads((HERE / "catalogue.toml").read_text())
SPECIMENS: dict[str, Any] = CATALOGUE["specimen"]


class Verified(NamedTuple):
    code: int
    broken: dict[str, Any]
    errors: str


@cache
def unfixed(program: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program, "new", f"{folder}/fix.c"], check=True, capture_output=True)
        return Path(folder, "fix.c").read_text()


def files_of(program: str, name: str) -> dict[str, str]:
    specimen = SPECIMENS[name]
    files = {"fix.c": unfixed(program)}
    if "files" in specimen:
        files = {path.name: path.read_text() for path in sorted(HERE.glob(specimen["files"]))}
    edits = [edit for patch in specimen.get("patches", []) for edit in CATALOGUE["patch"][patch]]
    for old, new in edits + specimen.get("edits", []):
        if not any(old in text for text in files.values()):
            raise SystemExit(f"{name}: {old!r} is not in the source")
        files = {file: text.replace(old, new) for file, text in files.items()}
    return files


def run_on(folder: Path, files: dict[str, str], *words: str) -> subprocess.CompletedProcess[str]:
    command = [*words, "--json"]
    for file, text in files.items():
        (folder / file).write_text(text)
        command += ["--candidate", str(folder / file)]
    return subprocess.run(command, capture_output=True, text=True, cwd=folder)


def fuzz(program: str, folder: Path, files: dict[str, str], *options: str) -> Verified:
    run = run_on(folder, files, program, "fuzz", "--jobs=1", *options)
    findings = json.loads(run.stdout)["findings"] if run.returncode in (0, 1) else []
    return Verified(run.returncode, {each["invariant"]: each for each in findings}, run.stderr)


def verify(program: str, folder: Path, files: dict[str, str], *options: str) -> Verified:
    run = run_on(folder, files, program, "verify", *options)
    if run.returncode not in (0, 1):
        return Verified(run.returncode, {}, run.stderr)
    (subject,) = json.loads(run.stdout)["subjects"]
    if run.returncode == 0 and os.uname().machine == "x86_64" and "i386" not in subject["builds"]:
        return Verified(2, {}, "it passes without the build i386")
    broken = {key: entry for key, entry in subject["invariants"].items() if entry["holds"] is False}
    return Verified(run.returncode, broken, run.stderr)


def fault_in(specimen: dict[str, Any], code: int, broken: dict[str, Any]) -> str | None:
    if "breaks" not in specimen:
        if code != 0 or set(broken) != set(specimen.get("may_break", [])):
            return f"a right fix got exit code {code} and breaks {sorted(broken)}"
    elif code != 1 or specimen["breaks"] not in broken:
        return f"{specimen['breaks']} was missed: exit code {code}, found {sorted(broken)}"
    elif specimen.get("says", "") not in broken[specimen["breaks"]]["happened"]:
        return f"the report says: {broken[specimen['breaks']]['happened']}"
    elif specimen.get("build", "sanitised") != broken[specimen["breaks"]]["build"]:
        return f"the report names the build {broken[specimen['breaks']]['build']}"
    return None


def fault_in_proof(invariant: str, command: str, folder: Path) -> str | None:
    replay = subprocess.run(
        command + " --json", shell=True, capture_output=True, text=True, cwd=folder
    )
    violations = json.loads(replay.stdout).get("violations", []) if replay.stdout else []
    if invariant in [violation["invariant"] for violation in violations]:
        return None
    return f"the counterexample does not replay: {command}\n{replay.stderr}"


def judge(options: argparse.Namespace, name: str, seed: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        return judge_in(Path(folder), options, name, seed)


def judge_in(folder: Path, options: argparse.Namespace, name: str, seed: int) -> bool:
    specimen = SPECIMENS[name]
    given = (options.program, folder, files_of(options.program, name), f"--seed={seed}")
    own = specimen.get("options", [])
    start = time.monotonic()
    if options.fuzz:
        code, broken, errors = fuzz(*given, *own, f"--seconds={options.fuzz}")
        specimen = specimen | {"may_break": []}  # it judges only the required invariants
    else:
        code, broken, errors = verify(*given, *own)
    seconds = time.monotonic() - start
    fault = errors if code > 1 else fault_in(specimen, code, broken)
    verdict = "right"
    if fault is None and "breaks" in specimen:
        found = broken[specimen["breaks"]]
        fault = fault_in_proof(specimen["breaks"], found["replay"], folder)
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
    parser.add_argument("--sample", action="store_true", help="only those marked as a sample")
    parser.add_argument("--guided", action="store_true", help="only those marked as guided")
    parser.add_argument("--fuzz", type=int, metavar="SECONDS", help="have fuzz judge every one")
    parser.add_argument("--jobs", type=int, default=1, help="each already uses every core")
    options = parser.parse_args()
    options.program = os.path.abspath(options.program)
    marks = {mark for mark in ("sample", "guided") if getattr(options, mark)}
    names = options.names or [name for name, its in SPECIMENS.items() if marks <= its.keys()]
    if os.uname().machine != "x86_64":
        names = [name for name in names if SPECIMENS.get(name, {}).get("build") != "i386"]
    if unknown := set(names) - set(SPECIMENS):
        parser.error(f"no specimen {', '.join(sorted(unknown))}")
    if options.print:
        for name in names:
            print("\n".join(files_of(options.program, name).values()))
        return 0
    with ThreadPoolExecutor(options.jobs) as pool:
        jobs = [
            pool.submit(judge, options, name, seed)
            for seed in options.seeds
            for name in names
        ]
        results = [job.result() for job in jobs]
    print(f"specimens: {results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
