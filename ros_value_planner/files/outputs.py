"""Writing the user's output files, without overwriting a file of another kind."""

import os.path
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files.private import write_private

_HEAD_BYTES = 4096
_STANDARD_OUTPUT = Path("/dev/stdout")


@dataclass(frozen=True)
class OutputFormat:
    """One kind of output file, and how to recognise an existing file of that kind."""

    # The words for it in an error message, such as "a report of `analyze`".
    description: str
    # This function gets the first bytes of a file, and returns whether it is in this format.
    recognises: Callable[[bytes], bool]

    def check(self, path: Path) -> None:
        """Raise InputError unless `path` is new, empty, a stream or a file in this format."""
        place = Place(str(path))
        try:
            if not os.path.exists(path) or path.is_char_device() or path.is_fifo():
                return
            if path.is_file():
                with path.open("rb") as file:
                    head = file.read(_HEAD_BYTES)
                if not head or self.recognises(head):
                    return
        except OSError as error:
            raise InputError(place, f"cannot be written: {error.strerror}") from None
        cause = f"exists and is not {self.description}, so it is not overwritten"
        raise InputError(place, f"{cause}; give another name, or delete it")

    def write(self, path: Path, content: bytes) -> None:
        """Write a private file. Raise InputError if `check` refuses, or the writing fails."""
        if path != _STANDARD_OUTPUT:  # If stdout is a file, it holds this command's own output.
            self.check(path)
        try:
            write_private(path, content)
        except OSError as error:
            raise InputError(Place(str(path)), f"cannot be written: {error.strerror}") from None
