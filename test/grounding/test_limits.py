import pytest
from support.worlds import fact

from ros_value_planner.grounding.limits import beyond, within_limits
from ros_value_planner.messages.records import Limit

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
    narrowed = within_limits(five_rooms, [limit])
    action = narrowed.domain.actions.get("pick")
    is_planned = action and narrowed.holds(action.precondition.parts[-1], action.binding(step))
    assert bool(beyond(step, five_rooms.domain, [limit])) == is_barred == (not is_planned)
