"""However a run ends, nothing of it stays, and the cause is named."""

import contextlib
import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

from support import PROGRAM, CommandTest

# As on a busy machine, a fork comes late, and its child is slow to start.
SLOW_FORKS = """
static void delay(void) { usleep(200000); }
__attribute__((constructor)) static void slow_forks(void) { pthread_atfork(delay, 0, delay); }
"""
# As on the systems whose /bin/sh is bash.
BASH_AS_SH = """
int execl(const char* path, const char* name, ...) {
  va_list rest;
  va_start(rest, name);
  char* option = va_arg(rest, char*);
  char* script = va_arg(rest, char*);
  return execv("/bin/bash", (char*[]){"sh", option, script, 0});
}
"""
PRELOAD_START = """
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>
__attribute__((constructor)) static void spare_the_tools(void) { unsetenv("LD_PRELOAD"); }
"""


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

    def processes(self, file):
        """That file in /proc, for every process that this test has set off."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if f"TMPDIR={self.temporary}" in os.fsdecode((process / "environ").read_bytes()):
                    found.append((process / file).read_bytes())
        return found

    def commands(self):
        return self.processes("cmdline")

    def leftovers(self):
        return list(self.temporary.iterdir())

    def use_compiler(self, script):
        """It answers the question about its macros, and runs `script` for all else."""
        self.write("compiler", f'#!/bin/sh\n[ "$1" = -dM ] && exec cc "$@"\n{script}\n')
        (self.folder / "compiler").chmod(0o755)
        self.environment["CC"] = "./compiler"

    def preload(self, source):
        self.write("preload.c", PRELOAD_START + source)
        build = ["cc", "-shared", "-fPIC", "-pthread", "preload.c", "-o", "preload.so"]
        subprocess.run(build, cwd=self.folder, check=True)
        self.environment["LD_PRELOAD"] = "./preload.so"

    def stopped(self, how, once_running, *arguments):
        words = [PROGRAM, *arguments]
        options = {"cwd": self.folder, "env": self.environment, "start_new_session": True}
        with subprocess.Popen(words, stdout=subprocess.PIPE, **options) as run:
            self.assertTrue(waits_for(lambda: once_running(self.commands())))
            (os.killpg if how == signal.SIGKILL else os.kill)(run.pid, how)
            printed = run.stdout.read()
        if how == signal.SIGKILL:
            waits_for(lambda: not self.commands() and not self.leftovers())
        self.assertEqual(self.leftovers(), [])
        self.assertTrue(waits_for(lambda: not self.commands()), self.commands())
        return run.returncode, printed

    def test_a_running_tool_ends_too(self):
        self.use_compiler("exec sleep 600")
        for how in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL:
            code, _ = self.stopped(
                how, lambda all: b"sleep\x00600\x00" in all, "verify", "--candidate=fix.c"
            )
            self.assertEqual(code, -how)

    def test_the_json_says_that_it_is_partial(self):
        def has_workers(_):
            """Unlike a fork that is about to become a shell, a worker ignores SIGTERM."""
            masks = re.findall(rb"SigIgn:\s(\w+)", b"".join(self.processes("status")))
            return any(int(mask, 16) >> (signal.SIGTERM - 1) & 1 for mask in masks)

        for how, *words in (signal.SIGTERM, "verify"), (signal.SIGHUP, "fuzz", "--seconds=600"):
            code, printed = self.stopped(how, has_workers, *words, "--json")
            self.assertEqual((code, json.loads(printed)["interrupted"]), (128 + how, True))

    def test_a_tool_that_ignores_the_signal_is_killed(self):
        self.use_compiler('trap "" TERM\nexec sleep 600')
        words = ("verify", "--candidate=fix.c")
        code, _ = self.stopped(signal.SIGTERM, lambda all: b"sleep\x00600\x00" in all, *words)
        self.assertEqual(code, -signal.SIGTERM)

    def test_a_folder_is_removed_however_new_it_is(self):
        self.use_compiler("exec sleep 600")
        self.preload(SLOW_FORKS)
        for how in signal.SIGTERM, signal.SIGKILL:
            code, _ = self.stopped(how, lambda _: self.leftovers(), "verify", "--candidate=fix.c")
            self.assertEqual(code, -how)

    def test_a_folder_that_a_tool_still_writes_to_is_removed(self):
        fill = 'while : >"$TMPDIR/$((i = (i + 1) % 500))"; do :; done'
        self.use_compiler(f'trap "" TERM\n{fill}')
        words = ("verify", "--candidate=fix.c")
        code, _ = self.stopped(signal.SIGKILL, lambda _: any(self.temporary.glob("*/0")), *words)
        self.assertEqual(code, -signal.SIGKILL)

    def test_a_folder_is_removed_whatever_the_path_lacks(self):
        environment = self.environment | {"PATH": str(self.folder)}
        self.refused("is not installed", "verify", "--candidate=fix.c", env=environment)
        self.assertEqual(self.leftovers(), [])

    def test_the_settings_of_bash_end_no_tool_and_keep_no_folder(self):
        self.use_compiler('sleep 0.2; [ -d "$TMPDIR" ] && echo "the folder is there"; exit 1')
        self.preload(BASH_AS_SH)
        for setting in {"TMOUT": "0.01"}, {"SHELLOPTS": "errexit"}:
            environment = self.environment | setting
            self.refused("the folder is there", "verify", "--candidate=fix.c", env=environment)
            self.assertEqual(self.leftovers(), [])

    def test_a_folder_that_cannot_be_made_leaves_no_process(self):
        (self.temporary / "loop").symlink_to("loop")
        environment = self.environment | {"TMPDIR": str(self.temporary / "loop")}
        self.refused("respawnlab: TMPDIR: ", "verify", "--candidate=fix.c", env=environment)
        self.assertEqual(self.commands(), [])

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
