"""From `new --fixed` to a program of the user's own."""

import os
import subprocess
import unittest

from support import CORPUS, ROOT, CommandTest

STRICT = "-std=c89 -pedantic -Wall -Wextra -Wconversion -Werror"
TICK = "  others.z = "
DRIVE = "drive at 20 for 30 s\n"
X86 = os.uname().machine == "x86_64"
I386 = ["-m32", "-idirafter", "/usr/include/x86_64-linux-gnu"]


class Shipping(CommandTest):
    def setUp(self):
        super().setUp()
        self.command("new", "fix.c", "--fixed")
        self.ready = self.read("fix.c")

    def in_each_tick(self, code, top=""):
        return self.write("fix.c", top + self.ready.replace(TICK, code + TICK))

    def build(self, *flags, name="fix.exe"):
        if not (self.folder / "driver.c").exists():
            self.command("new", "driver.c", "--driver")
        words = ["cc", "-I.", "fix.c", "driver.c", "-o", name, "-lm", *flags]
        subprocess.run(words, cwd=self.folder, check=True)
        return f'--program="./{name}"'

    def violation(self, *options, text=DRIVE):
        return self.json("replay", "-", *options, input=text, code=1)["violations"][0]

    def test_the_ready_fix_keeps_every_invariant_and_all_its_loops_are_proved(self):
        (subject,) = self.json("verify", "--candidate=fix.c", "--cflags=" + STRICT)["subjects"]
        self.assertEqual({each["holds"] for each in subject["invariants"].values()}, {True})
        self.assertEqual(subject["age"]["proved"], subject["age"]["loops"])
        self.assertEqual(subject["unreached"], [])
        self.assertEqual("i386" in subject["builds"], X86)

    def test_a_program_replays_a_trace_and_a_scenario_as_core_does(self):
        program = self.build(*STRICT.split(), *(I386 if X86 else []), name="my fix; $HOME")
        for file in "files/drive.csv", "reports/stuck-on-a-slope.scenario":
            theirs = self.result("replay", CORPUS / file, program)
            self.assertTrue(theirs["respawns"])
            self.assertEqual(theirs | {"rules": "fixed"}, self.result("replay", CORPUS / file))

    def test_a_program_rounds_as_it_is_told(self):
        self.in_each_tick("  if (here.x / 3 * 3 < here.x) return;\n")
        program = self.build("-ffp-contract=off", name="my fix")
        self.command("replay", "-", program, input="park 1 0 0 for 1 s")
        found = self.violation(program, "--rounding=down", text="park 1 0 0 for 1 s")
        self.assertEqual(found["invariant"], "save-rules")

    def test_verify_rejects_a_program_and_says_what_it_cannot_see(self):
        self.write("fix.c", self.ready.replace("< 5.0f * 5.0f", "< 0"))
        text = self.command("verify", self.build("-O2"), "--html=page.html", code=1).stdout
        self.assertRegex(text, "with --program: leaks.*\nFAIL: .* breaks parked-flat.\n$")
        repeat = text.partition("repeat:")[2].splitlines()[0]
        shown = subprocess.run(repeat, shell=True, cwd=self.folder, capture_output=True, text=True)
        self.assertIn("parked-flat is broken", shown.stdout)
        self.assertIn("<svg", self.read("page.html"))

    def test_what_a_fix_prints_stays_out_of_the_protocol(self):
        early = "__attribute__((constructor)) static void hi(void) { puts(\"hi\"); fflush(0); }\n"
        self.in_each_tick('  printf("tick\\n");\n  getchar();\n', "#include <stdio.h>\n" + early)
        run = self.command("replay", "-", self.build(), input=DRIVE)
        self.assertEqual(run.stderr, "hi\n" + "tick\n" * 30)

    def test_a_program_that_prints_into_the_protocol_is_told_so(self):
        self.build()
        early = "--program=sh -c 'echo Welcome; ./fix.exe'"
        self.refused("prints into the protocol: 'Welcome", "verify", early)
        late = "--program=sh -c './fix.exe | (head -c 20; echo warning: low disk; cat)'"
        self.assertRegex(self.violation(late)["happened"], "prints into the protocol.*low disk")

    def test_what_is_no_program_of_the_drivers_is_refused_with_the_cause(self):
        self.refused("./gone: No such file", "verify", "--program=./gone")
        self.refused("`new --driver`", "verify", "--program=true")
        (self.folder / self.write("windows.exe", "MZ >made")).chmod(0o755)
        self.refused("./windows.exe: Exec format error", "verify", "--program=./windows.exe")
        self.refused("the command is empty", "verify", "--program= ")
        self.refused("excludes", "verify", "--program=true", "--candidate=fix.c")
        self.write("fix.c", self.ready.replace("RESPAWNLAB_ABI_VERSION,", "7,"))
        self.refused("another abi_version", "verify", self.build())

    def test_every_build_has_a_stack_of_1_mib(self):
        builds = ["--build=sanitised", "--build=optimised", *(["--build=i386"] if X86 else [])]
        for kib, code in (960, 0), (1100, 1):
            self.in_each_tick(f"  volatile char room[{kib} << 10];\n  room[sizeof room - 1] = 1;\n")
            for options in [[self.build("-fstack-clash-protection")]] + [
                ["--candidate=fix.c", build] for build in builds
            ]:
                self.command("replay", "-", *options, input="park for 1 s", code=code)

    @unittest.skipUnless(X86, "needs i386")
    def test_i386_has_the_games_widths_arithmetic_and_clock(self):
        tests = """volatile float one = 1, tiny = 0x1p-30f, tinier = 0x1p-60f;
          assert(sizeof(long) == 4 && sizeof(size_t) == 4);
          assert(one + tiny > one && one + tinier == one && one - tinier < one);
          assert(time(0) - 1700000000 == here.x / 20);
          assert(clock() / CLOCKS_PER_SEC - 1000 == here.x / 20);"""
        self.in_each_tick(tests, "#undef NDEBUG\n#include <assert.h>\n#include <time.h>\n")
        far = "drive at 20 for 3000 s"
        self.command("replay", "-", "--candidate=fix.c", "--build=i386", input=far)
        now = "std::chrono::steady_clock::now().time_since_epoch()"
        self.in_each_tick(f"if ({now} / std::chrono::seconds(1) != 1000 + here.x / 20) abort();")
        self.write("fix.cpp", "#include <chrono>\n" + self.read("fix.c"))
        self.command("replay", "-", "--candidate=fix.cpp", "--build=i386", input=DRIVE)

    @unittest.skipUnless(X86, "needs i386")
    def test_i386_leaves_a_fix_its_own_names_and_tells_of_a_crash_at_its_start(self):
        options = ("--candidate=fix.c", "--build=i386")
        self.in_each_tick("  ++clock;\n", "int clock;\nint main(void) { return 1; }\n")
        self.command("replay", "-", *options, input=DRIVE)
        self.write("fix.c", self.ready.replace("return &candidate;", "abort();"))
        self.assertRegex(self.violation(*options)["happened"], "get_candidate.*Aborted")

    def test_the_verdict_says_when_i386_was_not_judged(self):
        self.write("fix.c", self.ready + '_Static_assert(sizeof(long) == 8, "too narrow");\n')
        run = self.command("verify", "--candidate=fix.c", "--rounding=down")
        text = run.stdout
        self.assertIn("warning: i386 is not judged", run.stderr)
        self.assertRegex(text, "\nPASS: fix.c .*, but was not judged in i386[^\n]*\n$")
        self.assertRegex(text, "(?s)Not tried: i386.*too narrow" if X86 else "Not tried: i386")

    def test_the_driver_overwrites_no_other_header(self):
        self.command("new", "driver.c", "--driver")
        self.command("new", "second.c", "--driver")
        self.write("respawnlab/candidate.h", "mine")
        self.refused("candidate.h: already exists", "new", "third.c", "--driver")
        self.assertEqual(self.read("respawnlab/candidate.h"), "mine")
        self.assertFalse((self.folder / "third.c").exists())

    def test_the_manuals_hooks_build_with_the_ready_fix(self):
        self.command("new", "driver.c", "--driver")
        page = (ROOT / "docs/shipping.md").read_text()
        self.write("hooks.c", page.partition("```c\n")[2].partition("```")[0])
        words = ["cc", *STRICT.split(), "-I.", "-shared", "-fPIC", "hooks.c", "fix.c"]
        self.assertEqual(subprocess.run(words, cwd=self.folder).returncode, 0)

    def test_msvcs_keywords_compile(self):
        top = """__forceinline unsigned __int64 __stdcall twice(__int64 n) { return 2 * n; }
            __declspec(align(64)) char line[1];
            __declspec(dllexport) int __cdecl wide(void) { return twice(1LL << 40) > 1 << 30; }
        """
        self.in_each_tick("  if (!wide() || __alignof__(line) != 64) abort();\n", top)
        self.write("fix.cpp", self.read("fix.c"))
        for file in "fix.c", "fix.cpp":
            self.command("replay", "-", "--candidate", file, "--cflags=-Wall -Werror", input=DRIVE)
        self.in_each_tick("", "typedef long long __int64;\n#define __cdecl extern\n")
        self.command("replay", "-", "--candidate=fix.c", "--cflags=-Werror", input=DRIVE)

    def test_a_windows_file_that_cannot_compile_is_told_the_way_on(self):
        replay = ("replay", "-", "--candidate=fix.c")
        self.in_each_tick("", "#include <Windows.h>\n")
        self.refused("behind #ifdef _WIN32", *replay)
        for encoding in "utf-16", "utf-16-le", "utf-16-be":
            (self.folder / "fix.c").write_text(self.ready, encoding=encoding)
            self.refused("fix.c: GCC and Clang cannot read UTF-16", *replay)
        (self.folder / "mine.h").write_text("int mine;\n", encoding="utf-16")
        self.in_each_tick("", '#include "mine.h"\n')
        self.refused("save it as UTF-8", *replay)

    def test_an_undeclared_function_is_an_error_in_every_command(self):
        self.in_each_tick("  here.x = sqrtf(here.x * here.x);\n")
        for command in ["verify"], ["bench"], ["replay", "-", "--build=optimised", "--cflags=-w"]:
            self.refused("implicit declaration of function", *command, "--candidate=fix.c")
