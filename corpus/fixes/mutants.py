#!/usr/bin/env python3
"""Changes each comparison, constant, operator and statement of three right fixes, one at a time,
and has `respawnlab verify` judge every mutant. One that passes needs a line in survivors.toml."""

import argparse
import json
import os
import re
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

from catalogue import HERE, SPECIMENS, files_of, run_on, unfixed, verify

REASONS: dict[str, dict[str, str]] = tomllib.loads((HERE / "survivors.toml").read_text())
# A binary operator stands between spaces, which tells it from a pointer or a template.
SWAPS = {
    "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "&&": "||", "||": "&&",
    "+": "-", "-": "+", "*": "/", "%": "/", "+=": "-=", "++": "--", "--": "++", "!": "",
    "true": "false", "false": "true",
}
TOKEN = re.compile(
    r"(?<= )(?:[<>=!+]=|[-<>+*%]|&&|\|\|)(?= |$)|\+\+|--|!(?!=)|\b(?:true|false)\b"
    r"|(?<![\w.])(?P<number>\d[\d.]*(?:e\d+)?)"
)
DECLARATION = re.compile(r"\s*(const |static |[\w:<>]+\*? [\w, ]+( =|;|\{))")
STATEMENT = re.compile(r"  +(if |break;|continue;|return;|[-+\w>.\[\]() %]+(;| [+]?= |\())")


class Mutant(NamedTuple):
    specimen: str
    file: str
    line: int
    text: str
    name: str


def changed(token: re.Match[str]) -> str:
    number = token["number"]
    if number is None:
        return SWAPS[token[0]]
    return str(int(number) + 1) if number.isdigit() else repr(float(number) * 1.01 or 0.01)


def changes_of(line: str) -> Iterator[tuple[str, str]]:
    """Each new text of a line, and its name: the line with the change marked."""
    for token in TOKEN.finditer(line):
        before, after = line[: token.start()], line[token.end():]
        yield before + changed(token) + after, f"{before}[{token[0]} to {changed(token)}]{after}"
    is_plain = not DECLARATION.match(line) and not line.lstrip().startswith("return ")
    if line.endswith(";") and STATEMENT.match(line) and is_plain:
        yield "", f"[without] {line.strip()}"


def mutants_of(program: str, specimen: str) -> Iterator[Mutant]:
    for file, source in files_of(program, specimen).items():
        code = re.sub(r"/\*.*?\*/|//[^\n]*", lambda c: "\n" * c[0].count("\n"), source, flags=re.S)
        for number, line in enumerate(code.split("\n")):
            for text, name in [] if line.startswith("#include") else changes_of(line.rstrip()):
                yield Mutant(specimen, file, number, text, name.strip())


@cache
def optional_invariants(program: str) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        run = run_on(Path(folder), {"fix.c": unfixed(program)}, program, "verify")
    invariants = json.loads(run.stdout)["subjects"][0]["invariants"]
    return {name for name, verdict in invariants.items() if not verdict["required"]}


def judge(program: str, mutant: Mutant) -> str:
    files = files_of(program, mutant.specimen)
    lines = files[mutant.file].split("\n")
    lines[mutant.line] = mutant.text
    files[mutant.file] = "\n".join(lines)
    optional = optional_invariants(program)
    kept = optional - set(SPECIMENS[mutant.specimen]["may_break"])
    required = ["--require", ",".join(sorted(kept))] if kept else []
    with tempfile.TemporaryDirectory() as folder:
        code, broken, errors = verify(program, Path(folder), files, "--deadline=3000", *required)
    if code > 1:
        fate = "does not compile" if "does not compile" in errors else "UNJUDGED"
    elif code == 1 and not broken:
        fate = "UNJUDGED"
    elif code == 1:
        fate = "rejected" if set(broken) - optional else "rejected by an optional invariant"
    else:
        fate = "explained" if mutant.name in REASONS[mutant.specimen] else "UNEXPLAINED"
    print(f"{fate}: {mutant.file}:{mutant.line + 1}: {mutant.name}", flush=True)
    return "WRONGLY EXPLAINED" if code and mutant.name in REASONS[mutant.specimen] else fate


def main() -> int:
    parser = argparse.ArgumentParser("ci/mutants", description=__doc__)
    parser.add_argument("--program", default="build/release/respawnlab")
    parser.add_argument("--only", metavar="REGEX", default="", help="of FILE: NAME")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    options.program = os.path.abspath(options.program)
    mutants = [each for specimen in REASONS for each in mutants_of(options.program, specimen)]
    for specimen, reasons in REASONS.items():
        if stale := set(reasons) - {each.name for each in mutants if each.specimen == specimen}:
            raise SystemExit(f"survivors.toml: {specimen} has no mutant {min(stale)!r}")
    chosen = [each for each in mutants if re.search(options.only, f"{each.file}: {each.name}")]
    with ThreadPoolExecutor(options.jobs) as pool:
        fates = Counter(pool.map(lambda mutant: judge(options.program, mutant), chosen))
    print(f"{len(chosen)} mutants: " + ", ".join(f"{n} {fate}" for fate, n in fates.most_common()))
    return 1 if not chosen or any(fate.isupper() for fate in fates) else 0


if __name__ == "__main__":
    sys.exit(main())
