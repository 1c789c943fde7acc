"""A command as a process, with all that it starts."""

import contextlib
import ctypes
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import psutil

from ros_value_planner.errors import ValuePlannerError

_PR_SET_CHILD_SUBREAPER = 36
_POLL_SECONDS = 0.05
_START_SECONDS = 300.0


def run_with(options: Mapping[str, Any]) -> list[str]:
    """The command line of `value-planner run`."""
    settings = (f"--set={name}={value}" for name, value in options.items())
    return [sys.executable, "-P", "-m", "ros_value_planner", "run", *settings]


def comes_true(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not (is_true := bool(condition())) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    return is_true


def _adopt_orphans(is_on: bool) -> None:
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, int(is_on))


class Command:
    """Its orphans become children of this process, so none is overlooked, and none outlives it."""

    def __init__(self, arguments: Sequence[str], folder: Path) -> None:
        self._log = folder / "command.log"
        self._others = set(psutil.Process().children(recursive=True))
        _adopt_orphans(True)
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                arguments,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                # A benchmark's worker ignores it, and a child would go on doing so.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while members := self.members():
            for member in members:
                with contextlib.suppress(psutil.NoSuchProcess):
                    member.kill()
            time.sleep(_POLL_SECONDS)
        self.process.wait()
        for orphan in self._family():
            orphan.wait()
        _adopt_orphans(False)

    def output(self) -> str:
        return self._log.read_text(encoding="utf-8", errors="replace")

    def wait_until_it_says(self, word: str) -> None:
        def has_said() -> bool:
            return word in self.output().split()

        comes_true(lambda: has_said() or self.process.poll() is not None, _START_SECONDS)
        if not has_said():
            raise ValuePlannerError(f"the run did not get under way:\n{self.output()}")

    def members(self) -> dict[psutil.Process, str]:
        """Those that are alive, each with its command line."""
        alive = {}
        for process in self._family():
            with contextlib.suppress(psutil.NoSuchProcess):
                if process.status() != psutil.STATUS_ZOMBIE:
                    alive[process] = " ".join(process.cmdline())
        return alive

    def _family(self) -> list[psutil.Process]:
        return [p for p in psutil.Process().children(recursive=True) if p not in self._others]
