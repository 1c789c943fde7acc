"""Appraising the things in a scene that no rule names: their traits, and where they belong."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Protocol

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.decisions import Appraisal
from ros_value_planner.reasoner.appraisal.placer import (
    EMBEDDINGS,
    EXAMPLE,
    MODEL,
    Guess,
    Placer,
    guess_places,
)
from ros_value_planner.reasoner.model_client import Consultation, in_plain_words
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.placement_examples import (
    Examples,
    Storage,
    normalize_label,
    places_in,
)
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.snippets import fill_in
from ros_value_planner.world.state import State
from ros_value_planner.world.values.rules import Question

# This limit keeps a home full of unfamiliar things from delaying the first decision.
_NEW_KINDS_PER_DECISION = 16
# A thing stays where it is unless another place is more likely by this many logits.
_INERTIA = 1.0
# If the household gives no examples, where a thing was found is the best evidence that there is.
_INERTIA_WITHOUT_EXAMPLES = 4.0

# A model whose replies cannot be used is asked the same question this many times.
MAX_TRIES = 3

# Each trait is rare, so even a moderate similarity to the things that have it is good evidence.
_MIN_TRAIT_LIKELIHOOD = 0.3

_SIMULATED_LATENCY = 0.1


@dataclass
class Questioner:
    """Answers the questions by a model or by embeddings, and caches each answer by its text."""

    knowledge: Knowledge
    questions: tuple[Question, ...]
    placer: Placer
    prompts: Prompts
    _answers: dict[str, bool] = field(default_factory=dict)
    _tries: Counter[str] = field(default_factory=Counter)

    async def ask(
        self, state: State, unfamiliar: list[str], model: Consultation
    ) -> list[tuple[Question, Appraisal]]:
        """Return an appraisal for each question and object where the answer is yes."""
        found = []
        for question in self.questions:
            source = EMBEDDINGS if self._uses_embeddings(question) else MODEL
            for binding in state.bindings(question.variables, question.condition):
                fact = question.then.bind(binding)
                subject = fact.arguments[0]
                if fact in state.facts or (question.only_unfamiliar and subject not in unfamiliar):
                    continue
                text = in_plain_words(fill_in(question.ask, binding), state)
                if text not in self._answers and source == EMBEDDINGS:
                    work = partial(self._has_trait, state.universe.objects[subject].kind, question)
                    self._answers[text] = await model.bus.compute(work, latency=_SIMULATED_LATENCY)
                elif text not in self._answers:
                    await self._ask_model(text, model)
                if self._answers.get(text):
                    says = fill_in(question.says, binding)
                    found.append((question, Appraisal(subject, (Literal(fact),), says, source)))
        return found

    async def _ask_model(self, text: str, model: Consultation) -> None:
        """Cache the model's answer. After too many unusable replies, the answer is no."""
        prompt = self.prompts.fill("appraisal", question=text)
        index = await model.choose("appraisal", prompt, ("Yes", "No"), "")
        if not model.is_down and not model.is_late:
            self._tries[text] += 1
        if index is not None or self._tries[text] >= MAX_TRIES:
            self._answers[text] = index == 0

    def _uses_embeddings(self, question: Question) -> bool:
        """Return whether the question is answered by comparing with the known kinds.

        That is done for traits, because a small model's yes or no is little better than chance.
        """
        trait = question.then
        kinds = self.knowledge.kinds.values()
        is_trait = len(trait.arguments) == 1 and any(trait.name in kind.traits for kind in kinds)
        return is_trait and self.placer.has_encoder and not self.placer.is_served

    def _has_trait(self, kind_name: str, question: Question) -> bool:
        known = {
            normalize_label(name): question.then.name in kind.traits
            for name, kind in self.knowledge.kinds.items()
            if kind.type == self.knowledge.vocabulary.item_type
        }
        return (
            self.placer.likelihood([normalize_label(kind_name)], known)[0] > _MIN_TRAIT_LIKELIHOOD
        )


class AppraisalSource(Protocol):
    """Gives a decision its appraisals. A replay takes them from a bag."""

    async def appraise(self, state: State, model: Consultation) -> tuple[Appraisal, ...]: ...


class _PlaceQuery(NamedTuple):
    """The question of which of these places a kind of thing belongs in. All are in words."""

    thing: str
    places: tuple[str, ...]


@dataclass
class Appraiser:
    """Makes the appraisals of a scene, and caches each guess by kind and by the places on offer."""

    knowledge: Knowledge
    questioner: Questioner
    examples: Examples
    placer: Placer
    prompts: Prompts
    _tries: Counter[_PlaceQuery] = field(default_factory=Counter)
    _guesses: dict[_PlaceQuery, Guess] = field(default_factory=dict)

    async def appraise(self, state: State, model: Consultation) -> tuple[Appraisal, ...]:
        """Apply the household's examples, answer the questions, and place unfamiliar items."""
        storage = Storage.of(state, self.knowledge)
        taught = storage.taught(self.examples)
        unfamiliar = self._unfamiliar(storage)
        appraisals = [
            _placement(storage, item, fixture, EXAMPLE)
            for item, fixture in taught.items()
            if [fact.arguments[1] for fact in storage.belongs.get(item, ())] != [fixture]
        ]
        # The kinds of fixture that an item must be kept in, because of a trait that it has.
        required_kinds: dict[str, tuple[str, ...]] = {}
        for question, appraisal in await self.questioner.ask(state, unfamiliar, model):
            appraisals.append(appraisal)
            if question.belongs:
                required_kinds.setdefault(appraisal.subject, question.belongs)
        left_alone = self._placed_on_purpose(storage).difference(required_kinds)
        to_place = [item for item in unfamiliar if item not in taught and item not in left_alone]
        if to_place:
            queries = self._queries(storage, to_place, required_kinds)
            appraisals += await self._place(storage, queries, taught, model)
        return tuple(appraisals)

    def _unfamiliar(self, storage: Storage) -> list[str]:
        """Return the items whose kind is unknown, and that no fixed fact describes."""
        state = storage.state
        ignored = state.domain.changeable | {self.knowledge.vocabulary.unfamiliar}
        fixed = (f for f in state.facts if f.name not in ignored)
        described = {fact.arguments[0] for fact in fixed if fact.arguments}
        known = self.knowledge.kinds
        return [i for i in storage.items if storage.kind(i) not in known and i not in described]

    def _placed_on_purpose(self, storage: Storage) -> set[str]:
        """Return the items that seem to be where someone wants them.

        These are the items at an unfamiliar fixture. If the household gives no examples, they are
        also the items that are inside something, or among several of their own kind.
        """
        inside = self.knowledge.vocabulary.inside
        counts = Counter((storage.kind(item), place) for item, place in storage.rests_at.items())
        items = set()
        for item, place in storage.rests_at.items():
            is_storage = place in storage.labels
            is_unfamiliar_place = not is_storage and storage.kind(place) not in self.knowledge.kinds
            is_inside = Fact(inside, (item, place)) in storage.state.facts
            is_among_its_kind = is_storage and counts[storage.kind(item), place] > 2
            if is_unfamiliar_place or (not self.examples and (is_inside or is_among_its_kind)):
                items.add(item)
        return items

    def _queries(
        self, storage: Storage, items: list[str], required_kinds: dict[str, tuple[str, ...]]
    ) -> dict[str, _PlaceQuery]:
        """Return the question to ask about each item. An item with no possible place has none."""
        named = {name for place in set(places_in(self.examples)) for name in storage.named(place)}
        fixtures = [f for f in storage.labels if storage.is_storage(f) or f in named]
        queries = {}
        for item in items:
            endings = tuple(f" {normalize_label(kind)}" for kind in required_kinds.get(item, ()))
            required = [f for f, label in storage.labels.items() if label.endswith(endings)]
            places = dict.fromkeys(storage.labels[fixture] for fixture in required or fixtures)
            if places:
                queries[item] = _PlaceQuery(normalize_label(storage.kind(item)), tuple(places))
        return queries

    async def _place(
        self,
        storage: Storage,
        queries: dict[str, _PlaceQuery],
        taught: dict[str, str],
        model: Consultation,
    ) -> list[Appraisal]:
        """Answer the queries that are not cached, and place each item that has an answer."""
        new = [query for query in dict.fromkeys(queries.values()) if query not in self._guesses]
        things_by_places: dict[tuple[str, ...], list[str]] = {}
        for thing, places in new[:_NEW_KINDS_PER_DECISION]:
            things_by_places.setdefault(places, []).append(thing)
        known = dict(self._guesses)
        for places, things in things_by_places.items():
            examples = self._examples(storage, taught)
            answers = await guess_places(things, places, examples, self.placer, model, self.prompts)
            for thing, guess in answers.items():
                # Any other guess is a fallback, and the model may do better in a later decision.
                is_final = guess.source in (MODEL, EXAMPLE) or not model.model_client.model
                if not is_final and model.is_late:
                    continue
                query = _PlaceQuery(thing, places)
                known[query] = guess
                if not model.is_down:
                    self._tries[query] += 1
                if is_final or len(places) == 1 or self._tries[query] >= MAX_TRIES:
                    self._guesses[query] = guess
        inertia = _INERTIA if self.examples else _INERTIA_WITHOUT_EXAMPLES
        appraisals = []
        for item, query in queries.items():
            if query in known:
                fixture = _fixture_for(item, known[query], storage, inertia)
                appraisals.append(_placement(storage, item, fixture, known[query].source))
        return appraisals

    def _examples(self, storage: Storage, taught: dict[str, str]) -> Examples:
        """Return the household's examples, and where the familiar things of its home belong."""

        def label_of(place: str) -> str:
            fixtures = storage.named(place)
            return storage.labels[fixtures[0]] if fixtures else place

        usual = {item: facts[0].arguments[1] for item, facts in storage.belongs.items()} | taught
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


def _fixture_for(item: str, guess: Guess, storage: Storage, inertia: float) -> str:
    """Return the fixture that was guessed, or the item's present one if that is nearly as good."""
    here = storage.rests_at.get(item, "")
    score = guess.scores.get(storage.labels.get(here, ""))
    if score is not None and score + inertia >= guess.scores[guess.place]:
        return here
    return next(fixture for fixture, label in storage.labels.items() if label == guess.place)


def _placement(storage: Storage, item: str, fixture: str, source: str) -> Appraisal:
    return Appraisal(item, storage.keeping(item, fixture), f"{item} belongs at {fixture}", source)
