"""A simulator lets the robot act on what is guessed about unfamiliar objects."""

from dataclasses import replace

import pytest
from support.beliefs import seen
from support.loop import run_home
from support.worlds import fact, home

from ros_value_planner.messages import ports
from ros_value_planner.messages.guesses import GUESS_SOURCE
from ros_value_planner.messages.observations import BeliefUpdate
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.robots.simulator.adoption import Adoption
from ros_value_planner.world.facts import SceneObject

FLAT = """\
robot: {room: den}
rooms:
  den:
    floor_1: {on_top: [ottoman]}
    alice:
    crate: {inside: [gizmo]}
    table_1: {on_top: [blanket_1]}
states: {dirty: [ottoman]}
"""


@pytest.mark.parametrize("sight", ["home", "room"])
def test_the_robot_wipes_a_guessed_fixture_and_serves_a_guessed_resident(sight):
    async def guess(bus):
        await bus.sleep(1)
        objects = SceneObject("alice", "resident", ""), SceneObject("ottoman", "fixture", "")
        guesses = seen(0, "(wipeable ottoman)", objects=objects, source=GUESS_SOURCE)
        await bus.call(ports.UPDATE_BELIEF, BeliefUpdate(guesses))

    run = run_home(FLAT, minutes=6, meanwhile=guess, sight=sight)
    assert {"(wipe ottoman den)", "(hand_over blanket_1 alice den)"} <= set(run.actions)
    assert {outcome for _, outcome in run.outcomes} == {"succeeded"}
    assert (run.recoveries, run.result["fallbacks"]) == ([], [])


def test_only_affordances_of_unfamiliar_objects_are_adopted_and_they_can_be_retracted():
    flat = home(FLAT)
    adoption = Adoption.of(flat)
    others = "closed crate", "chills table_1", "rubbish gizmo", "sharp gizmo", "in_room gizmo den"
    believed = replace(Scene.of(flat.state), facts=tuple(map(fact, ("openable crate", *others))))
    adopted = adoption.with_types_and_affordances(flat.state, believed)
    assert adopted.facts == flat.state.facts | {fact("openable crate")}
    assert adoption.with_types_and_affordances(adopted, Scene.of(flat.state)) == flat.state
