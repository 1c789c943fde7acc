"""The files and commands of "Put it on your robot", as a reader would copy them."""

import re
import shlex
from pathlib import Path

from support.commands import COMMAND

GUIDE = (Path(__file__).parents[2] / "docs" / "your-robot.md").read_text()
FILES = dict(re.findall(r"```\w+ file=(\S+)\n(.*?)```", GUIDE, re.DOTALL))


def copy_files(folder, **edits):
    """Each edit is named for a file's stem, and is a list of old and new texts."""
    for name, text in FILES.items():
        for old, new in edits.get(Path(name).stem, ()):
            assert old in text
            text = text.replace(old, new, 1)
        (folder / name).write_text(text)


def command(line):
    assert line in GUIDE
    return [COMMAND, *shlex.split(line)[1:]]
