import json
import resource

from support import CommandTest


def cap(mebibytes):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))


class Limits(CommandTest):
    def test_input_past_a_limit_is_refused_within_a_gibibyte(self):
        for words, command, text in [
            ("line 2: the line is over the limit", "replay", "t,x,y,z\n" + "1" * 3_000_000),
            ("nested repeats", "replay", "repeat 2\n" * 100_000),
            ("'repeat' needs a whole number", "replay", "repeat 1e12\nhub\nend\n"),
            ("passes the limit", "replay", "park for 1e300 h\n"),
            ("1,000,000 steps", "replay", "hub\n" * 1_000_001),
            ("levels of nesting", "soak", "[" * 1_000_000),
            ("levels of nesting", "warfare", "[" * 1_000_000 + "]" * 1_000_000),
            ("values", "soak", "[" + "[]," * 9_000_000 + "0]"),
        ]:
            self.refused(words, command, "-", input=text, preexec_fn=cap(1024))
        self.refused("over the limit", "replay", "/dev/zero", preexec_fn=cap(1024))

    def test_a_trace_longer_than_memory_streams(self):
        rows = "".join(f"{t},{t % 999}.25,0,0,reset,{'.' * 150}\n" for t in range(400_000))
        text = "t,x,y,z,event,padding\n" + rows
        report = self.json("replay", "-", input=text, preexec_fn=cap(32))
        self.assertEqual(len(report["respawns"]), 400_000)

    def test_running_out_of_memory_is_said(self):
        roads = self.write("roads.json", '{"coordinates": [' + "[1, 2]," * 600_000 + "[1, 2]]}")
        for mebibytes in 32, 64:
            self.refused("out of memory", "soak", roads, preexec_fn=cap(mebibytes))
        self.command("new", "fix.c")
        self.refused("ulimit -v", "verify", "--candidate", "fix.c", preexec_fn=cap(4096))

    def test_a_situation_at_its_limits_fits_in_little_memory(self):
        objects = [{"id": f"f{i}", "type": "light"} for i in range(19_999)]
        events = [{"t": i, "do": "die" if i else "join", "who": "p"} for i in range(0, 5000, 5)]
        situation = {"kind": "timeline", "objects": [{"id": "hq", "type": "hq"}, *objects]}
        text = json.dumps(situation | {"players": [{"id": "p"}], "events": events})
        (case,) = self.json("warfare", "-", input=text, preexec_fn=cap(64))
        self.assertEqual(len(case["decision"]["players"]["p"]["spawns"]), 20_000)
