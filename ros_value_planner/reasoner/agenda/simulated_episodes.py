"""Training episodes for the memory: a whole agenda, as the lookahead expects it to go."""

from collections.abc import Iterator

from ros_value_planner.messages.decisions import Situation
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.core import Reasoner
from ros_value_planner.reasoner.lookahead import search
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.transitions import successor
from ros_value_planner.world.values.persona import Persona


def simulate_episode(
    reasoner: Reasoner, state: State, persona: Persona, seconds: float, tries: int
) -> Iterator[tuple[State, Subgoal]]:
    """Plan an agenda for this many seconds, and yield each subgoal with the state it starts in."""
    situation = Situation(Scene.of(state), tallies={}, set_aside=(), seconds_left=seconds)
    lookahead = reasoner.look_ahead(state, situation, persona)
    order = search.anneal(lookahead.projector, lookahead.tasks, [], tries)
    for subgoal, actions in lookahead.plans(order):
        yield state, subgoal
        for action in actions:
            if action.name in state.domain.actions:
                state = successor(state, action)
