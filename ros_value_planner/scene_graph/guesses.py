"""Applies a model's guesses about unfamiliar objects, where no other source has said otherwise."""

from collections.abc import Callable
from dataclasses import dataclass

from ros_value_planner.errors import unknown
from ros_value_planner.messages.guesses import ASSUMED_BY, GUESS_SOURCE, type_entry
from ros_value_planner.messages.observations import Observation, find_error
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.retyping import Retyping, TypeChangeError
from ros_value_planner.world.homes.type_inference import fixture_type
from ros_value_planner.world.state import State

# Gives the latest source of an entry of the origins. It is empty for what the home file says.
SourceOf = Callable[[str], str]


@dataclass(frozen=True)
class GuessResult:
    """The belief after a guess."""

    belief: State
    # The new entries of the origins: the facts, quantities and types that are now guessed.
    guessed: tuple[str, ...]
    # Why each part that was not applied was left out.
    left_out: tuple[str, ...]


class Guesses:
    """Decides what a guess may change, from the sources of what is believed."""

    def __init__(self, retyping: Retyping, source_of: SourceOf) -> None:
        self._retyping = retyping
        self._words = retyping.words
        self._source_of = source_of

    def is_guessed(self, fact: Fact) -> bool:
        return self._source_of(str(fact)) == GUESS_SOURCE

    def type_source(self, name: str) -> str:
        """Return who has stated or guessed an object's type. It is empty if nobody has."""
        source = self._source_of(type_entry(name))
        return "" if source.startswith(ASSUMED_BY) else source

    def is_trait(self, fact: Fact, belief: State) -> bool:
        """Return whether the fact is of the sort that can be guessed. A state is not."""
        is_state = fact.name in belief.domain.changeable or fact.name in self._words.states
        return len(fact.arguments) == 1 and not is_state and fact.name != self._words.unfamiliar

    def find_error(self, guess: Observation, belief: State) -> str | None:
        """Return why the observation is not a well-formed guess, or None."""
        if guess.covers or guess.unknown or guess.quantities or guess.assumed or guess.origins:
            return "a guess may have only objects and literals"
        objects = belief.universe.objects
        types = belief.domain.supertypes
        for name, type_, kind in guess.objects:
            if name not in objects:
                return unknown("object", name, objects)
            if type_ not in types:
                return f"{name}: {unknown('type', type_, types)}"
            if kind not in ("", objects[name].kind):
                return f"a guess cannot change the kind of '{name}'"
        if fault := find_error(Observation(0, literals=guess.literals), belief, typed=False):
            return fault
        for fact, _ in guess.literals:
            if not self.is_trait(fact, belief):
                return f"{fact} cannot be guessed, as it is not a trait"
        return None

    def apply(self, guess: Observation, belief: State) -> GuessResult:
        """Apply each part of a well-formed guess that contradicts no other source."""
        left_out: list[str] = []

        def with_allowed(literals: list[Literal], state: State) -> State:
            objections = {literal: self._objection_to(literal, state) for literal in literals}
            left_out.extend(filter(None, objections.values()))
            return state.with_literals(literal for literal in literals if not objections[literal])

        # An object's traits must fit its new type. The others come first, because one of them may
        # name the floor on which a new item lies.
        types = belief.universe.types
        new_types = {name: type_ for name, type_, _ in guess.objects if type_ != types[name]}
        changes = [literal for literal in guess.literals if not belief.holds(literal)]
        state = with_allowed([c for c in changes if c.fact.arguments[0] not in new_types], belief)
        guessed = []
        for name, type_ in new_types.items():
            try:
                state = self._with_type(state, name, type_)
                guessed.append(type_entry(name))
            except TypeChangeError as error:
                left_out.append(str(error))
        state = with_allowed([c for c in changes if c.fact.arguments[0] in new_types], state)
        traits = (fact for fact in state.facts - belief.facts if self.is_trait(fact, state))
        needs = state.quantities.keys() - belief.quantities.keys()
        guessed += map(str, sorted(needs.union(traits)))
        return GuessResult(state, tuple(guessed), tuple(left_out))

    def may_be_unsafe(self, place: Fact, belief: State) -> bool:
        """Return whether a safety rule may need to know that the item is on or in this holder."""
        item, holder = place.arguments
        if place.name == self._words.inside:
            return True
        if any(Fact(trait, (holder,)) in belief.facts for trait in self._words.no_storage):
            return True
        safety_traits = belief.domain.safety_traits - {self._words.unfamiliar}
        own = belief.facts.intersection(Fact(trait, (item,)) for trait in safety_traits)
        return not (self._retyping.is_floor(holder, belief) or all(map(self.is_guessed, own)))

    def _objection_to(self, literal: Literal, belief: State) -> str | None:
        """Return why a guess may not make this change, or None if it may."""
        fact = literal.fact
        (name,) = fact.arguments
        if not self._retyping.is_unfamiliar(name, belief):
            return f"{literal}: the kind of '{name}' is known"
        if fact in belief.unknown:
            return f"{literal}: {self._source_of(str(fact))} has said that this is unknown"
        if not literal.positive:
            if fact not in belief.facts or self.is_guessed(fact):
                return None
            return f"{literal}: {self._source_of(str(fact)) or 'the home'} has said otherwise"
        if source := self._source_of(str(Literal(fact, False))):
            return f"{literal}: {source} has said otherwise"
        return belief.domain.find_error(fact, belief.universe.types)

    def _with_type(self, belief: State, name: str, type_: str) -> State:
        retyping = self._retyping
        if not retyping.is_unfamiliar(name, belief):
            raise TypeChangeError(name, type_, "its kind is known")
        if (source := self.type_source(name)) not in ("", GUESS_SOURCE):
            raise TypeChangeError(name, type_, f"{source} has said otherwise")
        # An object gets any other type only from a fact that shows it, such as a need.
        usual = (self._words.item_type, fixture_type(self._words, belief.domain))
        if not source and belief.universe.types[name] not in usual:
            raise TypeChangeError(name, type_, f"it is known to be a {belief.universe.types[name]}")
        if not retyping.can_rest_on_things(type_, belief):
            for place in retyping.resting_places(name, belief):
                if self.may_be_unsafe(place, belief):
                    raise TypeChangeError(name, type_, f"a safety rule may need {place}")
        return retyping.with_type(belief, name, type_, may_drop=self.is_guessed)
