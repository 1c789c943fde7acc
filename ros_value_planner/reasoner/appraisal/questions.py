"""The yes-or-no questions of values.yaml. Each answer is kept, by the words of its question."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.decisions import Appraisal
from ros_value_planner.reasoner.appraisal.placer import Placer
from ros_value_planner.reasoner.appraisal.where import EMBEDDINGS, MODEL
from ros_value_planner.reasoner.model_client import Consultation, in_plain_words
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.homes.household import in_words
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.snippets import fill_in
from ros_value_planner.world.state import State
from ros_value_planner.world.values.rules import Question

# How often a question is put to a model whose replies cannot be used.
TRIES = 3
# Each trait is rare, so a middling likeness to the things that have it says much.
_LIKE_ENOUGH = 0.3
_SIMULATED_LATENCY = 0.1


@dataclass
class Questioner:
    knowledge: Knowledge
    questions: tuple[Question, ...]
    placer: Placer
    prompts: Prompts
    _answers: dict[str, bool] = field(default_factory=dict)
    _tries: Counter[str] = field(default_factory=Counter)

    async def ask(
        self, state: State, unfamiliar: list[str], model: Consultation
    ) -> list[tuple[Question, Appraisal]]:
        """Each yes."""
        found = []
        for question in self.questions:
            source = EMBEDDINGS if self._is_learnt(question) else MODEL
            for binding in state.bindings(question.variables, question.condition):
                fact = question.then.bind(binding)
                subject = fact.arguments[0]
                if fact in state.facts or (question.only_unfamiliar and subject not in unfamiliar):
                    continue
                text = in_plain_words(fill_in(question.ask, binding), state)
                if text not in self._answers and source == EMBEDDINGS:
                    work = partial(self._is_like, state.universe.objects[subject].kind, question)
                    self._answers[text] = await model.bus.compute(work, latency=_SIMULATED_LATENCY)
                elif text not in self._answers:
                    await self._put(text, model)
                if self._answers.get(text):
                    says = fill_in(question.says, binding)
                    found.append((question, Appraisal(subject, (Literal(fact),), says, source)))
        return found

    async def _put(self, text: str, model: Consultation) -> None:
        prompt = self.prompts.fill("appraisal", question=text)
        index = await model.choose("appraisal", prompt, ("Yes", "No"), "")
        self._tries[text] += not (model.is_down or model.is_late)
        if index is not None or self._tries[text] >= TRIES:
            self._answers[text] = index == 0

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
