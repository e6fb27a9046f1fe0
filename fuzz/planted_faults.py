"""Plants stray indexes in a copy of core, and fails unless fuzz_bounds finds each in the poison."""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

SOURCES = Path(__file__).resolve().parents[1] / "core/src"
TARGET = "fuzz_bounds"
CAUGHT = "use-after-poison"
# A caught fault ends its run at once, so this can be long enough for a very busy machine.
SECONDS_TO_CATCH = 300
SECONDS_TO_MISS = 20


class Fault(NamedTuple):
    name: str
    file: str
    right: str  # which must stand in that file exactly once
    wrong: str  # STRAY is 1 while this fault is chosen, and otherwise 0


FAULTS = [
    Fault("An entry is read at the ring's end", "state.h",
          "slot < capacity", "slot < capacity + STRAY"),
    Fault("The scalar search wraps late", "search.inl",
          "++slot == capacity", "++slot == capacity + STRAY"),
    Fault("The vector search reads past the ring's end", "search.inl",
          "list.capacity - list.head", "list.capacity - list.head + STRAY"),
    Fault("The long search reads past the ring's end", "search.inl",
          "slot + kLanes <= list.capacity", "slot + kLanes <= list.capacity + STRAY"),
    Fault("A save wraps to the ring's end", "save.inl",
          "splat_int(tuning_.capacity), list", "splat_int(tuning_.capacity + STRAY), list"),
    Fault("An entry's y is written a slot early", "appends.inl",
          "slot[axis] =", "slot[axis - STRAY] ="),
    Fault("A column is written a row early", "frame.cpp",
          "numbers_[kDamage][vehicle]", "(numbers_[kDamage] - STRAY)[vehicle]"),
    Fault("A column is written a row late", "frame.cpp",
          "numbers_[kUnderwater][vehicle]", "numbers_[kUnderwater][vehicle + STRAY]"),
    Fault("The flags are read a vector late", "inputs.inl",
          "flags + row", "flags + row + STRAY * kMaxLanes"),
    Fault("A list's count is cleared a row early", "fleet.cpp",
          "state_->cursors[kCount][vehicle]", "(state_->cursors[kCount] - STRAY)[vehicle]"),
    Fault("The causes are written a vector late", "death.inl",
          "store(causes[row]", "store(causes[row + STRAY * kMaxLanes]"),
]
NO_FAULT = len(FAULTS)
# One build holds all the faults, and $PLANTED chooses among them.
CHOOSER = """#include <cstdlib>
inline unsigned planted(int number) {
  static const int chosen = std::atoi(std::getenv("PLANTED"));
  return chosen == number;
}
"""


def plant(copy: Path, poisoned: bool) -> None:
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(SOURCES, copy)
    (copy / "chooser.h").write_text(CHOOSER)
    for number, fault in enumerate(FAULTS):
        file = copy / fault.file
        text = file.read_text() if file.exists() else ""
        if text.count(fault.right) != 1:
            sys.exit(f"cannot plant {fault.name!r}: core/src/{fault.file} must have "
                     f"{fault.right!r} exactly once; mend FAULTS in fuzz/planted_faults.py")
        wrong = fault.wrong.replace("STRAY", f"planted({number})")
        file.write_text(text.replace(fault.right, wrong))
    if not poisoned:
        header = copy / "poison.h"
        header.write_text(header.read_text().replace("#if RESPAWN_POISONS", "#if 0"))


def words_without_outputs(command: str) -> list[str]:
    """One of ninja's commands, less the options that would overwrite the build's own files."""
    command = re.sub(r"^: && | && :$", "", command)  # CMake's empty steps around a link
    command = re.sub(r" -(o|MT|MF) \S+| -MD\b| (-Xlinker |-Wl,)--dependency-file=\S+", "", command)
    return shlex.split(command)


def build_with_faults(build: Path, poisoned: bool) -> Path:
    """Builds the target by the build's own commands, with the copy in the place of core."""
    copy = build / ("planted" if poisoned else "planted-without-poison")
    plant(copy, poisoned)
    steps = json.loads(subprocess.check_output(["ninja", "-C", build, "-t", "compdb"]))
    compiles = [step for step in steps if "/respawnlab_core.dir/" in step["output"]]
    replacements = {step["output"]: f"{copy / Path(step['output']).name}" for step in compiles}
    commands = []
    for step in compiles:
        words = words_without_outputs(step["command"])
        words = [word.replace(str(SOURCES), str(copy)) for word in words]
        words += ["-w", "-include", f"{copy}/chooser.h", "-o", replacements[step["output"]]]
        commands.append(words)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(partial(subprocess.check_call, cwd=build), commands))

    # Core is linked as an archive or as its objects. The copy's objects replace either.
    link = words_without_outputs(next(s["command"] for s in steps if s["output"] == TARGET))
    is_core = [word in replacements or word.endswith("librespawnlab_core.a") for word in link]
    first = is_core.index(True)
    rest = [word for word, of_core in zip(link[first:], is_core[first:]) if not of_core]
    link = [*link[:first], *replacements.values(), *rest, "-o", str(copy / TARGET)]
    subprocess.check_call(link, cwd=build)
    return copy / TARGET


def fuzz(target: Path, seconds: int, fault: int) -> str:
    """What a run from no corpus finds with that fault chosen, and how soon."""
    log = target.with_name(f"{fault}.log")
    command = [str(target), "-seed=1", f"-max_total_time={seconds}"]
    command.append(f"-exact_artifact_path={log.with_suffix('.input')}")
    environment = os.environ | {"PLANTED": str(fault), "ASAN_OPTIONS": "symbolize=0"}
    start = time.monotonic()
    with log.open("w") as output:
        run = subprocess.run(command, env=environment, stdout=output, stderr=output)
    if run.returncode == 0:
        return f"nothing in {seconds} s"
    report = re.search(r"ERROR: AddressSanitizer: (\S+)", log.read_text(errors="replace"))
    return f"{report[1] if report else 'another failure'} in {time.monotonic() - start:.1f} s"


def main() -> int:
    parser = argparse.ArgumentParser("ci/planted-faults", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--without-poison", action="store_true",
                        help="also show what is found with no poison, which decides nothing")
    options = parser.parse_args()
    build = options.build.resolve()

    target = build_with_faults(build, poisoned=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        control = pool.submit(fuzz, target, SECONDS_TO_MISS, NO_FAULT)
        results = list(pool.map(partial(fuzz, target, SECONDS_TO_CATCH), range(NO_FAULT)))
        passed = all(result.startswith(CAUGHT) for result in results)
        passed = passed and control.result().startswith("nothing")
        columns = [["Fault", *(fault.name for fault in FAULTS), "None"],
                   ["With poison", *results, control.result()]]
        if options.without_poison:
            plain = partial(fuzz, build_with_faults(build, poisoned=False), SECONDS_TO_MISS)
            columns.append(["Without", *pool.map(plain, range(NO_FAULT + 1))])

    rows = ["| " + " | ".join(row) + " |" for row in zip(*columns)]
    print(rows[0], "|---" * len(columns) + "|", *rows[1:], sep="\n")
    if not passed:
        print(f"Each fault must give {CAUGHT}, and None must give nothing. "
              f"The logs are in {target.parent}, numbered from 0.", file=sys.stderr)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
