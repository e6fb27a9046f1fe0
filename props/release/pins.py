"""What a release gave for its corpus. To pin one: pins.py BUILD_FOLDER CORPUS_FOLDER

Each line of pins.jsonl holds its input, so later changes to corpus/ do not move it.
"""

import base64
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

PINS = Path(__file__).with_name("pins.jsonl")
RULE_SETS = ["original", "epsilon", "fixed"]
DECODERS = ["fuzz_overflow", "fuzz_bounds", "fuzz_invariants", "fuzz_simd", "fuzz_lifecycle"]
# Lands badly, slides, leans and drowns, so that each parameter of a vehicle decides a death.
STUNTS = (
    "water x 500 to inf\npark for 1 s\npark for 2 s airborne\npark facing 0.6 -0.8 0 for 1 s\n"
    "park facing 1 0 0 for 1 s velocity 0 0 40\npark for 1 s up 0 0.2 0.98\npark 600 0 0 for 1 s\n"
)
WITHOUT_INPUT = [
    f"respawnlab {words} --json".split()
    for words in (
        "epsilon --poses 2000 --extent 10",
        "epsilon --poses 2000 --rounding down",
        "soak --fleet 3 --hours 1 --simd scalar",
    )
]


def output_of(build, words, content):
    """The exit code, and the JSON or the decoded input. `words` name the input as in/input."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in").mkdir()
        Path(folder, "in/input").write_bytes(content)
        Path(folder, "stunts").write_text(STUNTS)
        run = subprocess.run(
            [Path(build, words[0]).resolve(), *words[1:]],
            cwd=folder,
            env=os.environ | {"RESPAWNLAB_SHOW": "1"},
            capture_output=True,
        )
    if words[0] != "respawnlab":
        return run.returncode, run.stderr.decode().removeprefix("in/input\n")
    return run.returncode, json.loads(run.stdout or "null")


def commands_for(path):
    def command(*words):
        return ["respawnlab", *words, "--json"]

    def replay(*words):
        return command("replay", *words, "--simd", "scalar")

    folder = path.parent.name
    if folder in DECODERS:
        return [[f"replay_{folder}", "in"]]
    if folder == "fuzz_vehicles" or path.name == "vehicles.csv":
        names = ["bike"] if folder == "fuzz_vehicles" else ["bike", "car", "hovercraft"]
        return [replay("stunts", "--vehicles", "in/input", "--vehicle", name) for name in names]
    if folder == "fuzz_parameters" or path.suffix == ".hpp":
        return [command("warfare", "--parameters", "in/input")]
    if folder == "fuzz_roads" or path.suffix == ".geojson":
        hours = "0.05" if folder == "fuzz_roads" else "2"
        return [command("soak", "in/input", "--fleet", "3", "--hours", hours, "--simd", "scalar")]
    if folder in ("fuzz_situation", "warfare"):
        return [command("warfare", "in/input", "--rules", name) for name in ("original", "fixed")]
    if folder == "fuzz_trace":
        path_options = ("--columns", "x=1,y=2", "--up", "z", "--speed", "30")
        return [replay("in/input"), replay("in/input", *path_options)]
    if folder == "fuzz_scenario":
        return [replay("in/input", "--rules", "original")]
    rules = RULE_SETS + ([path.stem] if folder == "defects" else [])
    return [replay("in/input", "--rules", name) for name in rules]


def record(build, corpus):
    paths = sorted(each for each in corpus.rglob("*") if each.is_file())
    paths = [each for each in paths if not each.is_relative_to(corpus / "fixes")]
    jobs = [(each.relative_to(corpus), each.read_bytes(), commands_for(each)) for each in paths]
    for name, content, commands in [*jobs, ("", b"", WITHOUT_INPUT)]:
        for words in commands:
            code, output = output_of(build, words, content)
            # A later release may read more, and need not repeat a megabyte of respawns.
            if code == 2 or not output or len(json.dumps(output)) > 100_000:
                continue
            yield {
                "file": str(name),
                "command": words,
                "code": code,
                "output": output,
                "input": base64.b64encode(content).decode(),
            }


if __name__ == "__main__":
    pins = record(sys.argv[1], Path(sys.argv[2]))
    PINS.write_text("".join(json.dumps(pin, separators=(",", ":")) + "\n" for pin in pins))
