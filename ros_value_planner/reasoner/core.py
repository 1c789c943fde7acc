"""The value_reasoner node's core."""

import asyncio
import itertools
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ros_value_planner.errors import InputError
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import TriggerResponse
from ros_value_planner.messages.decisions import (
    AdjustRequest,
    Decision,
    DecisionResult,
    DeliberateFeedback,
    DeliberateGoal,
    Option,
    PersonaChange,
    Situation,
    assuming,
)
from ros_value_planner.messages.memory import guessing
from ros_value_planner.messages.plans import Verdict
from ros_value_planner.messages.robot import Limit
from ros_value_planner.planning.avoidance import avoiding
from ros_value_planner.planning.robot_limits import within_limits
from ros_value_planner.planning.search_cache import SearchCache
from ros_value_planner.reasoner.agenda.experience import told
from ros_value_planner.reasoner.appraisal.appraiser import Appraising
from ros_value_planner.reasoner.deliberation import Conclusion, Deliberation, Method
from ros_value_planner.reasoner.feasibility import as_planned
from ros_value_planner.reasoner.lookahead.outlook import NO_TIME_LEFT, Foresight, Outlook
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.reasoner.monitor_advice import Judge
from ros_value_planner.reasoner.requests.services import RequestServices
from ros_value_planner.reasoner.saved_persona import SavedPersona
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import covers, requiring, settled, subgoal_to_end
from ros_value_planner.world.values.house_rules import (
    NOTICE_SECONDS,
    Ban,
    HouseRules,
    bans_of,
    breaches,
)
from ros_value_planner.world.values.persona import Persona, reweighted
from ros_value_planner.world.values.rules import Values

_SIMULATED_LATENCY = 0.05


@dataclass
class Reasoner:
    """A decision depends only on the situation that is sent. What is kept here is cache."""

    knowledge: Knowledge
    values: Values
    persona: Persona
    house_rules: HouseRules
    safety_rules: SafetyRules
    method_name: str
    method: Method
    advisor: ModelClient
    prompts: Prompts
    appraiser: Appraising
    foresight: Foresight
    requests: RequestServices
    grounder_timeout: float
    shows_consequences: bool = True
    saved_persona: SavedPersona | None = None
    _book: SearchCache | None = None
    _limits: tuple[Limit, ...] = ()
    # A cancelled decision's thread runs on, and shares the sketchbook.
    _thinking: threading.Lock = field(default_factory=threading.Lock)
    _serial: "itertools.count[int]" = field(default_factory=lambda: itertools.count(1))

    async def run(self, bus: Bus) -> None:
        one_at_a_time = asyncio.Lock()

        async def deliberate(
            goal: DeliberateGoal, feedback: Callable[[DeliberateFeedback], None]
        ) -> DecisionResult:
            async with one_at_a_time:
                return await self.decide(
                    bus, goal.situation, None, lambda role: feedback(DeliberateFeedback(role))
                )

        async def adjust(request: AdjustRequest) -> DecisionResult:
            async with one_at_a_time:
                return await self.decide(bus, request.situation, request, lambda _: None)

        async def set_persona(change: PersonaChange) -> TriggerResponse:
            try:
                self.persona = reweighted(self.persona, change.weights)
            except InputError as error:
                return TriggerResponse(False, error.cause)
            if self.saved_persona:
                self.saved_persona.save(self.persona, bus.report_fallback)
            self._announce_persona(bus)
            return TriggerResponse(True, "the new weights count from the next decision")

        if self.saved_persona:
            self.persona = self.saved_persona.restore(self.persona, bus.report_fallback)
        self._announce_persona(bus)
        bus.prepare(ports.DECISIONS, ports.GROUND)
        bus.serve(ports.SET_PERSONA, set_persona)
        bus.serve_action(ports.DELIBERATE, deliberate)
        bus.serve(ports.ADJUST, adjust)
        self.requests.serve(bus, self.advisor, one_at_a_time, lambda: self.persona.weights)
        await Judge(self.advisor, self.prompts).run(bus)

    def _announce_persona(self, bus: Bus) -> None:
        weights = ", ".join(f"{name} {w:.2f}" for name, w in self.persona.weights.items())
        bus.inform(f"persona {self.persona.name}: {weights}")
        bus.publish(ports.PERSONA, self.persona)

    async def decide(
        self,
        bus: Bus,
        situation: Situation,
        failed: AdjustRequest | None,
        on_role: Callable[[str], None],
    ) -> DecisionResult:
        async def think(work: Callable[[], Any]) -> Any:
            def alone() -> Any:
                with self._thinking:
                    return work()

            return await bus.compute(alone, latency=_SIMULATED_LATENCY)

        model, seen = Consultation(self.advisor, bus), situation.scene.state(self.knowledge.domain)
        persona = self.persona  # which may be set anew meanwhile
        with model.in_haste():
            appraisals = await self.appraiser.appraise(seen, model)
        state = guessing(assuming(seen, appraisals), situation.guesses)
        deliberation = Deliberation(
            situation,
            failed,
            state,
            self.values,
            persona,
            model,
            self.prompts,
            partial(think, partial(self.look_ahead, state, situation, persona)),
            think,
            on_role,
            self.grounder_timeout,
            self.shows_consequences,
        )
        try:
            mending = await _mending(deliberation, self._bans(state, situation))
        except InputError as error:
            bus.report_fallback(f"a house rule cannot be read, so the robot waits: {error}")
            mending = Conclusion(None, f"a house rule cannot be read: {error}")
        conclusion = mending or await self.method.decide(deliberation)
        chosen = conclusion.chosen
        others = (
            o for o in conclusion.options if not (chosen and covers(chosen.subgoal, o.subgoal))
        )
        decision = Decision(
            stamp=bus.now(),
            id=f"{situation.scene.revision}.{next(self._serial)}",
            role="adjuster" if failed else "generator",
            situation=situation,
            persona=persona.name,
            weights=persona.weights,
            pressures=deliberation.pressures,
            method=self.method_name,
            model=self.advisor.name,
            appraisals=appraisals,
            options=(*filter(None, [chosen]), *others, *deliberation.refused),
            candidates=conclusion.candidates,
            critique=tuple(deliberation.critique),
            critic_rounds=deliberation.critic_rounds,
            proposals=deliberation.proposals,
            rejections=tuple(deliberation.rejections),
            model_calls=tuple(model.calls),
            agenda=(chosen.subgoal, *conclusion.later) if chosen else (),
            reason=_reason(chosen) if chosen else _reason_to_wait(conclusion),
            grounds=conclusion.grounds,
            persona_description=persona.description,
            min_rate=persona.min_rate,
            planner_calls=tuple(deliberation.planner_calls),
            experience=told(situation.recalled, deliberation.experience),
        )
        if failed:
            decision = replace(
                decision, failed=failed.subgoal, failure=failed.failure, failed_action=failed.action
            )
        bus.publish(ports.DECISIONS, decision)
        return DecisionResult(decision)

    def _bans(self, state: State, situation: Situation) -> list[Ban]:
        bans = self.house_rules.bans(state) + bans_of(situation.restrictions, state)
        return [ban for ban in bans if ban.applies(situation.time_of_day, NOTICE_SECONDS)]

    def look_ahead(self, state: State, situation: Situation, persona: Persona) -> Outlook:
        state = avoiding(within_limits(state, situation.limits), situation.avoid)
        if self._book is None or not self._book.suits(state) or situation.limits != self._limits:
            self._book = SearchCache(state, self.knowledge.vocabulary)
            self._limits = situation.limits
        bans = [*self._bans(state, situation), *self.safety_rules.bans]
        return Outlook(self._book, self.values, persona, state, situation, bans, self.foresight)


async def _mending(deliberation: Deliberation, bans: Sequence[Ban]) -> Conclusion | None:
    """A house rule that is broken, or about to be, comes before any value."""
    situation = deliberation.situation
    for breach in breaches(bans, deliberation.state):
        remedy = subgoal_to_end(breach)
        if any(covers(failed, remedy) for failed in situation.set_aside):
            continue
        subgoal = requiring(remedy, settled(deliberation.values))
        option, plan = Option(subgoal, {}, 0.0, 0.0), await deliberation.ground(subgoal)
        if plan.verdict is Verdict.SOLVED:
            grounds = "no value outweighs a house rule"
            return Conclusion(as_planned(option, subgoal, plan), grounds, situation.course)
        if breach.ban.applies(situation.time_of_day):
            deliberation.model.bus.report_fallback(f"cannot {subgoal.description}: {plan.detail}")
        deliberation.refused.append(replace(option, unreachable=True, objection=plan.detail))
    return None


def _reason(chosen: Option) -> str:
    ranked = sorted(chosen.gains.items(), key=lambda entry: -entry[1])
    gains = ", ".join(f"{name} {gain:+.1f}" for name, gain in ranked if abs(gain) >= 0.05)
    if not (gains or chosen.averted):
        return chosen.subgoal.purpose
    averted = sum(chosen.averted.values())
    parts = filter(None, [gains, f"a loss of {averted:.1f} averted" if averted >= 0.05 else ""])
    worth = f"in {chosen.seconds:.0f} s, worth {chosen.rate:.2f} a minute"
    return f"{chosen.subgoal.purpose}: {', '.join(parts) or 'a small gain'} {worth}"


def _reason_to_wait(conclusion: Conclusion) -> str:
    if any(option.objection == NO_TIME_LEFT for option in conclusion.options):
        return conclusion.grounds or "nothing worth doing fits in the time left"
    return conclusion.grounds or "nothing is worth doing"
