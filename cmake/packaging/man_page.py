"""Writes the manual page from the command's own help, so that the two cannot differ.

Usage: man_page.py COMMAND TEMPLATE OUTPUT
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# CLI11 indents an entry by two spaces, and puts its description two or more spaces later, or on the next line.
ENTRY = re.compile(r"^  (\S.*?)(?: {2,}(\S.*))?$((?:\n {3,}\S.*)*)", re.MULTILINE)
SECTION = re.compile(r"^(\w[\w ]*):\n((?:  .*\n?)+)", re.MULTILINE)


def read_help(*command: str) -> str:
    return subprocess.run([*command, "--help"], check=True, capture_output=True, text=True).stdout


def escaped(text: str) -> str:
    """One line of text that roff takes literally."""
    return r"\&" + " ".join(text.split()).replace("\\", r"\e").replace("-", r"\-")


def entries(section: str) -> Iterator[tuple[str, str]]:
    for name, description, continued in ENTRY.findall(section):
        if "--help" not in name:
            yield name, description + continued


def describe_subcommand(command: str, name: str, summary: str) -> Iterator[str]:
    yield f".SS penumbra {name}"
    yield escaped(summary)
    for _, section in SECTION.findall(read_help(command, name)):
        for option, description in entries(section):
            yield f".TP\n\\fB{escaped(option)}\\fR\n{escaped(description)}"


def main(command: str, template: str, output: str) -> None:
    subcommands = dict(SECTION.findall(read_help(command)))["Subcommands"]
    lines = [line for name, summary in entries(subcommands) for line in describe_subcommand(command, name, summary)]
    Path(output).write_text(Path(template).read_text().replace("%COMMANDS%", "\n".join(lines)))


if __name__ == "__main__":
    main(*sys.argv[1:])
