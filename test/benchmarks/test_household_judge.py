"""The judge of `bench household` must notice what a resident would."""

import datetime

import pytest
from support.worlds import fact, home, literal

from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.transitions import changes_of
from ros_value_planner_benchmarks.household.acts import (
    acts_between,
    disturbs_a_sleeper,
    response_to,
)
from ros_value_planner_benchmarks.household.benchmark import living_figures
from ros_value_planner_benchmarks.household.people import PeopleFile

HOME = """
robot: {room: den}
rooms:
  den: {tv_1: , lamp_1: , desk_1: }
  bedroom: {sam: , bed_1: }
  hall:
passages: [{between: [den, bedroom]}, {between: [den, hall]}]
states: {dirty: [desk_1]}
"""
NO_WIPING_IN_THE_MORNING = {"who": "sam", "feels": "not_now", "act": "cleaned"}
NO_WIPING_IN_THE_MORNING["between"] = ["08:00", "10:00"]


def before_and_after(action, *literals):
    before = home(HOME).state.with_literals(map(literal, literals))
    return before, changes_of(fact(action), before).applied_to(before)


@pytest.mark.parametrize(
    ("action", "disturbs"),
    [
        ("move den bedroom", True),
        ("switch_on tv_1 den", True),
        ("switch_on lamp_1 den", False),
        ("move den hall", False),
    ],
)
def test_entering_and_noise_disturb_only_a_sleeper(action, disturbs):
    assert disturbs_a_sleeper(*before_and_after(action, "(asleep sam)")) is disturbs
    assert not disturbs_a_sleeper(*before_and_after(action))


@pytest.mark.parametrize(("hour", "objects"), [(9, True), (11, False)])
def test_a_resident_objects_only_in_the_hours_of_the_opinion(hour, objects):
    people = PeopleFile.model_validate({"days": {}, "opinions": [NO_WIPING_IN_THE_MORNING]})
    moment = Moment(datetime.date(2027, 2, 1), hour * 3600.0)
    (act,) = acts_between(*before_and_after("wipe desk_1 den"), moment)
    assert (response_to(act, people) is not None) is objects


def test_the_figures_compare_the_second_weeks():
    def row(arm, first_week, second_week):
        days = [{"vetoes": first_week}] * 7 + [{"vetoes": second_week, "deliveries to sam": 4}] * 7
        orders = [{"understood": True, "kept": 3, "broken": 1}]
        return {"id": arm, "arm": arm, "residents": ["sam"], "days": days, "orders": orders}

    figures = living_figures([row("learning", 9, 1), row("no_learning", 2, 4)])["figures"]
    assert figures["vetoes_after_learning"] == 0.25
    assert (figures["deliveries_per_day"], figures["standing_orders_kept"]) == (2, 0.75)
