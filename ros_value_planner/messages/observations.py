"""Taking an observation into a belief."""

import itertools
import math
from dataclasses import dataclass, field

from ros_value_planner.errors import unknown
from ros_value_planner.world.facts import Fact, Literal, Quantities, SceneObject
from ros_value_planner.world.state import State, Universe


@dataclass(frozen=True)
class Origin:
    stamp: float
    source: str
    facts: tuple[str, ...]


@dataclass(frozen=True)
class Observation:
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
    observation: Observation


@dataclass(frozen=True)
class BeliefUpdateResponse:
    accepted: bool
    detail: str
    revision: int


def fault_in(observation: Observation, belief: State, *, typed: bool = True) -> str | None:
    domain = belief.domain
    for predicate in observation.covers:
        if predicate not in domain.predicates:
            return unknown("predicate", predicate, domain.predicates)
    literals = (*observation.literals, *observation.assumed)
    facts = (*(literal.fact for literal in literals), *observation.unknown)
    if derived := domain.derived.intersection(fact.name for fact in facts):
        return f"'{min(derived)}' is derived, so it cannot be observed"
    types, terms = belief.universe.types, observation.quantities
    if observation.objects:
        objects = (*belief.universe.objects.values(), *observation.objects)
        return domain.fault_among(objects, facts, terms, typed=typed)
    faults = itertools.chain(
        (domain.fault_in(fact, types, typed=typed) for fact in facts),
        (domain.fault_in(term, types, "function", typed=typed) for term in terms),
    )
    return next(filter(None, faults), None)


def updated(belief: State, observation: Observation) -> State:
    universe = belief.universe
    if any(universe.objects.get(entry.name) != entry for entry in observation.objects):
        universe = Universe(belief.domain, (*universe.objects.values(), *observation.objects))
    sensed = {literal.fact for literal in observation.literals}
    literals = (*observation.literals, *(a for a in observation.assumed if a.fact not in sensed))
    mentioned = {literal.fact for literal in literals}.union(observation.unknown)
    covered = set(observation.covers)
    believed = belief.facts | belief.unknown if covered else ()
    replaced = mentioned.union(fact for fact in believed if fact.name in covered)
    seen = {literal.fact for literal in literals if literal.positive}
    quantities = {**belief.quantities, **observation.quantities}
    return State(
        universe,
        (belief.facts - replaced) | seen,
        {term: value for term, value in quantities.items() if math.isfinite(value)},
        (belief.unknown - replaced).union(observation.unknown) - seen,
    )


def still_assumed(assumed: tuple[Literal, ...], observation: Observation) -> tuple[Literal, ...]:
    earlier = {fact: holds for fact, holds in assumed if fact.name not in observation.covers}
    sensed = {literal.fact for literal in observation.literals}.union(observation.unknown)
    truth = earlier | dict(observation.assumed)
    return tuple(Literal(fact, truth[fact]) for fact in sorted(truth.keys() - sensed))
