import os
import shutil
import subprocess
import unittest

from support import CommandTest, specimen

RIGHT = specimen("notes-epsilon")
TICK = "  int i;\n"


class Proofs(CommandTest):
    def verify(self, source, *options, **how):
        self.write("fix.c", source)
        return self.json("verify", "--candidate=fix.c", *options, **how)["subjects"][0]

    def repeated(self, finding):
        run = subprocess.run(finding["replay"], shell=True, cwd=self.folder, capture_output=True)
        self.assertEqual(run.returncode, 1, run.stderr)
        return run.stdout.decode()

    def test_a_counter_is_named_and_aged_and_fails_nothing(self):
        counted = RIGHT.replace("  (void)world;", "  ++deaths;")
        subject = self.verify("unsigned long deaths;\n" + counted)
        age = subject["age"]
        self.assertTrue(0 < age["proved"] < age["loops"], age)
        self.assertEqual({each["what"] for each in age["drifting"]}, {"deaths"})
        for each in age["drifting"]:
            self.assertGreater(each["calls"], 2**26)
            self.assertTrue(self.json("replay", "-", input=each["loop"])["respawns"])

    @unittest.skipUnless(shutil.which("clang-19"), "needs Clang")
    def test_clang_proves_and_steers_too_and_a_seed_gives_one_report(self):
        env = os.environ | {"CC": "clang-19"}
        self.write("fix.c", RIGHT)
        command = ("verify", "--candidate=fix.c", "--rounding=down")
        text = self.command(*command, env=env).stdout
        self.assertRegex(text, "\n  parked for ever: proved.*\n  driving for ever: proved")
        self.assertEqual(self.command(*command, env=env).stdout, text)
        found = self.verify(specimen("old-spacing-in-one-cell"), env=env, code=1)
        self.assertIs(found["invariants"]["parked-flat"]["holds"], False)

    def test_a_fault_of_restarts_replays_from_a_scenario(self):
        worn = "  static int lists;\n  if (++lists == 40) abort();\n  return list;"
        found = self.verify(RIGHT.replace("  return list;", worn), code=1)["invariants"]
        self.assertIn("repeat 39\n  restart\n", found["in-bounds"]["counterexample"])
        self.assertIn("abort() is called", self.repeated(found["in-bounds"]))

    def test_a_proof_that_cannot_be_short_goes_to_a_file(self):
        # It takes 41 heights, and so as many steps.
        lost = """  static vec3 seen[40];
  static int places;
  for (i = 0; i < places && seen[i].y != vehicle->position.y;) ++i;
  if (i == places && vehicle->velocity.y == 0 && vehicle->position.x > 60000)
    seen[places++] = vehicle->position;
"""
        found = self.verify(RIGHT.replace(TICK, TICK + lost), code=1)["invariants"]["in-bounds"]
        self.assertEqual(self.read(found["counterexample_file"]), found["counterexample"])
        self.assertLess(len(found["replay"]), 300)
        self.assertIn("index 40 out of bounds", self.repeated(found))
        text = self.command("verify", "--candidate=fix.c", code=1).stdout
        self.assertIn("its proof is in " + found["counterexample_file"], text)
        self.assertLess(len(text.splitlines()), 40)
