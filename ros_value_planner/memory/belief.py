"""Taking an observation into a belief."""

import math

from ros_value_planner.errors import unknown
from ros_value_planner.messages.records import Observation
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.state import State, Universe


def fault_in(observation: Observation, belief: State, *, typed: bool = True) -> str | None:
    domain = belief.domain
    for predicate in observation.covers:
        if predicate not in domain.predicates:
            return unknown("predicate", predicate, domain.predicates)
    objects = (*belief.universe.objects.values(), *observation.objects)
    literals = (*observation.literals, *observation.assumed)
    facts = (*(literal.fact for literal in literals), *observation.unknown)
    if derived := domain.derived.intersection(fact.name for fact in facts):
        return f"'{min(derived)}' is derived, so it cannot be observed"
    return domain.fault_among(objects, facts, observation.quantities, typed=typed)


def updated(belief: State, observation: Observation) -> State:
    universe = belief.universe
    if observation.objects:
        universe = Universe(belief.domain, (*universe.objects.values(), *observation.objects))
    sensed = {literal.fact for literal in observation.literals}
    literals = (*observation.literals, *(a for a in observation.assumed if a.fact not in sensed))
    mentioned = {literal.fact for literal in literals}.union(observation.unknown)
    covered = set(observation.covers)
    replaced = mentioned.union(f for f in belief.facts | belief.unknown if f.name in covered)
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
