"""A large goal is split into parts, and extra time gives a cheaper plan."""

import pytest
from support.worlds import LAMPS, condition, lamps_problem, task

from ros_value_planner.grounder.anytime_search import split_goal
from ros_value_planner.grounder.planner import Planner
from ros_value_planner.world.plans import why_plan_fails


def test_a_goal_is_split_where_no_object_is_shared_and_gets_its_witnesses(tmp_path):
    state = task(tmp_path, LAMPS, lamps_problem("(lit c) (broken a)", "(and)")).state
    two = "(exists (?x ?y - lamp) (and (lit ?x) (lit ?y) (not (= ?x ?y))))"
    assert [[*map(str, part)] for part in split_goal(condition(two, state), state)] == [
        ["(lit c)"],
        ["(lit b)"],
    ]
    assert split_goal(condition("(or (lit a) (lit b))", state), state) == []


@pytest.mark.slow
def test_extra_time_gives_a_valid_plan_that_costs_no_more(five_rooms):
    some = "(exists (?f - fixture) (and (bin ?f) (in_receptacle can_1 ?f)))"
    goal = condition(f"(and {some} (in_receptacle milk_1 fridge_1))", five_rooms)
    quick, improved = (Planner(30, 2000, improve_seconds=s).plan(five_rooms, goal) for s in (0, 4))
    assert why_plan_fails(improved.steps, five_rooms, goal) is None
    assert improved.objects_used < quick.objects_used
    assert improved.steps[-1].end <= quick.steps[-1].end
