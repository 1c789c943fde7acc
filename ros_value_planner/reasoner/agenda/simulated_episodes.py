"""Simulated episodes to learn from: a whole agenda, as the lookahead expects it to go."""

from collections.abc import Iterator

from ros_value_planner.messages.decisions import Situation
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.core import Reasoner
from ros_value_planner.reasoner.lookahead import search
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.transitions import successor
from ros_value_planner.world.values.persona import Persona


def imagined(
    reasoner: Reasoner, state: State, persona: Persona, seconds: float, tries: int
) -> Iterator[tuple[State, Subgoal]]:
    """Each state in which a subgoal is begun, and that subgoal."""
    outlook = reasoner.look_ahead(state, Situation(Scene.of(state), {}, (), seconds), persona)
    order = search.improved(outlook.walker, outlook.tasks, [], tries)
    for subgoal, actions in outlook.legs_of(order):
        yield state, subgoal
        for action in actions:
            if action.name in state.domain.actions:
                state = successor(state, action)
