"""No output destroys a file, and each says how to repeat it."""

import html
import json
import os
import shlex
import subprocess

from support import CORPUS, PROGRAM, CommandTest

DRIVE = CORPUS / "files/drive.csv"
VERIFY = ("verify", "--game", "warfare")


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
        self.assertRegex(self.read("log"), "(?s)^<!DOCTYPE.*</html>.*No invariant is broken")
        self.assertEqual(self.shell('replay "$1" --html log 7< log'), 0)
        self.assertEqual(self.read("log").count("<html"), 1, "it was open only for reading")
        self.refused("only the JSON", "replay", DRIVE, "--json", "--html", "/dev/stdout")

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
