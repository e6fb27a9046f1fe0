import json
import os
import pty
import signal
import subprocess

from support import CORPUS, PROGRAM, CommandTest


class Soak(CommandTest):
    def test_only_the_original_overflows(self):
        run = self.command("soak", "--fleet", 1, "--hours", 16, "--html", "soak.html", "--json")
        self.assertEqual(run.stderr, "", "no progress bar in a pipe")
        original, epsilon, fixed = json.loads(run.stdout)["subjects"]
        self.assertEqual([each["overflows"] for each in (original, epsilon, fixed)], [1, 0, 0])
        self.assertEqual((original["peak_list_size"], fixed["peak_list_size"]), (65536, 256))
        self.assertEqual(fixed["violations"], [])
        self.assertEqual(original["respawns"], fixed["respawns"])
        self.assertGreater(epsilon["respawns_moved"], fixed["respawns_moved"])
        self.assertLess((self.folder / "soak.html").stat().st_size, 5e6)

    def test_a_break_says_what_was_expected_and_what_happened(self):
        soak = ("soak", "--fleet", 1, "--hours", 1)
        text = self.command(*soak).stdout
        violations = self.json(*soak)["subjects"][0]["violations"]
        self.assertNotEqual(violations, [])
        for each in violations:
            self.assertIn(f"original, on vehicle 0 after {each['t']:g} s", text)
            self.assertIn(f"{each['invariant']} is broken\n    expected: {each['expected']}\n"
                          f"    happened: {each['happened']}\n", text)

    def test_other_numbers_are_set_beside_the_games(self):
        table = ("--vehicles", CORPUS / "files/vehicles.csv", "--vehicle", "bike")
        soak = ("soak", "--fleet", 2, "--hours", 2, *table)
        nearest = self.json(*soak)["subjects"]
        soak += ("--rounding", "down")
        plain = self.json(*soak)["subjects"]
        report = self.json(*soak, "--set=search_radius=40", "--set=save_interval=0.6")
        self.assertEqual(report["subjects"][2]["violations"], [])
        for before, now in zip(plain, report["subjects"]):
            games = now["game_values"]
            for key in "saves", "deaths", "accidents":
                self.assertEqual(games[key], before[key])
            self.assertIn("tilted", now["deaths"])
            self.assertGreater(now["saves"], games["saves"])
            self.assertLess(now["respawn_distance"]["median"], 40)
            self.assertGreater(before["respawn_distance"]["median"], 80)
            moves = [move["distance"] for move in games["moved_most"]]
            self.assertEqual((len(moves), moves), (10, sorted(moves, reverse=True)))
        self.assertNotEqual(nearest[0]["saves"], plain[0]["saves"])

    def test_vehicles_keep_to_the_roads_in_the_area(self):
        road = self.write("road.json", '{"type": "LineString", "coordinates": [[0, 0], [900, 0]]}')
        report = self.json("soak", road, "--hours=0.2", "--set=area_extent=800")
        self.assertEqual(report["road_metres"], 800)
        self.assertRegex(report["warnings"][0], "11.1% of the roads' length lies outside")
        for subject in report["subjects"]:
            self.assertNotIn("out-of-area", subject["deaths"])

    def test_with_no_entry_in_reach_only_the_original_loops_in_a_lake(self):
        run = self.command("soak", "--fleet=1", "--hours=6", "--set=search_radius=1", "--json")
        original, _, fixed = json.loads(run.stdout)["subjects"]
        self.assertGreater(original["loop_count"], 2)
        self.assertIsNone(original["loops"][0]["deaths"])
        self.assertRegex(run.stderr, "warning: original has .* loops.* respawns in water")
        self.assertEqual((fixed["loops"], fixed["accidents"]), ([], fixed["respawns"]))

    def test_respawns_on_one_spot_are_a_loop(self):
        # No tick is good, and every frame kills, so a vehicle that stops respawns where it stands.
        numbers = ("--set=min_steepness=2", "--set=flipped_dot=2")
        report = self.json("soak", "--fleet=1", "--hours=0.5", *numbers)
        for subject in report["subjects"]:
            self.assertGreater(subject["loop_count"], 0)
            self.assertEqual(len(subject["loops"]), min(100, subject["loop_count"]))
        self.assertIn("respawns on one spot", report["warnings"][-1])

    def test_a_terminal_shows_progress_and_ctrl_c_prints_the_results_so_far(self):
        screen, terminal = pty.openpty()
        words = [PROGRAM, "soak", "--hours", "100000", "--threads", "1", "--json"]
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=terminal) as soak:
            os.close(terminal)
            drawn = os.read(screen, 100)
            soak.send_signal(signal.SIGINT)
            report = json.load(soak.stdout)
        os.close(screen)
        self.assertIn(b"soak [", drawn)
        self.assertEqual((soak.returncode, report["interrupted"]), (130, True))
        self.assertGreater(report["vehicle_hours"], 0)

    def test_bad_input(self):
        self.refused("roads.json: line 1: broken JSON", "soak", self.write("roads.json", "{]"))
        self.refused("limit", "soak", "--hours", "nan")
        self.refused("limit", "soak", "--fleet", "-1")
