"""No output destroys a file, and each says how to repeat it."""

import html
import json
import os
import re
import shlex
import subprocess
from itertools import product

from support import CORPUS, PROGRAM, ROOT, CommandTest

DRIVE = CORPUS / "files/drive.csv"
VERIFY = ("verify", "--game", "warfare")
NO_REPORTS = [
    "#include <respawnlab/candidate.h>\n",
    '{"type": "LineString", "coordinates": [[0, 0], [900, 0]]}',
    '{"version": "2.0.0", "inputs": [], "command": "respawnlab verify"}',
    "<!DOCTYPE html><html><head><title>respawnlab verify: my notes</title></head></html>",
    '<testsuites><testsuite name="respawnlab verify"/><testsuite name="mine"/></testsuites>',
    '{"context": {"executable": "respawnlab/mine"}, "benchmarks": []}',
    "\n",
]


class Outputs(CommandTest):
    def shell(self, line):
        words = ["sh", "-c", f'"$0" {line}', PROGRAM, DRIVE]
        return subprocess.run(words, cwd=self.folder, capture_output=True).returncode

    def test_an_open_file_is_added_to(self):
        for output in "/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/7 7>>", "log >>":
            self.write("log", "earlier\n")
            self.assertEqual(self.shell(f'replay "$1" --html {output} log'), 0)
            self.assertRegex(self.read("log"), "(?s)^earlier\n.*<html.*</html>")
        self.assertEqual(self.shell('replay "$1" --html /dev/stdout > log'), 0)
        self.assertRegex(self.read("log"), "(?s)No invariant is broken.*<!DOCTYPE.*</html>")
        self.assertEqual(self.shell('replay "$1" --html log --force 7< log'), 0)
        self.assertEqual(self.read("log").count("<html"), 1, "it was open only for reading")
        self.refused("only the JSON", "replay", DRIVE, "--json", "--html", "/dev/stdout")

    def test_a_file_that_is_no_report_is_kept_unless_forced(self):
        os.symlink("mine", self.folder / "link")
        outputs = [(*VERIFY, "--junit"), ("fuzz", "--junit"), ("bench", "--out")]
        outputs += [(*VERIFY, "--html"), ("soak", "--html"), ("replay", DRIVE, "--html")]
        for text in NO_REPORTS:
            self.write("mine", text)
            for words, name in product(outputs, ["mine", "link"]):
                self.refused("give --force to replace it", *words, name)
            self.assertEqual(self.read("mine"), text)
        self.command("replay", DRIVE, "--html", "link", "--force")
        self.assertIn("<title>respawnlab replay", self.read("mine"))

    def test_a_report_of_this_or_an_earlier_release_is_replaced(self):
        self.command(*VERIFY, "--junit", "junit", "--html", "page")
        self.command("soak", "--hours=0.01", "--html", "soak")
        reports = [self.read(name) for name in ("junit", "page", "soak")]
        reports.append(self.command("replay", DRIVE, "--json").stdout)
        reports += [path.read_text() for path in (ROOT / "props/release/reports").iterdir()]
        for text in "", *reports:
            self.command("replay", DRIVE, "--html", self.write("old", text))
            self.assertIn(f"<title>respawnlab replay {DRIVE}", self.read("old"))

    def test_a_file_that_appears_during_the_run_is_kept(self):
        words = [PROGRAM, "replay", "-", "--html", "late"]
        with subprocess.Popen(words, cwd=self.folder, stdin=-1, stdout=-1, stderr=-1) as run:
            assert run.stdin is not None
            run.stdin.write(b"hub\n" * 100_000)  # more than a pipe holds, so the run has begun
            self.write("late", "mine")
            run.communicate()
        self.assertEqual((run.returncode, self.read("late")), (2, "mine"))

    def test_an_output_option_does_not_swallow_the_next_option(self):
        self.refused("--junit: needs the name of a file", "verify", "--junit", "--candidate=fix.c")

    def test_every_warning_is_in_the_json_and_on_the_page(self):
        point = self.write("point.json", '{"type": "Point", "coordinates": [1, 2]}')
        for words in [
            ("replay", DRIVE, "--rules=original", "--set=capacity=9", "--set=save_interval=0.1"),
            ("soak", CORPUS / "files/roads.geojson", point, "--hours=0.01", "--set=vp599=1"),
        ]:
            run = self.command(*words, "--json", "--html=page")
            printed = re.findall("^respawnlab: warning: (.*)", run.stderr, re.MULTILINE)
            self.assertEqual((len(printed), json.loads(run.stdout)["warnings"]), (2, printed))
            for warning in printed:
                self.assertIn(warning, html.unescape(self.read("page")))

    def test_standard_input_is_an_input(self):
        self.write("drive.csv", DRIVE.read_text())
        for line in "replay - --html drive.csv", "replay /dev/stdin --html /dev/stdin":
            self.assertEqual(self.shell(line + " < drive.csv"), 2)
            self.assertEqual(self.read("drive.csv"), DRIVE.read_text())

    def test_two_outputs_are_two_files(self):
        self.write("old", "kept")
        os.link(self.folder / "old", self.folder / "hard")
        os.symlink("new", self.folder / "soft")
        for first, second in ("new", "./new"), ("soft", "new"), ("old", "hard"):
            self.refused("a file each", *VERIFY, "--html", first, "--junit", second)
        self.assertEqual(self.read("old"), "kept")

    def test_a_replaced_file_keeps_its_permissions(self):
        os.chmod(self.folder / self.write("page.html", ""), 0o600)
        self.command("replay", DRIVE, "--html", "page.html")
        self.assertEqual((self.folder / "page.html").stat().st_mode & 0o777, 0o600)

    def test_a_reports_command_gives_the_same_report(self):
        version = self.command("--version").stdout.split()[1]
        drive = self.write("my <drive>.csv", DRIVE.read_text())
        roads, lobby = str(CORPUS / "files/roads.geojson"), str(CORPUS / "files/Parameters.hpp")
        for words, seed, inputs in [
            (("replay", drive, "--up", "-z", "--set=spacing=4", "--html=page"), None, [drive]),
            (("soak", roads, "--hours=0.1", "--seed=7", "--html=page"), 7, [roads]),
            (("epsilon", "--poses=100"), 1, []),
            (("warfare", "--parameters", lobby, "--threeway"), None, [lobby]),
        ]:
            report = self.json(*words)
            origin = [report[key] for key in ("version", "seed", "inputs", "interrupted")]
            self.assertEqual(origin, [version, seed, inputs, False])
            again = self.command(*shlex.split(report["command"])[1:])
            self.assertEqual(json.loads(again.stdout), report)
            if "--html=page" in words:
                page = html.unescape(self.read("page"))
                self.assertIn(f"respawnlab {version}; seed: {seed or 'none'}", page)
                self.assertIn(report["command"], page)

    def test_a_page_marks_what_is_optional(self):
        scenario = CORPUS / "defects/bad-first-save.scenario"
        self.command("replay", scenario, "--rules=bad-first-save", "--html=page")
        self.assertRegex(self.read("page"), "safe-saves</td><td[^>]*>broken, optional<")

    def test_a_leading_zero_is_not_octal(self):
        report = self.json("soak", "--fleet", "010", "--hours", "0.01", "--seed", "09")
        self.assertEqual((report["vehicle_hours"], report["seed"]), (0.1, 9))
        self.refused("not a whole number", "soak", "--fleet", "1.5")
