"""Finding what is worth doing where no value rule has an opinion."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from ros_value_planner.files import fold_case
from ros_value_planner.language.interface import LabelTask, sorting_task
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.decisions import Appraisal
from ros_value_planner.reasoner.appraisal.answers import AnswerStore, SentenceAnswer, is_from_person
from ros_value_planner.reasoner.appraisal.appraisal_file import SURE, Company
from ros_value_planner.reasoner.appraisal.estimators import Claim, ModelEstimator
from ros_value_planner.reasoner.appraisal.sources import MODEL, PERSON
from ros_value_planner.reasoner.model_client import Consultation, in_plain_words
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.placement_examples import normalize_label
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.model import And, Formula, conjuncts, leaves
from ros_value_planner.world.pddl.snippets import fill_in, variables_in
from ros_value_planner.world.state import State
from ros_value_planner.world.values.rules import Rule, Values, Want

SITUATION = "situation"
# What a task gains in all, by how much the model says that it matters. The bundled value rules gain
# about 1.5 for tidying, and about 7 for meeting a person's need.
_GAIN_BY_IMPORTANCE = {"low": 0.7, "medium": 2.0, "high": 5.0}
_SMALLEST_GAIN = 0.1
_SITUATIONS_PER_STEP = 6
_RULES_SHOWN_PER_DIMENSION = 3
# This limits the work of a decision in a very large home.
_MAX_FINDINGS = 60


class _Situation(NamedTuple):
    want: Want
    # What the robot notices and what it could do, as it is put to the model.
    text: str


@dataclass
class SituationAppraiser:
    """Asks the model about each outcome of values.yaml that is open, and that no rule covers."""

    knowledge: Knowledge
    values: Values
    company: Company | None
    # The words for each trait that the description of a thing mentions.
    mentioned: Mapping[str, str]
    store: AnswerStore
    estimator: ModelEstimator
    prompts: Prompts

    def __post_init__(self) -> None:
        self._outcomes = replace(self.values, rules=self.values.outcomes)
        changeable = self.knowledge.domain.changeable
        self._scopes = [(rule, _scope_of(rule, changeable)) for rule in self.values.rules.values()]

    def appraisals(self, state: State) -> list[Appraisal]:
        """Return the outcomes that are worth bringing about, each with what it gains."""
        answers = self.store.answers.worth_doing
        findings = []
        for want, text in self._situations(state) if answers else ():
            answer = answers.get(fold_case(text))
            if answer and answer.answer >= SURE and (gains := self._known_gains(answer)):
                findings.append(_finding(want, answer, gains))
        return findings[:_MAX_FINDINGS]

    async def learn(self, state: State, model: Consultation) -> bool:
        """Ask about a few more situations. Return False if none is open."""
        if model.model_client.model is None or self.estimator.cannot_tell:
            return False
        model_name = model.model_client.name
        described = dict.fromkeys(situation.text for situation in self._situations(state))
        texts = [text for text in described if self._is_open(text, model_name)][
            :_SITUATIONS_PER_STEP
        ]
        if not texts:
            return False
        probabilities = await self.estimator.estimate([Claim(t, SITUATION) for t in texts], model)
        if probabilities is None:
            return True
        answers = dict(zip(texts, probabilities, strict=True))
        worth_it = [text for text in texts if answers[text] >= SURE or self._is_confirmed(text)]
        gains = await self._ask_for_gains(worth_it, model)
        if gains is not None:
            for text, probability in answers.items():
                fields = {"gains": gains[text]} if text in gains else {}
                answer = round(probability, 2)
                self.store.add("worth_doing", text, model=model_name, answer=answer, **fields)
        return True

    def _is_confirmed(self, text: str) -> bool:
        answer = self.store.answers.worth_doing.get(fold_case(text))
        return answer is not None and answer.answer is True

    def _is_open(self, text: str, model_name: str) -> bool:
        answer = self.store.answers.worth_doing.get(fold_case(text))
        if answer is None:
            return True
        if is_from_person(answer.answer):
            return bool(answer.answer) and not answer.gains
        return answer.model != model_name

    def _known_gains(self, answer: SentenceAnswer) -> dict[str, float]:
        return {name: gain for name, gain in answer.gains.items() if name in self.values.dimensions}

    async def _ask_for_gains(
        self, texts: list[str], model: Consultation
    ) -> dict[str, dict[str, float]] | None:
        """Have the model say how much each task matters, and share that among the dimensions."""
        if not texts:
            return {}
        dimensions = self.values.dimensions
        by_importance = LabelTask(
            self.prompts.fill("situation_importance"),
            tuple(_GAIN_BY_IMPORTANCE),
            tuple(
                (text, level)
                for line in self.prompts.lines("situation_importance_examples")
                for text, _, level in [line.rpartition(": ")]
            ),
        )
        shares = await model.label(SITUATION, self._value_task(), texts)
        levels = shares and await model.label(SITUATION, by_importance, texts)
        if not (shares and levels):
            return None
        gains = {}
        for text, share_row, level_row in zip(texts, shares, levels, strict=True):
            pairs = zip(_softmax(level_row), _GAIN_BY_IMPORTANCE.values(), strict=True)
            total = sum(probability * gain for probability, gain in pairs)
            amounts = dict(zip(dimensions, (total * s for s in _softmax(share_row)), strict=True))
            least = min(_SMALLEST_GAIN, max(amounts.values()))
            gains[text] = {name: round(gain, 2) for name, gain in amounts.items() if gain >= least}
        return gains

    def _value_task(self) -> LabelTask:
        """Return the task of naming a dimension. The household's value rules are its examples."""
        dimensions = self.values.dimensions
        examples = {name: [text] for name, text in dimensions.items()}
        for rule in self.values.rules.values():
            main = max(rule.gains, key=rule.gains.__getitem__, default=None)
            if main and len(examples[main]) <= _RULES_SHOWN_PER_DIMENSION:
                sentences = (_with_types(text, rule) for text in (rule.because, rule.do))
                examples[main].append(_as_sentences(sentences))
        names = ", ".join(map(normalize_label, dimensions))
        return sorting_task(
            self.prompts.fill("situation_value", values=names),
            {normalize_label(name): texts for name, texts in examples.items()},
        )

    def _situations(self, state: State) -> Iterator[_Situation]:
        for want in self._outcomes.wants(state):
            if not self._is_covered(want.goal[0], state):
                yield self._describe(want, state)

    def _is_covered(self, goal: Literal, state: State) -> bool:
        """Return whether a value rule is about this fact, whether or not it applies just now."""
        for rule, scope in self._scopes:
            seed = rule.goal[0].fact.match(goal.fact, {})
            if (
                seed is not None
                and next(state.bindings(rule.variables, scope, seed), None) is not None
            ):
                return True
        return False

    def _describe(self, want: Want, state: State) -> _Situation:
        because = fill_in(want.rule.because, want.binding)
        used = variables_in(want.rule.because)
        named = {want.binding[v]: t for v, t in want.rule.variables.items() if v in used}
        subject = next(iter(named), "")
        traits = (says for t, says in self.mentioned.items() if Fact(t, (subject,)) in state.facts)
        sentences = [because, *(f"it {says}" for says in traits)]
        rooms = [name for name in named if named[name] == self.knowledge.vocabulary.room_type]
        if rooms and self.company:
            who, room = self.company.variables
            found = state.bindings(*self.company, {room: rooms[0]})
            present = sorted({binding[who] for binding in found})
            sentences.append(
                f"with it is {' and '.join(present)}" if present else "nobody is there"
            )
        task = fill_in(want.rule.do, want.binding)
        plain = [in_plain_words(sentence, state) for sentence in (*sentences, task)]
        return _Situation(want, _as_sentences(plain))


def _as_sentences(texts: Iterable[str]) -> str:
    return ". ".join(text[:1].upper() + text[1:] for text in texts)


def _with_types(text: str, rule: Rule) -> str:
    """Replace each of a rule's variables with its type, as in 'turn off the fixture'."""
    return fill_in(text, {name: f"the {type_}" for name, type_ in rule.variables.items()})


def _scope_of(rule: Rule, changeable: frozenset[str]) -> Formula:
    """Return the part of a rule's condition that says what sort of things it is about."""

    def is_about_traits(part: Formula) -> bool:
        parts = list(leaves(part))
        return bool(parts) and all(
            isinstance(leaf, Literal)
            and len(leaf.fact.arguments) == 1
            and leaf.fact.name not in changeable
            for leaf in parts
        )

    return And(tuple(filter(is_about_traits, conjuncts(rule.condition))))


def _finding(want: Want, answer: SentenceAnswer, gains: dict[str, float]) -> Appraisal:
    objects = tuple(want.binding[variable] for variable in want.rule.variables)
    says = f"it is worth it to {fill_in(want.rule.do, want.binding)}"
    if is_from_person(answer.answer):
        source = PERSON
    else:
        source = MODEL
        says += f" ({answer.answer:.2f})"
    subject = objects[0] if objects else ""
    return Appraisal(subject, (), says, source, want.rule.name, objects, gains)


def _softmax(scores: tuple[float, ...]) -> list[float]:
    weights = [math.exp(score - max(scores)) for score in scores]
    return [weight / sum(weights) for weight in weights]
