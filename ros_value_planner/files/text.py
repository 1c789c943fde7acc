"""Reading a file as UTF-8 text."""

import contextlib
import re
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files.limits import MAX_FILE_BYTES

INVALID_ESCAPE = "an escape with \\ is not a valid character; write the character itself"

_texts_read: ContextVar[dict[Path, str]] = ContextVar("texts_read")


@contextlib.contextmanager
def recording_reads() -> Iterator[dict[Path, str]]:
    """Yield a dictionary that collects the text of each file that is read inside this block."""
    token = _texts_read.set({})
    try:
        yield _texts_read.get()
    finally:
        _texts_read.reset(token)


def read_text(path: Path) -> str:
    """Return a file's text. Raise InputError if it is unreadable, too large or not UTF-8."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise InputError(Place(str(path)), f"larger than the limit of {MAX_FILE_BYTES:,} bytes")
        text = content.decode("utf-8-sig")
        _texts_read.get({})[path] = text
        return text
    except OSError as error:
        raise InputError(Place(str(path)), f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(Place(str(path), line), "not UTF-8 text; save it as UTF-8") from None


def has_only_valid_characters(text: str) -> bool:
    """Return whether the text has no NUL and no lone surrogate.

    An escape in YAML or JSON can produce these, but a path or a ROS message cannot hold them.
    """
    return not re.search(r"[\0\ud800-\udfff]", text)
