"""Gives the files and commands of the guide "Put it on your robot", as a reader copies them."""

import re
import shlex
from pathlib import Path

from support.commands import COMMAND

GUIDE = (Path(__file__).parents[2] / "docs" / "your-robot.md").read_text()
FILES = dict(re.findall(r"```\w+ file=(\S+)\n(.*?)```", GUIDE, re.DOTALL))


def copy_files(folder, **edits):
    """Write the guide's files. Each keyword is a file's stem, with a list of (old, new) texts."""
    for name, text in FILES.items():
        for old, new in edits.get(Path(name).stem, ()):
            assert old in text
            text = text.replace(old, new, 1)
        (folder / name).write_text(text)


def command(line):
    """Return the arguments that run a command line. The line must be in the guide."""
    assert line in GUIDE
    return [COMMAND, *shlex.split(line)[1:]]
