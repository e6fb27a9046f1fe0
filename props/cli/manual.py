"""Follows the manual as a reader would: manual.py FOLDER runs every command of that checkout.

The README comes first, and all pages share one folder. In a page:
- Each line of an `sh` block is a command. It must exit with 0, or as its `# exit code N` says.
- A block whose paragraph ends in "as `NAME`:" is saved as that file.
- Each line of any other `text` block, but `...`, must be in what the last `sh` block printed.
"""
import os
import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"(?:as\s`([^`]+)`:\n\n)?^```(\w*)\n(.*?)^```", re.M | re.S)
NEEDS_A_CHECKOUT = re.compile(r"\b(ci/|build/|sudo |wine |i686-)")
# These take many minutes, and the gate or ci/full runs them.
RUN_ELSEWHERE = re.compile(r"\.ci/run|ci/(test|full|fuzz|bench|race|catalogue|mutants|time-to-bug)")
ROOT = Path(__file__).resolve().parents[2]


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


def check_script(command):
    """A script that is not run here must at least exist, and know the options that are shown."""
    script = ROOT / command.split()[0]
    options = re.findall(r" (--[\w-]+)", command)
    if not os.access(script, os.X_OK):
        raise Mismatch(f"{command}: there is no such script")
    usage = subprocess.check_output([script, "--help"], text=True) if options else ""
    if not all(option in usage for option in options):
        raise Mismatch(f"{command}: its --help lacks one of those options")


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
            elif language == "sh":
                outputs = [self.run(command) for command in text.splitlines()]
                printed = None if None in outputs else "".join(outputs)
            elif language == "text" and printed is not None:
                for line in text.splitlines():
                    if line != "..." and line not in printed:
                        raise Mismatch(f"{page.name} shows {line!r}, but this came:\n{printed}")

    def run(self, command):
        """What it prints, or None if it is not run."""
        if RUN_ELSEWHERE.match(command):
            return check_script(command)
        if NEEDS_A_CHECKOUT.search(command) and not self.has_checkout:
            return None
        script = self.assignments + command.replace("sudo apt-get", "apt-get --simulate")
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script], cwd=self.folder, env=self.environment,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        stated = re.search(r"# exit code (\d+)", command)
        if done.returncode != (int(stated[1]) if stated else 0):
            raise Mismatch(f"{command}\nexits with {done.returncode}:\n{done.stdout[-3000:]}")
        if re.match(r"(export )?\w+=", command):
            self.assignments += command + "\n"
        self.commands_run += 1
        return done.stdout


if __name__ == "__main__":
    checkout = Path(sys.argv[1])
    reader = Reader(checkout, os.environ, has_checkout=True)
    for each in pages_in(checkout):
        reader.follow(each)
        print(f"{each.name}: {reader.commands_run} commands so far", flush=True)
