"""The errors that reach a user as one message and an exit code."""

import difflib
import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

_QUOTED_CHARACTERS = 200
# No message has so long a word of its own.
_OVERLONG = re.compile(rf"(\S{{{2 * _QUOTED_CHARACTERS}}})\S+")


class ExitCode(IntEnum):
    DONE = 0
    NOT_ACHIEVED = 1
    BAD_INPUT = 2
    UNSOLVABLE = 3
    OUT_OF_TIME = 4
    UNSUPPORTED = 5
    INTERRUPTED = 130


class Place(NamedTuple):
    """Where in the user's input something was written."""

    source: str
    line: int | None = None

    def __str__(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"


class ValuePlannerError(Exception):
    exit_code = ExitCode.NOT_ACHIEVED


class InputError(ValuePlannerError):
    exit_code = ExitCode.BAD_INPUT

    def __init__(self, place: Place, cause: str) -> None:
        self.place = place
        self.cause = _legible(cause)
        super().__init__(f"{_legible(str(place))}: {self.cause}")

    def __reduce__(self) -> tuple[type["InputError"], tuple[Place, str]]:
        """A benchmark's pool would hang on a worker's error that it cannot unpickle."""
        return type(self), (self.place, self.cause)


class UnsupportedError(InputError):
    """The input is well formed, but uses something that this package does not handle."""

    exit_code = ExitCode.UNSUPPORTED


def _legible(text: str) -> str:
    """An invisible character is often the very fault, and some cannot be printed at all."""
    text = _OVERLONG.sub(r"\1...", text)
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, and what was probably meant."""
    candidates = sorted(known)
    name = name[:_QUOTED_CHARACTERS] + "..." * (len(name) > _QUOTED_CHARACTERS)
    if close := difflib.get_close_matches(name, candidates, n=1):
        return f"unknown {what} '{name}'; did you mean '{close[0]}'?"
    if 0 < len(candidates) <= 12:
        return f"unknown {what} '{name}'; expected one of: {', '.join(candidates)}"
    return f"unknown {what} '{name}'"
