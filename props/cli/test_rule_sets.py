import json
import subprocess
from xml.etree import ElementTree

from support import CommandTest


class RuleSets(CommandTest):
    def test_each_breaks_what_its_defects_predict_and_each_proof_replays(self):
        reports = ("--json", "--junit", "out.xml", "--html", "out.html")
        run = self.command("verify", *reports, "--require", "finite")
        self.assertIn("warning: --require does nothing without --candidate or --set", run.stderr)
        report = json.loads(run.stdout)
        self.assertIn(report["warnings"][0], run.stderr)
        broken = {}
        for subject in report["subjects"]:
            found = {key: v for key, v in subject["invariants"].items() if not v["holds"]}
            broken[subject["name"]] = set(found)
            for invariant, verdict in found.items():
                self.assertLessEqual(len(verdict["counterexample"].splitlines()), 5)
                replay = self.json(
                    *("replay", "-", "--rules", subject["name"], "--require", invariant),
                    input=verdict["counterexample"],
                    code=1,
                )
                self.assertIn(invariant, [v["invariant"] for v in replay["violations"]])
                repeated = subprocess.run(verdict["replay"], shell=True, capture_output=True)
                self.assertEqual(repeated.returncode, 1, verdict["replay"])
        optional = set("idle-flat safe-saves safe-respawn safe-on-use no-loop finite".split())
        optional |= {"one-death", "fair-timers"}
        original = optional | {"in-bounds", "parked-flat"}
        known = original | {"save-rules", "clear-rules", "search-rules"}
        self.assertEqual([each & known for each in broken.values()], [original, optional, set()])
        self.assertEqual(list(broken), ["original", "epsilon", "fixed"])
        for subject in report["subjects"]:
            self.assertLessEqual(known, set(subject["invariants"]))
        overflow = report["subjects"][0]["invariants"]["in-bounds"]
        least = "scenario 1\npark 0 0 0 facing 1 0 0 for 32768 s\n"
        self.assertEqual(overflow["counterexample"], least)
        self.assertIn("entry -1", overflow["happened"])
        suite = ElementTree.parse(self.folder / "out.xml").find("testsuite")
        tests = sum(len(subject["invariants"]) for subject in report["subjects"])
        self.assertEqual((suite.get("tests"), suite.get("failures")), (str(tests), "0"))
        self.assertEqual(self.read("out.html").count('class="map"'), sum(map(len, broken.values())))

    def test_core_is_sound_with_other_numbers(self):
        numbers = {"spacing": 4, "search_radius": 40, "save_interval": 0.5, "area_extent": 200}
        report = self.json("verify", *(f"--set={name}={value}" for name, value in numbers.items()))
        self.assertEqual(report["set"], numbers)
        original, _, fixed = report["subjects"]
        self.assertEqual({verdict["holds"] for verdict in fixed["invariants"].values()}, {True})
        self.assertEqual(original["invariants"]["in-bounds"]["t"], 65535 // 3 * 0.5)

    def test_numbers_with_which_a_reset_finds_no_entry_are_not(self):
        report = self.json("verify", "--set=travel_gate=2000", "--junit=out.xml", code=1)
        proof = report["subjects"][2]["invariants"]["plain-drive"]["counterexample"]
        (respawn,) = self.json("replay", "-", "--set=travel_gate=2000", input=proof)["respawns"]
        self.assertEqual(respawn["source"], "death-position")
        failed = ElementTree.parse(self.folder / "out.xml").findall(".//failure/..")
        self.assertEqual([each.get("name") for each in failed], ["plain-drive"])

    def test_an_epsilon_that_fails_only_in_the_games_rounding_is_not(self):
        report = self.json("verify", "--set=travel_gate=0", "--set=epsilon=0.005", code=1)
        verdict = report["subjects"][2]["invariants"]["parked-flat"]
        self.assertEqual((report["rounding"], verdict["rounding"]), ("both", "down"))
        self.assertEqual(subprocess.run(verdict["replay"], shell=True, stdout=-1).returncode, 1)

    def test_numbers_with_which_a_parked_vehicle_keeps_saving_are_not(self):
        numbers = ("--set=travel_gate=0", "--set=epsilon=0.02", "--set=spacing=4")
        text = self.command("verify", *numbers, code=1).stdout
        self.assertIn("FAIL: fixed breaks parked-flat.", text)
        self.assertIn("> park 0 0 0 facing 1 0 0 for 4 s", text)
        repeat = text.partition("repeat:")[2].splitlines()[0]
        shown = subprocess.run(repeat, shell=True, capture_output=True, text=True)
        self.assertEqual(shown.returncode, 1)
        self.assertIn("parked tick 4 still saves 3 entries", shown.stdout)
