"""Plans stay within a robot's limits, and a failure names the limits that caused it."""

import pytest
from support.worlds import fact, home, literal

from ros_value_planner.app.settings import GrounderSettings
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.messages.plans import GroundRequest, Verdict
from ros_value_planner.messages.robot import Limit
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.planning.robot_limits import apply_limits, step_limit_violation

HEAVY = Limit("pick", "?i", ("milk_1",), why="is too heavy")
FULL = Limit("pick", "?f", ("counter_1",), "", "is cluttered", "?i", ("milk_1",))


@pytest.mark.parametrize(
    ("limit", "step", "is_barred"),
    [
        (Limit("pick"), "(pick knife_1 table_1 kitchen)", True),
        (HEAVY, "(pick milk_1 table_1 kitchen)", True),
        (HEAVY, "(pick knife_1 table_1 kitchen)", False),
        (FULL, "(pick milk_1 counter_1 kitchen)", True),
        (FULL, "(pick milk_1 table_1 kitchen)", False),
        (FULL, "(pick knife_1 counter_1 kitchen)", False),
    ],
)
def test_the_planner_and_the_robot_agree_on_a_limit(five_rooms, limit, step, is_barred):
    step = fact(step)
    narrowed = apply_limits(five_rooms, [limit])
    action = narrowed.domain.actions.get("pick")
    is_planned = action and narrowed.holds(action.precondition.parts[-1], action.binding(step))
    assert (
        bool(step_limit_violation(step, five_rooms.domain, [limit]))
        == is_barred
        == (not is_planned)
    )


TWO_WAYS = """\
robot: {room: hall}
rooms:
  hall: {floor_1: , heater_1: }
  kitchen: {counter_1: {on_top: [milk_1]}, fridge_1: }
  yard:
passages:
  - {between: [hall, kitchen], seconds: 10}
  - {between: [hall, yard], door: door_1}
  - {between: [yard, kitchen], door: door_2}
states: {spilled: [floor_1], switched_on: [heater_1]}
"""
NO_SENSOR = Limit("switch_off", "?f", ("floor_1",), why="has no sensor for switched_on")
NO_MOP, NO_MOVE, NO_DOORS, NO_PUT_IN = (
    Limit(action, why="no skill is bound to it")
    for action in ("mop_up", "move", "go_through", "put_in")
)
MILK_AWAY = "(in_receptacle milk_1 fridge_1)"


def unbound(action):
    return f" without {action}, and no skill is bound to it"


@pytest.mark.parametrize(
    ("goal", "limits", "cause"),
    [
        ("(not (spilled floor_1))", [NO_SENSOR, NO_MOVE, NO_MOP], unbound("mop_up")),
        (MILK_AWAY, [NO_MOP, HEAVY], " without pick, and milk_1 is too heavy"),
        (MILK_AWAY, [NO_MOVE, NO_PUT_IN], unbound("put_in")),
        (MILK_AWAY, [NO_MOVE, NO_DOORS, NO_PUT_IN], f"{unbound('move')}; nor{unbound('put_in')}"),
        (
            "(not (switched_on heater_1))",
            [Limit("switch_off", needs="(light ?f)")],
            " without switch_off, which needs (light ?f)",
        ),
        ("(switched_on floor_1)", [NO_SENSOR], ""),
    ],
    ids=["unbound", "one object", "a way round", "two causes", "a condition", "not the robot"],
)
def test_a_goal_with_no_plan_names_the_limits_that_are_really_in_the_way(goal, limits, cause):
    grounder = NODES["pddl_grounder"].build(GrounderSettings())
    scene = Scene.of(home(TWO_WAYS).state)
    answer = grounder.ground(GroundRequest(scene, (literal(goal),), limits=tuple(limits)))
    assert (answer.verdict, answer.detail) == (Verdict.UNSOLVABLE, f"no plan exists{cause}")
