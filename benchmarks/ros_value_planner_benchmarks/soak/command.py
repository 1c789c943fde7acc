"""Runs a command, and tracks every process that it starts."""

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


def run_command_line(options: Mapping[str, Any]) -> list[str]:
    """Return the command line of `value-planner run` with these settings."""
    settings = (f"--set={name}={value}" for name, value in options.items())
    return [sys.executable, "-P", "-m", "ros_value_planner", "run", *settings]


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    """Wait at most `seconds` for the condition. Return whether it became true."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def _adopt_orphans(is_on: bool) -> None:
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, int(is_on))


class Command:
    """A running command. On exit from `with`, all of its processes are killed.

    Its orphans become children of this process, so none is missed.
    """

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
                # A benchmark's worker ignores SIGINT, and a child would inherit that.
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
        for orphan in self._descendants():
            orphan.wait()
        _adopt_orphans(False)

    def output(self) -> str:
        return self._log.read_text(encoding="utf-8", errors="replace")

    def wait_for_word(self, word: str) -> None:
        """Wait until the command prints this word. Raises ValuePlannerError if it does not."""

        def has_said() -> bool:
            return word in self.output().split()

        wait_until(lambda: has_said() or self.process.poll() is not None, _START_SECONDS)
        if not has_said():
            raise ValuePlannerError(f"the run did not start:\n{self.output()}")

    def members(self) -> dict[psutil.Process, str]:
        """Return the command's live processes, each with its command line."""
        alive = {}
        for process in self._descendants():
            with contextlib.suppress(psutil.NoSuchProcess):
                if process.status() != psutil.STATUS_ZOMBIE:
                    alive[process] = " ".join(process.cmdline())
        return alive

    def _descendants(self) -> list[psutil.Process]:
        return [p for p in psutil.Process().children(recursive=True) if p not in self._others]
