"""The installed manual works alone. ci/manual also runs the commands that need a checkout."""
import os
import subprocess
from pathlib import Path

from manual import Mismatch, Reader, dead_links, pages_in
from support import PROGRAM, CommandTest


class InstalledManual(CommandTest):
    def setUp(self):
        super().setUp()
        install = ["cmake", "--install", Path(PROGRAM).parent, "--prefix", self.folder]
        subprocess.run(install, check=True, capture_output=True)
        self.manual = self.folder / "share/doc/respawnlab"

    def test_its_links_lead_somewhere(self):
        for page in *pages_in(self.manual), self.manual / "CHANGELOG.md":
            self.assertEqual(dead_links(page), [], page.name)

    def test_its_commands_do_what_it_shows(self):
        path = f"{self.folder}/bin:{os.environ['PATH']}"
        paths = {"PATH": path, "CMAKE_PREFIX_PATH": self.folder}
        reader = Reader(self.manual, os.environ | paths, has_checkout=False)
        for page in pages_in(self.manual):
            reader.follow(page)
        self.assertGreater(reader.commands_run, 20)


class WrongManual(CommandTest):
    def page(self, text):
        return self.folder / self.write("page.md", text)

    def test_a_command_that_stops_working_is_noticed(self):
        for text, cause in [
            ("```sh\ntrue\ncat gone | cat\n```", "exits with 1"),
            ("```sh\ntrue   # exit code 1\n```", "exits with 0"),
            ("```sh\necho PASS\n```\n\n```text\n...\nFAIL\n```", "shows 'FAIL'"),
            ("Save this as `a/b`:\n\n```sh\nexit 3\n```\n```sh\nsh a/b\n```", "exits with 3"),
            ("```sh\nA=b echo PASS\n```\n```sh\ntrue\n```\n```text\nPASS\n```", "shows 'PASS'"),
            ("- Such as `a`:\n\n  ```sh\n  ci/test && false\n  ```", "exits with 127"),
            ("```bash\nfalse\n```", "nothing checks"),
        ]:
            with self.assertRaisesRegex(Mismatch, cause):
                Reader(self.folder, os.environ, has_checkout=True).follow(self.page(text))

    def test_a_dead_link_is_noticed(self):
        page = self.page("# It's `here`\n[a](#its-here) [b](page.md#there) [c](gone.md)")
        self.assertEqual(dead_links(page), ["page.md#there", "gone.md"])
