from dataclasses import replace

import pytest
from support.worlds import MILK_OUT, THIRSTY, VALUES, fact, home

from ros_value_planner.world.transitions import successor, why_cannot_start
from ros_value_planner.world.values.ledger import Ledger

LIGHTS = """
robot: {room: hall}
rooms: {hall: {light_1: , light_2: , light_3: }}
states: {switched_on: [light_1, light_2, light_3]}
"""
SERVE_WATER = (
    "take_out cup_1 cupboard_1 kitchen, switch_on tap_1 kitchen, fill cup_1 tap_1 kitchen,"
    "switch_off tap_1 kitchen, serve_water cup_1 resident_1 kitchen"
)


def act(ledger, state, actions):
    for action in map(fact, actions.split(",")):
        assert why_cannot_start(action, state) is None
        before, state = state, successor(state, action)
        ledger.enter(before, state)
    return state


def gains(ledger):
    return {name: round(gain, 6) for name, gain in ledger.gains.items() if abs(gain) > 1e-9}


def test_a_rule_pays_less_each_time_and_recovers():
    ledger, rule = Ledger(VALUES), VALUES.rules["power_wasted"]
    state = act(ledger, home(LIGHTS).state, "switch_off light_1 hall, switch_off light_2 hall")
    first = rule.gains["stewardship"]
    assert ledger.gains["stewardship"] == pytest.approx(first * (1 + rule.repeat))
    ledger.pass_time(VALUES.recovery_seconds, state)
    act(ledger, state, "switch_off light_3 hall")
    earned = ledger.gains["stewardship"] + ledger.losses["stewardship"]
    assert earned == pytest.approx(first * (1 + 2 * rule.repeat))


def test_a_hazard_loses_value_for_as_long_as_it_waits():
    ledger, state = Ledger(VALUES), home(LIGHTS).state
    ledger.pass_time(60, state)
    ledger.pass_time(120, act(ledger, state, "switch_off light_1 hall, switch_off light_2 hall"))
    per_minute = VALUES.rules["power_wasted"].loss["stewardship"]
    assert ledger.losses["stewardship"] == pytest.approx((3 * 1 + 1 * 2) * per_minute)


def test_undoing_and_redoing_earns_nothing():
    ledger = Ledger(VALUES)
    state = act(ledger, home(MILK_OUT).state, "move hall kitchen, open fridge_1 kitchen")
    assert ledger.gains["stewardship"] < 0
    act(ledger, state, "close fridge_1 kitchen, open fridge_1 kitchen, close fridge_1 kitchen")
    assert gains(ledger) == {}


def test_what_the_world_does_meanwhile_is_not_credited():
    ledger = Ledger(VALUES)
    state = home(MILK_OUT.replace("closed: [fridge_1]", "")).state
    state = act(ledger, state, "move hall kitchen, pick milk_1 counter_1 kitchen")
    shut_by_someone = replace(state, facts=state.facts | {fact("(closed fridge_1)")})
    act(ledger, shut_by_someone, "place milk_1 counter_1 kitchen")
    assert gains(ledger) == {}


@pytest.mark.parametrize(("thirst", "share"), [(0.9, 1), (0.6, 0.5), (0.1, 0)])
def test_status_scales_a_gain_and_using_a_thing_is_not_untidiness(thirst, share):
    ledger = Ledger(VALUES)
    act(ledger, home(THIRSTY.replace("0.9", str(thirst))).state, SERVE_WATER)
    full = VALUES.rules["water"].gains
    expected = {name: gain * share for name, gain in full.items() if share}
    assert gains(ledger) == pytest.approx(expected)


def test_things_in_the_bin_are_left_alone():
    in_bin = MILK_OUT.replace("counter_1: {on_top", "bin_1: {inside")
    assert "food_left_out" in [want.rule.name for want in VALUES.wants(home(MILK_OUT).state)]
    assert "food_left_out" not in [want.rule.name for want in VALUES.wants(home(in_bin).state)]


def test_gains_count_while_something_is_still_in_the_hand():
    ledger = Ledger(VALUES)
    state = home(
        MILK_OUT.replace("fridge_1:", "heater_1:").replace(
            "closed: [fridge", "switched_on: [heater"
        )
    ).state
    act(
        ledger,
        state,
        "move hall kitchen, pick milk_1 counter_1 kitchen, switch_off heater_1 kitchen",
    )
    assert gains(ledger) == VALUES.rules["heat_left_on"].gains
    assert ledger.tallies == {"heat_left_on": 1}
