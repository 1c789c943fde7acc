"""Each check of `bench soak` can fail."""

import signal

import pytest
from support.loop import QUIET
from support.worlds import MILK_OUT, VALUES, fact, home

from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.messages import ports
from ros_value_planner.messages.execution import EventKind, ExecutionEvent, ValueLedger
from ros_value_planner.messages.recovery import Trial
from ros_value_planner.messages.robot import SkillGoal
from ros_value_planner.robots.simulator.fault_injection import FaultInjector
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.storage.database import Checkpoint
from ros_value_planner.storage.trials import TrialFile
from ros_value_planner.world.facts import Step
from ros_value_planner_benchmarks.soak import benchmark
from ros_value_planner_benchmarks.soak.checker import RepeatDetectingRobot, RunChecker
from ros_value_planner_benchmarks.soak.command import Command
from ros_value_planner_benchmarks.soak.long_run import LongRun
from ros_value_planner_benchmarks.soak.stops import stop


def test_a_step_is_a_repeat_only_while_what_it_did_still_holds():
    there, back = "(move hall kitchen)", "(move kitchen hall)"

    class Sender:
        async def run(self, bus):
            for action in (there, back, there, there):
                await bus.call(ports.SKILL, SkillGoal("", Step(fact(action), 0, 0)))

    findings, simulation = [], Simulation(home(MILK_OUT), QUIET, VALUES, 0)
    robot = RepeatDetectingRobot(simulation, 1, FaultInjector(simulation), findings.append)
    run_in_process({"robot": robot, "sender": Sender()})
    assert findings == [f"{there} was repeated"]


def test_what_is_taken_back_is_noticed(tmp_path):
    checker = RunChecker(tmp_path, (findings := []).append)
    for number in (1, 5, 5, 0):
        checker.on_revision(number)
        checker.on_ledger(ValueLedger(0, {"order": number}, {}, {}))
        if number == 5:
            checker.expect_gains_again()
            checker.on_event(ExecutionEvent(0, EventKind.RUN_STARTED))
    assert findings == [
        "the monitor began a new run",
        "the belief went back from revision 5 to 0",
        "the gains went from 5.000 to 0.000",
    ]


def test_lost_trials_lost_rows_and_a_lost_file_are_noticed(tmp_path):
    for name in ("belief", "monitor"):
        Checkpoint(tmp_path / f"{name}.sqlite", "key", str).save(str, print)
    TrialFile(tmp_path / "memory.sqlite").add(Trial(0, "kept", fact("(go)"), {}, ()), print)
    checker = RunChecker(tmp_path, print)
    assert checker.losses({"kept"}) == []
    assert checker.losses({"kept", "other"}) == ["1 trials are not in memory.sqlite"]
    for file in tmp_path.glob("belief*"):
        file.unlink()
    unread, emptied = checker.losses(set())
    assert "belief.sqlite cannot be read" in unread
    assert emptied == "checkpoints in belief.sqlite lost rows"


@pytest.mark.parametrize(
    ("script", "finding"),
    [
        ("echo ready; exec sleep 60", ""),
        ("trap '' TERM; echo ready; sleep 60", "still running"),
        ("setsid sh -c 'echo ready; exec sleep 61' & wait", "left behind: sleep 61"),
    ],
)
def test_a_hang_and_an_orphan_are_unclean(tmp_path, script, finding):
    with Command(["sh", "-c", script], tmp_path) as command:
        command.wait_for_word("ready")
        unclean = stop(command, (signal.SIGTERM,), 0.3 if "trap" in script else 20)["unclean"]
    assert [text[: len(finding)] for text in unclean] == ([finding] if finding else [])
    assert not command.members()


@pytest.mark.slow
def test_the_figures_follow_the_rows(monkeypatch):
    monkeypatch.setattr(f"{LongRun.__module__}.DAY", 600)
    long_run, idle_run = LongRun(2).run(), {"shares": {"a": 0.01, "b": 0.02}}
    assert long_run["steps"] > long_run["reached"][0] > 0
    kills = [{"node": "a", "seconds": 1, "findings": found} for found in ([], ["lost"])]
    stops = [
        {"way": "", "moment": 1, "seconds": 1, "was_starting": 1, "traceback": "", "unclean": ["x"]}
    ]
    others = idle_run, [{"id": "k", "kills": kills, "steps": 9}], [{"id": "s", "stops": stops}]
    report = benchmark.report(long_run | {"megabytes": [100, 150], "reached": [1, 1]}, *others)
    names = "memory_growth", "kills_survived", "unclean_stops", "idle_cpu"
    assert [report["figures"][name] for name in names] == [1.5, 0.5, 1, 0.02]
    assert len(report["missed"]) == 2
    assert benchmark.report(long_run | {"reached": [1, 0]}, *others)["undefined"] == [
        "memory_growth"
    ]
