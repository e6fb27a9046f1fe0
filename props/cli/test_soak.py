import json
import os
import pty
import signal
import subprocess

from support import PROGRAM, CommandTest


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
