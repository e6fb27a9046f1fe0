import subprocess
from xml.etree import ElementTree

from support import CORPUS, CommandTest


class Verify(CommandTest):
    def test_epsilon_grows_with_the_map(self):
        def growing(extent, *options):
            report = self.json("epsilon", "--extent", extent, "--poses", 20000, *options)
            self.assertLessEqual(report["safe_by_sweep"], report["safe_by_bound"])
            return {row["epsilon"]: row["growing"] for row in report["sweep"]}

        self.assertAlmostEqual(growing(65530)[0], 0.5, delta=0.03)
        self.assertAlmostEqual(growing(65530)[0.001], 0.255, delta=0.02)
        self.assertAlmostEqual(growing(65530, "--rounding=nearest")[0.001], 0.11, delta=0.02)
        self.assertEqual(growing(1000)[0.0002], 0)

    def test_epsilon_advises_for_every_rounding_and_fails_one_that_is_too_small(self):
        epsilon = ("epsilon", "--poses=9")
        report = self.json(*epsilon)
        self.assertAlmostEqual(report["safe_by_bound"], 0.01134, places=5)
        self.assertIn("Smallest safe epsilon: 0.0114,", report["advice"])
        for given, code in (0, 1), (0.0056, 1), (0.0113, 1), (0.0114, 0), (0.02, 0):
            self.command(*epsilon, f"--set=epsilon={given}", code=code)
        self.command(*epsilon, "--set=epsilon=0.0056", "--rounding=nearest")
        self.assertIn("No epsilon helps", self.command(*epsilon, "--extent=1e7", code=1).stdout)

    def test_every_warfare_defect_is_reproduced_and_gone_when_fixed(self):
        reports = ("--junit", "out.xml", "--html", "out.html")
        original, fixed = self.json("verify", "--game", "warfare", *reports)["subjects"]
        tests = ElementTree.parse(self.folder / "out.xml").findall(".//testcase")
        names = list(fixed["invariants"])
        self.assertEqual(
            [(each.get("classname"), each.get("name")) for each in tests],
            [(rules, name) for rules in ("original", "fixed") for name in names],
        )
        self.assertEqual(self.read("out.html").count("original breaks"), len(names))
        self.assertGreaterEqual(len(names), 18)
        self.assertEqual({v["holds"] for v in fixed["invariants"].values()}, {True})
        for defect, verdict in original["invariants"].items():
            text = verdict["counterexample"]
            shown = subprocess.run(verdict["replay"], shell=True, capture_output=True, text=True)
            self.assertEqual(shown.returncode, 1, verdict["replay"])
            self.assertIn(f"happened: {verdict['happened']}", shown.stdout)
            self.assertIn(f"{defect} is broken", shown.stdout)
            mended = self.command("warfare", "-", "--fix", defect, "--require", defect, input=text)
            self.assertNotIn(f"{defect} is broken", mended.stdout)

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
        self.refused("unknown bug", "warfare", "x.json", "--fix", "everything")
        self.assertRegex(self.command("--version").stdout, r"^respawnlab \d+\.\d+\.\d+\n$")
