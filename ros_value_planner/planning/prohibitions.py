"""The states and steps that a request's `avoid` or `quiet` constraint forbids."""

from collections.abc import Iterable

from ros_value_planner.planning.avoidance import steps_naming
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.requests.model import Constraint, ConstraintKind
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.state import State


def is_in_force(constraint: Constraint, clock: float) -> bool:
    """Return whether the constraint applies at this time. An end of 0 means that it has no end."""
    return constraint.start <= clock and (not constraint.end or clock < constraint.end)


def rooms_in(constraint: Constraint, state: State, settings: RequestSettings) -> list[str]:
    """Return the rooms that the constraint names."""
    rooms = state.universe.members[settings.words.room_type]
    return [thing for thing in constraint.things if thing in rooms]


def things_in(constraint: Constraint, state: State, settings: RequestSettings) -> frozenset[str]:
    """Return the objects that the constraint names and that are not rooms."""
    return frozenset(constraint.things).difference(rooms_in(constraint, state, settings))


def states_ruled_out(constraint: Constraint, state: State, settings: RequestSettings) -> list[str]:
    """Return the conditions, in PDDL, that the robot must not make true.

    A noise that is already there is left out, because the robot did not cause it.
    """
    rooms = rooms_in(constraint, state, settings)
    texts = [str(Fact(settings.words.robot_in, (room,))) for room in rooms]
    if constraint.kind == ConstraintKind.QUIET:
        for room in rooms:
            for _, text in settings.noises(room, state):
                if not state.holds(goal_of((), text, state)):
                    texts.append(text)
    return texts


def noises_in(constraint: Constraint, state: State, settings: RequestSettings) -> list[str]:
    """Return the things that can be heard now in the rooms that the constraint names."""
    noises = (noise for room in constraint.things for noise in settings.noises(room, state))
    return [thing for thing, text in noises if state.holds(goal_of((), text, state))]


def steps_ruled_out(things: Iterable[str], state: State) -> set[Fact]:
    """Return patterns that match every step that has one of the things as an argument."""
    return {step for thing in things for step in steps_naming(thing, state.universe)}
