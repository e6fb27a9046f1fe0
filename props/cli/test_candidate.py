import hashlib
import os
import subprocess
from xml.etree import ElementTree

from support import CORPUS, PROGRAM, ROOT, CommandTest, specimen

# Counts the different places at which the lists of one process start, which no repeat of one
# scenario adds to, and goes wrong at a heading that only random scenarios have.
WORN_OUT = """  int i;
  static void* last;
  static int places;
  static char seen[256];
  char* place = &seen[((const unsigned char*)&vehicle->position.x)[1]];
  if (last != self && !*place) ++places, *place = 1;
  last = self;
  if (places > 25 && vehicle->forward.z == 0.96f) return;
"""
NEVER = "    list->count = 0;"


class Candidate(CommandTest):
    def test_a_respawn_has_the_heading_with_which_its_place_was_saved(self):
        self.command("new", "fix.c")
        text = "drive facing 0 0 1 at 20 for 3 s\nreset facing -1 0 0\n"
        (respawn,) = self.json("replay", "-", "--candidate", "fix.c", input=text)["respawns"]
        self.assertEqual(respawn["heading"], [0, 0, 1])

    def test_new_writes_c89_and_overwrites_nothing(self):
        self.command("new", "fix.c")
        self.refused("already exists", "new", "fix.c")
        # Users keep patches against this text.
        released = "45209c483b7e8698a6764d6c45fdfb9f1e18ea6c"
        self.assertEqual(hashlib.sha1(self.read("fix.c").encode()).hexdigest(), released)
        strict = "--cflags=-std=c89 -pedantic -Wall -Wextra -Wconversion -Werror"
        trace = CORPUS / "files/drive.csv"
        theirs = self.result("replay", trace, "--candidate", "fix.c", strict)
        ours = self.result("replay", trace, "--rules", "original")
        self.assertEqual(theirs | {"rules": "original"}, ours)

    def test_new_writes_the_numbers_that_were_set(self):
        numbers = """spacing=4 near_ahead=2 far_ahead=4.5 own_spot=3 max_height=inf min_y=-40
            clear_distance=300 search_radius=40 min_velocity_y=-9 min_steepness=0.5
            max_forward_y=0.25 min_forward_y=-0.3 save_interval=0.5""".split()
        options = [word for number in numbers for word in ("--set", number)]
        self.assertIn(" ".join(options), self.command("new", "fix.c", *options).stdout)
        strict = "--cflags=-std=c89 -pedantic -Wall -Wextra -Wconversion -Werror"
        report = self.json("verify", "--candidate=fix.c", strict, *options, code=1)
        verdicts = report["subjects"][0]["invariants"]
        required = {name: each["holds"] for name, each in verdicts.items() if each["required"]}
        self.assertEqual(list(required.values()), [False, False, True, True, True], required)
        self.assertIn(" ".join(options), verdicts["parked-flat"]["replay"])

    def test_a_trace_tells_a_fix_no_more_of_the_entries_than_it_tells_core(self):
        self.write("fix.c", specimen("everything-fixed"))
        for column, value in ("colliding", 1), ("world_exists", 0), ("underwater", 1):
            rows = f"t,x,y,z,{column},event\n0,0,0,0,{1 - value},\n1,4,0,0,{value},reset\n"
            theirs = self.result("replay", "-", "--candidate=fix.c", input=rows)
            self.assertEqual(theirs | {"rules": "fixed"}, self.result("replay", "-", input=rows))

    def test_the_manuals_walk_through_ends_in_a_pass(self):
        self.command("new", "fix.c")
        subprocess.run(["patch", "-s", "fix.c", ROOT / "docs/fix.patch"], cwd=self.folder)
        name = "it's a <fix>.cpp"
        untested = f"  int i;\n  if (vehicle->all_wheels_down == 77) {{\n{NEVER}\n  }}\n"
        untested += "  if (vehicle->all_wheels_down == 78)\n    return;\n"
        self.write(name, self.read("fix.c").replace("  int i;\n", untested))
        (passed,) = self.json("verify", "--candidate", name)["subjects"]
        builds = ["sanitised", "optimised", "debug", "optimised-down"]
        if os.uname().machine == "x86_64":
            builds += ["x87-down", "i386"]
        self.assertEqual(passed["builds"][: len(builds)], builds)
        self.assertGreater(passed["age"]["loops"], 400)
        self.assertEqual(passed["age"]["proved"], passed["age"]["loops"])
        self.assertEqual(passed["age"]["drifting"], [])
        lines = self.read(name).splitlines()
        unreached = {(each["file"], lines[each["line"] - 1]) for each in passed["unreached"]}
        self.assertEqual(unreached, {(name, NEVER), (name, "    return;")})
        untaken = [lines[each["line"] - 1] for each in passed["untaken"]]
        one_way = [line for line in lines if "down == 7" in line or "== NULL" in line]
        self.assertEqual(untaken, one_way)
        report = ("--require", "finite", "--junit", "out.xml")
        verdicts = self.json("verify", "--candidate", name, *report, code=1)["subjects"][0]
        failed = ElementTree.parse(self.folder / "out.xml").findall(".//failure/..")
        self.assertEqual([each.get("name") for each in failed], ["finite"])
        self.assertEqual(failed[0].get("classname"), name)
        for invariant in "finite", "safe-saves":
            repeat = verdicts["invariants"][invariant]["replay"]
            shown = subprocess.run(repeat, shell=True, cwd=self.folder, capture_output=True)
            self.assertEqual(shown.returncode, 1)
            self.assertIn(f"{invariant} is broken", shown.stdout.decode())

    def test_the_epsilon_that_is_advised_keeps_parked_flat_and_that_of_one_rounding_does_not(self):
        def holds(epsilon, *options, code):
            threshold = f"(10.0f + {epsilon:.9f}f) * (10.0f + {epsilon:.9f}f)"
            source = specimen("notes-epsilon").replace("10.02f * 10.02f", threshold)
            self.write("fix.c", source)
            report = self.json("verify", "--candidate=fix.c", *options, code=code)
            return report["subjects"][0]["invariants"]["parked-flat"]["holds"]

        self.assertTrue(holds(self.json("epsilon", "--poses=9")["safe_by_bound"], code=0))
        small = ("--set=area_extent=1000",)
        alone = self.json("epsilon", "--poses=9", "--rounding=down", *small)["safe_by_bound"]
        self.assertFalse(holds(alone, *small, code=1))

    def test_rounding_down_alone_starts_with_the_sanitizers(self):
        self.write("fix.c", specimen("epsilon-for-rounding-to-nearest"))
        report = self.json("verify", "--candidate", "fix.c", "--rounding", "down", code=1)
        (subject,) = report["subjects"]
        self.assertEqual((report["rounding"], subject["builds"]), ("down", ["sanitised-down"]))
        proof = subject["invariants"]["parked-flat"]["counterexample"]
        self.command("replay", "-", "--candidate", "fix.c", input=proof)
        self.command("replay", "-", "--candidate", "fix.c", "--rounding=down", input=proof, code=1)

    def test_a_slow_candidate_gets_no_pass(self):
        slow = specimen("notes-epsilon").replace("  int i;\n", "  int i;\n  usleep(2000);\n")
        self.write("fix.c", "#include <unistd.h>\n" + slow)
        run = self.command("verify", "--candidate", "fix.c", "--deadline", 1, code=1)
        self.assertIn("FAIL: fix.c is too slow to be judged in 1 s", run.stdout)
        self.assertNotIn("holds", run.stdout)

    def test_the_reason_for_a_verdict_comes_first(self):
        self.write("fix.c", specimen("full-clears"))
        text = self.command("verify", "--candidate", "fix.c", code=1).stdout
        self.assertRegex(text, r"(?s)in-bounds is broken:.*\n  safe-saves: [^\n]+\n  safe-resp")
        self.assertEqual(text.count("repeat:"), 1)
        self.assertNotIn("never drops one", text)

    def test_what_cannot_be_judged_is_exit_2(self):
        right = specimen("notes-epsilon")
        for words, source in {
            "does not compile": right + "}",
            "respawnlab_get_candidate is missing": "int unrelated;",
            "ABI version is 7": right.replace("RESPAWNLAB_ABI_VERSION,", "7,"),
            "'clear' is null": right.replace("list_clear,", "0,"),
            "undefined symbol: absent": right.replace("abort();", "absent();"),
        }.items():
            source = "void absent(void);\n" + source
            self.refused(words, "verify", "--candidate", self.write("fix.c", source), "--json")
        self.refused("cannot open", "verify", "--candidate", "gone.c")
        self.refused("needs a source file", "verify", "--candidate", self.write("fix.h", ""))
        self.refused("end in .c, .cpp or .h", "verify", "--candidate", self.write("fix.txt", ""))

    def test_what_a_crash_kept_from_being_tried_does_not_hold(self):
        self.write("fix.c", specimen("crashes-at-once"))
        verdicts = self.json("verify", "--candidate", "fix.c", code=1)["subjects"][0]["invariants"]
        self.assertIs(verdicts.pop("in-bounds")["holds"], False)
        self.assertEqual({v["holds"] for v in verdicts.values()}, {None})
        self.assertGreaterEqual(len(verdicts), 8)
        self.assertNotIn("one-death", verdicts)
        soak = self.command("soak", "--fleet", 1, "--hours", 1, "--candidate", "fix.c", code=1)
        self.assertRegex(soak.stdout, r"\nparked-flat +BROKEN +holds +holds +not exercised\n")

    def test_what_frequent_crashes_left_hardly_tried_is_skipped(self):
        self.write("fix.c", specimen("notes-epsilon").replace("  (void)world;", "  abort();"))
        self.command("verify", "--candidate", "fix.c", "--junit", "out.xml", code=1)
        tests = ElementTree.parse(self.folder / "out.xml").findall(".//testcase")
        verdicts = {test.get("name"): [each.tag for each in test] for test in tests}
        self.assertEqual(verdicts.pop("in-bounds"), ["failure"])
        self.assertEqual(list(verdicts.values()), [["skipped"]] * 10)

    def test_a_leak_gets_no_pass_where_leaksanitizer_cannot_run(self):
        self.write("fix.c", specimen("notes-epsilon").replace("  free(self);", ""))
        replay = [PROGRAM, "replay", CORPUS / "files/drive.csv", "--candidate=fix.c"]
        traced = ["strace", "-f", "-o", os.devnull, *replay]
        run = subprocess.run(traced, cwd=self.folder, capture_output=True, text=True)
        if "PTRACE" in run.stderr:
            self.skipTest("no process can be traced here")
        self.assertEqual(run.returncode, 2)
        self.assertIn("LeakSanitizer, which tells whether that is a leak, cannot run", run.stderr)

    def test_a_fault_that_needs_earlier_scenarios_in_the_process_is_reported(self):
        self.write("fix.c", specimen("notes-epsilon").replace("  int i;\n", WORN_OUT))
        report = self.json("verify", "--candidate", "fix.c", code=1)
        verdict = report["subjects"][0]["invariants"]["save-rules"]
        self.assertIn("only after other cases", verdict["happened"])
        self.assertIn("verify --candidate fix.c", verdict["replay"])

    def test_a_read_past_the_size_of_a_vector_is_a_verdict(self):
        stale = "  std::vector<int> v(2);\n  v.pop_back();\n  list->count = v[1];\n  return list;"
        source = "#include <vector>\n" + specimen("notes-epsilon").replace("  return list;", stale)
        options = ("--candidate", self.write("fix.cpp", source))
        violation = self.json("replay", "-", *options, input="hub\n", code=1)["violations"][0]
        self.assertRegex(violation["happened"], r"assertion .* at fix.cpp:\d+$")

    def test_a_memory_hog_is_a_verdict(self):
        hog = "for (;;) memset(list->entries = malloc(1 << 26), 1, 1 << 26), list_at(list, 0);"
        source = specimen("notes-epsilon").replace("  return list;", hog)
        self.write("fix.c", source)
        options = ("--candidate", "fix.c", "--cflags=-O0")
        violation = self.json("replay", "-", *options, input="hub\n", code=1)["violations"][0]
        self.assertRegex(violation["happened"], "over 2048 MiB|hangs")

    def test_soak_compares_a_candidate_on_the_same_journeys(self):
        soak = ("soak", "--fleet", 2, "--hours", 2, "--candidate", "fix.c")
        self.write("fix.c", specimen("notes-epsilon"))
        _, epsilon, _, candidate = self.json(*soak)["subjects"]
        self.assertEqual(candidate | {"name": "epsilon"}, epsilon)
        self.write("fix.c", specimen("full-one-too-late"))
        crashed = self.json(*soak, code=1)["subjects"][3]
        self.assertEqual(crashed["overflows"], 1)
