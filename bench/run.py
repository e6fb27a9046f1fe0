"""Times core against its baselines, against another revision, or a fix against the original."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import regression
import report
from results import measure

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "build/release/respawnlab-bench"
# The million-vehicle cases time the memory more than the code, and take minutes to set up.
IN_CACHE = "/core/(roads|[0-9]{1,5}(-[a-z]+)?)$"


def time_candidate(options: argparse.Namespace) -> int:
    command = [str(PROGRAM.with_name("respawnlab")), "bench"]
    command += [f"--candidate={file}" for file in options.candidate]
    command += [f"--repetitions={options.repetitions}", f"--out={options.out / 'candidate.json'}"]
    for name, value in (("cflags", os.environ.get("CANDIDATE_FLAGS")), ("filter", options.filter)):
        command += [f"--{name}={value}"] if value else []
    return subprocess.run(command).returncode


def run(options: argparse.Namespace) -> int:
    out: Path = options.out
    out.mkdir(parents=True, exist_ok=True)
    if options.against is not None:
        old = regression.build_revision(ROOT, options.against)
        return 1 if regression.compare(old, PROGRAM, options.filter or IN_CACHE, out) else 0
    if options.candidate:
        return time_candidate(options)

    print("ci/bench: measuring", file=sys.stderr)
    results = measure(PROGRAM, options.filter or ".", options.repetitions, 0.05, out / "bench.json")
    print(report.tables(results))
    print(f"\n{results.context['simd']}, compiler {results.context['compiler']}")
    print(f"Wrote {out / 'bench.json'}")
    if report.speedups(results):
        (out / "bench.svg").write_text(report.chart(results))
        print(f"Wrote {out / 'bench.svg'}")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser("ci/bench", description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--against", metavar="REV", help="exit with 1 if core is slower than there")
    mode.add_argument("--candidate", metavar="FILE", action="append", help="your fix; repeatable")
    parser.add_argument("--filter", metavar="REGEX", help="only these benchmarks")
    parser.add_argument("--repetitions", type=int, default=9, choices=range(1, 100), metavar="N")
    parser.add_argument("--out", metavar="FOLDER", type=Path, default=ROOT / "build/bench")
    try:
        return run(parser.parse_args())
    except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
        print(f"ci/bench: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
