import base64
import json
import subprocess
import sys
import unittest
from pathlib import Path

from support import PROGRAM, ROOT

sys.path.append(str(ROOT / "props/release"))
from pins import PINS, output_of  # noqa: E402

RELEASED_INVARIANTS = """in-bounds parked-flat save-rules clear-rules search-rules idle-flat
    safe-saves safe-respawn finite one-death""".split()


def as_released(now, then):
    """`now` without the keys and the invariants that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_released(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list):
        now = [each for each in now if not is_of_a_new_invariant(each)]
        return [as_released(*pair) for pair in zip(now, then)] + now[len(then):]
    return now


def is_of_a_new_invariant(item):
    return isinstance(item, dict) and item.get("invariant") not in [None, *RELEASED_INVARIANTS]


class Release(unittest.TestCase):
    def test_each_pinned_input_gives_what_it_gave(self):
        pins = [json.loads(line) for line in PINS.read_text().splitlines()]
        self.assertGreaterEqual(len(pins), 330)
        for pin in pins:
            with self.subTest(file=pin["file"], command=pin["command"]):
                content = base64.b64decode(pin["input"])
                code, output = output_of(Path(PROGRAM).parent, pin["command"], content)
                self.assertEqual(as_released(output, pin["output"]), pin["output"])
                self.assertEqual(code, pin["code"])

    def test_a_game_written_against_it_prints_what_it_printed(self):
        printed = subprocess.check_output(Path(PROGRAM).with_name("released_game"), text=True)
        self.assertEqual(printed, (ROOT / "props/release/game.expected").read_text())
