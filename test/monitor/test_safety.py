"""Hazards, the battery reserve, supervision, and being told to stop."""

import asyncio
import contextlib

import pytest
from rich.console import Console
from support.loop import Acting, run_home
from support.tasks import problem
from support.worlds import MILK_OUT, THIRSTY, TWO_WAYS, write

from ros_value_planner.app.settings import MonitorSettings
from ros_value_planner.app.wiring.cores import NODES, SIMULATION
from ros_value_planner.app.wiring.in_process import LocalBus, Network, run_in_process, run_simulated
from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Latest, wait_forever, with_robot_timeout
from ros_value_planner.messages.common import Empty
from ros_value_planner.messages.people import Answer
from ros_value_planner.monitor.controls import Controls
from ros_value_planner.monitor.pause_topics import read_pause_topics
from ros_value_planner.monitor.reporting import StatusPublisher
from ros_value_planner.monitor.state import ExecutiveState
from ros_value_planner.storage.database import Checkpoint
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.terminal import Terminal

PUT_AWAY = ("put milk_1 in fridge_1", "succeeded")


def once(when, then):
    return f"script: [{{when: '{when}', then: '{then}'}}]"


def answering(decide):
    async def script(bus):
        questions, last = Latest(bus, ports.QUESTIONS), None
        while True:
            question = await questions.until(lambda q, last=last: q.id != last and not q.reply)
            last = question.id
            await bus.call(ports.ANSWER, Answer(last, decide(question.text)))

    return script


def test_a_hazard_interrupts_and_the_held_thing_is_kept_off_the_stove():
    run = run_home(TWO_WAYS + once("(holding milk_1)", "(spilled floor_1)"), minutes=5)
    assert run.outcomes == [
        ("put milk_1 down on counter_1", "succeeded"),
        ("mop up the spill on floor_1", "succeeded"),
        PUT_AWAY,
    ]
    assert [entry["subgoal"] for entry in run.result["interruptions"]] == [PUT_AWAY[0]]
    assert "cancelled" in [action["outcome"] for action in run.result["actions"]]


def test_a_thing_stays_in_the_hand_if_the_hazard_does_not_need_it():
    run = run_home(TWO_WAYS + once("(holding milk_1)", "(switched_on stove_1)"))
    assert run.outcomes == [("turn off stove_1", "succeeded"), PUT_AWAY]
    assert sum("(pick" in action for action in run.actions) == 1
    shown = [plan.subgoal.description for plan in run.messages["plan"]]
    assert shown[:3] == [PUT_AWAY[0], "turn off stove_1", PUT_AWAY[0]]
    assert run.messages["plan"][2].steps == run.messages["plan"][0].steps


def test_the_robots_own_tap_is_no_hazard_until_it_must_leave_it():
    assert run_home(THIRSTY, minutes=1.5).result["interruptions"] == []
    spill = once("(switched_on tap_1)", "(spilled counter_1)")
    done = [description for description, _ in run_home(THIRSTY + spill, minutes=5).outcomes]
    assert done.index("turn off tap_1") < done.index("mop up the spill on counter_1")
    assert "bring resident_1 water in cup_1" in done


def test_a_tap_that_the_robot_has_finished_with_is_a_hazard_again():
    home = """
        robot: {room: a}
        rooms: {a: {tap_1: , counter_1: {on_top: [watering_can_1]}}, b: {plant_1: }}
        passages: [{between: [a, b]}]
        states: {dry: [plant_1]}
        script: [{when: (agent_at b), then: (switched_on tap_1)}]
    """
    assert run_home(home).outcomes[0] == ("turn off tap_1", "succeeded")


def test_if_a_thing_cannot_be_put_down_in_one_place_it_is_in_another():
    home = TWO_WAYS.replace("stove_1:", "table_2:")
    faults = """[{error: strategy_error, action: put_in, lasting: true, times: 9},
                 {error: strategy_error, action: place, with: [counter_1], lasting: true}]"""
    run = run_home(home, minutes=8, faults=faults, answer_timeout=0)
    assert run.outcomes[1:3] == [
        ("put milk_1 down on counter_1", "failed"),
        ("put milk_1 down on table_2", "succeeded"),
    ]


def test_a_request_for_help_can_be_answered_during_a_pause():
    async def person(bus):
        await Latest(bus, ports.QUESTIONS).until(lambda question: True)
        await bus.call(ports.PAUSE, Empty())
        await bus.sleep(10)
        assert (await bus.call(ports.ANSWER, Answer("", True))).success
        await bus.sleep(50)
        await bus.call(ports.RESUME, Empty())

    faults = "[{error: path_blocked, action: move, times: 4}]"
    run = run_home(MILK_OUT, faults=faults, meanwhile=person)
    (question,) = run.result["questions"]
    later = [
        action["time"] for action in run.result["actions"] if action["time"] > question["time"]
    ]
    assert (question["reply"], later[0] - question["time"] >= 60) == ("yes", True)
    assert run.outcomes[-1] == PUT_AWAY


def test_a_step_that_comes_twice_in_a_plan_is_approved_twice(tmp_path):
    domain = """(define (domain d) (:predicates (full) (wet ?x))
        (:action fill :parameters () :precondition (not (full)) :effect (full))
        (:action pour :parameters (?x) :precondition (full) :effect (and (wet ?x) (not (full)))))"""
    goal = problem("d", "a b", "", "(and (wet a) (wet b))")
    files = {"domain": write(tmp_path, "d.pddl", domain), "problem": write(tmp_path, "p", goal)}
    options = {name: str(path) for name, path in files.items()} | {"encoder": "none"}
    options["supervise"] = "steps"
    cores = {name: NODES[name].build(NODES[name].settings.among(options)) for name in SIMULATION}
    narrator = Narrator(Terminal(Console(quiet=True)), simulated=True)
    run_in_process(cores | {"narrator": narrator, "person": Acting(answering(lambda _: True))})
    assert (len(narrator.log.actions), len(narrator.log.questions)) == (4, 4)


@pytest.mark.parametrize("turns", range(6))
def test_a_pause_is_not_lost_in_a_deadline_that_passes_at_that_moment(turns):
    async def main():
        bus, went_on = LocalBus(Network(), "monitor"), []
        nowhere = Checkpoint(None, "", str)
        controls = Controls(bus, StatusPublisher(bus), ExecutiveState(), (), nowhere, nowhere)

        async def work():
            with contextlib.suppress(TimeoutError):
                await with_robot_timeout(bus, 1, wait_forever())
            await bus.sleep(1)
            went_on.append(True)

        async def pause():
            await bus.sleep(1)
            for _ in range(turns):
                await asyncio.sleep(0)
            controls.pause("asked")

        await asyncio.gather(pause(), controls.run_turn(work()))
        return went_on

    assert run_simulated(main()) == []


def test_a_lesser_hazard_waits_for_a_greater():
    script = (
        "script: [{after: 2, then: (switched_on stove_1)}, {after: 8, then: (spilled floor_1)}]"
    )
    run = run_home(TWO_WAYS + script, minutes=5)
    assert [d for d, _ in run.outcomes][:2] == ["turn off stove_1", "mop up the spill on floor_1"]


def test_no_value_outweighs_the_battery_reserve(tmp_path):
    careless = str(write(tmp_path, "p.yaml", "weights: {stewardship: 1}"))
    home = TWO_WAYS.replace("{room: hall}", "{room: hall, battery: 0.403}")
    run = run_home(home, persona=careless, battery_reserve=0.4, minutes=6)
    assert run.outcomes == [("recharge", "succeeded"), PUT_AWAY]
    assert run.result["interruptions"][0]["cause"] == "the battery is down to its reserve"
    assert run_home(home, persona=careless, minutes=6).outcomes == [PUT_AWAY]


def test_with_no_way_to_recharge_it_asks_and_does_no_work():
    home = MILK_OUT.replace("{room: hall}", "{room: hall, battery: 0.09}").replace(
        "charger", "sofa"
    )
    run = run_home(home + "script: [{after: 99, then: (spilled table_1)}]", minutes=15)
    (alert,) = run.result["alerts"]
    assert alert["text"].startswith("someone could slip on table_1. The robot's battery is down")
    assert (run.actions, len(run.result["questions"])) == ([], 1)
    assert "I cannot recharge" in run.result["questions"][0]["text"]


def test_a_vetoed_subgoal_is_not_begun():
    home = TWO_WAYS + "  switched_on: [stove_1]"
    run = run_home(
        home, supervise="subgoals", meanwhile=answering(lambda t: "stove" not in t.split(",")[0])
    )
    assert [outcome for _, outcome in run.outcomes] == ["cancelled", "succeeded"]
    assert "(switched_on stove_1)" in run.result["final_state"]


def test_a_vetoed_step_is_done_without_and_every_other_is_approved():
    run = run_home(TWO_WAYS, supervise="Steps", meanwhile=answering(lambda t: "door_1" not in t))
    approved = [q["text"] for q in run.result["questions"] if q["reply"] == "yes"]
    assert (run.outcomes, len(approved)) == ([PUT_AWAY], len(run.actions))
    assert all(action in text for action, text in zip(run.actions, approved, strict=True))
    assert "(move hall lounge)" in run.actions


@pytest.mark.parametrize("level", ["subgoals", "steps"])
def test_silence_is_not_approval(level):
    run = run_home(MILK_OUT, supervise=level, approval_timeout=20)
    assert (run.actions, run.outcomes) == ([], [(PUT_AWAY[0], "cancelled")])
    assert "not approved in time" in run.result["subgoals"][0]["detail"]


def test_cancel_drops_the_subgoal_and_frees_the_hand():
    async def cancel(bus):
        await Latest(bus, ports.SCENE).until(lambda s: any(f.name == "holding" for f in s.facts))
        assert (await bus.call(ports.CANCEL, Empty())).message == f"cancelled: {PUT_AWAY[0]}"
        await bus.sleep(100)
        assert not (await bus.call(ports.CANCEL, Empty())).success

    run = run_home(MILK_OUT, meanwhile=cancel)
    assert run.outcomes[:2] == [
        (PUT_AWAY[0], "cancelled"),
        ("put milk_1 down on counter_1", "succeeded"),
    ]


def test_a_hazard_does_not_end_a_pause():
    async def pause(bus):
        await bus.sleep(3)
        await bus.call(ports.PAUSE, Empty())
        await bus.sleep(100)
        await bus.call(ports.RESUME, Empty())

    run = run_home(TWO_WAYS + "script: [{after: 20, then: (spilled floor_1)}]", meanwhile=pause)
    assert [a["outcome"] for a in run.result["actions"] if a["time"] < 100] == ["cancelled"]
    assert run.outcomes == [("mop up the spill on floor_1", "succeeded"), PUT_AWAY]


STILL = {"linear": {"x": 0.0}, "angular": {"z": 0.0}}


@pytest.mark.parametrize(
    ("text", "message", "fires"),
    [
        ("/teleop/cmd_vel", STILL, False),
        ("/teleop/cmd_vel", STILL | {"angular": {"z": -0.1}}, True),
        ("nearby", {"header": {"frame_id": "map"}, "detections": []}, False),
        ("nearby", {"header": {}, "detections": [{"score": 0.0}]}, True),
        ("button", {}, True),
        ("joy buttons.1", {"buttons": [1, 0]}, False),
        ("scan ranges<.5", {"ranges": [float("nan"), 2.0, 0.4]}, True),
        (" sonar  range <= 0.5 ,", {"range": 0.6}, False),
    ],
)
def test_what_fires_a_pause_topic(text, message, fires):
    (trigger,) = read_pause_topics(text)
    assert trigger.asks_to_pause(message) is fires


def test_a_pause_topic_that_cannot_be_read_is_refused():
    with pytest.raises(InputError, match=r"pause_topics: expected TOPIC.*found 'a b c'"):
        MonitorSettings.among({"pause_topics": "x, a b c"})
