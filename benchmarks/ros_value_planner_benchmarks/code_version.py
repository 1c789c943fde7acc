"""The version of the code, which is stored in every row so that old rows are not resumed."""

import hashlib
import subprocess
from functools import cache
from pathlib import Path

import ros_value_planner
from ros_value_planner.files.paths import config_folder

_PRODUCT = Path(ros_value_planner.__file__).resolve().parent
_BENCHMARKS = Path(__file__).resolve().parent
_SUFFIXES = ".py", ".yaml", ".pddl", ".txt", ".safetensors"
_HASH_CHARACTERS = 12
_GIT_SECONDS = 30


@cache
def code_version() -> str:
    """Return the version of the running product, its config/ and the benchmarks together."""
    return version_of(_PRODUCT, config_folder(), _BENCHMARKS)


def version_of(product: Path, config: Path, benchmarks: Path) -> str:
    """Return a text that changes whenever the source in one of these three folders changes.

    If the product is not in a git checkout, it is a hash of the source. Otherwise it is the
    commit. The hash is added to the commit if a folder has changes that are not committed, or
    lies outside the checkout.
    """
    folders = (product, config, benchmarks)
    is_checkout = (product.parent / ".git").exists()
    commit = _git(product, "rev-parse", "HEAD") if is_checkout else None
    if not commit:
        return f"source-{_hash_of(folders)}"
    # This is None for a folder outside the checkout, because git then fails.
    changes = _git(product, "status", "--porcelain", "--", *map(str, folders))
    return commit if changes == "" else f"{commit}+{_hash_of(folders)}"


def _git(folder: Path, *arguments: str) -> str | None:
    """Return the output of a git command, or None if it fails."""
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
