"""Deciding where the unfamiliar things of a home belong."""

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.decisions import Appraisal
from ros_value_planner.reasoner.appraisal.answers import AnswerStore, KindAnswers
from ros_value_planner.reasoner.appraisal.appraisal_file import PlaceRule
from ros_value_planner.reasoner.appraisal.kinds import is_unfamiliar
from ros_value_planner.reasoner.appraisal.place_guesses import Guess, guess_places
from ros_value_planner.reasoner.appraisal.placer import Placer
from ros_value_planner.reasoner.appraisal.sources import COMMONEST, EXAMPLE, MODEL, PERSON
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.placement_examples import (
    Examples,
    Storage,
    normalize_label,
    places_in,
)
from ros_value_planner.world.homes.type_inference import fixture_type
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.state import State

# A thing that is stored somewhere stays there, unless another place is this many times as likely.
_INERTIA = 3.0
# If the household gives no examples, where a thing was found is the best evidence that there is.
_INERTIA_WITHOUT_EXAMPLES = 20.0
# A thing that need not be moved is left alone if no place that is allowed is as likely as this.
_MIN_PROBABILITY = 0.1
_SURE_OF_PLACE = 0.5
# This many things of a kind in one place seem to be there on purpose.
_COLLECTION_SIZE = 3
_KINDS_PER_STEP = 8
# The file holds this many of the likeliest places, and the two likeliest that are allowed.
_PLACES_KEPT = 5


class _Choice(NamedTuple):
    """The places that one item may be kept in."""

    item: str
    kind: str
    # The fixtures that are allowed, by their labels.
    allowed: dict[str, list[str]]
    # Whether the item is moved even if it seems to be where someone wants it.
    must: bool
    # The fact that is true if no place is allowed.
    otherwise: Fact | None
    # The labels of the places that are chosen only if they are likelier than all others together.
    needing_certainty: frozenset[str] = frozenset()


@dataclass
class PlaceAppraiser:
    """Applies the household's examples, and guesses a place for each unfamiliar kind of item."""

    knowledge: Knowledge
    rules: tuple[PlaceRule, ...]
    examples: Examples
    placer: Placer
    prompts: Prompts
    store: AnswerStore
    # Guesses that no model has made, by kind and question. They are not stored.
    _other_guesses: dict[tuple[str, str], Guess] = field(default_factory=dict)

    def appraisals(
        self, state: State, is_known: Callable[[str], bool], required: Mapping[str, tuple[str, ...]]
    ) -> Iterator[Appraisal]:
        """Yield where items belong.

        `is_known` says whether an item's traits are known, and `required` has the kinds of fixture
        that some items must be kept in.
        """
        storage = Storage.of(state, self.knowledge)
        given = self._given(storage)
        for item, (fixture, source) in given.items():
            if [fact.arguments[1] for fact in storage.belongs.get(item, ())] != [fixture]:
                yield Appraisal(item, storage.keeping(item, fixture), _says(item, fixture), source)
        unfollowed = {
            item: place for item, place in self._stated_places(storage) if item not in given
        }
        for item, place in unfollowed.items():
            if storage.named(normalize_label(place)):
                cause = "that is not safe"
            else:
                cause = "the robot knows no such surface or receptacle"
            yield Appraisal(item, (), f"{item} is not put at '{place}', as {cause}", PERSON)
        for choice in self._choices(storage, given, is_known, required):
            # The robot does not replace a person's word with a guess, unless the thing must move.
            if choice.item in unfollowed and not choice.must:
                continue
            guess = self._guess(choice, storage)
            if guess:
                choice = _without_doubtful_places(choice, guess)
            if (
                not choice.allowed
                and choice.otherwise
                and self._is_settled(choice, storage, is_known)
            ):
                says = f"{choice.item} has no place in this home where it is safe"
                yield Appraisal(choice.item, (Literal(choice.otherwise),), says, MODEL)
            elif guess:
                yield from self._placement(choice, guess, storage)

    async def learn(
        self,
        state: State,
        is_known: Callable[[str], bool],
        required: Mapping[str, tuple[str, ...]],
        model: Consultation,
        *,
        trusts_model: bool,
    ) -> bool:
        """Guess the places of a few more kinds. Return False if there was nothing to guess."""
        storage = Storage.of(state, self.knowledge)
        given = self._given(storage)
        asker = model.model_client.name if trusts_model else None
        choices = {
            choice.kind: choice
            for choice in self._choices(storage, given, is_known, required)
            if choice.allowed and self._is_open(choice, storage, asker)
        }
        batch = list(choices.values())[:_KINDS_PER_STEP]
        if not batch:
            return False
        guesses = await guess_places(
            [normalize_label(choice.kind) for choice in batch],
            list(dict.fromkeys(storage.labels.values())),
            self._examples(storage, given) if self.examples else {},
            self.placer,
            model,
            self.prompts,
            trusts_model=trusts_model,
        )
        if model.has_failed:
            return True
        for choice in batch:
            self._keep(choice, guesses[normalize_label(choice.kind)], storage, asker)
        return True

    def _is_settled(
        self, choice: _Choice, storage: Storage, is_known: Callable[[str], bool]
    ) -> bool:
        """Return whether the item is unfamiliar, and nothing may yet turn out to be storage."""
        fixtures = storage.state.universe.members[
            fixture_type(self.knowledge.vocabulary, self.knowledge.domain)
        ]
        unfamiliar = (name for name in fixtures if self._is_unfamiliar(name, storage))
        return self._is_unfamiliar(choice.item, storage) and all(map(is_known, unfamiliar))

    def _given(self, storage: Storage) -> dict[str, tuple[str, str]]:
        """Return the fixture that a person has given for each item, and the source of that."""
        given = {item: (f, EXAMPLE) for item, f in storage.taught(self.examples).items()}
        for item, place in self._stated_places(storage):
            if fixtures := storage.named(normalize_label(place)):
                here = storage.rests_at.get(item)
                given[item] = (here if here in fixtures else fixtures[0]), PERSON
        return {
            item: entry
            for item, entry in given.items()
            if not self._is_ruled_out(item, entry[0], storage)
        }

    def _stated_places(self, storage: Storage) -> Iterator[tuple[str, str]]:
        """Yield each item that has a `place` in the file of answers, with that place."""
        for item in storage.items:
            answers = self.store.answers.kinds.get(storage.kind(item))
            if answers and answers.place:
                yield item, answers.place

    def _is_ruled_out(self, item: str, fixture: str, storage: Storage) -> bool:
        bindings = ((rule, {rule.thing: item, rule.place: fixture}) for rule in self.rules)
        holds = storage.state.holds
        return any(holds(rule.never, b) and holds(rule.applies, b) for rule, b in bindings)

    def _choices(
        self,
        storage: Storage,
        given: Mapping[str, object],
        is_known: Callable[[str], bool],
        required: Mapping[str, tuple[str, ...]],
    ) -> Iterator[_Choice]:
        has_unfamiliar_places = any(self._is_unfamiliar(place, storage) for place in storage.labels)
        for item in storage.items:
            if item in given:
                continue
            if self._is_unfamiliar(item, storage):
                is_open = item not in storage.belongs and is_known(item)
            else:
                is_open = has_unfamiliar_places and self._lacks_its_usual_place(item, storage)
            if is_open:
                yield self._choice(item, storage, required.get(item, ()))

    def _is_unfamiliar(self, name: str, storage: Storage) -> bool:
        return is_unfamiliar(name, storage.state, self.knowledge)

    def _lacks_its_usual_place(self, item: str, storage: Storage) -> bool:
        """Return whether a familiar item has no place, or only an appliance as a last resort.

        That happens if a home calls its bookshelves or its cupboards by other names.
        """
        kind = self.knowledge.kinds.get(storage.kind(item))
        usual = kind.belongs if kind else ()
        places = (fact.arguments[1] for fact in storage.belongs.get(item, ()))
        return bool(usual) and not any(
            storage.is_storage(place) or storage.kind(place) == usual[0] for place in places
        )

    def _choice(self, item: str, storage: Storage, required_kinds: tuple[str, ...]) -> _Choice:
        state = storage.state
        kind = storage.kind(item)
        for rule in self.rules:
            binding = {rule.thing: item}
            if not state.holds(rule.applies, binding):
                continue
            fixtures = [
                f for f in storage.labels if state.holds(rule.only, {**binding, rule.place: f})
            ]
            of_required_kind = [f for f in fixtures if storage.kind(f) in required_kinds]
            allowed: dict[str, list[str]] = {}
            for fixture in of_required_kind or fixtures:
                allowed.setdefault(storage.labels[fixture], []).append(fixture)
            if allowed or rule.last:
                otherwise = rule.otherwise.bind(binding) if rule.otherwise else None
                needing_certainty = frozenset(
                    label
                    for label, (fixture, *_) in allowed.items()
                    if state.holds(rule.only_if_sure, {**binding, rule.place: fixture})
                )
                must = rule.must or bool(of_required_kind)
                return _Choice(item, kind, allowed, must, otherwise, needing_certainty)
        return _Choice(item, kind, {}, must=False, otherwise=None)

    def _question(self, choice: _Choice, storage: Storage) -> str:
        """Return a digest of all that a guess depends on, apart from the kind and the model."""
        inputs = sorted(set(storage.labels.values())), sorted(choice.allowed), self.examples
        return "q" + hashlib.sha256(repr(inputs).encode()).hexdigest()[:8]

    def _is_open(self, choice: _Choice, storage: Storage, asker: str | None) -> bool:
        question = self._question(choice, storage)
        if (choice.kind, question) in self._other_guesses:
            return False
        stored = self.store.answers.kinds.get(choice.kind, KindAnswers())
        return stored.among != question or asker not in (None, stored.placed_by)

    def _guess(self, choice: _Choice, storage: Storage) -> Guess | None:
        question = self._question(choice, storage)
        stored = self.store.answers.kinds.get(choice.kind, KindAnswers())
        if stored.among == question:
            return Guess({place: math.log(p or 1e-6) for place, p in stored.places.items()}, MODEL)
        return self._other_guesses.get((choice.kind, question))

    def _keep(self, choice: _Choice, guess: Guess, storage: Storage, asker: str | None) -> None:
        question = self._question(choice, storage)
        guess = guess.normalized()
        if asker is None or guess.source != MODEL:
            self._other_guesses[choice.kind, question] = guess
            return
        ranked = sorted(guess.scores, key=lambda place: -guess.scores[place])
        kept = [*ranked[:_PLACES_KEPT], *[p for p in ranked if p in choice.allowed][:2]]
        places = {place: float(f"{math.exp(guess.scores[place]):.2g}") for place in kept}
        self.store.add("kinds", choice.kind, places=places, among=question, placed_by=asker)

    def _placement(self, choice: _Choice, guess: Guess, storage: Storage) -> Iterator[Appraisal]:
        """Yield the item's place, unless the robot is unsure and the item may stay where it is."""
        if not choice.allowed:
            return
        probabilities = {place: math.exp(score) for place, score in guess.scores.items()}
        best = max(choice.allowed, key=lambda label: probabilities.get(label, 0.0))
        probability = probabilities.get(best, 0.0)
        here = storage.rests_at.get(choice.item, "")
        here_label = storage.labels.get(here, "")
        is_allowed_here = here in choice.allowed.get(here_label, ())
        inertia = _INERTIA if self.examples else _INERTIA_WITHOUT_EXAMPLES
        is_likely_here = probabilities.get(here_label, 0.0) * inertia >= probability
        if choice.must:
            stays = is_allowed_here
        elif guess.source == COMMONEST or probability < _MIN_PROBABILITY:
            return
        elif self._is_placed_on_purpose(choice.item, storage) or is_likely_here:
            if not (is_allowed_here and is_likely_here):
                return
            stays = True
        else:
            stays = False
        fixture = here if stays else choice.allowed[best][0]
        says = _says(choice.item, fixture)
        yield Appraisal(choice.item, storage.keeping(choice.item, fixture), says, guess.source)

    def _is_placed_on_purpose(self, item: str, storage: Storage) -> bool:
        """Return whether it is on an unfamiliar thing that stores nothing, or in a collection."""
        here = storage.rests_at.get(item)
        if here is None:
            return False
        words = self.knowledge.vocabulary
        if here not in storage.labels:
            is_floor = Fact(words.floor or "", (here,)) in storage.state.facts
            return not is_floor and self._is_unfamiliar(here, storage)
        kinds = Counter(storage.kind(i) for i, place in storage.rests_at.items() if place == here)
        return not self.examples and kinds[storage.kind(item)] >= _COLLECTION_SIZE

    def _examples(self, storage: Storage, given: Mapping[str, tuple[str, str]]) -> Examples:
        """Return the household's examples, and where the familiar things of its home belong."""

        def label_of(place: str) -> str:
            fixtures = storage.named(place)
            return storage.labels[fixtures[0]] if fixtures else place

        usual = {item: facts[0].arguments[1] for item, facts in storage.belongs.items()}
        usual |= {item: fixture for item, (fixture, _) in given.items()}
        from_home = {
            normalize_label(storage.kind(item)): (storage.labels[fixture],)
            for item, fixture in usual.items()
            if fixture in storage.labels
        }
        labels = {place: label_of(place) for place in set(places_in(self.examples))}
        from_household = {
            thing: tuple(labels[place] for place in places)
            for thing, places in self.examples.items()
        }
        return from_home | from_household


def _without_doubtful_places(choice: _Choice, guess: Guess) -> _Choice:
    sure = {label for label, score in guess.scores.items() if math.exp(score) > _SURE_OF_PLACE}
    doubtful = choice.needing_certainty - sure
    allowed = {label: found for label, found in choice.allowed.items() if label not in doubtful}
    return choice._replace(allowed=allowed)


def _says(item: str, fixture: str) -> str:
    return f"{item} belongs at {fixture}"
