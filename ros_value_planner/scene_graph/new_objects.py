"""Completes the new objects of an observation with their kind, type, traits and usual place."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from ros_value_planner.files import fold_case
from ros_value_planner.messages.observations import Observation
from ros_value_planner.world.facts import Fact, Literal, SceneObject
from ros_value_planner.world.homes.home_file import kind_of
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.homes.type_inference import (
    fitting_traits,
    fitting_type,
    fixture_type,
    required_types,
)
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.state import State


def complete_objects(
    observation: Observation, belief: State, defaults: NewObjectDefaults
) -> Observation:
    """Fill in each kind and type that is left empty, from the belief, the name or the facts."""
    if not observation.objects:
        return observation
    objects = []
    for thing in observation.objects:
        if known := belief.universe.objects.get(thing.name):
            thing = SceneObject(thing.name, thing.type or known.type, thing.kind or known.kind)
        objects.append(with_kind(thing, defaults))
    if not all(thing.type for thing in objects):
        objects = _with_inferred_types(objects, observation, defaults, belief.domain)
    return replace(observation, objects=tuple(objects))


def types_required_by(observation: Observation, domain: Domain) -> dict[str, set[str]]:
    """Return the types that the observation's true facts and quantities require of each object."""
    facts = (fact for fact, holds in (*observation.literals, *observation.assumed) if holds)
    return required_types(facts, observation.quantities, domain)


def _with_inferred_types(
    things: list[SceneObject], observation: Observation, defaults: NewObjectDefaults, domain: Domain
) -> list[SceneObject]:
    """Fill in the types that the facts require.

    If they leave a choice, a thing that is directly in a room is a fixture, and others are items.
    """
    words = defaults.words
    if words is None:
        return things
    required = types_required_by(observation, domain)
    in_rooms = {
        fact.arguments[:1]
        for fact, holds in (*observation.literals, *observation.assumed)
        if holds and fact.name == words.in_room
    }
    usual = (words.item_type, fixture_type(words, domain))

    def inferred(name: str) -> str:
        preferred = usual[::-1] if (name,) in in_rooms else usual
        return fitting_type(required.get(name, set()), preferred, domain)

    return [thing._replace(type=thing.type or inferred(thing.name)) for thing in things]


def with_kind(thing: SceneObject, defaults: NewObjectDefaults) -> SceneObject:
    """Return the object with its kind normalized, and an empty kind or type filled in."""
    if defaults.words is None:
        return thing
    kind = _normalize(thing.kind) or kind_of(_normalize(thing.name))
    if thing.kind and kind not in defaults.traits_by_kind:
        kind = thing.kind
    type_ = thing.type or (defaults.type_of(kind) if kind in defaults.kinds else "")
    return SceneObject(thing.name, type_, kind)


def nearest_kind(thing: SceneObject, known_kinds: Collection[str]) -> str:
    """Return the object's kind if that is known, and otherwise the kind that its name gives."""
    return thing.kind if thing.kind in known_kinds else kind_of(_normalize(thing.name))


def traits_of(
    thing: SceneObject, observed_traits: Iterable[str], defaults: NewObjectDefaults, domain: Domain
) -> set[Fact]:
    """Return the traits of the object's kind, and the safety traits that its traits imply."""
    kind = nearest_kind(thing, defaults.traits_by_kind)
    own = defaults.traits_by_kind.get(kind, ())
    implied = defaults.traits.of(kind, thing.type, (*own, *observed_traits), domain)
    traits = fitting_traits((*own, *implied), thing.type, domain)
    facts = {Fact(trait, (thing.name,)) for trait in traits}
    return facts | defaults.unfamiliar_marks([thing], domain)


def traits_by_object(facts: Iterable[Fact]) -> dict[str, set[str]]:
    """Return the one-argument predicates among `facts`, for each object."""
    traits = defaultdict(set)
    for fact in facts:
        if len(fact.arguments) == 1:
            traits[fact.arguments[0]].add(fact.name)
    return traits


def add_traits(observation: Observation, belief: State, defaults: NewObjectDefaults) -> Observation:
    """Add the traits and usual place of each object that is new or has changed its kind.

    Anything that the observation itself states, by a literal or by `covers`, is not changed.
    """
    known = belief.universe.objects
    domain = belief.domain
    things = [thing for thing in observation.objects if known.get(thing.name) != thing]
    if not things:
        return observation
    literals = (*observation.literals, *observation.assumed)
    seen = [fact for fact, holds in literals if holds]
    observed_traits = traits_by_object(seen)
    truth = dict[Fact, bool]()
    for thing in things:
        if former := known.get(thing.name):
            truth |= dict.fromkeys(traits_of(former, (), defaults, domain), False)
        traits = traits_of(thing, observed_traits.get(thing.name, ()), defaults, domain)
        truth |= dict.fromkeys(traits, True)
    new = [thing for thing in things if thing.name not in known]
    truth |= dict.fromkeys(_usual_places(new, seen, belief, defaults, observation.covers), True)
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
    defaults: NewObjectDefaults,
    covers: Collection[str],
) -> Iterator[Fact]:
    """Yield the fact that says where each thing belongs, unless the observation states that."""
    words = defaults.words
    if words is None or words.belongs_in in covers or words.belongs_on in covers:
        return
    has_place = {f.arguments[0] for f in seen if f.name in (words.belongs_in, words.belongs_on)}
    holders = {
        f.arguments[0]: f.arguments[1] for f in seen if f.name in (words.on_top, words.inside)
    }
    for thing in things:
        if thing.name in has_place:
            continue
        place = defaults.usual_place(thing, holders.get(thing.name, ""), belief)
        if place:
            types = {**belief.universe.types, thing.name: thing.type}
            if not belief.domain.find_error(place, types):
                yield place


def _normalize(text: str) -> str:
    return "_".join(fold_case(text).split())
