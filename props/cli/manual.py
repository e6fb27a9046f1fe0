"""Follows the manual as a reader would: manual.py FOLDER runs every command of that checkout.

The README comes first, and all pages share one folder. In a page:
- Each line of an `sh` block is a command. It must exit with 0, or as its `# exit code N` says.
- A block that follows "Save this as `NAME`:" is saved as that file.
- Each line of any other `text` block, but `...`, must be in what the last `sh` block printed.
- A `yaml` block is only shown. Any other block is an error, since nothing would check it.
"""
import os
import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"(?:Save\sthis\sas\s`([^`]+)`:\n\n)?^ *```(\w*)\n(.*?)^ *```", re.M | re.S)
NEEDS_A_CHECKOUT = re.compile(r"\b(ci/|build/|sudo |wine |i686-)")
RUN_BY_THE_GATE = re.compile(r"(ci/test|ci/fuzz --seconds \d+)( +#.*)?")
ASSIGNMENT = re.compile(r'(export )?\w+=("[^"]*"|\S*)')


class Mismatch(Exception):
    """The manual says something that is not so."""


def pages_in(folder):
    return [folder / "README.md", *sorted(folder.glob("docs/*.md"))]


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def dead_links(page):
    dead = []
    for link in re.findall(r"\]\((?!https:)([^)]*)\)", BLOCK.sub("", page.read_text())):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors_in(target)):
            dead.append(link)
    return dead


class Reader:
    def __init__(self, folder, environment, has_checkout):
        self.folder, self.environment, self.has_checkout = folder, environment, has_checkout
        self.assignments = ""
        self.commands_run = 0

    def follow(self, page):
        printed = ""
        for file, language, text in BLOCK.findall(page.read_text()):
            if file:
                (self.folder / file).parent.mkdir(parents=True, exist_ok=True)
                (self.folder / file).write_text(text)
            elif language == "sh" and NEEDS_A_CHECKOUT.search(text) and not self.has_checkout:
                printed = None
            elif language == "sh":
                printed = "".join(self.run(command) for command in text.splitlines())
            elif language == "text":
                for line in text.splitlines():
                    if printed is not None and line != "..." and line not in printed:
                        raise Mismatch(f"{page.name} shows {line!r}, but this came:\n{printed}")
            elif language != "yaml":
                raise Mismatch(f"{page.name}: nothing checks its `{language}` block")

    def run(self, command):
        if RUN_BY_THE_GATE.fullmatch(command):
            return ""
        script = self.assignments + command.replace("sudo apt-get", "apt-get --simulate")
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script], cwd=self.folder, env=self.environment,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        stated = re.search(r"# exit code (\d+)", command)
        if done.returncode != (int(stated[1]) if stated else 0):
            raise Mismatch(f"{command}\nexits with {done.returncode}:\n{done.stdout[-3000:]}")
        if ASSIGNMENT.fullmatch(command):
            self.assignments += command + "\n"
        self.commands_run += 1
        return done.stdout


if __name__ == "__main__":
    checkout = Path(sys.argv[1])
    reader = Reader(checkout, os.environ, has_checkout=True)
    for each in pages_in(checkout):
        reader.follow(each)
        print(f"{each.name}: {reader.commands_run} commands so far", flush=True)
