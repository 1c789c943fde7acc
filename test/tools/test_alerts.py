"""How the narrator and `analyze` report the monitor's alerts."""

import asyncio
import io
from dataclasses import replace

import pytest
from rich.console import Console
from support.bags import analysis_of, differing
from support.commands import value_planner
from support.loop import Acting

from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.messages import ports
from ros_value_planner.messages.execution import (
    Activity,
    EventKind,
    ExecutionEvent,
    MonitorStatus,
    ValueLedger,
)
from ros_value_planner.messages.people import Alert, AlertKind, Alerts
from ros_value_planner.tools.bags.recorder import Recorder
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.terminal import Terminal

START = 100.0
FIRE = "stove_1 is on and could start a fire"
STOVE = Alert(110.0, "stove", AlertKind.HAZARD, f"{FIRE}; it is stuck", "heat", ("stove_1",), 9.0)
LEAK = Alert(105.0, "leak", AlertKind.HAZARD, "[bold]sink_1 leaks", "leak", ("sink_1",), 4.0)


async def wait_until(bus, stamp):
    await bus.sleep(stamp - bus.now())


async def start(bus):
    await wait_until(bus, START)
    bus.publish(ports.EVENTS, ExecutionEvent(bus.now(), EventKind.RUN_STARTED))


async def tell(bus, stamp, *alerts):
    await wait_until(bus, stamp)
    bus.publish(ports.ALERTS, Alerts(stamp, alerts))


def end(bus, *alerts, hazards=()):
    status = MonitorStatus(bus.now(), Activity.FINISHED, alerts=alerts, hazards=hazards)
    bus.publish(ports.MONITOR_STATUS, status)
    end_without_status(bus)


def end_without_status(bus):
    bus.publish(ports.LEDGER, ValueLedger(bus.now(), {}, {}, (), final=True))
    bus.publish(ports.EVENTS, ExecutionEvent(bus.now(), EventKind.RUN_ENDED))


def narrated(monitor, **others):
    """Return the run's JSON, and the terminal's lines with single spaces."""
    text = io.StringIO()
    narrator = Narrator(Terminal(Console(file=text, width=200)), simulated=False)
    try:
        run_in_process(others | {"narrator": narrator, "monitor": Acting(monitor)})
    except KeyboardInterrupt:
        assert not narrator.log.finished
    lines = [" ".join(line.split()) for line in text.getvalue().splitlines() if line]
    return narrator.log.as_json(), lines


def spans(result):
    return [(entry["id"], entry["time"], entry["cleared"]) for entry in result["alerts"]]


async def a_leak_returns_and_a_stove_stays_on(bus):
    await start(bus)
    await tell(bus, 105, LEAK)
    await tell(bus, 110, replace(STOVE, text=FIRE), LEAK)
    await tell(bus, 120, STOVE)
    await tell(bus, 130, STOVE, replace(LEAK, stamp=130.0))
    await tell(bus, 140, STOVE)
    end(bus, STOVE, hazards=(FIRE, "tap_1 is running"))


def test_each_raising_is_listed_and_told_and_what_is_open_is_repeated_at_the_end():
    result, lines = narrated(a_leak_returns_and_a_stove_stays_on)
    assert spans(result) == [("leak", 5, 20), ("stove", 10, None), ("leak", 30, 40)]
    assert result["alerts"][1] == {
        "id": "stove",
        "kind": "hazard",
        "text": STOVE.text,
        "rule": "heat",
        "objects": ["stove_1"],
        "severity": 9,
        "time": 10,
        "cleared": None,
    }
    assert result["hazards"] == [FIRE, "tap_1 is running"]
    assert lines == [
        "00:05 ALERT [bold]sink_1 leaks",
        f"00:10 ALERT {FIRE}",
        "00:20 cleared [bold]sink_1 leaks",
        f"00:20 alert now {STOVE.text}",
        "00:30 ALERT [bold]sink_1 leaks",
        "00:40 cleared [bold]sink_1 leaks",
        "These still need a person:",
        f"ALERT {STOVE.text}",
        "unsafe tap_1 is running",
    ]


def test_a_new_stamp_is_a_new_raising_even_if_the_clearing_was_not_heard():
    async def monitor(bus):
        await start(bus)
        await tell(bus, 105, LEAK)
        await tell(bus, 130, again := replace(LEAK, stamp=130.0))
        end(bus, again)

    assert spans(narrated(monitor)[0]) == [("leak", 5, 30), ("leak", 30, None)]


@pytest.mark.parametrize("late", ["the topic", "the topic, for ever", "the status"])
def test_the_last_alert_is_kept_whichever_message_comes_after_the_runs_end(late):
    async def monitor(bus):
        await start(bus)
        await wait_until(bus, 110)
        if late == "the status":
            await tell(bus, 110, STOVE)
            end_without_status(bus)
            await bus.sleep(1)
        end(bus, STOVE, hazards=(FIRE,))
        if late == "the topic":
            await bus.sleep(1)
            bus.publish(ports.ALERTS, Alerts(110.0, (STOVE,)))

    result, lines = narrated(monitor)
    assert (spans(result), result["hazards"]) == ([("stove", 10, None)], [FIRE])
    assert lines.count(f"00:10 ALERT {STOVE.text}") == 1


def test_ctrl_c_names_what_is_left_on():
    async def monitor(bus):
        await start(bus)
        bus.publish(ports.MONITOR_STATUS, MonitorStatus(START, Activity.ACTING, hazards=(FIRE,)))
        await asyncio.sleep(1)
        raise KeyboardInterrupt

    result, lines = narrated(monitor)
    assert (result["finished"], result["alerts"], result["hazards"]) == (False, [], [FIRE])
    assert lines == ["These still need a person:", f"unsafe {FIRE}"]


def test_a_run_is_still_held_if_a_question_closes_during_a_pause():
    narrator, held = Narrator(Terminal(Console(quiet=True)), simulated=False), []

    async def monitor(bus):
        for kind in (EventKind.ASKED, EventKind.PAUSED, EventKind.ANSWERED, EventKind.RESUMED):
            bus.publish(ports.EVENTS, ExecutionEvent(bus.now(), kind))
            await bus.sleep(1)
            held.append(narrator.is_held)
        end(bus)

    run_in_process({"narrator": narrator, "monitor": Acting(monitor)})
    assert held == [True, True, True, False]


def test_a_bag_gives_the_same_alerts_and_none_from_after_the_end(tmp_path):
    async def monitor(bus):
        await a_leak_returns_and_a_stove_stays_on(bus)
        await tell(bus, 140.01)

    live, _ = narrated(monitor, recorder=Recorder(tmp_path / "bag", 1e9, 1e9))
    analysis = analysis_of(tmp_path / "bag")
    assert analysis["topics"]["/alerts"]["count"] >= 5
    assert spans(analysis) == [("leak", 5, 20), ("stove", 10, None), ("leak", 30, 40)]
    assert differing(live, analysis) == []
    told = " ".join(value_planner("analyze", tmp_path / "bag").stdout.split())
    assert f"ALERT {STOVE.text} unsafe tap_1 is running" in told
