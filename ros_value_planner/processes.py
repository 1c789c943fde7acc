"""Starting and stopping child processes, so that none is left running."""

import contextlib
import multiprocessing.pool
import os
import signal
from collections.abc import Iterable, Iterator

import psutil


def kill_descendants() -> None:
    """Kill all child processes, and their children.

    Planners run in their own sessions, so a signal from the terminal does not reach them.
    """
    _kill(psutil.Process().children(recursive=True))


@contextlib.contextmanager
def workers(alone: bool = False) -> Iterator[multiprocessing.pool.Pool]:
    """Yield a pool with one worker for each core, or with a single worker if `alone`.

    On exit, the workers and all processes that they started are killed.
    """
    count = 1 if alone else len(os.sched_getaffinity(0))
    earlier = set(psutil.Process().children(recursive=True))
    pool = multiprocessing.Pool(count, _leave_signals_to_the_parent)
    try:
        yield pool
    finally:
        # List them first: after a worker ends, its children are no longer our descendants.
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
