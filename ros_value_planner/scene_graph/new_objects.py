"""Giving an object that an observation adds what follows from its kind."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from ros_value_planner.files import folded
from ros_value_planner.messages.observations import Observation
from ros_value_planner.world.facts import Fact, Literal, SceneObject
from ros_value_planner.world.homes.home_file import kind_of
from ros_value_planner.world.homes.newcomers import NewObjectDefaults
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.state import State


def identified(
    observation: Observation, belief: State, newcomers: NewObjectDefaults
) -> Observation:
    """Fill in each kind and type that is left empty, from the belief or from the object's name."""
    if not observation.objects:
        return observation
    objects = []
    for thing in observation.objects:
        if known := belief.universe.objects.get(thing.name):
            thing = SceneObject(thing.name, thing.type or known.type, thing.kind or known.kind)
        objects.append(with_kind(thing, newcomers))
    return replace(observation, objects=tuple(objects))


def with_kind(thing: SceneObject, newcomers: NewObjectDefaults) -> SceneObject:
    if newcomers.words is None:
        return thing
    kind = _spelt_as_kind(thing.kind) or kind_of(_spelt_as_kind(thing.name))
    if thing.kind and kind not in newcomers.traits_by_kind:
        kind = thing.kind
    type_ = thing.type or (newcomers.type_of(kind) if kind in newcomers.kinds else "")
    return SceneObject(thing.name, type_, kind)


def nearest_kind(thing: SceneObject, known_kinds: Collection[str]) -> str:
    """Return its kind if that is known, and otherwise the kind that its name gives."""
    return thing.kind if thing.kind in known_kinds else kind_of(_spelt_as_kind(thing.name))


def traits_of(
    thing: SceneObject, told: Iterable[str], newcomers: NewObjectDefaults, domain: Domain
) -> set[Fact]:
    """Return the traits of its kind, and the safety traits that follow from those in `told`."""
    kind = nearest_kind(thing, newcomers.traits_by_kind)
    own = newcomers.traits_by_kind.get(kind, ())
    implied = newcomers.traits.of(kind, thing.type, (*own, *told), domain)
    facts = (Fact(trait, (thing.name,)) for trait in (*own, *implied))
    return {fact for fact in facts if not domain.fault_in(fact, {thing.name: thing.type})}


def traits_by_object(facts: Iterable[Fact]) -> dict[str, set[str]]:
    """Return the one-argument predicates among `facts`, for each object."""
    traits = defaultdict(set)
    for fact in facts:
        if len(fact.arguments) == 1:
            traits[fact.arguments[0]].add(fact.name)
    return traits


def with_traits(
    observation: Observation, belief: State, newcomers: NewObjectDefaults
) -> Observation:
    """Add what follows from the kind of each object that is new, or has changed its kind.

    What the observation says itself, by a literal or by `covers`, is left as it says.
    """
    known, domain = belief.universe.objects, belief.domain
    things = [thing for thing in observation.objects if known.get(thing.name) != thing]
    if not things:
        return observation
    literals = (*observation.literals, *observation.assumed)
    seen = [fact for fact, holds in literals if holds]
    told, truth = traits_by_object(seen), dict[Fact, bool]()
    for thing in things:
        if former := known.get(thing.name):
            truth |= dict.fromkeys(traits_of(former, (), newcomers, domain), False)
        traits = traits_of(thing, told.get(thing.name, ()), newcomers, domain)
        truth |= dict.fromkeys(traits, True)
    new = [thing for thing in things if thing.name not in known]
    truth |= dict.fromkeys(_usual_places(new, seen, belief, newcomers, observation.covers), True)
    mentioned = {fact for fact, _ in literals}.union(observation.unknown)
    added = (
        Literal(fact, holds)
        for fact, holds in sorted(truth.items())
        if fact not in mentioned and fact.name not in observation.covers
    )
    return replace(observation, literals=(*observation.literals, *added))


def _usual_places(
    things: Iterable[SceneObject],
    seen: Collection[Fact],
    belief: State,
    newcomers: NewObjectDefaults,
    covers: Collection[str],
) -> Iterator[Fact]:
    """Yield where each belongs, unless the observation says so."""
    words = newcomers.words
    if words is None or words.belongs_in in covers or words.belongs_on in covers:
        return
    kept = {f.arguments[0] for f in seen if f.name in (words.belongs_in, words.belongs_on)}
    holders = {
        f.arguments[0]: f.arguments[1] for f in seen if f.name in (words.on_top, words.inside)
    }
    for thing in things:
        if thing.name not in kept:
            place = newcomers.usual_place(thing, holders.get(thing.name, ""), belief)
            types = {**belief.universe.types, thing.name: thing.type} if place else {}
            if place and not belief.domain.fault_in(place, types):
                yield place


def _spelt_as_kind(text: str) -> str:
    return "_".join(folded(text).split())
