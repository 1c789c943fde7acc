"""Naming the code that a benchmark's rows come from."""

import hashlib
import subprocess
from functools import cache
from pathlib import Path

from ros_value_planner.files.paths import config_folder

_PACKAGE = Path(__file__).resolve().parents[1]
_SUFFIXES = ".py", ".yaml", ".pddl", ".txt", ".safetensors"
_HASH_CHARACTERS = 12
_GIT_SECONDS = 30


@cache
def code_version() -> str:
    return version_of(_PACKAGE, config_folder())


def version_of(package: Path, config: Path) -> str:
    """Return the commit, or a hash of the source outside a git checkout.

    With changes to the source that are not committed, it is both.
    """
    folders = package, config
    is_checkout = (package.parent / ".git").exists()
    commit = _git(package, "rev-parse", "HEAD") if is_checkout else None
    if not commit:
        return f"source-{_hash_of(folders)}"
    changes = _git(package, "status", "--porcelain", "--", *map(str, folders))
    return commit if changes == "" else f"{commit}+{_hash_of(folders)}"


def _git(folder: Path, *arguments: str) -> str | None:
    try:
        command = ["git", "--no-optional-locks", "-C", str(folder), *arguments]
        return subprocess.run(
            command, capture_output=True, text=True, check=True, timeout=_GIT_SECONDS
        ).stdout.strip()
    except (OSError, subprocess.SubprocessError):
        return None


def _hash_of(folders: tuple[Path, ...]) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for file in sorted(path for path in folder.rglob("*") if path.suffix in _SUFFIXES):
            digest.update(str(file.relative_to(folder)).encode())
            digest.update(file.read_bytes())
    return digest.hexdigest()[:_HASH_CHARACTERS]
