import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.environ["RESPAWNLAB"]
ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT / "corpus"


def specimen(name):
    script = ROOT / "corpus/fixes/catalogue.py"
    command = [sys.executable, script, "--program", PROGRAM, "--print", name]
    return subprocess.check_output(command, text=True)


class CommandTest(unittest.TestCase):
    """Runs the command in an empty folder."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def read(self, name):
        return (self.folder / name).read_text()

    def command(self, *arguments, code=0, **options):
        words = [PROGRAM, *map(str, arguments)]
        run = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, **options)
        self.assertEqual(run.returncode, code, run.stdout[-2000:] + run.stderr)
        return run

    def json(self, *arguments, **options):
        return json.loads(self.command(*arguments, "--json", **options).stdout)

    def result(self, *arguments, **options):
        """The JSON, but for how it was asked for."""
        report = self.json(*arguments, **options)
        return {key: report[key] for key in report if key not in ("inputs", "command")}

    def refused(self, words, *arguments, **options):
        run = self.command(*arguments, code=2, **options)
        self.assertIn(words, run.stderr)
        self.assertEqual(run.stdout, "")
