"""Reconciles an observation with the types of unfamiliar objects, which may be wrong."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from ros_value_planner.messages.guesses import GUESS_SOURCE, type_entry
from ros_value_planner.messages.observations import Observation
from ros_value_planner.scene_graph.guesses import Guesses
from ros_value_planner.scene_graph.new_objects import types_required_by
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.retyping import Retyping, TypeChangeError
from ros_value_planner.world.homes.type_inference import fitting_type, fixture_type
from ros_value_planner.world.state import State


@dataclass(frozen=True)
class Reconciled:
    """An observation, and the belief with the types that the observation needs."""

    observation: Observation
    belief: State
    # The entries of the origins for the types that the observation has stated or shown.
    types: tuple[str, ...] = ()


class UnfamiliarObjects:
    """Lets people and sensors correct what was assumed or guessed about unfamiliar objects."""

    def __init__(self, retyping: Retyping, guesses: Guesses) -> None:
        self._retyping = retyping
        self._words = retyping.words
        self._guesses = guesses

    def reconcile(
        self, observation: Observation, stated_types: Mapping[str, str], belief: State
    ) -> Reconciled:
        """Make an observation and the belief agree on types, as far as that is possible.

        Raises TypeChangeError if an object cannot have its type from `stated_types`.
        """
        things = (thing for thing in observation.objects if thing.name in stated_types)
        marks = self._retyping.defaults.unfamiliar_marks(
            (thing for thing in things if thing.type in belief.domain.supertypes), belief.domain
        )
        typed = {mark.arguments[0] for mark in marks}
        unfamiliar = {n for n in _names_in(observation) if self._retyping.is_unfamiliar(n, belief)}
        if unfamiliar:
            former_types = belief.universe.types
            for name in sorted(unfamiliar.intersection(stated_types)):
                belief = self._with_stated_type(belief, name, stated_types[name])
            observation = self._with_places_as_rooms(observation, unfamiliar, belief)
            shown = self._with_shown_types(observation, unfamiliar - stated_types.keys(), belief)
            retyped = {n for n in unfamiliar if shown.universe.types[n] != former_types[n]}
            typed |= retyped
            belief = self._without_former_places(observation, retyped, shown)
            belief = self._without_replaced_guesses(observation, belief)
            observation = self._fitted(observation, unfamiliar, stated_types, belief)
        return Reconciled(observation, belief, tuple(map(type_entry, sorted(typed))))

    def denials(self, observation: Observation, before: State, after: State) -> list[str]:
        """Return an entry of the origins for each trait of an unfamiliar object that was denied."""
        denied = {fact for fact, holds in observation.literals if not holds}
        if observation.covers:
            denied.update(f for f in before.facts - after.facts if f.name in observation.covers)
        return [
            str(Literal(fact, False))
            for fact in sorted(denied)
            if self._guesses.is_trait(fact, after)
            and self._retyping.is_unfamiliar(fact.arguments[0], after)
        ]

    def _with_stated_type(self, belief: State, name: str, type_: str) -> State:
        if type_ not in belief.domain.supertypes:
            return belief  # The check of the observation reports this.
        return self._retyping.with_type(
            belief, name, type_, may_drop=lambda fact: self._retyping.is_about_only(name, fact)
        )

    def _with_places_as_rooms(
        self, observation: Observation, unfamiliar: set[str], belief: State
    ) -> Observation:
        """Read "it is on the floor" as "it is in that room", if the object is not an item.

        A detector reports each thing on or in something, whatever its type.
        """
        words = self._words
        literals = []
        for literal in observation.literals:
            fact, holds = literal
            rooms = []
            if holds and fact.name in (words.on_top, words.inside) and len(fact.arguments) == 2:
                name, holder = fact.arguments
                if name in unfamiliar and self._stays_no_item(name, fact, belief):
                    rooms = self._retyping.rooms_of(holder, belief)
            if rooms:
                either = dict.fromkeys((*self._retyping.rooms_of(name, belief), *rooms))
                literals += [Literal(Fact(words.in_room, (name, r)), r in rooms) for r in either]
            else:
                literals.append(literal)
        return replace(observation, literals=tuple(literals))

    def _stays_no_item(self, name: str, place: Fact, belief: State) -> bool:
        """Return whether an object that is not an item keeps its type when seen at this place."""
        if self._retyping.can_rest_on_things(belief.universe.types[name], belief):
            return False
        source = self._guesses.type_source(name)
        if source == GUESS_SOURCE:
            return not self._guesses.may_be_unsafe(place, belief)
        return bool(source)

    def _with_shown_types(self, observation: Observation, names: set[str], belief: State) -> State:
        """Give each object the type that the observed facts need, unless its type was stated."""
        domain = belief.domain
        usual = (self._words.item_type, fixture_type(self._words, domain))
        for name, required in sorted(types_required_by(observation, domain).items()):
            if name in names and self._guesses.type_source(name) in ("", GUESS_SOURCE):
                type_ = fitting_type(required, (belief.universe.types[name], *usual), domain)
                # If the type must stay, the check of the observation reports what does not fit.
                with suppress(TypeChangeError):
                    belief = self._retyping.with_type(belief, name, type_, self._guesses.is_guessed)
        return belief

    def _without_former_places(
        self, observation: Observation, retyped: set[str], belief: State
    ) -> State:
        """Retract the place of each new item whose place the observation gives."""
        words = self._words
        places = (words.on_top, words.inside, *words.passing)
        former = []
        for fact, holds in (*observation.literals, *observation.assumed):
            if holds and fact.name in places and retyped.intersection(fact.arguments[:1]):
                name = fact.arguments[0]
                rooms = self._retyping.rooms_of(name, belief)
                former += [Fact(words.in_room, (name, room)) for room in rooms]
                former += self._retyping.resting_places(name, belief)
        return belief.with_literals(Literal(fact, False) for fact in former)

    def _without_replaced_guesses(self, observation: Observation, belief: State) -> State:
        """Retract the guesses about each object that gets another kind."""
        known = belief.universe.objects
        names = {n for n, _, kind in observation.objects if n in known and known[n].kind != kind}
        if not names:
            return belief
        about = (fact for fact in belief.facts if names.intersection(fact.arguments))
        return belief.with_literals(Literal(f, False) for f in about if self._guesses.is_guessed(f))

    def _fitted(
        self,
        observation: Observation,
        unfamiliar: set[str],
        stated_types: Mapping[str, str],
        belief: State,
    ) -> Observation:
        """Use the types of the belief, and leave out what a source says only of a former type."""
        types = belief.universe.types

        def is_implied(literal: Literal) -> bool:
            fact, holds = literal
            if unfamiliar.isdisjoint(fact.arguments):
                return False
            if holds:
                return fact.name == self._words.in_room and self._rests_in_room(fact, belief)
            is_well_formed = not belief.domain.find_error(fact, types, typed=False)
            return is_well_formed and bool(belief.domain.find_error(fact, types))

        objects = (
            thing._replace(type=types[thing.name])
            if thing.name in unfamiliar and thing.name not in stated_types
            else thing
            for thing in observation.objects
        )
        literals = (literal for literal in observation.literals if not is_implied(literal))
        return replace(observation, objects=tuple(objects), literals=tuple(literals))

    def _rests_in_room(self, in_room: Fact, belief: State) -> bool:
        """Return whether the subject of the fact is on or in something in that room."""
        name, *rooms = in_room.arguments
        holders = (place.arguments[1] for place in self._retyping.resting_places(name, belief))
        return any(self._retyping.rooms_of(holder, belief) == rooms for holder in holders)


def _names_in(observation: Observation) -> set[str]:
    facts = (fact for fact, _ in (*observation.literals, *observation.assumed))
    names = {name for fact in (*facts, *observation.quantities) for name in fact.arguments}
    return names.union(thing.name for thing in observation.objects)
