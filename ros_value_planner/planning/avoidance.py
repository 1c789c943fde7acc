"""Keeps forbidden steps out of plans, and finds what a request's `avoid` or `quiet` forbids.

A forbidden step is a pattern: an action's name, with an object or ANY for each argument. A name
with no arguments matches every step of that action.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import And, conjuncts
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.requests.model import Constraint, ConstraintKind
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.state import State, Universe

ANY = "?"


def matches_any(action: Fact, avoided: Collection[Fact]) -> bool:
    """Return whether the action matches one of the patterns in `avoided`."""
    return any(_matches(pattern, action) for pattern in avoided if pattern.name == action.name)


def _matches(pattern: Fact, action: Fact) -> bool:
    pairs = zip(pattern.arguments, action.arguments, strict=False)
    return all(expected in (actual, ANY) for expected, actual in pairs)


def takes_any_of(steps: Iterable[Step], avoided: Collection[Fact]) -> bool:
    """Return whether any of the steps matches one of the patterns in `avoided`."""
    return any(matches_any(step.action, avoided) for step in steps)


def steps_naming(thing: str, universe: Universe) -> Iterator[Fact]:
    """Yield patterns that match every step that has `thing` as an argument."""
    for action in universe.domain.actions.values():
        for parameter in action.parameters:
            if universe.fits({parameter: thing}, action.parameters):
                yield Fact(
                    action.name, tuple(thing if p == parameter else ANY for p in action.parameters)
                )


def steps_making(literal: Literal, domain: Domain) -> Iterator[Fact]:
    """Yield patterns for the steps that always make `literal` true."""
    for action in domain.actions.values():
        for effect in action.all_effects:
            change = effect.change
            if effect.variables or any(conjuncts(effect.condition)):
                continue
            if not isinstance(change, Literal) or change.positive != literal.positive:
                continue
            if (bound := change.fact.match(literal.fact, {})) is not None:
                yield Fact(action.name, tuple(bound.get(p, ANY) for p in action.parameters))


def forbid_steps(state: State, avoided: Collection[Fact]) -> State:
    """Return the same state, in a domain where the avoided steps cannot be taken.

    Each avoided step gets a static marker fact, and its action requires that fact to be false.
    Pruning and every engine understand this form.
    """
    domain = state.domain
    types = state.universe.types
    removed_actions = {step.name for step in avoided if set(step.arguments) <= {ANY}}
    actions = {
        name: action for name, action in domain.actions.items() if name not in removed_actions
    }
    predicates = dict(domain.predicates)
    marker_facts = set()
    for step in sorted(avoided):
        action = actions.get(step.name)
        if action is None or len(step.arguments) != len(action.parameters):
            continue
        pairs = zip(action.parameters, step.arguments, strict=True)
        bound = {parameter: name for parameter, name in pairs if name != ANY}
        if not types.keys() >= set(bound.values()):
            continue
        if not state.universe.fits(bound, action.parameters):
            continue
        # A user's name cannot contain a space, so this name is free.
        marker = " ".join(["avoided", step.name, *bound])
        marker_facts.add(Fact(marker, tuple(bound.values())))
        if marker not in predicates:
            predicates[marker] = tuple(action.parameters[parameter] for parameter in bound)
            is_not_avoided = Literal(Fact(marker, tuple(bound)), positive=False)
            precondition = And((*conjuncts(action.precondition), is_not_avoided))
            actions[step.name] = replace(action, precondition=precondition)
    if not marker_facts and len(actions) == len(domain.actions):
        return state
    narrowed = replace(domain, actions=actions, predicates=predicates)
    universe = Universe(narrowed, state.universe.objects.values())
    return replace(state, universe=universe, facts=state.facts | marker_facts)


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
                if not state.holds(parse_goal((), text, state)):
                    texts.append(text)
    return texts


def noises_in(constraint: Constraint, state: State, settings: RequestSettings) -> list[str]:
    """Return the things that can be heard now in the rooms that the constraint names."""
    noises = (noise for room in constraint.things for noise in settings.noises(room, state))
    return [thing for thing, text in noises if state.holds(parse_goal((), text, state))]


def steps_ruled_out(things: Iterable[str], state: State) -> set[Fact]:
    """Return patterns that match every step that has one of the things as an argument."""
    return {step for thing in things for step in steps_naming(thing, state.universe)}
