"""What an `avoid` or a `quiet` rules out: states, for rooms and noise, and steps, for things."""

from collections.abc import Iterable

from ros_value_planner.planning.avoidance import steps_naming
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.requests.model import Constraint, ConstraintKind
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.state import State


def is_in_force(constraint: Constraint, clock: float) -> bool:
    return constraint.start <= clock and (not constraint.end or clock < constraint.end)


def rooms_in(constraint: Constraint, state: State, terms: RequestSettings) -> list[str]:
    return [t for t in constraint.things if t in state.universe.members[terms.words.room_type]]


def things_in(constraint: Constraint, state: State, terms: RequestSettings) -> frozenset[str]:
    return frozenset(constraint.things).difference(rooms_in(constraint, state, terms))


def states_ruled_out(constraint: Constraint, state: State, terms: RequestSettings) -> list[str]:
    """In PDDL. A noise that is there already is not the robot's."""
    rooms = rooms_in(constraint, state, terms)
    texts = [str(Fact(terms.words.robot_in, (room,))) for room in rooms]
    for room in rooms if constraint.kind == ConstraintKind.QUIET else ():
        heard = (text for _, text in terms.noises(room, state))
        texts += [text for text in heard if not state.holds(goal_of((), text, state))]
    return texts


def noises_in(constraint: Constraint, state: State, terms: RequestSettings) -> list[str]:
    """The things that are heard there now."""
    noises = (noise for room in constraint.things for noise in terms.noises(room, state))
    return [thing for thing, text in noises if state.holds(goal_of((), text, state))]


def steps_ruled_out(things: Iterable[str], state: State) -> set[Fact]:
    """Every step that names one of them."""
    return {step for thing in things for step in steps_naming(thing, state.universe)}
