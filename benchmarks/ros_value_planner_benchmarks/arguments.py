"""The arguments that every benchmark is given."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class BenchmarkArgs:
    """The options of `value-planner bench`. A benchmark ignores those that it does not need."""

    # The folder that holds the public data sets.
    data: Path
    # The file that rows are written to, and resumed from.
    rows_file: Path
    # Whether to run every item instead of a sample.
    full: bool
    # The language model, or "none".
    model: str
    # Shows a progress message to the user.
    note: Callable[[str], None]
