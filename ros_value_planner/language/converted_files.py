"""Where a model's 8-bit weights are kept, and making them without importing PyTorch here."""

import hashlib
import subprocess
import sys
from pathlib import Path

from huggingface_hub import cached_assets_path

from ros_value_planner.language.hub import model_folder
from ros_value_planner.language.interface import Precision

# This file is written when a model needs no more converting.
READY_FILE = "ready"
_FORMAT = 1
# A smaller model is fast enough in float32, and loses more than a large one by rounding. This is
# the size of a billion parameters of 16 bits.
_MIN_BYTES_FOR_INT8 = 2e9
_CONVERSION_SECONDS = 3600


def is_large(source: Path) -> bool:
    """Return whether the model in this folder runs in 8 bits on a CPU by default."""
    return sum(file.stat().st_size for file in _weights_in(source)) > _MIN_BYTES_FOR_INT8


def converted_folder(source: Path) -> Path:
    """Return the folder for the 8-bit weights of the model in `source`.

    Its name depends on the model's files, so that a changed model is converted again.
    """
    files = [(file.resolve(), file.stat()) for file in _weights_in(source)]
    identity = [(str(path), status.st_size, status.st_mtime_ns) for path, status in files]
    digest = hashlib.sha256(repr((_FORMAT, identity)).encode()).hexdigest()[:16]
    return cached_assets_path("ros_value_planner", namespace="int8", subfolder=digest)


def convert_in_subprocess(name: str, precision: Precision) -> None:
    """Convert a model if it needs that, with a progress bar on this terminal.

    A process of its own gives all its memory back. If it fails, loading the model tries again, and
    reports the cause.
    """
    source = model_folder(name)
    may_need_it = precision is Precision.INT8 or (precision is Precision.AUTO and is_large(source))
    if may_need_it and not (converted_folder(source) / READY_FILE).exists():
        command = [sys.executable, "-m", "ros_value_planner.language.conversion", name, precision]
        subprocess.run(command, stdout=sys.stderr, timeout=_CONVERSION_SECONDS, check=False)


def _weights_in(source: Path) -> list[Path]:
    return sorted(source.glob("*.safetensors"))
