import subprocess
import sys
from xml.etree import ElementTree

from support import CORPUS, ROOT, CommandTest

# Counts the lists of one process that start at a new height, and goes wrong at a heading that only
# random scenarios have.
WORN_OUT = """  int i;
  static void* last;
  static int lists;
  static float height;
  if (last != self && vehicle->position.y != height) ++lists, height = vehicle->position.y;
  last = self;
  if (lists > 25 && vehicle->forward.z == 0.96f) return;
"""


def specimen(name):
    script = ROOT / "fuzz/specimens/catalogue.py"
    return subprocess.check_output([sys.executable, script, "--print", name], text=True)


class Candidate(CommandTest):
    def test_new_writes_c89_and_overwrites_nothing(self):
        self.command("new", "fix.c")
        self.refused("already exists", "new", "fix.c")
        strict = "--cflags=-std=c89 -pedantic -Wall -Wextra -Wconversion -Werror"
        trace = CORPUS / "files/drive.csv"
        theirs = self.json("replay", trace, "--candidate", "fix.c", strict)
        ours = self.json("replay", trace, "--rules", "original")
        self.assertEqual(theirs | {"rules": "original"}, ours)

    def test_the_manuals_walk_through_ends_in_a_pass(self):
        self.command("new", "fix.c")
        subprocess.run(["patch", "-s", "fix.c", ROOT / "docs/fix.patch"], cwd=self.folder)
        name = "it's a <fix>.cpp"
        (self.folder / "fix.c").rename(self.folder / name)
        self.command("verify", "--candidate", name)
        report = ("--require", "idle-flat", "--junit", "out.xml")
        verdicts = self.json("verify", "--candidate", name, *report, code=1)["subjects"][0]
        failed = ElementTree.parse(self.folder / "out.xml").findall(".//failure/..")
        self.assertEqual([each.attrib for each in failed], [dict(classname=name, name="idle-flat")])
        repeat = verdicts["invariants"]["idle-flat"]["replay"]
        shown = subprocess.run(repeat, shell=True, cwd=self.folder, capture_output=True, text=True)
        self.assertIn("idle-flat is broken", shown.stdout)

    def test_rounding_down_needs_a_larger_epsilon(self):
        self.write("fix.c", specimen("notes-epsilon").replace("10.02f", "10.008f"))
        self.command("verify", "--candidate", "fix.c")
        run = self.command("verify", "--candidate", "fix.c", "--rounding", "down", code=1)
        self.assertIn("breaks parked-flat.", run.stdout)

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

    def test_what_a_crash_kept_from_being_tried_does_not_hold(self):
        self.write("fix.c", specimen("crashes-at-once"))
        verdicts = self.json("verify", "--candidate", "fix.c", code=1)["subjects"][0]["invariants"]
        self.assertIs(verdicts.pop("in-bounds")["holds"], False)
        self.assertEqual({v["holds"] for v in verdicts.values()}, {None})
        self.assertGreaterEqual(len(verdicts), 8)
        self.assertNotIn("one-death", verdicts)
        soak = self.command("soak", "--fleet", 1, "--hours", 1, "--candidate", "fix.c", code=1)
        self.assertRegex(soak.stdout, r"\nparked-flat +BROKEN +holds +holds +not exercised\n")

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
