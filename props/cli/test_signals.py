"""However a run ends, nothing of it stays, and the cause is named."""

import contextlib
import json
import os
import signal
import subprocess
import time
from pathlib import Path

from support import PROGRAM, CommandTest


def waits_for(condition):
    """Whether it held at some moment. Workers come and go, so it may not hold twice running."""
    end = time.monotonic() + 60
    while time.monotonic() < end:
        if condition():
            return True
        time.sleep(0.02)
    return False


class Signals(CommandTest):
    def setUp(self):
        super().setUp()
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()
        self.environment = os.environ | {"TMPDIR": str(self.temporary)}
        self.command("new", "fix.c")

    def commands(self, variable="TMPDIR"):
        """Of every process that this test has set off, and that started with that variable."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                environment = os.fsdecode((process / "environ").read_bytes())
                if f"TMPDIR={self.temporary}" in environment and f"{variable}=" in environment:
                    found.append((process / "cmdline").read_bytes())
        return found

    def stopped(self, how, once_running, *arguments):
        words = [PROGRAM, *arguments]
        options = {"cwd": self.folder, "env": self.environment, "start_new_session": True}
        with subprocess.Popen(words, stdout=subprocess.PIPE, **options) as run:
            self.assertTrue(waits_for(lambda: once_running(self.commands())))
            (os.killpg if how == signal.SIGKILL else os.kill)(run.pid, how)
            printed = run.stdout.read()
        if how == signal.SIGKILL:
            waits_for(lambda: not self.commands())
        self.assertEqual(list(self.temporary.iterdir()), [])
        self.assertTrue(waits_for(lambda: not self.commands()), self.commands())
        return run.returncode, printed

    def test_a_running_tool_ends_too(self):
        slow = self.write("slow", '#!/bin/sh\n[ "$1" = -dM ] && exec cc "$@"\nexec sleep 600\n')
        (self.folder / slow).chmod(0o755)
        self.environment["CC"] = "./slow"
        for how in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL:
            code, _ = self.stopped(
                how, lambda all: b"sleep\x00600\x00" in all, "verify", "--candidate=fix.c"
            )
            self.assertEqual(code, -how)

    def test_the_json_says_that_it_is_partial(self):
        def has_workers(_):
            return sum(each.startswith(PROGRAM.encode()) for each in self.commands(variable)) > 1

        # Until fuzz has restarted under ASan, the fork for its compiler looks like a worker.
        for how, variable, *words in [
            (signal.SIGTERM, "TMPDIR", "verify"),
            (signal.SIGHUP, "ASAN_OPTIONS", "fuzz", "--seconds=600"),
        ]:
            code, printed = self.stopped(how, has_workers, *words, "--json")
            self.assertEqual((code, json.loads(printed)["interrupted"]), (128 + how, True))

    def test_a_tool_that_ignores_the_signal_is_killed(self):
        script = '#!/bin/sh\n[ "$1" = -dM ] && exec cc "$@"\ntrap "" TERM\nexec sleep 600\n'
        (self.folder / self.write("deaf", script)).chmod(0o755)
        self.environment["CC"] = "./deaf"
        words = ("verify", "--candidate=fix.c")
        code, _ = self.stopped(signal.SIGTERM, lambda all: b"sleep\x00600\x00" in all, *words)
        self.assertEqual(code, -signal.SIGTERM)

    def test_a_failed_tool_is_seen_whatever_the_command_inherits(self):
        def start_oddly():
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            os.close(0)

        self.write("broken.c", "int x = ;\n")
        self.refused("does not compile", "verify", "--candidate=broken.c", preexec_fn=start_oddly)

    def test_a_bad_variable_is_named(self):
        for name, value, command in [
            ("TMPDIR", "missing", "verify"),
            ("TMPDIR", "fix.c", "bench"),
            ("CC", "missing", "verify"),
            ("CC", "true", "bench"),
            ("CC", "missing/clang", "fuzz"),
        ]:
            environment = os.environ | {name: value}
            self.refused(f"respawnlab: {name}: ", command, "--candidate=fix.c", env=environment)
