"""Making files and folders that only their owner can read."""

import contextlib
import os
import shutil
import stat
from pathlib import Path
from typing import IO, Any

from ros_value_planner.files.paths import own_folder

_FILE_MODE = 0o600
_FOLDER_MODE = 0o700
_GROUP_AND_OTHERS = 0o077


def make_private(target: Path | int) -> None:
    """Remove other users' access to a file or folder, given by its path or its descriptor.

    Devices, pipes, other users' files and missing files are not changed.
    """
    with contextlib.suppress(OSError):  # Some file systems have no modes.
        status = os.stat(target)  # noqa: PTH116
        is_stored = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
        if is_stored and status.st_uid == os.geteuid() and status.st_mode & _GROUP_AND_OTHERS:
            os.chmod(target, stat.S_IMODE(status.st_mode) & ~_GROUP_AND_OTHERS)  # noqa: PTH101


def make_private_folder(folder: Path) -> None:
    """Make a folder and its missing parents, all private.

    A folder that exists keeps its mode, unless it is the package's own or lies within that.
    """
    own = own_folder().absolute()
    for path in reversed((folder.absolute(), *folder.absolute().parents)):
        if not os.path.isdir(path):
            path.mkdir(_FOLDER_MODE, exist_ok=True)
        elif path.is_relative_to(own) and path.resolve().is_relative_to(own.resolve()):
            make_private(path)


def open_private(path: Path, mode: str, **options: Any) -> IO[Any]:
    """Open a file for writing, as `open` does. It is private before anything is written."""
    file = open(path, mode, opener=_open_with_private_mode, **options)  # noqa: SIM115
    make_private(file.fileno())
    return file


def write_private(path: Path, content: bytes) -> None:
    with open_private(path, "wb") as file:
        file.write(content)


def replace_file(path: Path, text: str, newline: str = "\n") -> None:
    """Replace a file in one step, and keep its permissions. A new file is private."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        with open_private(draft, "w", encoding="utf-8", newline=newline) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _open_with_private_mode(path: str, flags: int) -> int:
    return os.open(path, flags, _FILE_MODE)
