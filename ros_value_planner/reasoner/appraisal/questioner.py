"""Asking the model the yes-or-no questions in the `questions` section of values.yaml."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.decisions import Appraisal
from ros_value_planner.reasoner.appraisal.kinds import is_unfamiliar
from ros_value_planner.reasoner.appraisal.sources import MODEL
from ros_value_planner.reasoner.model_client import Consultation, in_plain_words
from ros_value_planner.world.facts import Binding, Literal
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.snippets import fill_in
from ros_value_planner.world.state import State
from ros_value_planner.world.values.rules import Question

# A model whose replies cannot be used is asked the same question this many times.
_MAX_TRIES = 3


@dataclass
class Questioner:
    """Caches each answer by the text of its question."""

    knowledge: Knowledge
    questions: tuple[Question, ...]
    prompts: Prompts
    # A guess never gives one of these traits, because that would lift a safety rule.
    lifting: frozenset[str]
    _answers: dict[str, bool] = field(default_factory=dict)
    _tries: Counter[str] = field(default_factory=Counter)

    def appraisals(self, state: State) -> Iterator[tuple[Question, Appraisal]]:
        """Yield an appraisal for each question and object where the answer is yes."""
        for question, binding, text in self._applicable(state):
            if self._answers.get(text):
                fact = question.then.bind(binding)
                says = fill_in(question.says, binding)
                yield question, Appraisal(fact.arguments[0], (Literal(fact),), says, MODEL)

    async def learn(self, state: State, model: Consultation, skipped: Container[str]) -> bool:
        """Ask one more question, but none about a `skipped` trait. Return False if none is open."""
        texts = (
            text
            for question, _, text in self._applicable(state)
            if text not in self._answers and question.then.name not in skipped
        )
        text = next(texts, None)
        if text is None or model.model_client.model is None:
            return False
        prompt = self.prompts.fill("appraisal", question=text)
        index = await model.choose("appraisal", prompt, ("Yes", "No"), "")
        if not model.is_down:
            self._tries[text] += 1
        if index is not None or self._tries[text] >= _MAX_TRIES:
            self._answers[text] = index == 0
        return True

    def _applicable(self, state: State) -> Iterator[tuple[Question, Binding, str]]:
        for question in self.questions:
            if question.then.name in self.lifting:
                continue
            for binding in state.bindings(question.variables, question.condition):
                fact = question.then.bind(binding)
                is_familiar = not is_unfamiliar(fact.arguments[0], state, self.knowledge)
                if fact not in state.facts and not (question.only_unfamiliar and is_familiar):
                    yield question, binding, in_plain_words(fill_in(question.ask, binding), state)
