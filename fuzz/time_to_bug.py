"""Prints libFuzzer's time to each defect, from an empty corpus, over ten seeds."""

import os
import statistics
import subprocess
import sys
import time

SEEDS = range(1, 11)
GIVE_UP_SECONDS = 60
# The subject, the invariant that counts, and the target.
HUNTS = [
    ("original", "in-bounds", "fuzz_overflow"),
    ("original", "parked-flat", "fuzz_invariants"),
    ("size-overflow", "in-bounds", "fuzz_overflow"),
    ("stationary-save", "parked-flat", "fuzz_invariants"),
    ("bad-first-save", "safe-saves", "fuzz_invariants"),
    ("unchecked-projection", "safe-saves", "fuzz_invariants"),
    ("respawn-loop", "safe-respawn", "fuzz_invariants"),
    ("stale-entry", "safe-on-use", "fuzz_invariants"),
    ("no-way-out", "no-loop", "fuzz_invariants"),
    ("long-frame", "fair-timers", "fuzz_invariants"),
    ("nan-poison", "finite", "fuzz_invariants"),
    ("double-death", "one-death", "fuzz_invariants"),
]


def seconds_to_find(program: str, subject: str, invariant: str, seed: int) -> float | None:
    """From the start of the process to the printed finding."""
    environment = os.environ | {"RESPAWNLAB_SUBJECT": subject, "RESPAWNLAB_INVARIANTS": invariant}
    command = [program, f"-seed={seed}", f"-max_total_time={GIVE_UP_SECONDS}"]
    command += ["-exact_artifact_path=/dev/null", "-print_funcs=0"]
    start = time.monotonic()
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as fuzzer:
        for line in fuzzer.stderr or []:
            if line.startswith(f"# FINDING: {invariant}"):
                fuzzer.kill()
                return time.monotonic() - start
    return None


def main() -> int:
    print("| Subject | Invariant | Target | Found | Median | Slowest |\n|---|---|---|---|---|---|")
    missed = 0
    for subject, invariant, target in HUNTS:
        runs = [seconds_to_find(f"{sys.argv[1]}/{target}", subject, invariant, s) for s in SEEDS]
        times = [GIVE_UP_SECONDS if seconds is None else seconds for seconds in runs]
        missed += runs.count(None)
        print(
            f"| `{subject}` | `{invariant}` | `{target}` "
            f"| {len(runs) - runs.count(None)} of {len(runs)} "
            f"| {statistics.median(times):.2f} s | {max(times):.2f} s |",
            flush=True,
        )
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
