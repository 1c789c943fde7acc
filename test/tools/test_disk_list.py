"""A long run's log is complete, and does not use more and more memory."""

import errno
import os
import tracemalloc

from ros_value_planner.messages.common import Fallback
from ros_value_planner.messages.execution import EventKind, ExecutionEvent
from ros_value_planner.tools.disk_list import DiskList
from ros_value_planner.tools.run_log import RunLog


def test_a_long_run_is_logged_whole_and_takes_no_more_memory():
    def after(first, last):
        for moment in range(first, last):
            for kind in (EventKind.STEP_ENDED, EventKind.SUBGOAL_ENDED, EventKind.ASKED):
                log.add_event(ExecutionEvent(moment, kind))
            log.add_event(ExecutionEvent(moment, EventKind.ANSWERED, detail="yes"))
            log.add_fallback(Fallback(moment, "node", str(moment)))
        return tracemalloc.get_traced_memory()[0]

    log = RunLog()
    tracemalloc.start()
    try:
        early, late = after(0, 400), after(400, 1600)
    finally:
        tracemalloc.stop()
    assert late < 1.5 * early
    result = log.as_json()
    assert [action["time"] for action in result["actions"]] == list(range(1600))
    assert {question["reply"] for question in result["questions"]} == {"yes"}
    assert (log.fallbacks[0], log.fallbacks[-1]) == ("node: 0", "node: 1599")


def test_nothing_is_lost_while_the_disk_is_full(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "full")

    history, write = DiskList(), os.pwrite
    for way in (write, refuse, lambda file, data, place: write(file, data[:5], place), write):
        monkeypatch.setattr(os, "pwrite", way)
        for _ in range(500):
            history.append(len(history))
    assert list(history) == list(range(2000))
