"""Leaving no process behind."""

import contextlib
import multiprocessing.pool
import os
import signal

import psutil


def kill_descendants() -> None:
    """Planners run in sessions of their own, so no signal from the terminal reaches them."""
    descendants = psutil.Process().children(recursive=True)
    for process in descendants:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def workers(alone: bool = False) -> multiprocessing.pool.Pool:
    """One for each core, unless `alone`."""
    count = 1 if alone else len(os.sched_getaffinity(0))
    return multiprocessing.Pool(count, _leave_signals_to_the_parent)


def _leave_signals_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
