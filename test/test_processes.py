"""A pool of workers leaves no process running."""

import subprocess
import time

import psutil
import pytest
from support.commands import is_alive

from ros_value_planner.processes import workers


def start_sleeper():
    return subprocess.Popen(["sleep", "60"], start_new_session=True).pid


def interrupt_a_pool(started):
    with workers(alone=True) as pool:
        started.append(psutil.Process(pool.apply(start_sleeper)))
        raise KeyboardInterrupt


def test_what_a_worker_started_ends_with_an_interrupted_pool():
    bystander = psutil.Process(start_sleeper())
    started = []
    with pytest.raises(KeyboardInterrupt):
        interrupt_a_pool(started)
    (sleeper,) = started
    deadline = time.monotonic() + 10
    while is_alive(sleeper) and time.monotonic() < deadline:
        time.sleep(0.01)
    survivors = [process for process in (bystander, sleeper) if is_alive(process)]
    for process in survivors:
        process.kill()
    assert survivors == [bystander]
