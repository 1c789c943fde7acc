"""Leaving no process behind."""

import contextlib
import multiprocessing.pool
import os
import signal
from collections.abc import Iterable, Iterator

import psutil


def kill_descendants() -> None:
    """Planners run in sessions of their own, so no signal from the terminal reaches them."""
    _kill(psutil.Process().children(recursive=True))


@contextlib.contextmanager
def workers(alone: bool = False) -> Iterator[multiprocessing.pool.Pool]:
    """One for each core, unless `alone`. What they start ends with them."""
    count = 1 if alone else len(os.sched_getaffinity(0))
    earlier = set(psutil.Process().children(recursive=True))
    pool = multiprocessing.Pool(count, _leave_signals_to_the_parent)
    try:
        yield pool
    finally:
        # Once a worker is gone, its children can no longer be traced to this process.
        started = set(psutil.Process().children(recursive=True)) - earlier
        pool.terminate()
        _kill(started)


def _kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def _leave_signals_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
