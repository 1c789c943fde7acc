"""The core of the value_reasoner node: its services, and the steps that every decision takes."""

import asyncio
import itertools
import math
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
    with_appraisals,
    with_findings,
)
from ros_value_planner.messages.given_scenes import NO_BELIEF, GivenScenes, is_empty
from ros_value_planner.messages.memory import with_guessed_places
from ros_value_planner.messages.plans import Verdict
from ros_value_planner.messages.robot import Limit
from ros_value_planner.planning.avoidance import forbid_steps
from ros_value_planner.planning.robot_limits import apply_limits
from ros_value_planner.planning.search_cache import SearchCache
from ros_value_planner.reasoner.agenda.generator import describe_uses
from ros_value_planner.reasoner.appraisal.appraiser import AppraisalSource
from ros_value_planner.reasoner.appraisal.background import BackgroundAppraisal
from ros_value_planner.reasoner.deliberation import Conclusion, Deliberation, Method, with_plan
from ros_value_planner.reasoner.household import Household
from ros_value_planner.reasoner.lookahead.lookahead import (
    NO_TIME_LEFT,
    Lookahead,
    LookaheadSettings,
)
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.reasoner.monitor_advice import Judge
from ros_value_planner.reasoner.requests.services import RequestServices
from ros_value_planner.reasoner.saved_persona import SavedPersona
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import (
    covers,
    settle_conditions,
    subgoal_for_breach,
    with_conditions,
)
from ros_value_planner.world.values.house_rules import (
    NOTICE_SECONDS,
    Ban,
    HouseRules,
    bans_of,
    breaches,
)
from ros_value_planner.world.values.persona import Persona, reweighted
from ros_value_planner.world.values.rules import Values, Welcomer, welcome_all

_SIMULATED_LATENCY = 0.05
# A smaller gain or averted loss is left out of a decision's reason.
_SMALLEST_SHOWN = 0.05


@dataclass
class Reasoner:
    """Decides what the robot does next.

    A decision depends only on the situation that is sent. Between decisions it keeps only caches.
    """

    knowledge: Knowledge
    values: Values
    persona: Persona
    house_rules: HouseRules
    safety_rules: SafetyRules
    method_name: str
    method: Method
    model_client: ModelClient
    prompts: Prompts
    appraiser: AppraisalSource
    lookahead_settings: LookaheadSettings
    requests: RequestServices
    grounder_timeout: float
    shows_consequences: bool = True
    saved_persona: SavedPersona | None = None
    _search_cache: SearchCache | None = None
    # The robot's limits for which the search cache was built.
    _limits: tuple[Limit, ...] = ()
    # The thread of a cancelled decision keeps running, and it uses the same search cache.
    _thinking: threading.Lock = field(default_factory=threading.Lock)
    _serial: "itertools.count[int]" = field(default_factory=lambda: itertools.count(1))

    async def run(self, bus: Bus) -> None:
        """Offer the node's services and actions until it is cancelled."""
        one_at_a_time = asyncio.Lock()
        self.model_client.is_loading = self.model_client.model is not None
        background = BackgroundAppraisal(
            bus, self.requests.interpreter.appraiser, self.model_client
        )

        scenes = GivenScenes(bus, self.knowledge.domain, NewObjectDefaults.of(self.knowledge))

        async def completed(situation: Situation) -> Situation:
            """Fill in what a client has left out. With no belief, the scene stays empty."""
            scene = await scenes.completed(situation.scene) or situation.scene
            if is_empty(situation.scene) and not situation.time_of_day:
                situation = replace(situation, time_of_day=scenes.time_of_day())
            return replace(situation, scene=scene, seconds_left=situation.seconds_left or math.inf)

        async def deliberate(
            goal: DeliberateGoal, feedback: Callable[[DeliberateFeedback], None]
        ) -> DecisionResult:
            situation = await completed(goal.situation)
            async with one_at_a_time:
                return await self.decide(
                    bus, situation, None, lambda role: feedback(DeliberateFeedback(role))
                )

        async def adjust(request: AdjustRequest) -> DecisionResult:
            request = replace(request, situation=await completed(request.situation))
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
        self.requests.serve(
            bus, self.model_client, background, scenes, one_at_a_time, lambda: self.persona.weights
        )
        Judge(self.model_client, self.prompts).serve(bus)
        await background.run()

    def _announce_persona(self, bus: Bus) -> None:
        weights = ", ".join(f"{name} {w:.2f}" for name, w in self.persona.weights.items())
        bus.log_info(f"persona {self.persona.name}: {weights}")
        bus.publish(ports.PERSONA, self.persona)

    async def decide(
        self,
        bus: Bus,
        situation: Situation,
        failed: AdjustRequest | None,
        on_role: Callable[[str], None],
    ) -> DecisionResult:
        """Appraise the scene, let the method decide, and publish the decision."""

        async def think(work: Callable[[], Any]) -> Any:
            def locked_work() -> Any:
                with self._thinking:
                    return work()

            return await bus.compute(locked_work, latency=_SIMULATED_LATENCY)

        model = Consultation(self.model_client, bus)
        observed = situation.scene.state(self.knowledge.domain)
        appraisals = self.appraiser.appraise(situation.scene, observed)
        state = with_guessed_places(with_appraisals(observed, appraisals), situation.guesses)
        household = Household(self.knowledge, self.persona, state, situation)
        persona = household.persona
        values = with_findings(self.values, appraisals)
        deliberation = Deliberation(
            situation=situation,
            failed=failed,
            state=state,
            values=values,
            persona=persona,
            model=model,
            prompts=self.prompts,
            look_ahead=partial(
                think,
                partial(self.look_ahead, state, situation, persona, values, household.welcome),
            ),
            appraiser=self.appraiser,
            think=think,
            on_role=on_role,
            grounder_timeout=self.grounder_timeout,
            shows_consequences=self.shows_consequences,
        )
        try:
            conclusion = await _restore_house_rule(deliberation, self._bans(state, situation))
        except InputError as error:
            bus.report_fallback(f"a house rule cannot be read, so the robot waits: {error}")
            conclusion = Conclusion(None, f"a house rule cannot be read: {error}")
        if is_empty(situation.scene):
            conclusion = Conclusion(None, NO_BELIEF)
        if conclusion is None:
            conclusion = await self.method.decide(deliberation)
        chosen = conclusion.chosen
        decision = Decision(
            stamp=bus.now(),
            id=f"{situation.scene.revision}.{next(self._serial)}",
            role="adjuster" if failed else "generator",
            situation=situation,
            persona=persona.name,
            weights=persona.weights,
            pressures=deliberation.pressures,
            method=self.method_name,
            model=self.model_client.name,
            appraisals=appraisals,
            options=(*_chosen_first(conclusion), *deliberation.refused),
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
            experience=describe_uses(situation.recalled, deliberation.experience),
            considerations=household.considerations(chosen, conclusion.options),
        )
        if failed:
            decision = replace(
                decision, failed=failed.subgoal, failure=failed.failure, failed_action=failed.action
            )
        bus.publish(ports.DECISIONS, decision)
        return DecisionResult(decision)

    def _bans(self, state: State, situation: Situation) -> list[Ban]:
        """Return the house rules and restrictions that apply now, or soon will."""
        bans = self.house_rules.bans(state) + bans_of(situation.restrictions, state)
        return [ban for ban in bans if ban.applies(situation.time_of_day, NOTICE_SECONDS)]

    def look_ahead(
        self,
        state: State,
        situation: Situation,
        persona: Persona,
        values: Values | None = None,
        welcome: Welcomer = welcome_all,
    ) -> Lookahead:
        """Build the lookahead for one situation. This is slow, so call it off the event loop."""
        state = forbid_steps(apply_limits(state, situation.limits), situation.avoid)
        cache = self._search_cache
        if cache is None or not cache.suits(state) or situation.limits != self._limits:
            cache = self._search_cache = SearchCache(state, self.knowledge.vocabulary)
            self._limits = situation.limits
        bans = [*self._bans(state, situation), *self.safety_rules.bans]
        return Lookahead(
            cache,
            values or self.values,
            persona,
            state,
            situation,
            bans,
            self.lookahead_settings,
            welcome,
        )


async def _restore_house_rule(deliberation: Deliberation, bans: Sequence[Ban]) -> Conclusion | None:
    """Choose to restore a house rule that is broken or soon will be. This comes before any value.

    Return None if there is no such rule, or no plan for it.
    """
    situation = deliberation.situation
    for breach in breaches(bans, deliberation.state):
        remedy = subgoal_for_breach(breach)
        if any(covers(failed, remedy) for failed in situation.set_aside):
            continue
        subgoal = with_conditions(remedy, settle_conditions(deliberation.values))
        option = Option(subgoal, gains={}, weighted_gain=0.0, seconds=0.0)
        plan = await deliberation.ground(subgoal)
        if plan.verdict is Verdict.SOLVED:
            grounds = "no value outweighs a house rule"
            return Conclusion(with_plan(option, subgoal, plan), grounds, later=situation.course)
        if breach.ban.applies(situation.time_of_day):
            deliberation.report_fallback(f"cannot {subgoal.description}: {plan.detail}")
        deliberation.refused.append(replace(option, unreachable=True, objection=plan.detail))
    return None


def _chosen_first(conclusion: Conclusion) -> list[Option]:
    """Return the chosen option, and then the options that it does not include."""
    chosen = conclusion.chosen
    if chosen is None:
        return list(conclusion.options)
    others = (o for o in conclusion.options if not covers(chosen.subgoal, o.subgoal))
    return [chosen, *others]


def _reason(chosen: Option) -> str:
    """Say in one line what the chosen option is for, and what it gains."""
    ranked = sorted(chosen.gains.items(), key=lambda entry: -entry[1])
    parts = [f"{name} {gain:+.1f}" for name, gain in ranked if abs(gain) >= _SMALLEST_SHOWN]
    if not parts and not chosen.averted:
        return chosen.subgoal.purpose
    averted = sum(chosen.averted.values())
    if averted >= _SMALLEST_SHOWN:
        parts.append(f"a loss of {averted:.1f} averted")
    gains = ", ".join(parts) or "a small gain"
    worth = f"in {chosen.seconds:.0f} s, worth {chosen.rate:.2f} a minute"
    return f"{chosen.subgoal.purpose}: {gains} {worth}"


def _reason_to_wait(conclusion: Conclusion) -> str:
    if any(option.objection == NO_TIME_LEFT for option in conclusion.options):
        return conclusion.grounds or "nothing worth doing fits in the time left"
    return conclusion.grounds or "nothing is worth doing"
