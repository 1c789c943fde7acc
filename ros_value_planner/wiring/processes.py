"""Leaving no process behind."""

import contextlib

import psutil


def kill_descendants() -> None:
    """Planners run in sessions of their own, so no signal from the terminal reaches them."""
    descendants = psutil.Process().children(recursive=True)
    for process in descendants:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
