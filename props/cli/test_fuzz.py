import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from support import PROGRAM, ROOT, CommandTest, specimen

# Right only if its clock tells the game's time.
# After a stall, two ticks may fall in one second of the game's time, but never three.
CLOCKED = """  int i;
  if (time(NULL) == list->ticked[1]) return;
  list->ticked[1] = list->ticked[0];
  list->ticked[0] = time(NULL);
"""


class Fuzz(CommandTest):
    def fuzz(self, *arguments, seconds=1, **options):
        return self.json("fuzz", "--seconds", seconds, "--jobs", 1, *arguments, **options)

    def test_the_games_logic_is_rejected_and_the_manuals_fix_passes(self):
        self.command("new", "fix.c")
        kept = ("--candidate", "fix.c", "--corpus", "new/corpus")
        findings = self.fuzz(*kept, "--junit", "out.xml", seconds=30, code=1)["findings"]
        proofs = {each["invariant"]: each["counterexample"] for each in findings}
        self.assertEqual(proofs["parked-flat"], "scenario 1\npark 0 0 0 facing 1 0 0 for 4 s\n")
        self.assertEqual(proofs["in-bounds"], proofs["parked-flat"].replace("4 s", "32768 s"))
        suite = ElementTree.parse(self.folder / "out.xml").findall("testsuite")[0]
        verdicts = {test.get("name"): [each.tag for each in test] for test in suite}
        # The crash ends the campaign before the others are well tried.
        skipped = dict.fromkeys(["save-rules", "clear-rules", "search-rules"], ["skipped"])
        self.assertEqual(verdicts, {"in-bounds": ["failure"], "parked-flat": ["failure"]} | skipped)
        seconds = sum(float(test.attrib["time"]) for test in suite)
        self.assertAlmostEqual(seconds, float(suite.attrib["time"]), delta=0.01)
        repeated = subprocess.run(findings[1]["replay"], shell=True, cwd=self.folder, stdout=-1)
        self.assertEqual(repeated.returncode, 1)
        (saved,) = (self.folder / "new/corpus").glob("parked-flat-*.scenario")
        self.assertEqual(saved.read_text(), proofs["parked-flat"])

        subprocess.run(["patch", "-s", "fix.c", ROOT / "docs/fix.patch"], cwd=self.folder)
        before = set(saved.parent.iterdir())
        run = self.command("fuzz", *kept, "--seconds", 2, "--jobs", 2)
        self.assertRegex(run.stdout, r"executions in .* by 2 jobs\nPASS: fix.c")
        after = set(saved.parent.iterdir())
        self.assertGreater(after, before)

    def test_a_full_disk_loses_no_finding_and_leaves_no_empty_input(self):
        mount = "mkdir -p disk && mount -t tmpfs -o size=4k full disk && echo > disk/filler"
        private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
        if subprocess.run([*private, mount], cwd=self.folder, capture_output=True).returncode != 0:
            self.skipTest("no small file system can be mounted here")
        self.command("new", "bad.c")
        self.write("good.c", specimen("notes-epsilon"))
        for name, seconds, code in ("bad.c", 30, 1), ("good.c", 1, 2):
            fuzz = f"fuzz --candidate {name} --seconds {seconds} --corpus disk/in --junit out.xml"
            script = f'{mount} && "$0" {fuzz} --json; code=$?; ls disk/in > left; exit $code'
            run = subprocess.run([*private, script, PROGRAM], cwd=self.folder, capture_output=True)
            report = json.loads(run.stdout)
            self.assertEqual((run.returncode, report["passed"]), (code, code == 2))
            self.assertIn("No space left", report["warnings"][0])
            self.assertEqual(self.read("out.xml").count("<failure"), len(report["findings"]))
            self.assertEqual(self.read("left"), "")

    def test_numbers_under_which_nothing_is_saved_get_no_pass(self):
        (finding,) = self.fuzz("--set=min_steepness=1.1", code=1)["findings"]
        self.assertEqual(finding["invariant"], "plain-drive")

    def test_a_rule_set_answers_for_the_required_invariants_and_those_that_it_should_keep(self):
        self.assertEqual(self.fuzz()["findings"], [])
        asked = ("--rules", "nan-poison", "--require", "finite")
        only = os.environ | {"RESPAWNLAB_INVARIANTS": "finite"}
        (finding,) = self.fuzz(*asked, seconds=30, code=1, env=only)["findings"]
        self.assertEqual(finding["invariant"], "finite")
        self.assertEqual(subprocess.run(finding["replay"], shell=True, stdout=-1).returncode, 1)

    def test_a_pass_on_some_invariants_names_them(self):
        only = os.environ | {"RESPAWNLAB_INVARIANTS": "in-bounds"}
        run = self.command("fuzz", "--seconds", 1, "--jobs", 1, "--require=safe-saves", env=only)
        verdict = "PASS: fixed keeps in-bounds, safe-saves; nothing else was judged"
        self.assertIn(verdict, run.stdout)

    def test_a_fault_in_the_games_rounding_is_found_unless_the_other_is_asked_for(self):
        fault = "  int i;\n  if (fegetround() == FE_DOWNWARD) abort();\n"
        source = "#include <fenv.h>\n" + specimen("notes-epsilon").replace("  int i;\n", fault)
        kept = ("--candidate", self.write("fix.c", source), "--corpus", "corpus")
        (finding,) = self.fuzz(*kept, seconds=30, code=1)["findings"]
        self.assertEqual(finding["build"], "sanitised-down")
        self.assertEqual(self.fuzz(*kept, "--rounding", "nearest")["findings"], [])

    def test_a_scenario_that_cannot_be_tried_is_named(self):
        (self.folder / "corpus").mkdir()
        for text, cause in [
            ("park for 1 s\nprak for 1 s\n", "a.Scenario: line 2"),
            ("park for 1 s\n" * 1300, "a.Scenario: is over 16 KiB"),
            ("park for 4000000 s\n", "a.Scenario: is so long that it needs --seconds 40"),
        ]:
            self.write("corpus/a.Scenario", text)
            self.refused(cause, "fuzz", "--corpus", "corpus")

    def test_a_scenario_in_the_corpus_is_tried_however_it_was_saved(self):
        fault = "  int i;\n  if (vehicle->position.y * 7919 == 7919 * 1234.5f) abort();\n"
        self.write("fix.cpp", specimen("notes-epsilon").replace("  int i;\n", fault))
        (self.folder / "corpus").mkdir()
        (self.folder / "corpus/mine").write_text("# mine\r\nPARK 0 1234.5 0 for 1s\r\n", "utf-16")
        report = self.fuzz("--candidate", "fix.cpp", "--corpus", "corpus", seconds=30, code=1)
        self.assertLessEqual(report["executions"], 2)
        self.assertRegex(report["findings"][0]["happened"], r"abort\(\) is called at fix.cpp:\d+")

    def test_a_right_fix_that_reads_the_clock_has_no_finding(self):
        source = "#include <time.h>\n" + specimen("notes-epsilon").replace("  int i;\n", CLOCKED)
        source = source.replace("} respawn_list;", "  time_t ticked[2];\n} respawn_list;")
        self.assertEqual(self.fuzz("--candidate", self.write("fix.c", source))["findings"], [])
        self.command("bench", "--candidate", "fix.c", "--repetitions", 1, "--filter", "driving")

    def test_what_cannot_be_fuzzed_is_exit_2(self):
        tools = self.folder / "bin"
        tools.mkdir()
        (tools / "rm").symlink_to(shutil.which("rm") or "")
        self.refused("libclang-rt-19-dev", "fuzz", env={"PATH": str(tools)})
        self.refused("does not compile", "fuzz", "--candidate", self.write("fix.c", "}"))
        self.refused("is missing", "fuzz", "--candidate", self.write("fix.c", "int unrelated;"))
        self.refused("corpus's folder", "fuzz", "--corpus", "fix.c")
        self.refused("did you mean 'original'", "fuzz", "--rules", "orignal")


class Bench(CommandTest):
    def test_a_candidate_is_timed_beside_the_original_with_its_own_symbols(self):
        # The C library has a random() too, and this one must win.
        own = "long random(void) { return -7; }\nstatic vec3 ahead("
        source = specimen("notes-epsilon").replace("static vec3 ahead(", own)
        check = "  { long (*volatile own)(void) = random; if (own() != -7) abort(); }\n"
        self.write("fix.c", source.replace("  return list;", check + "  return list;"))
        report = self.json("bench", "--candidate", "fix.c", "--repetitions", 1)
        times = {each["name"]: each["ns"] for each in report["results"]}
        self.assertEqual(len(times), 6)
        self.assertGreater(min(times["save/candidate/1"], times["save/original/1"]), 0)

    def test_a_fix_with_wrong_answers_gets_no_time(self):
        right = specimen("notes-epsilon")
        tires = "  int i;\n  static long calls;\n  if (++calls > 30000) return;\n"
        for invariant, old, new in [
            ("save-rules", "  int i;\n", "  int i;\n  if (self) return;\n"),
            ("save-rules", "  int i;\n", tires),
            ("search-rules", "farthest < 0", "self"),
            ("clear-rules", "{ keep_oldest((respawn_list*)self, 0); }", "{ (void)self; }"),
        ]:
            self.write("fix.c", right.replace(old, new))
            options = ("--candidate=fix.c", "--filter=save/candidate", "--repetitions=1")
            self.refused(f"{invariant} is broken", "bench", *options)

    def test_a_fix_for_other_numbers_is_timed_with_them(self):
        numbers = ("--set=spacing=4", "--set=save_interval=0.1")
        self.command("new", "fix.c", *numbers)
        bench = ("bench", "--candidate=fix.c", "--repetitions=1", "--out=out.json")
        self.assertEqual(len(self.json(*bench, *numbers)["results"]), 6)
        self.refused("--set", *bench)

    def test_only_a_fix_that_was_timed_is_called_right(self):
        self.command("new", "fix.c")
        for way in "candidate", "original":
            run = self.command("bench", "--candidate=fix.c", "--repetitions=1", f"--filter={way}")
            self.assertEqual("right answers" in run.stdout, way == "candidate")

    def test_a_fix_that_hangs_is_stopped_with_a_filter_too(self):
        hangs = "  int i;\n  signal(SIGTERM, SIG_IGN);\n  for (;;) pause();\n"
        source = specimen("notes-epsilon").replace("  int i;\n", hangs)
        self.write("fix.c", "#include <signal.h>\n#include <unistd.h>\n" + source)
        self.refused("over 1 s", "bench", "--candidate=fix.c", "--filter=save", "--deadline=1")

    def test_core_is_timed_beside_its_baselines(self):
        table = self.command("bench", "--filter", "^search/.*/256", "--repetitions", 1).stdout
        self.assertRegex(table, r"case +core +scalar +native +stream .*\nsearch/256 .* [\d.]+x\n")

    def write_times(self, name, times):
        """Google Benchmark's JSON, from the repetitions of each JOB/WAY/SIZE."""
        runs = [
            {"name": case, "family_index": index, "run_type": "iteration", "cpu_time": ns}
            for index, case in enumerate(times)
            for ns in times[case]
        ]
        context = {"simd": "AVX2", "compiler": "12"}
        return self.write(name, json.dumps({"context": context, "benchmarks": runs}))

    def report(self, *words):
        program = Path(PROGRAM).with_name("respawnlab-bench-report")
        return subprocess.run([program, *words], cwd=self.folder, capture_output=True, text=True)

    def test_the_speed_up_is_over_the_faster_baseline(self):
        times = {"core": [10, 20], "scalar": [90, 90], "native": [40, 60], "core-SSE4": [25, 25]}
        cases = {f"save/{way}/1": ns for way, ns in times.items()} | {"roads/join/9": [2e6, 2e6]}
        tables = self.report("tables", self.write_times("times", cases)).stdout
        self.assertRegex(tables, r"save/1 +15 ns +90 ns +50 ns +3.50x \(3.00-4.00\)\n")
        self.assertRegex(tables, r"save/1 SSE4 +25 ns .* 2.00x .*\n\n.*\nroads/join/9 +2.00 ms\n")
        self.report("chart", "times", "chart.svg")
        texts = [each.text for each in ElementTree.fromstring(self.read("chart.svg")).iter()]
        self.assertLessEqual({"save/1", "3.5x"}, set(texts))

    def test_spread_ticks_ask_the_same_questions_over_many_frames(self):
        table = self.command("bench", "--filter", "^physics/core.*/16", "--repetitions", 1).stdout
        self.assertRegex(table, r"benchmark +slowest frame +mean frame .* questions a second ")
        rows = {row[0]: row for row in (re.split("  +", line) for line in table.splitlines())}
        spread, together = rows["physics/core-spread/16"], rows["physics/core/16"]
        self.assertAlmostEqual(int(spread[4]), int(together[4]), delta=16)
        self.assertGreater(int(together[5]), 2 * int(spread[5]))

    def test_a_regression_is_slower_in_every_round_and_by_a_tenth(self):
        old = self.write_times("old", {"save/core/1": [100, 900]})
        for rounds, code in ([111] * 10, 1), ([109] * 10, 0), ([200] * 9 + [99], 0):
            files = []
            for number, ns in enumerate(rounds):
                files += [old, self.write_times(f"new{number}", {"save/core/1": [ns, ns]})]
            run = self.report("compare", *files)
            self.assertEqual((run.returncode, "SLOWER" in run.stdout), (code, code == 1))

    def test_what_cannot_be_timed_is_exit_2(self):
        self.write("fix.c", specimen("crashes-at-once"))
        self.refused("fix.c: it crashes", "bench", "--candidate", "fix.c")
        self.refused("is missing", "bench", "--candidate", self.write("fix.c", "int unrelated;"))
        quits = specimen("notes-epsilon").replace("  int i;\n", "  int i;\n  exit(0);\n")
        self.write("fix.c", quits)
        self.refused("fix.c: it crashes or exits", "bench", "--candidate", "fix.c")
        self.refused("matches no", "bench", "--filter", "nothing")
        self.command("new", "games.c")
        self.refused("matches no", "bench", "--candidate", "games.c", "--filter", "^search/")
