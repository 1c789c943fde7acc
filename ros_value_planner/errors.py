"""The errors that the user sees as one message and an exit code."""

import difflib
import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

_QUOTED_CHARACTERS = 200
_MAX_LISTED_NAMES = 12
# A word as long as this can only be quoted input, so it is shortened.
_OVERLONG_WORD = re.compile(rf"(\S{{{2 * _QUOTED_CHARACTERS}}})\S+")


class ExitCode(IntEnum):
    """The exit codes of the `value-planner` command."""

    DONE = 0
    NOT_ACHIEVED = 1
    BAD_INPUT = 2
    UNSOLVABLE = 3
    OUT_OF_TIME = 4
    UNSUPPORTED = 5
    INTERRUPTED = 130


class Place(NamedTuple):
    """A location in the user's input: a file or option, and perhaps a line."""

    source: str
    line: int | None = None

    def __str__(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"


class ValuePlannerError(Exception):
    """The base class of all errors that this package reports to the user."""

    exit_code = ExitCode.NOT_ACHIEVED


class InputError(ValuePlannerError):
    """A file, option or parameter from the user is wrong. The message says where and why."""

    exit_code = ExitCode.BAD_INPUT

    def __init__(self, place: Place, cause: str) -> None:
        self.place = place
        self.cause = _printable(cause)
        super().__init__(f"{_printable(str(place))}: {self.cause}")

    def __reduce__(self) -> tuple[type["InputError"], tuple[Place, str]]:
        """Support pickling. A process pool hangs if it cannot unpickle a worker's error."""
        return type(self), (self.place, self.cause)


class UnsupportedError(InputError):
    """The input is well formed, but uses something that this package does not handle."""

    exit_code = ExitCode.UNSUPPORTED


def _printable(text: str) -> str:
    """Shorten very long words, and write unprintable characters as escapes.

    An invisible character is often the cause of the error, and some cannot be printed at all.
    """
    text = _OVERLONG_WORD.sub(r"\1...", text)
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Return a message that `name` is an unknown `what`, with a suggestion from `known`."""
    candidates = sorted(known)
    if len(name) > _QUOTED_CHARACTERS:
        name = name[:_QUOTED_CHARACTERS] + "..."
    if close := difflib.get_close_matches(name, candidates, n=1):
        return f"unknown {what} '{name}'; did you mean '{close[0]}'?"
    if 0 < len(candidates) <= _MAX_LISTED_NAMES:
        return f"unknown {what} '{name}'; expected one of: {', '.join(candidates)}"
    return f"unknown {what} '{name}'"
