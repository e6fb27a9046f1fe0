"""Prints what fuzz_bounds makes of indexes that stray within one of core's allocations."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[1] / "core/src"
SECONDS = 20
CAUGHT = "use-after-poison"
# The file, the right code, and the wrong. ON is 1 while that fault is chosen, and otherwise 0.
FAULTS = {
    "an entry is read at the ring's end": ("state.cpp", "slot < capacity", "slot < capacity + ON"),
    "the scalar search wraps late": ("search.inl", "++slot == capacity", "++slot == capacity + ON"),
    "the vector search passes the seam": (
        "search.inl",
        "list.capacity - list.head",
        "list.capacity - list.head + ON",
    ),
    "a save wraps to the ring's end": (
        "save.inl",
        "all_int(tuning_.capacity), list.head",
        "all_int(tuning_.capacity + ON), list.head",
    ),
    "y is written a slot early": ("appends.inl", "(capacity)] = y", "(capacity) - ON] = y"),
    "a column is written a row early": (
        "frame.cpp",
        "numbers_[kDamage][vehicle]",
        "(numbers_[kDamage] - ON)[vehicle]",
    ),
    "a column is written a row late": (
        "frame.cpp",
        "numbers_[kUnderwater][vehicle]",
        "numbers_[kUnderwater][vehicle + ON]",
    ),
}
CHOOSER = """#include <cstdlib>
inline unsigned planted(int number) {
  static const int chosen = std::atoi(std::getenv("PLANTED"));
  return chosen == number;
}
"""


def replace(path: Path, old: str, new: str) -> None:
    if old not in path.read_text():
        raise SystemExit(f"{old!r} is not in core's {path.name}")
    path.write_text(path.read_text().replace(old, new))


def build_with_faults(build: Path, poisoned: bool) -> Path:
    """By the build's own commands, with the copy in the place of core."""
    copy = build / ("planted" if poisoned else "planted-without-poison")
    shutil.copytree(SOURCES, copy, dirs_exist_ok=True)
    (copy / "chooser.h").write_text(CHOOSER)
    for number, (file, right, wrong) in enumerate(FAULTS.values()):
        replace(copy / file, right, wrong.replace("ON", f"planted({number})"))
    if not poisoned:
        replace(copy / "poison.h", "#if RESPAWN_POISONS", "#if 0")
    objects = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if Path(entry["file"]).parent == SOURCES:
            objects.append(f"{copy / Path(entry['file']).stem}.o")
            words = shlex.split(entry["command"])
            words = [word.replace(str(SOURCES), str(copy)) for word in words]
            words += ["-w", f"-include{copy}/chooser.h", "-o", objects[-1]]
            subprocess.run(words, check=True)
    commands = subprocess.check_output(["ninja", "-C", build, "-t", "commands", "fuzz_bounds"])
    link = [word for word in shlex.split(commands.decode().splitlines()[-1]) if word not in ":&&"]
    target = copy / "fuzz_bounds"
    subprocess.run([link[0], *objects, *link[1:], "-o", target], cwd=build, check=True)
    return target


def result_of(target: Path, fault: int) -> str:
    command = [str(target), "-seed=1", f"-max_total_time={SECONDS}"]
    command.append("-exact_artifact_path=/dev/null")
    start = time.monotonic()
    environment = os.environ | {"PLANTED": str(fault), "ASAN_OPTIONS": "symbolize=0"}
    run = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
    if run.returncode == 0:
        return f"nothing in {SECONDS} s"
    report = re.search(r"ERROR: AddressSanitizer: (\S+)", run.stderr)
    return f"{report[1] if report else 'a wrong value'} in {time.monotonic() - start:.1f} s"


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    with ThreadPoolExecutor(2) as pool:
        targets = list(pool.map(build_with_faults, [build] * 2, [True, False]))
        print("| Fault | With poison | Without |\n|---|---|---|")
        passed = True
        for number, name in enumerate([*FAULTS, "none"]):
            poisoned, plain = pool.map(result_of, targets, [number] * 2)
            print(f"| {name.capitalize()} | {poisoned} | {plain} |", flush=True)
            passed = passed and poisoned.startswith("nothing" if name == "none" else CAUGHT)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
