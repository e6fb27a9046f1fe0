import glob
import os
import shutil
import subprocess
import time
import unittest

from support import PROGRAM, ROOT, CommandTest, specimen

DRIVE = "drive at 11 for 300 s\n"
LOOKS = "{ unseen = 0; return ((const respawn_list*)self)->size; }"
COMPILERS = [("gcc", "g++"), ("clang-19", "clang++-19")]


def each_compiler():
    for c, cpp in COMPILERS:
        if shutil.which(cpp):
            yield os.environ | {"CC": c, "CXX": cpp}


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    raise AssertionError("it never happened")


class RealFixes(CommandTest):
    def copy_class(self, old="", new=""):
        (self.folder / "include").mkdir(exist_ok=True)
        names = ["include/trail.h", "trail.cpp", "adapter.cpp"]
        for name in names:
            source = ROOT / "corpus/fixes/thinning" / os.path.basename(name)
            self.write(name, source.read_text().replace(old, new))
        return [f"--candidate={name}" for name in names]

    def test_a_crash_names_the_innermost_line_of_the_users_own(self):
        fault = "points_[kept++] = points_[i + 1];"
        files = self.copy_class("points_[kept++] = points_[i];", fault)
        line = 1 + self.read("trail.cpp").partition(fault)[0].count("\n")
        for env in each_compiler():
            run = self.command("replay", "-", *files, input=DRIVE * 2, env=env, code=1)
            self.assertRegex(run.stdout, rf"happened: in save\(\), assertion .* trail.cpp:{line}\n")
            self.assertRegex(run.stdout, r"stack: .*add at trail.*\n.*tick at trail.*\n.*adapter")
            self.assertNotIn("Sanitizer", run.stderr)

    def test_c_and_cpp_files_build_together_with_hidden_symbols(self):
        source = specimen("notes-epsilon").replace("10.02f", "spacing()")
        self.write("spacing.h", "float spacing(void);\n")
        self.write("spacing.cpp", 'extern "C" float spacing() { return 10.02f; }\n')
        self.write("fix.c", '#include "spacing.h"\n' + source)
        flags = "--cflags=-fvisibility=hidden -std=c++17"
        for more in "--candidate=spacing.cpp", "--cflags=spacing.cpp":
            report = self.json("replay", "-", "--candidate=fix.c", more, flags, input=DRIVE)
            self.assertEqual((report["saves"], report["violations"]), (300, []))

    @unittest.skipUnless(shutil.which("clang-19"), "needs both compilers")
    def test_gcc_and_clang_give_one_verdict(self):
        cast = "  int i;\n  volatile int cell = (int)vehicle->position.x;\n"
        for code, source, scenario, *options in [
            (0, specimen("keeps-the-first-in-a-trailing-array"), DRIVE),
            (1, specimen("reads-before-the-last-member"), DRIVE),
            (1, specimen("notes-epsilon").replace("  int i;\n", cast), "park nan 0 0 for 1 s\n"),
            (1, specimen("finds-the-greatest-distance-again"),
             "drive facing 0.28 0 0.96 at 11.1 for 30 s\nreset\n", "--build=x87-down"),
        ]:
            if options and os.uname().machine != "x86_64":
                continue
            options.append("--candidate=" + self.write("fix.c", source))
            for env in each_compiler():
                self.command("replay", "-", *options, input=scenario, env=env, code=code)

    def test_what_a_candidate_prints_reaches_standard_error_once(self):
        noisy = '  int i;\n  printf("tick ");\n  fputs("again\\n", stderr);\n'
        source = specimen("exits").replace("  int i;\n", noisy).replace("== 1000", "== 3")
        self.write("fix.c", "#include <stdio.h>\n" + source)
        run = self.command("replay", "-", "--candidate=fix.c", "--json", input=DRIVE, code=1)
        self.assertEqual(run.stderr, "tick again\n" * 3)
        self.assertTrue(run.stdout.startswith("{"))

    def test_explain_tells_a_right_skip_from_a_wrong_one(self):
        self.write("fix.c", specimen("gate-too-wide"))
        steps = "park for 1 s\npark 0 0 3 for 1 s\npark 0 0 10.4 for 1 s\n"
        text = self.command("replay", "-", "--candidate=fix.c", "--explain", input=steps, code=1)
        for words in [
            "position saved   (0, 0, 0): the game saves it too: the list is empty",
            "5 ahead  skipped (5, 0, 0): the game skips it too: it is 5 m from the newest entry",
            "(0, 0, 3): the game saves it: it passes every check; allowed: the vehicle is under",
            "(0, 0, 10.4): the game saves it: it passes every check; NOT ALLOWED",
        ]:
            self.assertIn(words, text.stdout)

    def test_explain_says_why_a_respawn_may_differ(self):
        steps = "water x -9 to 5 from 3 s\ndrive at 11 for 3 s\nreset airborne\n"
        run = self.command("replay", "-", *self.copy_class(), "--explain", input=steps)
        self.assertIn("the game chooses (0, 0, 0); allowed: that is in water", run.stdout)

    def test_a_run_that_is_killed_leaves_no_folder(self):
        self.write("fix.c", specimen("notes-epsilon"))
        self.write("long", "park for 20000 h\n")
        scratch = self.folder / "scratch"
        scratch.mkdir()
        command = [PROGRAM, "replay", "long", "--candidate=fix.c"]
        env = os.environ | {"TMPDIR": str(scratch)}
        with subprocess.Popen(command, cwd=self.folder, env=env) as run:
            wait_until(lambda: glob.glob(f"{scratch}/*/sanitised.so"))
            run.kill()
        wait_until(lambda: not list(scratch.glob("respawnlab-*")))

    def test_only_work_that_a_game_would_miss_fails_unwatched(self):
        options = ("replay", "-", "--candidate=fix.c", "--build=optimised")
        right = specimen("notes-epsilon")
        in_turn = "(distance > greatest || (distance == greatest && ++turn % 2))"
        self.write("fix.c", "static int turn;\n" + right.replace("(distance > greatest)", in_turn))
        self.command(*options, input="park for 1 s\npark 40 0 0 for 1 s\nreset 20 0 0 airborne\n")
        looked = right.replace("{ return ((const respawn_list*)self)->size; }", LOOKS)
        looked = looked.replace("  int i;\n", "  int i;\n  if (++unseen > 280) abort();\n")
        self.write("fix.c", "static int unseen;\n" + looked)
        self.assertIn("with no such calls", self.command(*options, input=DRIVE, code=1).stdout)
