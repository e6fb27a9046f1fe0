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
