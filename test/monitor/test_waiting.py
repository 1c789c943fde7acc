import asyncio
import itertools
import sqlite3

import pytest
from support.loop import Restarted, run_home
from support.worlds import write

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Latest, call_with_timeout
from ros_value_planner.messages.common import Empty
from ros_value_planner.monitor.reporting import StatusPublisher
from ros_value_planner.monitor.state import StateSaver

TEA = """
robot: {room: kitchen}
rooms:
  kitchen: {resident_1: , counter_1: {on_top: [kettle_1]}, tap_1: , cupboard_1: {inside: [cup_1]}}
  hall: {desk_1: , table_1: }
  attic: {bathtub_1: }
passages: [{between: [kitchen, hall]}, {between: [hall, attic], seconds: 100}]
states: {dirty: [desk_1, table_1, bathtub_1]}
needs: {resident_1: {thirst: 0.9}}
"""
MAKE_TEA = "make resident_1 tea in cup_1"


@pytest.fixture
def run(tmp_path):
    persona = write(tmp_path, "p.yaml", "{weights: {hedonism: 3, achievement: 1}, min_rate: 0}")
    return lambda **settings: run_home(TEA, **{"persona": str(persona), "minutes": 12} | settings)


def is_waiting(status):
    return status.subgoals and status.activity == "idle"


def ended(finished, words):
    return next(a["time"] for a in finished.result["actions"] if words in a["action"])


def test_it_does_what_fits_while_the_kettle_boils_and_is_back_in_time(run):
    interleaved, in_turn = run(), run(interleaves=False)
    (left,) = interleaved.result["left_running"]
    done = [description for description, _ in interleaved.outcomes]
    assert sorted(done[:2]) == ["wipe desk_1 clean", "wipe table_1 clean"]
    assert done[2:4] == [MAKE_TEA, "wipe bathtub_1 clean"]
    assert ended(interleaved, "(brew") - left["time"] - left["seconds"] < 60
    assert ended(interleaved, "bathtub_1") < ended(in_turn, "bathtub_1") - 90
    assert (in_turn.result["left_running"], interleaved.recoveries) == ([], [])
    objections = {o.subgoal.description: o.objection for o in interleaved.decisions[1].options}
    assert objections["wipe bathtub_1 clean"] == "the robot would not be back in time"
    assert "thirsty" in interleaved.result["subgoals"][2]["reason"]


def test_what_is_left_running_can_be_cancelled(run):
    async def cancel(bus):
        await Latest(bus, ports.MONITOR_STATUS).until(is_waiting)
        await call_with_timeout(bus, ports.CANCEL, Empty(), 5)

    assert run(meanwhile=cancel).outcomes[2] == (MAKE_TEA, "cancelled")


def test_a_monitor_that_starts_again_goes_back_to_it(run, tmp_path):
    monitor = Restarted(is_waiting, minutes=12, state_folder=str(tmp_path / "state"))
    finished = run(replacing={"execution_monitor": monitor})
    assert "restarted" in [event.kind for event in finished.messages["events"]]
    assert (MAKE_TEA, "succeeded") in finished.outcomes
    assert sum(action.startswith("(boil") for action in finished.actions) == 1


def test_its_outcome_is_remembered_once_it_has_one(run, tmp_path):
    run(memory=tmp_path / "m")
    rows = sqlite3.connect(tmp_path / "m").execute("SELECT subgoal, outcome FROM scenes").fetchall()
    assert [outcome for subgoal, outcome in rows if MAKE_TEA in subgoal] == ["succeeded"]


def test_each_change_of_the_goals_is_saved_once_and_before_the_monitor_waits(run, monkeypatch):
    saves, unsaved = [], []
    update = StatusPublisher.update

    def save(saver):
        goals = (*reversed(saver.state.goals), *saver.state.waiting)
        saves.append((tuple(goal.subgoal for goal in goals), repr(saver._snapshot())))

    def check(subgoals):
        if saves[-1][0] != subgoals:
            unsaved.append(subgoals)

    def update_and_check(status, **fields):
        update(status, **fields)
        if "subgoals" in fields:
            asyncio.get_running_loop().call_soon(check, fields["subgoals"])

    monkeypatch.setattr(StateSaver, "save", save)
    monkeypatch.setattr(StatusPublisher, "update", update_and_check)
    assert run().result["left_running"]
    assert unsaved == []
    assert [first for first, second in itertools.pairwise(saves) if first == second] == []
