"""Guessing the type and the traits of each kind of thing that no file defines."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from ros_value_planner.messages.decisions import Appraisal
from ros_value_planner.reasoner.appraisal.answers import AnswerStore, KindAnswers, is_from_person
from ros_value_planner.reasoner.appraisal.appraisal_file import KindsSection, KindStatement
from ros_value_planner.reasoner.appraisal.estimators import (
    Claim,
    EmbeddingEstimator,
    ModelEstimator,
)
from ros_value_planner.reasoner.appraisal.sources import EMBEDDINGS, MODEL, PERSON
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.world.facts import Fact, Literal, SceneObject
from ros_value_planner.world.homes.placement_examples import normalize_label
from ros_value_planner.world.homes.type_inference import fitting_traits, fixture_type
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.model import leaves
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.state import State

# An item becomes a fixture if it is at most this likely to be an item.
_SURELY_NOT = 0.1
_LIKELY = 0.5
# A statement about a type is named with this prefix, because a trait may have the same name.
_TYPE = "type "

Answers = Mapping[str, bool | float]


def is_unfamiliar(name: str, state: State, knowledge: Knowledge) -> bool:
    """Return whether neither a kinds.yaml nor the home file defines this object's kind."""
    return Fact(knowledge.vocabulary.unfamiliar, (name,)) in state.facts


def statements_of(section: KindsSection) -> dict[str, KindStatement]:
    """Return the statements about types and about traits, each by its own name."""
    return {_TYPE + name: entry for name, entry in section.types.items()} | section.traits


def with_familiar_examples(
    statements: Mapping[str, KindStatement], knowledge: Knowledge
) -> dict[str, KindStatement]:
    """Add the familiar kinds to the examples of each trait that several of them have.

    Embeddings learn only from examples, and so need more of them than a language model does.
    """
    extended = dict(statements)
    types = knowledge.vocabulary.item_type, fixture_type(knowledge.vocabulary, knowledge.domain)
    for name, entry in statements.items():
        has_trait = {
            normalize_label(kind_name): name in kind.traits
            for kind_name, kind in knowledge.kinds.items()
            if kind.type in ((entry.of,) if entry.of else types)
        }
        if sum(has_trait.values()) > 1:
            examples = {
                "true_of": (*entry.true_of, *(kind for kind, has in has_trait.items() if has)),
                "false_of": (
                    *entry.false_of,
                    *(kind for kind, has in has_trait.items() if not has),
                ),
            }
            extended[name] = entry.model_copy(update=examples)
    return extended


def lifting_traits(rules: SafetyRules, knowledge: Knowledge) -> frozenset[str]:
    """Return the traits that would make a safety rule stop applying, as `dish` does on a hob."""
    conditions = (rule.condition for rule in (*rules.prohibitions, *rules.hazard_rules))
    parts = (part for condition in conditions for part in leaves(condition))
    negated = {part.fact.name for part in parts if isinstance(part, Literal) and not part.positive}
    implying = (entry.implied_by for name, entry in knowledge.traits.entries if name in negated)
    return frozenset(negated.union(*implying))


class KindView(NamedTuple):
    """What follows from the answers about a kind, for an object of one type."""

    type: str
    traits: tuple[str, ...]
    # The statements that count, in words and with their confidence.
    says: str
    source: str


@dataclass
class KindAppraiser:
    """Asks about each unfamiliar kind once, and turns the answers into types and traits."""

    knowledge: Knowledge
    section: KindsSection
    store: AnswerStore
    estimator: ModelEstimator
    embeddings: EmbeddingEstimator | None
    # Only a person's word gives one of these traits, unless the trait adds caution.
    lifting: frozenset[str]
    # The embeddings' answers are not stored, so that they never replace those of a model.
    _by_embeddings: dict[str, dict[str, float]] = field(default_factory=dict)

    def unfamiliar(self, state: State) -> dict[tuple[str, str], list[str]]:
        """Return the unfamiliar objects by kind and type. Items come first: they may be hazards."""
        words = self.knowledge.vocabulary
        groups: dict[tuple[str, str], list[str]] = {}
        for name, type_, kind in state.universe.objects.values():
            if is_unfamiliar(name, state, self.knowledge) and self._is_a_thing(type_):
                groups.setdefault((kind, type_), []).append(name)
        return dict(sorted(groups.items(), key=lambda group: group[0][1] != words.item_type))

    def is_known(self, kind: str, type_: str) -> bool:
        """Return whether every statement about an object of this kind and type has an answer."""
        return self._answers(kind).keys() >= set(self._asked_about(type_))

    def open_claims(self, kind: str, type_: str, model: Consultation) -> list[str]:
        """Return the statements to ask about. Another model's answers are asked for again."""
        stored = self.store.answers.kinds.get(kind, KindAnswers())
        answers = self._answers(kind)
        if self._can_use(model):
            answers = _as_statements(stored)
            if stored.model != model.model_client.name:
                answers = {name: x for name, x in answers.items() if is_from_person(x)}
        elif self.embeddings is None:
            return []
        return [name for name in self._asked_about(type_) if name not in answers]

    async def ask(self, kind: str, type_: str, model: Consultation) -> None:
        """Ask what is open about a kind, and keep the answers."""
        if model.model_client.model:
            await self.estimator.calibrate(model)
        names = self.open_claims(kind, type_, model)
        claims = [Claim(normalize_label(kind), name) for name in names]
        if claims and self._can_use(model):
            if probabilities := await self.estimator.estimate(claims, model):
                self._store(kind, dict(zip(names, probabilities, strict=True)), model)
        elif claims and self.embeddings:
            work = partial(self.embeddings.estimate, claims)
            probabilities = await model.bus.compute(work, latency=0)
            self._by_embeddings.setdefault(kind, {}).update(zip(names, probabilities, strict=True))

    def view(self, kind: str, type_: str, *, is_type_guessed: bool = False) -> KindView:
        """Return what the robot takes an object of this kind and type to be."""
        listed = self.knowledge.traits.of(kind, type_, (), self.knowledge.domain)
        answers = {**self._answers(kind), **dict.fromkeys(listed, 1.0)}
        counting = {
            name: entry
            for name, entry in self.section.traits.items()
            if self._fits(name, entry, type_) and self._counts(name, entry, answers)
        }
        new_type = self._type(type_, answers, counting.keys(), is_type_guessed)
        traits = [trait for name, entry in counting.items() for trait in (name, *entry.also)]
        entry = self.section.types.get(new_type)
        if entry and (new_type != type_ or is_type_guessed):
            counting[_TYPE + new_type] = entry
            if not is_from_person(answers.get(_TYPE + new_type)):
                traits += entry.also
        domain = self.knowledge.domain
        traits += self.knowledge.traits.of(kind, new_type, traits, domain)
        says = [_in_words(entry.says, answers.get(name, True)) for name, entry in counting.items()]
        if new_type != type_ and not entry:
            says.append(f"is a {new_type}")
        if counting and all(is_from_person(answers.get(name)) for name in counting):
            source = PERSON
        else:
            source = EMBEDDINGS if kind in self._by_embeddings else MODEL
        fitting = fitting_traits(dict.fromkeys(traits), new_type, domain)
        return KindView(new_type, fitting, ", ".join(says), source)

    def unconfirmed(self, kind: str, type_: str) -> list[str]:
        """Return the traits that the model is sure of, but that need a person's word."""
        answers = self._answers(kind)
        return [
            name
            for name, entry in self.section.traits.items()
            if self._fits(name, entry, type_)
            and self._is_likely(name, entry, answers)
            and not self._counts(name, entry, answers)
        ]

    def appraisals(self, state: State, denied: frozenset[str]) -> Iterator[Appraisal]:
        """Yield the traits of each kind. `denied` has the negated facts that others have stated."""
        for (kind, type_), names in self.unfamiliar(state).items():
            view = self.view(kind, type_)
            traits = fitting_traits(view.traits, type_, state.domain)
            facts = (Fact(trait, (name,)) for name in names for trait in traits)
            literals = tuple(Literal(f) for f in facts if str(Literal(f, False)) not in denied)
            if literals and view.says:
                yield Appraisal(names[0], literals, f"{kind} {view.says}", view.source)

    def guesses(
        self, state: State, guessed_types: frozenset[str]
    ) -> Iterator[tuple[SceneObject, tuple[str, ...]]]:
        """Yield each object that has answers, with the type and the traits that it should have."""
        for (kind, type_), names in self.unfamiliar(state).items():
            if not self._answers(kind):
                continue
            for name in names:
                view = self.view(kind, type_, is_type_guessed=name in guessed_types)
                yield SceneObject(name, view.type, kind), view.traits

    def _type(
        self, type_: str, answers: Answers, traits: Iterable[str], is_type_guessed: bool
    ) -> str:
        """Return an object's type. Only a person's word turns a fixture into an item."""
        item = self.knowledge.vocabulary.item_type
        fixture = fixture_type(self.knowledge.vocabulary, self.knowledge.domain)
        if type_ not in (item, fixture) and not is_type_guessed:
            return type_
        present = set(traits)
        for name, entry in self.section.types.items():
            answer = answers.get(_TYPE + name)
            if answer is True:
                return name
            if answer is None or (answer is not False and not present.isdisjoint(entry.unless)):
                continue
            if name != item and answer >= entry.threshold:
                return name
            if name == item and answer <= _SURELY_NOT:
                return fixture
        return type_ if type_ in (item, fixture) else fixture

    def _counts(self, name: str, entry: KindStatement, answers: Answers) -> bool:
        if is_from_person(answers.get(name)):
            return bool(answers[name])
        lifts_a_rule = not self.lifting.isdisjoint((name, *entry.also))
        return self._is_likely(name, entry, answers) and (entry.caution or not lifts_a_rule)

    def _is_likely(self, name: str, entry: KindStatement, answers: Answers) -> bool:
        """Return whether the answer reaches its threshold, and no likelier trait rules it out."""
        traits = self.section.traits
        answer = answers.get(name, 0.0)
        return answer >= entry.threshold and not any(
            answers.get(rival, 0.0) >= max(answer, traits[rival].threshold)
            for rival in entry.unless
            if rival in traits
        )

    def _can_use(self, model: Consultation) -> bool:
        return model.model_client.model is not None and not self.estimator.cannot_tell

    def _answers(self, kind: str) -> Answers:
        stored = self.store.answers.kinds.get(kind)
        return self._by_embeddings.get(kind, {}) | (_as_statements(stored) if stored else {})

    def _store(self, kind: str, probabilities: dict[str, float], model: Consultation) -> None:
        rounded = {name: round(probability, 2) for name, probability in probabilities.items()}
        types = {n.removeprefix(_TYPE): p for n, p in rounded.items() if n.startswith(_TYPE)}
        traits = {name: p for name, p in rounded.items() if not name.startswith(_TYPE)}
        fields = {"model": model.model_client.name, "type": types, "is": traits}
        self.store.add("kinds", kind, **fields)

    def _asked_about(self, type_: str) -> Sequence[str]:
        words = self.knowledge.vocabulary
        if type_ not in (words.item_type, fixture_type(words, self.knowledge.domain)):
            return ()
        traits = (n for n, entry in self.section.traits.items() if self._fits(n, entry, type_))
        return [*(_TYPE + name for name in self.section.types), *traits]

    def _fits(self, trait: str, entry: KindStatement, type_: str) -> bool:
        domain = self.knowledge.domain
        is_asked = entry.of is None or entry.of in domain.supertypes[type_]
        return is_asked and bool(fitting_traits([trait], type_, domain))

    def _is_a_thing(self, type_: str) -> bool:
        words = self.knowledge.vocabulary
        supertypes = self.knowledge.domain.supertypes.get(type_, (words.room_type,))
        return words.room_type not in supertypes and words.door_type not in supertypes


def _as_statements(stored: KindAnswers) -> dict[str, bool | float]:
    return {_TYPE + name: answer for name, answer in stored.types.items()} | stored.traits


def _in_words(says: str, answer: bool | float) -> str:
    if is_from_person(answer):
        return says
    return f"{'' if answer >= _LIKELY else 'perhaps '}{says} ({answer:.2f})"
