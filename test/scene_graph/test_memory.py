"""How one observation changes a belief."""

import math

import pytest
from support.worlds import MILK_OUT, fact, home, literal

from ros_value_planner.messages import observations
from ros_value_planner.messages.observations import Observation
from ros_value_planner.world.facts import SceneObject

STATE = home(MILK_OUT).state


def difference(observation):
    assert observations.find_error(observation, STATE) is None
    return {
        str(entry)
        for entry in observations.apply_observation(STATE, observation).facts ^ STATE.facts
    }


def test_an_observation_changes_only_what_it_mentions():
    seen = (literal("(not (closed fridge_1))"), literal("(dirty cup_1)"))
    observation = Observation(1, objects=(SceneObject("cup_1", "item", "cup"),), literals=seen)
    assert difference(observation) == {"(closed fridge_1)", "(dirty cup_1)"}


def test_a_covered_predicate_is_replaced_whole():
    observation = Observation(1, covers=("agent_at",), literals=(literal("(agent_at kitchen)"),))
    assert difference(observation) == {"(agent_at hall)", "(agent_at kitchen)"}


def test_facts_and_numbers_can_become_unknown_and_known_again():
    closed, battery = fact("(closed fridge_1)"), fact("(battery)")
    lost = observations.apply_observation(
        STATE, Observation(1, unknown=(closed,), quantities={battery: math.nan})
    )
    assert (closed in lost.facts, lost.unknown, battery in lost.quantities) == (
        False,
        {closed},
        False,
    )
    assert not observations.apply_observation(lost, Observation(2, covers=("closed",))).unknown


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"literals": (literal("(closed fridge_9)"),)}, "did you mean 'fridge_1'"),
        ({"covers": ("agent_in",)}, "did you mean 'agent_at'"),
        ({"quantities": {fact("(batery)"): 1.0}}, "did you mean 'battery'"),
        ({"objects": (SceneObject("hall", "item", "cup"),)}, "'hall' has type room, not item"),
        ({"objects": (SceneObject("?x", "item", "cup"),)}, "cannot be the name of an object"),
    ],
)
def test_an_ill_formed_observation_is_refused(fields, fault):
    assert fault in observations.find_error(Observation(1, **fields), STATE)
