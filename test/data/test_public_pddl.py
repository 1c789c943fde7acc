"""A few public tasks of each set, through the benchmark's own episode."""

import pytest

from ros_value_planner_benchmarks.pddl.episode import run_episode
from ros_value_planner_benchmarks.pddl.sets import load_tasks


@pytest.fixture(scope="module")
def tasks(request):
    return load_tasks(request.config.getoption("--data"), every=50)


@pytest.mark.parametrize(
    "name",
    [
        "road_trip",
        "elevator",
        "constants_2",
        "gripper",
        "viplan",
        "virtualhome",
        "behavior",
        "alfworld",
    ],
)
def test_a_public_task_is_read_solved_and_executed(tasks, name):
    matching = (task for task in tasks if task.problem and name in task.problem.name)
    row = run_episode(next(task for task in matching if "2_error" not in task.id))
    assert (row["refusal"], row["verdict"], row["rejection"]) == (None, "solved", None)
    assert (row["executed"], row["replans"]) == (True, 0)
