"""A file's text."""

import contextlib
import re
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files.limits import MAX_FILE_BYTES

NO_CHARACTER = "an escape with \\ stands for no character; write the character itself"

_texts_read: ContextVar[dict[Path, str]] = ContextVar("texts_read")


@contextlib.contextmanager
def noting_texts() -> Iterator[dict[Path, str]]:
    """Each file that is read meanwhile, as it was then."""
    token = _texts_read.set({})
    try:
        yield _texts_read.get()
    finally:
        _texts_read.reset(token)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise InputError(Place(str(path)), f"larger than the limit of {MAX_FILE_BYTES:,} bytes")
        text = _texts_read.get({})[path] = content.decode("utf-8-sig")
        return text
    except OSError as error:
        raise InputError(Place(str(path)), f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(Place(str(path), line), "not UTF-8 text; save it as UTF-8") from None


def is_text(text: str) -> bool:
    """An escape can write what no path and no ROS message can hold."""
    return not re.search(r"[\0\ud800-\udfff]", text)
