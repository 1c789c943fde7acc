"""Appraising what no rule names. Each answer is kept, by kind and situation."""

from dataclasses import dataclass, field
from functools import partial

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.records import Appraisal
from ros_value_planner.reasoning.advisor import Consultation, in_plain_words
from ros_value_planner.reasoning.unfamiliar.placer import Placer
from ros_value_planner.reasoning.unfamiliar.where import EMBEDDINGS, EXAMPLE, MODEL, Guess, guesses
from ros_value_planner.values.rules import Question
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.homes.household import Examples, Storage, in_words, places_in
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.snippets import fill_in
from ros_value_planner.world.state import State

# So that a home full of strange things does not hold up the first decision.
_NEW_KINDS_PER_DECISION = 16
_QUESTIONS_PER_DECISION = 16
# Each trait is rare, so a middling likeness to the things that have it says much.
_LIKE_ENOUGH = 0.3
# A thing stays where it is unless another place is likelier by this many logits.
_INERTIA = 1.0
_SIMULATED_LATENCY = 0.1


@dataclass
class Appraiser:
    knowledge: Knowledge
    questions: tuple[Question, ...]
    examples: Examples
    placer: Placer
    prompts: Prompts
    # Whether the answer was yes, and whose it was.
    _answers: dict[str, tuple[bool, str]] = field(default_factory=dict)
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
        for question, appraisal in await self._ask(state, unfamiliar, model):
            found.append(appraisal)
            if question.belongs:
                suited.setdefault(appraisal.subject, question.belongs)
        untaught = [item for item in unfamiliar if item not in taught]
        return (*found, *await self._place(storage, untaught, taught, suited, model))

    def _unfamiliar(self, storage: Storage) -> list[str]:
        state = storage.state
        fixed = (f for f in state.facts if f.name not in state.domain.changeable)
        described = {fact.arguments[0] for fact in fixed if fact.arguments}
        known = self.knowledge.kinds
        return [i for i in storage.items if storage.kind(i) not in known and i not in described]

    async def _ask(
        self, state: State, unfamiliar: list[str], model: Consultation
    ) -> list[tuple[Question, Appraisal]]:
        found, asked = [], 0
        for question in self.questions:
            is_learnt = self._is_learnt(question)
            if (question.only_unfamiliar and not unfamiliar) or not (
                model.advisor.model or is_learnt
            ):
                continue
            for binding in state.bindings(question.variables, question.condition):
                fact = question.then.bind(binding)
                subject = fact.arguments[0]
                if fact in state.facts or (question.only_unfamiliar and subject not in unfamiliar):
                    continue
                text = in_plain_words(fill_in(question.ask, binding), state)
                if text not in self._answers and is_learnt:
                    work = partial(self._is_like, state.universe.objects[subject].kind, question)
                    is_so = await model.bus.compute(work, latency=_SIMULATED_LATENCY)
                    self._answers[text] = is_so, EMBEDDINGS
                elif text not in self._answers and (asked := asked + 1) <= _QUESTIONS_PER_DECISION:
                    prompt = self.prompts.fill("appraisal", question=text)
                    index = await model.choose("appraisal", prompt, ("Yes", "No"), "")
                    if not model.is_down:
                        self._answers[text] = index == 0, MODEL
                is_so, source = self._answers.get(text, (False, ""))
                if is_so:
                    says = fill_in(question.says, binding)
                    found.append((question, Appraisal(subject, (Literal(fact),), says, source)))
        return found

    def _is_learnt(self, question: Question) -> bool:
        """A small model's yes or no is near chance, so a trait is learnt from the known kinds."""
        trait, kinds = question.then, self.knowledge.kinds.values()
        is_trait = len(trait.arguments) == 1 and any(trait.name in kind.traits for kind in kinds)
        return is_trait and self.placer.has_encoder and not self.placer.is_served

    def _is_like(self, kind_name: str, question: Question) -> bool:
        known = {
            in_words(name): question.then.name in kind.traits
            for name, kind in self.knowledge.kinds.items()
            if kind.type == self.knowledge.vocabulary.item_type
        }
        return self.placer.likelihood([in_words(kind_name)], known)[0] > _LIKE_ENOUGH

    async def _place(
        self,
        storage: Storage,
        items: list[str],
        taught: dict[str, str],
        suited: dict[str, tuple[str, ...]],
        model: Consultation,
    ) -> list[Appraisal]:
        fixtures = [f for f in storage.labels if storage.is_for_keeping(f) or f in taught.values()]
        if not (items and fixtures):
            return []
        keys, wanted = {}, dict[tuple[str, ...], dict[str, None]]()
        for item in items:
            sorts = tuple(f" {in_words(kind)}" for kind in suited.get(item, ()))
            fitting = [f for f in fixtures if storage.labels[f].endswith(sorts)] or fixtures
            places = tuple(dict.fromkeys(storage.labels[fixture] for fixture in fitting))
            thing, _ = keys[item] = in_words(storage.kind(item)), places
            if (
                keys[item] not in self._guesses
                and sum(map(len, wanted.values())) < _NEW_KINDS_PER_DECISION
            ):
                wanted.setdefault(places, {})[thing] = None
        known = dict(self._guesses)
        for places, things in wanted.items():
            examples = self._examples(storage, taught)
            new = await guesses(list(things), places, examples, self.placer, model, self.prompts)
            known |= {(thing, places): guess for thing, guess in new.items()}
        if not model.is_down:
            self._guesses = known
        return [
            _placement(storage, item, _fixture_for(item, guess, storage), guess.source)
            for item in items
            if (guess := known.get(keys[item]))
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


def _fixture_for(item: str, guess: Guess, storage: Storage) -> str:
    here = storage.rests_at.get(item, "")
    score = guess.scores.get(storage.labels.get(here, ""))
    if score is not None and score + _INERTIA >= guess.scores[guess.place]:
        return here
    return next(fixture for fixture, label in storage.labels.items() if label == guess.place)


def _placement(storage: Storage, item: str, fixture: str, source: str) -> Appraisal:
    return Appraisal(item, storage.keeping(item, fixture), f"{item} belongs at {fixture}", source)
