"""Answering the yes-or-no questions of values.yaml, such as whether a thing could burn."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.decisions import Appraisal
from ros_value_planner.reasoner.appraisal.placer import EMBEDDINGS, MODEL, Placer
from ros_value_planner.reasoner.model_client import Consultation, in_plain_words
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.homes.placement_examples import normalize_label
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.snippets import fill_in
from ros_value_planner.world.state import State
from ros_value_planner.world.values.rules import Question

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
