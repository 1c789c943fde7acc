"""Observations, and how one is checked and applied to a belief."""

import itertools
import math
from dataclasses import dataclass, field

from ros_value_planner.errors import unknown
from ros_value_planner.world.facts import Fact, Literal, Quantities, SceneObject
from ros_value_planner.world.state import State, Universe


@dataclass(frozen=True)
class Origin:
    """The source that last reported some facts, and when it did."""

    stamp: float
    source: str
    facts: tuple[str, ...]


@dataclass(frozen=True)
class Observation:
    """What was sensed. Anything that it does not mention stays as it is believed."""

    stamp: float
    objects: tuple[SceneObject, ...] = ()
    covers: tuple[str, ...] = ()
    literals: tuple[Literal, ...] = ()
    unknown: tuple[Fact, ...] = ()
    quantities: Quantities = field(default_factory=dict)
    assumed: tuple[Literal, ...] = ()
    source: str = ""
    origins: tuple[Origin, ...] = ()


@dataclass(frozen=True)
class BeliefUpdate:
    """The request of the `update_belief` service."""

    observation: Observation


@dataclass(frozen=True)
class BeliefUpdateResponse:
    """The response of the `update_belief` service."""

    accepted: bool
    detail: str
    revision: int


def find_error(observation: Observation, belief: State, *, typed: bool = True) -> str | None:
    """Return why the observation does not fit the domain or the known objects, or None.

    Argument types are checked only if `typed` is true.
    """
    domain = belief.domain
    for predicate in observation.covers:
        if predicate not in domain.predicates:
            return unknown("predicate", predicate, domain.predicates)
    literals = (*observation.literals, *observation.assumed)
    facts = (*(literal.fact for literal in literals), *observation.unknown)
    if derived := domain.derived.intersection(fact.name for fact in facts):
        return f"'{min(derived)}' is derived, so it cannot be observed"
    types = belief.universe.types
    terms = observation.quantities
    if observation.objects:
        objects = (*belief.universe.objects.values(), *observation.objects)
        return domain.find_first_error(objects, facts, terms, typed=typed)
    faults = itertools.chain(
        (domain.find_error(fact, types, typed=typed) for fact in facts),
        (domain.find_error(term, types, "function", typed=typed) for term in terms),
    )
    return next(filter(None, faults), None)


def apply_observation(belief: State, observation: Observation) -> State:
    """Return the belief after an observation. What is sensed overrides what is assumed."""
    universe = belief.universe
    if any(universe.objects.get(entry.name) != entry for entry in observation.objects):
        universe = Universe(belief.domain, (*universe.objects.values(), *observation.objects))
    sensed = {literal.fact for literal in observation.literals}
    assumed = [literal for literal in observation.assumed if literal.fact not in sensed]
    literals = (*observation.literals, *assumed)
    replaced = {literal.fact for literal in literals}.union(observation.unknown)
    if observation.covers:
        covered = set(observation.covers)
        replaced.update(fact for fact in belief.facts | belief.unknown if fact.name in covered)
    now_true = {literal.fact for literal in literals if literal.positive}
    quantities = {**belief.quantities, **observation.quantities}
    return State(
        universe,
        facts=(belief.facts - replaced) | now_true,
        quantities={term: value for term, value in quantities.items() if math.isfinite(value)},
        unknown=(belief.unknown - replaced).union(observation.unknown) - now_true,
    )


def still_assumed(assumed: tuple[Literal, ...], observation: Observation) -> tuple[Literal, ...]:
    """Return the assumptions, old and new, that remain unsensed after an observation."""
    earlier = {fact: holds for fact, holds in assumed if fact.name not in observation.covers}
    sensed = {literal.fact for literal in observation.literals}.union(observation.unknown)
    truth = earlier | dict(observation.assumed)
    return tuple(Literal(fact, truth[fact]) for fact in sorted(truth.keys() - sensed))
