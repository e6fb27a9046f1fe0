import json

from support import CORPUS, CommandTest

LOBBY = ("warfare", "--parameters", CORPUS / "files/Parameters.hpp")
PLAYER_KILLED = {"kind": "kill", "victim": {"player": True}, "killer": {}}


def cases(*expectations):
    lines = [{"name": "kill", "situation": PLAYER_KILLED, "expect": each} for each in expectations]
    return "\n".join(map(json.dumps, lines))


class Warfare(CommandTest):
    def test_check_gates_on_each_expectation(self):
        check = ("warfare", "-", "--check")
        text = cases({"cleanups": 2.0, "credited": "killer"}, None)
        passed = self.command(*check, "--rules=original", input=text).stdout
        self.assertEqual(passed, "PASS: 1 of 1 case as expected; 1 with no 'expect'.\n")
        failed = self.command(*check, input=text, code=1).stdout
        self.assertRegex(failed, "^kill: cleanups: expected 2.0, but it is 1\nFAIL: .*original")
        report = self.json(*check, input=cases({"cleanups": 1}, {"cleanup": 1}), code=1)
        self.assertEqual(report[0]["differences"], [])
        self.assertIn("no such key", report[1]["differences"][0])
        self.refused("nothing to check", *check, input=cases(None))
        self.refused("line 2: 'expect' must be", *check, input=cases({"score": 0}, {}))
        self.assertEqual(self.json("warfare", "-", input=cases({}))[0]["inputs"], ["-"])

    def test_require_gates_on_the_invariants_that_it_names(self):
        original, text = ("warfare", "-", "--rules=original"), cases(None)
        self.command(*original, input=text)
        self.command(*original, "--require=dead-hq-spawn", input=text)
        both = "--require=dead-hq-spawn,double-cleanup"
        failed = self.command(*original, both, "--json", input=text, code=1)
        self.assertEqual(failed.stderr, "FAIL: kill breaks double-cleanup.\n")
        self.assertEqual(json.loads(failed.stdout)[0]["decision"]["cleanups"], 2)
        self.refused("did you mean", *original, "--require=double-cleanups", input=text)
        self.refused("--require needs a situation", *LOBBY, both)

    def test_a_list_of_other_length_is_told_by_its_length(self):
        line = {"situation": {"objects": [{"id": "hq", "type": "hq"}]}, "expect": {"spawns": []}}
        run = self.command("warfare", "-", "--check", input=json.dumps(line), code=1)
        self.assertIn("spawns: expected 0 items, but it has 1", run.stdout)

    def test_the_lobbys_report_follows_the_rules_and_threeway(self):
        shipped = self.json(*LOBBY)["defects"]
        self.assertIn("double-skill-init", shipped)
        self.assertEqual(self.json(*LOBBY, "--rules=original")["defects"], shipped)
        self.assertEqual(self.json(*LOBBY, "--rules=fixed")["defects"], [])
        threeway = self.json(*LOBBY, "--threeway")["defects"]
        self.assertEqual(set(threeway) - set(shipped), {"zero-camp-town"})
        self.assertRegex(self.command(*LOBBY).stdout, "b8389e7 which these settings expose. A fork")

    def test_a_file_with_no_parameters_decides_nothing(self):
        lobby = self.write("description.ext", "respawn = 3;\nclass Header {gameType = CTI;};\n")
        situation = CORPUS / "warfare/mode5-gear-loss.json"
        self.refused("none of the respawn parameters", "warfare", situation, "--parameters", lobby)

    def test_a_forks_own_values_count_where_their_rules_are_known(self):
        def fork(name, value):
            text = f"class WFBE_C_RESPAWN_{name} {{values[] = {{{value}}}; default = {value};}};"
            return "--parameters", self.write("fork.hpp", text)

        late = {"kind": "countdown", "objects": [{"id": "hq", "type": "hq"}]}
        text = json.dumps(late | {"events": [{"t": 6, "do": "close"}]})
        self.refused("5 s", "warfare", "-", *fork("DELAY", 5), input=text)
        self.command("warfare", "-", *fork("DELAY", 7), input=text)
        self.assertEqual(self.json("warfare", *fork("PENALTY", 6))["settings"]["penalty"], 6)
        self.refused("known only from 0 to 5", "warfare", "-", *fork("PENALTY", 6), input=text)

    def test_an_included_file_is_read(self):
        (self.folder / "rsc/more").mkdir(parents=True)
        self.write("rsc/more/base.hpp", "#define DELAY 45\n")
        text = '#include "More\\base.hpp"\nclass WFBE_C_RESPAWN_DELAY {default = DELAY;};'
        report = self.json("warfare", "--parameters", self.write("rsc/lobby.hpp", text))
        self.assertEqual(report["settings"]["delay"], 45)
        self.refused("over the limit", *LOBBY[:2], self.write("loop.hpp", '#include "loop.hpp"'))

    def test_an_included_file_may_be_utf_16_and_include_itself_under_a_guard(self):
        guarded = '#ifndef D\r\n#define D 45\r\n#include "a.hpp"\r\n#include "a.hpp"\r\n#endif'
        (self.folder / "a.hpp").write_bytes(guarded.encode("utf-16"))
        text = '#include "a.hpp"\nclass WFBE_C_RESPAWN_DELAY {default = D;};'
        self.assertIn("line 2", self.command(*LOBBY[:2], self.write("lobby.hpp", text)).stdout)

    def test_a_fault_in_an_included_file_has_the_line_of_the_include(self):
        lobby = self.write("lobby.hpp", '\n\n#include "a.hpp"')
        for text, cause in (
            ("#if 1", "unterminated #if"),
            ("/*", "a.hpp: line 1: this comment never closes"),
            ("class WFBE_C_RESPAWN_DELAY {};", "WFBE_C_RESPAWN_DELAY has no default"),
            ('#include "/dev/zero"', "cannot find the included file 'dev/zero'"),
            ('#include "' + "../" * 30 + 'dev/zero"', "cannot find the included file"),
        ):
            self.write("a.hpp", text)
            self.refused(f"line 3: {cause}", *LOBBY[:2], lobby)

    def test_a_finding_is_told_as_verify_tells_it(self):
        shown = self.command("warfare", "-", "--rules=original", input=cases(None)).stdout
        self.assertIn("double-cleanup is broken\n    expected: one cleanup a body\n", shown)
