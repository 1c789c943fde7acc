"""Appraising what no rule names. Each answer is kept, by kind and situation."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Protocol

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.decisions import Appraisal
from ros_value_planner.reasoner.appraisal.placer import Placer
from ros_value_planner.reasoner.appraisal.questions import TRIES, Questioner
from ros_value_planner.reasoner.appraisal.where import EXAMPLE, MODEL, Guess, guesses
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.homes.household import Examples, Storage, in_words, places_in
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.state import State

# So that a home full of strange things does not hold up the first decision.
_NEW_KINDS_PER_DECISION = 16
# A thing stays where it is unless another place is likelier by this many logits. With no word from
# the household, where it was found is the best evidence that there is.
_INERTIA, _UNTAUGHT_INERTIA = 1.0, 4.0


class Appraising(Protocol):
    async def appraise(self, state: State, model: Consultation) -> tuple[Appraisal, ...]: ...


@dataclass
class Appraiser:
    knowledge: Knowledge
    questioner: Questioner
    examples: Examples
    placer: Placer
    prompts: Prompts
    _tries: Counter[tuple[str, tuple[str, ...]]] = field(default_factory=Counter)
    _guesses: dict[tuple[str, tuple[str, ...]], Guess] = field(default_factory=dict)

    async def appraise(self, state: State, model: Consultation) -> tuple[Appraisal, ...]:
        storage = Storage.of(state, self.knowledge)
        taught, unfamiliar = storage.taught(self.examples), self._unfamiliar(storage)
        found = [
            _placement(storage, item, fixture, EXAMPLE)
            for item, fixture in taught.items()
            if [fact.arguments[1] for fact in storage.belongs.get(item, ())] != [fixture]
        ]
        suited: dict[str, tuple[str, ...]] = {}
        for question, appraisal in await self.questioner.ask(state, unfamiliar, model):
            found.append(appraisal)
            if question.belongs:
                suited.setdefault(appraisal.subject, question.belongs)
        at_rest = self._put_there_on_purpose(storage).difference(suited)
        astray = [item for item in unfamiliar if item not in taught and item not in at_rest]
        return (*found, *await self._place(storage, astray, taught, suited, model))

    def _unfamiliar(self, storage: Storage) -> list[str]:
        state = storage.state
        fixed = (f for f in state.facts if f.name not in state.domain.changeable)
        described = {fact.arguments[0] for fact in fixed if fact.arguments}
        known = self.knowledge.kinds
        return [i for i in storage.items if storage.kind(i) not in known and i not in described]

    def _put_there_on_purpose(self, storage: Storage) -> set[str]:
        """With no examples to say otherwise: shut away, among its like, or at a strange fixture."""
        inside, facts = self.knowledge.vocabulary.inside, storage.state.facts
        alike = Counter((storage.kind(item), place) for item, place in storage.rests_at.items())
        return {
            item
            for item, place in storage.rests_at.items()
            if (place not in storage.labels and storage.kind(place) not in self.knowledge.kinds)
            or (not self.examples and Fact(inside, (item, place)) in facts)
            or (
                not self.examples
                and place in storage.labels
                and alike[storage.kind(item), place] > 2
            )
        }

    async def _place(
        self,
        storage: Storage,
        items: list[str],
        taught: dict[str, str],
        suited: dict[str, tuple[str, ...]],
        model: Consultation,
    ) -> list[Appraisal]:
        if not items:
            return []
        named = {name for place in set(places_in(self.examples)) for name in storage.named(place)}
        fixtures = [f for f in storage.labels if storage.is_for_keeping(f) or f in named]
        keys, wanted = {}, dict[tuple[str, ...], dict[str, None]]()
        for item in items:
            sorts = tuple(f" {in_words(kind)}" for kind in suited.get(item, ()))
            fitting = [
                f for f, label in storage.labels.items() if label.endswith(sorts)
            ] or fixtures
            if not fitting:
                continue
            places = tuple(dict.fromkeys(storage.labels[fixture] for fixture in fitting))
            thing, _ = keys[item] = in_words(storage.kind(item)), places
            if (
                keys[item] not in self._guesses
                and sum(map(len, wanted.values())) < _NEW_KINDS_PER_DECISION
            ):
                wanted.setdefault(places, {})[thing] = None
        known, inertia = dict(self._guesses), _INERTIA if self.examples else _UNTAUGHT_INERTIA
        for places, things in wanted.items():
            examples = self._examples(storage, taught)
            new = await guesses(list(things), places, examples, self.placer, model, self.prompts)
            for thing, guess in new.items():
                key = thing, places
                is_final = guess.source in (MODEL, EXAMPLE) or not model.advisor.model
                if not is_final and model.is_late:
                    continue
                known[key] = guess
                self._tries[key] += not model.is_down
                if is_final or len(places) == 1 or self._tries[key] >= TRIES:
                    self._guesses[key] = guess
        return [
            _placement(
                storage, item, _fixture_for(item, known[key], storage, inertia), known[key].source
            )
            for item, key in keys.items()
            if key in known
        ]

    def _examples(self, storage: Storage, taught: dict[str, str]) -> Examples:
        """The household's own, and where the familiar things of its home belong."""
        usual = {item: facts[0].arguments[1] for item, facts in storage.belongs.items()} | taught
        labels = storage.labels
        given = set(places_in(self.examples))
        label_of = {p: labels[meant[0]] if (meant := storage.named(p)) else p for p in given}
        own = {thing: tuple(map(label_of.__getitem__, ps)) for thing, ps in self.examples.items()}
        seen = {in_words(storage.kind(i)): (labels[f],) for i, f in usual.items() if f in labels}
        return seen | own


def _fixture_for(item: str, guess: Guess, storage: Storage, inertia: float) -> str:
    here = storage.rests_at.get(item, "")
    score = guess.scores.get(storage.labels.get(here, ""))
    if score is not None and score + inertia >= guess.scores[guess.place]:
        return here
    return next(fixture for fixture, label in storage.labels.items() if label == guess.place)


def _placement(storage: Storage, item: str, fixture: str, source: str) -> Appraisal:
    return Appraisal(item, storage.keeping(item, fixture), f"{item} belongs at {fixture}", source)
