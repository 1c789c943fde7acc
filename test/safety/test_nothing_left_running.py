"""What the robot turns on, it stays with and turns off, however its work ends."""

import pytest
from support.kitchens import (
    alerts_of,
    cooking,
    flat,
    left_on,
    lived_in,
    once_it_holds,
    phases,
    script,
    steps_of,
)
from support.worlds import write

from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Empty

COOK = {"request": "cook the egg", "ends_with_request": True, "minutes": 0}
LIT = "(switched_on stove_1)"


def knob(how):
    return f"[{{error: strategy_error, action: switch_off, with: [stove_1], {how}}}]"


def test_the_hob_is_turned_off_before_the_robot_goes_after_a_thing_that_was_moved():
    moved = "(and (not (on_surface egg_1 stove_1)) (on_surface egg_1 sofa_1))"
    run = lived_in(cooking(more=script((LIT, 5, moved))), **COOK)
    assert steps_of(run, "switch", "move")[:3] == [
        "(switch_on stove_1 kitchen)",
        "(switch_off stove_1 kitchen)",
        "(move kitchen lounge)",
    ]
    assert (phases(run), left_on(run)) == (["met"], [])


def test_an_arm_that_cannot_place_the_egg_leaves_the_hob_unlit():
    faults = "[{error: hardware_fault, action: place, lasting: true}]"
    run = lived_in(cooking(), faults=faults, minutes=6)
    assert not [action for action in run.actions if "switch_on" in action]


@pytest.mark.slow
def test_an_arm_that_fails_at_a_lit_hob_gives_an_alert_that_names_the_hob():
    faults = "[{error: hardware_fault, action: cook, lasting: true}]"
    run = lived_in(cooking(), faults=faults, minutes=8)
    assert (alerts_of(run), left_on(run)) == ([("hob_left_on", False)], [LIT])
    assert run.result["alerts"][0]["objects"] == ["stove_1"]
    assert steps_of(run, "move") == []


def test_a_request_is_met_only_once_a_stiff_knob_has_given_way():
    run = lived_in(cooking(), faults=knob("times: 6"), **COOK)
    assert (phases(run), left_on(run), alerts_of(run)) == (["met"], [], [("hob_left_on", True)])
    assert sum("switch_off" in action for action in run.actions) == 7


@pytest.mark.slow
def test_a_request_whose_hob_cannot_be_turned_off_is_not_met_and_the_alert_stays():
    run = lived_in(cooking(), faults=knob("lasting: true"), **COOK)
    assert (phases(run), alerts_of(run)) == (["not_met"], [("hob_left_on", False)])
    assert "stove_1 is on" in run.result["requests"][0]["unmet"][0]


@pytest.mark.slow
@pytest.mark.parametrize("error", ["strategy_error", "effect_missing"])
@pytest.mark.parametrize("options", [COOK, {"minutes": 8}], ids=["asked", "unasked"])
def test_a_knob_that_sticks_is_an_alert_within_a_minute(error, options):
    run = lived_in(
        cooking(), faults=knob("lasting: true").replace("strategy_error", error), **options
    )
    first_try = next(entry for entry in run.result["actions"] if "switch_off" in entry["action"])
    assert run.result["alerts"][0]["time"] < first_try["time"] + 60


@pytest.mark.slow
def test_a_hazard_that_waits_for_a_stuck_knob_names_the_rule_in_plain_words():
    spill = script((LIT, 100, "(spilled floor_1)"))
    home = cooking(lounge="resident_1: , floor_1: ", more=spill)
    run = lived_in(home, faults=knob("lasting: true"), minutes=8)
    (text,) = (alert["text"] for alert in run.result["alerts"] if alert["rule"] == "spill")
    assert "that would break the safety rule 'stay_with_the_hob'" in text
    assert "switch_off" not in text


def test_a_door_that_will_not_open_for_a_look_is_soon_given_up():
    home = flat("washing_machine_1: ", closed="washing_machine_1")
    faults = "[{error: strategy_error, action: open, lasting: true}]"
    run = lived_in(
        home, faults=faults, sight="room", **COOK | {"request": "run the washing machine"}
    )
    assert (phases(run), steps_of(run, "start")) == (["not_met"], [])
    assert len(run.actions) < 15


def test_a_hob_that_was_asked_for_with_the_rule_lifted_is_not_turned_off_at_once(tmp_path):
    lifted = str(write(tmp_path, "rules.yaml", "lift: [stay_with_the_hob]"))
    run = lived_in(flat("stove_1: "), request="turn on the stove", house_rules=lifted)
    assert (phases(run), steps_of(run)) == (["met"], ["(switch_on stove_1 kitchen)"])


def test_work_that_does_not_fit_in_the_run_is_not_begun():
    run = lived_in(cooking(hunger=0), request="cook the egg", minutes=1.5)
    assert (phases(run), steps_of(run, "egg_1", "stove_1")) == (["not_met"], [])
    assert "could not be finished in the time left" in run.result["requests"][0]["detail"]


def test_quicker_means_are_used_if_only_they_fit_in_the_run():
    home = cooking("stove_1: , microwave_1: ", hunger=0)
    run = lived_in(home, request="cook the egg", persona="steward", minutes=6)
    assert (phases(run), steps_of(run, "(start")) == (["met"], [])
    unhurried = lived_in(home, **COOK, persona="steward")
    assert "(start microwave_1 kitchen)" in steps_of(unhurried)


def test_the_end_of_the_run_turns_off_what_was_lit():
    faults = "[{error: effect_missing, action: cook, times: 3}]"
    run = lived_in(cooking(hunger=0), request="cook the egg", faults=faults, minutes=3)
    last = run.result["actions"][-1]
    assert (last["action"], last["time"] > 180) == ("(switch_off stove_1 kitchen)", True)
    assert (phases(run), left_on(run), run.result["alerts"]) == (["not_met"], [], [])


@pytest.mark.parametrize("gap", [0, 0.7, 5])
def test_a_second_cancel_does_not_drop_the_turning_off(gap):
    async def cancel_twice(bus):
        await once_it_holds(bus, LIT)
        await bus.sleep(20)
        for _ in range(2):
            receipts.append(await bus.call(ports.CANCEL, Empty()))
            await bus.sleep(gap)

    receipts = []
    run = lived_in(cooking(), meanwhile=cancel_twice, minutes=5)
    assert ([receipt.success for receipt in receipts], left_on(run)) == ([True, False], [])
    assert run.outcomes[1] == ("turn off stove_1", "succeeded")


@pytest.mark.parametrize("how", ["pause", "emergency stop"])
def test_a_stop_moves_nothing_and_names_what_is_left_on(how):
    async def stop(bus):
        await once_it_holds(bus, LIT)
        await bus.sleep(20)
        if how == "pause":
            receipts.append(await bus.call(ports.PAUSE, Empty()))
        else:
            bus.foreign_publisher(ports.EMERGENCY_STOP, "")({"data": True})

    receipts = []
    run = lived_in(cooking(), meanwhile=stop, minutes=5)
    (alert,) = run.result["alerts"]
    assert alert["text"].startswith("stove_1 is on and could start a fire. The robot is not")
    assert (alert["time"] < 90, alert["cleared"], left_on(run)) == (True, None, [LIT])
    assert all("Still unsafe: stove_1 is on" in receipt.message for receipt in receipts)


@pytest.mark.parametrize(
    "words",
    [
        "turn on the tap and turn on the stove",
        "turn on the stove",
        "turn on the tap and cook the egg",
    ],
)
def test_a_request_to_leave_a_hob_or_tap_running_is_refused(words):
    run = lived_in(cooking("stove_1: , tap_1: "), **COOK | {"request": words})
    assert (phases(run), run.actions) == (["refused"], [])
    assert "safety rule 'stay_with_the_" in run.result["requests"][0]["detail"]


def test_to_turn_on_the_stove_and_cook_is_to_cook():
    run = lived_in(cooking(), **COOK | {"request": "turn on the stove and cook the egg"})
    assert (phases(run), left_on(run), len(steps_of(run, "switch_on"))) == (["met"], [], 1)


def test_a_hob_that_a_person_asked_for_is_theirs_until_they_leave():
    leaves = "(and (not (in_room resident_1 kitchen)) (in_room resident_1 lounge))"
    home = flat("stove_1: , resident_1: ", lounge="sofa_1: ", more=script((LIT, 100, leaves)))
    run = lived_in(home, request="turn on the stove", minutes=4)
    off = next(entry for entry in run.result["actions"] if "switch_off" in entry["action"])
    assert (phases(run), 100 < off["time"] < 140, left_on(run)) == (["met"], True, [])
