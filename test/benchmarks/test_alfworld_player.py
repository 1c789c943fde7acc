"""The ALFWorld player, tested with a scripted game because CI does not have the engine."""

from pathlib import Path

import pytest

from ros_value_planner.files import read_yaml
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.pddl.reader import read_domain
from ros_value_planner.world.search_places import read_search_places
from ros_value_planner_benchmarks import alfworld
from ros_value_planner_benchmarks.alfworld.player import Player
from ros_value_planner_benchmarks.simulated_run import run_task

FOLDER = Path(alfworld.__file__).parent
ROOM = "You see a drawer 1, a shelf 1, a desk 1, and a sinkbasin 1.\n\nYour task is to: "
REPLIES = {
    "go to drawer 1": "The drawer 1 is closed.",
    "open drawer 1": "In it, you see a mug 7, and a pen 1.",
    "go to desk 1": "On the desk 1, you see a desklamp 2.",
}


@pytest.mark.parametrize(
    ("task", "needed"),
    [
        (
            "clean some mug and put it in shelf.",
            ["clean mug 7 with sinkbasin 1", "put mug 7 in/on shelf 1"],
        ),
        ("examine the mug with the desklamp.", ["use desklamp 2", "take mug 7 from drawer 1"]),
    ],
)
def test_the_loop_finds_the_thing_and_does_the_task_from_the_text_alone(task, needed):
    domain = read_domain(FOLDER / "domain.pddl")
    spots = read_search_places(read_yaml(FOLDER / "search.yaml"), domain)
    player = Player(ROOM + task, lambda command: (REPLIES.get(command, "Done."), False), domain)
    cores = {"scene_graph": SceneGraph(Home(player.start), None, spots=spots), "robot": player}
    result = run_task(domain, player.task, spots, {}, cores)
    assert result["subgoals"][0]["outcome"] == "succeeded"
    assert set(needed) <= set(player.commands)
