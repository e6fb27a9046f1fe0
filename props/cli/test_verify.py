import json
import subprocess
from xml.etree import ElementTree

from support import CORPUS, CommandTest


class Verify(CommandTest):
    def test_rule_sets_break_what_their_defects_predict_and_each_proof_replays(self):
        reports = ("--json", "--junit", "out.xml", "--html", "out.html")
        run = self.command("verify", *reports, "--require", "finite")
        self.assertIn("warning: --require does nothing without --candidate", run.stderr)
        report = json.loads(run.stdout)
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
        optional = {"idle-flat", "safe-saves", "safe-respawn", "finite", "one-death"}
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

    def test_epsilon_grows_with_the_map(self):
        def growing(extent):
            report = self.json("epsilon", "--extent", extent, "--poses", 20000)
            self.assertLessEqual(report["safe_by_sweep"], report["safe_by_bound"])
            return {row["epsilon"]: row["growing"] for row in report["sweep"]}

        self.assertAlmostEqual(growing(65530)[0], 0.5, delta=0.03)
        self.assertAlmostEqual(growing(65530)[0.001], 0.11, delta=0.02)
        self.assertEqual(growing(1000)[0.0001], 0)

    def test_every_warfare_defect_is_reproduced_and_gone_when_fixed(self):
        reports = ("--junit", "out.xml", "--html", "out.html")
        original, fixed = self.json("verify", "--game", "warfare", *reports)["subjects"]
        tests = ElementTree.parse(self.folder / "out.xml").findall(".//testcase")
        self.assertEqual([each.get("name") for each in tests], list(fixed["invariants"]))
        self.assertEqual({each.get("classname") for each in tests}, {"warfare"})
        self.assertEqual(self.read("out.html").count("original breaks"), len(tests))
        self.assertGreaterEqual(len(tests), 18)
        self.assertEqual({v["holds"] for v in fixed["invariants"].values()}, {True})
        for defect, verdict in original["invariants"].items():
            text = verdict["counterexample"]
            shown = subprocess.check_output(verdict["replay"], shell=True, text=True)
            self.assertIn(f"happened: {verdict['happened']}", shown)
            self.assertIn(f"shows {defect}", shown)
            mended = self.command("warfare", "-", "--fix", defect, input=text).stdout
            self.assertNotIn(f"shows {defect}", mended)

    def test_warfare_parameters_yield_to_a_situations_own(self):
        lobby = ("--parameters", CORPUS / "files/Parameters.hpp")
        self.assertIn("mode5-gear-loss", self.json("warfare", *lobby)["defects"])
        poor = '"gear_cost": 9, "objects": [{"id": "hq", "type": "hq"}]'
        cases = '{%s}\n{%s, "params": {"penalty": 0}}\n' % (poor, poor)
        decisions = self.json("warfare", "-", "--rules", "original", *lobby, input=cases)
        gear = [case["decision"]["outcomes"][0]["gear"] for case in decisions]
        self.assertEqual(gear, ["default", "custom"])

    def test_bad_usage(self):
        self.refused("scalar", "verify", "--simd", "MMX")
        self.refused("did you mean 'finite'", "verify", "--require", "finit")
        self.refused("cannot write", "verify", "--junit", "no/such/folder.xml")
        self.refused("--bogus", "verify", "--bogus")
        self.refused("unknown defect", "warfare", "x.json", "--fix", "everything")
        self.assertRegex(self.command("--version").stdout, r"^respawnlab \d+\.\d+\.\d+\n$")
