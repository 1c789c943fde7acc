"""The value_reasoner node's core."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ros_value_planner.language.port import NO_MODEL
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, forever
from ros_value_planner.messages.records import (
    AdjustRequest,
    Decided,
    Decision,
    DeliberateFeedback,
    DeliberateGoal,
    ModelCall,
    Option,
    Situation,
)
from ros_value_planner.reasoning.advisor import Advisor, Role
from ros_value_planner.reasoning.critic import Critic
from ros_value_planner.reasoning.deliberation import Deliberation
from ros_value_planner.reasoning.options import NO_TIME_LEFT, Appraiser, covers
from ros_value_planner.values.persona import Persona
from ros_value_planner.values.rules import Values
from ros_value_planner.world.pddl.domain import Domain

_SIMULATED_LATENCY = 0.1


@dataclass
class Reasoner:
    """It keeps nothing between decisions: each depends only on the situation that it is sent."""

    domain: Domain
    values: Values
    persona: Persona
    advisor: Advisor | None
    tolerance: float
    grounder_timeout: float
    _serial: "itertools.count[int]" = field(default_factory=lambda: itertools.count(1))

    async def run(self, bus: Bus) -> None:
        async def deliberate(
            goal: DeliberateGoal, feedback: Callable[[DeliberateFeedback], None]
        ) -> Decided:
            return await self._decide(
                bus, goal.situation, None, lambda stage: feedback(DeliberateFeedback(stage))
            )

        async def adjust(request: AdjustRequest) -> Decided:
            return await self._decide(bus, request.situation, request, lambda _: None)

        bus.prepare(ports.DECISIONS, ports.GROUND)
        bus.serve_action(ports.DELIBERATE, deliberate)
        bus.serve(ports.ADJUST, adjust)
        await forever()

    async def _decide(
        self,
        bus: Bus,
        situation: Situation,
        failed: AdjustRequest | None,
        on_stage: Callable[[str], None],
    ) -> Decided:
        appraiser = Appraiser(self.domain, self.values, self.persona, situation)
        options = await bus.compute(appraiser.estimate_all, latency=_SIMULATED_LATENCY)
        if failed:
            options = [option for option in options if _replaces(option, failed)]
        calls: list[ModelCall] = []

        async def pick(
            role: Role, offered: Sequence[Option], proposal: Option | None = None
        ) -> Option | None:
            if self.advisor is None or len(offered) < 2:
                return None
            purposes = " ".join(f"{option.subgoal.purpose}." for option in offered)
            tried = proposal or failed
            call = await self.advisor.consult(
                bus,
                role,
                appraiser.state,
                offered,
                persona=self.persona.description or self._describe_weights(),
                situation=f"{failed.failure}." if failed and not proposal else purposes,
                proposal=tried.subgoal.description if tried else "",
            )
            calls.append(call)
            return offered[call.scores.index(max(call.scores))] if call.scores else None

        critic = Critic(bus, appraiser, situation.scene, self.grounder_timeout)
        deliberation = Deliberation(options, pick, critic.review, on_stage, self.tolerance)
        role = Role.ADJUSTER if failed else Role.GENERATOR
        chosen = await deliberation.decide(role)
        decision = Decision(
            stamp=bus.now(),
            id=f"{situation.scene.revision}.{next(self._serial)}",
            role=role,
            situation=situation,
            persona=self.persona.name,
            weights=self.persona.weights,
            pressures={str(name): n for name, n in self.values.pressures(appraiser.state)},
            model=self.advisor.model.name if self.advisor else NO_MODEL,
            options=tuple(deliberation.weighed(chosen)),
            critique=tuple(deliberation.critique),
            model_calls=tuple(calls),
            agenda=(chosen.subgoal,) if chosen else (),
            reason=_reason(chosen, failed, options),
        )
        bus.publish(ports.DECISIONS, decision)
        return Decided(decision)

    def _describe_weights(self) -> str:
        weights = self.persona.weights
        return (
            f"You care most about {self.values.dimensions[max(weights, key=weights.__getitem__)]}."
        )


def _replaces(option: Option, failed: AdjustRequest) -> bool:
    """Another way to the same end: a second cup for a thirsty resident, say."""
    same_purpose = option.subgoal.purpose == failed.subgoal.purpose
    return same_purpose and not covers(failed.subgoal, option.subgoal)


def _reason(chosen: Option | None, failed: AdjustRequest | None, options: list[Option]) -> str:
    if chosen is None:
        if any(option.objection == NO_TIME_LEFT for option in options):
            return "nothing worth doing fits in the time left"
        return "no other way to the same end is worth it" if failed else "nothing is worth doing"
    ranked = sorted(chosen.gains.items(), key=lambda entry: -entry[1])
    gains = ", ".join(f"{name} {gain:+.1f}" for name, gain in ranked if abs(gain) >= 0.05)
    return (
        f"{chosen.subgoal.purpose}: {gains} in {chosen.seconds:.0f} s, "
        f"worth {chosen.rate:.2f} a minute"
    )
