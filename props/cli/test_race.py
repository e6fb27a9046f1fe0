"""The example of core/examples/race, as a program."""

import subprocess
from pathlib import Path

from support import PROGRAM, CommandTest


class Race(CommandTest):
    def race(self, *words, code=0):
        command = [Path(PROGRAM).with_name("race"), *words]
        run = subprocess.run(command, capture_output=True, text=True, cwd=self.folder)
        self.assertEqual(run.returncode, code, run.stdout + run.stderr)
        return run

    def test_ten_minutes_have_deaths_but_no_loop_and_no_bad_placement(self):
        counts = dict(line.split(": ") for line in self.race().stdout.splitlines())
        self.assertGreater(int(counts["deaths"]), 20)
        self.assertEqual((counts["loops"], counts["bad placements"]), ("0", "0"))

    def test_its_trace_is_read_and_replaces_no_file(self):
        self.race("--minutes", "1", "--seed", "7", "--trace", "race.csv")
        self.assertIn("File exists", self.race("--trace", "race.csv", code=2).stderr)
        self.assertEqual(self.json("replay", "race.csv", "--select", "vehicle=3")["frames"], 3600)

    def test_bad_options_are_named(self):
        self.assertIn("a whole number, not '1.5'", self.race("--minutes", "1.5", code=2).stderr)
        self.assertIn("usage:", self.race("--laps", "3", code=2).stderr)
