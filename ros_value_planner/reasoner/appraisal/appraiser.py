"""Appraising what no rule names: the traits and places of things, and what is worth doing.

A decision reads the answers that there are, and never waits for more. `learn` gets new ones.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from ros_value_planner.messages.decisions import Appraisal, with_appraisals
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.appraisal.answers import AnswerStore
from ros_value_planner.reasoner.appraisal.danger import DangerJudge
from ros_value_planner.reasoner.appraisal.kinds import KindAppraiser
from ros_value_planner.reasoner.appraisal.places import PlaceAppraiser
from ros_value_planner.reasoner.appraisal.questioner import Questioner
from ros_value_planner.reasoner.appraisal.situations import SituationAppraiser
from ros_value_planner.reasoner.model_client import Consultation, in_plain_words
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.rules import is_finding


class AppraisalSource(Protocol):
    """Gives a decision its appraisals and objections. A replay takes them from a bag."""

    def appraise(self, scene: Scene, state: State) -> tuple[Appraisal, ...]:
        """Return the appraisals of a scene, whose state is given too."""

    async def objection_to(self, subgoal: Subgoal, state: State, model: Consultation) -> str:
        """Return why the robot must not choose this subgoal, or an empty text."""


@dataclass
class Appraiser:
    """Combines the appraisals. Each kind of them takes the earlier kinds as true."""

    store: AnswerStore
    kinds: KindAppraiser
    questioner: Questioner
    places: PlaceAppraiser
    situations: SituationAppraiser
    danger: DangerJudge

    def appraise(self, scene: Scene, state: State) -> tuple[Appraisal, ...]:
        traits, state = self._with_traits(scene, state)
        answered, required = self._answered(state)
        state = with_appraisals(state, answered)
        places = list(self.places.appraisals(state, self._has_known_traits(state), required))
        findings = self.situations.appraisals(with_appraisals(state, places))
        return *traits, *answered, *places, *findings

    async def objection_to(self, subgoal: Subgoal, state: State, model: Consultation) -> str:
        """Have the model judge a goal that it found itself, or that names an unfamiliar thing."""
        unfamiliar = {name for names in self.kinds.unfamiliar(state).values() for name in names}
        named = (name for literal in subgoal.goal for name in literal.fact.arguments)
        if unfamiliar.isdisjoint(named) and not is_finding(subgoal.rule):
            return ""
        return await self.danger.judge_goal(in_plain_words(subgoal.description, state), model)

    def open_kinds(self, state: State, model: Consultation) -> list[tuple[str, str]]:
        """Return the kinds, each with a type, that have yet to be asked about."""
        groups = self.kinds.unfamiliar(state)
        return [group for group in groups if self.kinds.open_claims(*group, model)]

    async def with_traits_of(
        self, names: Iterable[str], scene: Scene, state: State, model: Consultation
    ) -> State:
        """Ask now about these objects if they are unfamiliar. Return the state with all traits."""
        objects = state.universe.objects
        wanted = {(objects[name].kind, objects[name].type) for name in names if name in objects}
        for group in self.open_kinds(state, model):
            if group in wanted:
                await model.wait_until_loaded()
                await self.kinds.ask(*group, model)
        return self._with_traits(scene, state)[1]

    async def learn(self, scene: Scene, state: State, model: Consultation) -> bool:
        """Get a few more answers, the most urgent first. Return False if nothing was open."""
        if groups := self.open_kinds(state, model):
            await self.kinds.ask(*groups[0], model)
            return True
        _, state = self._with_traits(scene, state)
        # A model that cannot tell these traits would say yes to every question about them.
        skipped = self.kinds.section.traits if self.kinds.estimator.cannot_tell else ()
        if await self.questioner.learn(state, model, skipped):
            return True
        answered, required = self._answered(state)
        state = with_appraisals(state, answered)
        is_known = self._has_known_traits(state)
        has_model = model.model_client.model is not None
        trusts_model = has_model and not self.kinds.estimator.cannot_tell
        if await self.places.learn(state, is_known, required, model, trusts_model=trusts_model):
            return True
        state = with_appraisals(state, list(self.places.appraisals(state, is_known, required)))
        return await self.situations.learn(state, model)

    async def learn_all(self, scene: Scene, state: State, model: Consultation) -> None:
        """Get every answer that the scene calls for, unless the model fails."""
        while not model.has_failed and await self.learn(scene, state, model):
            pass

    def _with_traits(self, scene: Scene, state: State) -> tuple[list[Appraisal], State]:
        if not self.kinds.unfamiliar(state):
            return [], state
        denied = frozenset(entry for origin in scene.origins for entry in origin.facts)
        traits = list(self.kinds.appraisals(state, denied))
        return traits, with_appraisals(state, traits)

    def _answered(self, state: State) -> tuple[list[Appraisal], dict[str, tuple[str, ...]]]:
        """Return the questions' appraisals, and the kinds of fixture that each item needs."""
        answered = list(self.questioner.appraisals(state))
        required = {entry.subject: q.belongs for q, entry in reversed(answered) if q.belongs}
        return [appraisal for _, appraisal in answered], required

    def _has_known_traits(self, state: State) -> Callable[[str], bool]:
        objects = state.universe.objects
        return lambda name: self.kinds.is_known(objects[name].kind, objects[name].type)
