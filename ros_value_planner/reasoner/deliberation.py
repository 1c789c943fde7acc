"""One decision in the making: what every method is given, and what it leaves on the record."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, ask_patiently
from ros_value_planner.messages.decisions import AdjustRequest, Agenda, Critique, Option, Situation
from ros_value_planner.messages.memory import Recalled
from ros_value_planner.messages.plans import GroundRequest, GroundResponse, PlannerCall, Verdict
from ros_value_planner.reasoner.lookahead.outlook import Outlook
from ros_value_planner.reasoner.model_client import Consultation, in_plain_words
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.persona import Persona
from ros_value_planner.world.values.rules import Values


@dataclass
class Deliberation:
    situation: Situation
    failed: AdjustRequest | None
    # The scene, with the appraisals taken as true.
    state: State
    values: Values
    persona: Persona
    model: Consultation
    prompts: Prompts
    look_ahead: Callable[[], Awaitable[Outlook]]
    # Runs slow work on an outlook without blocking the node.
    think: Callable[[Callable[[], Any]], Awaitable[Any]]
    on_role: Callable[[str], None]
    grounder_timeout: float
    shows_consequences: bool
    # What was made of each recalled scene.
    experience: dict[Recalled, list[str]] = field(default_factory=dict)
    critique: list[Critique] = field(default_factory=list)
    critic_rounds: int = 0
    proposals: int = 0
    rejections: list[str] = field(default_factory=list)
    # Options that were weighed outside any outlook, and found wanting.
    refused: list[Option] = field(default_factory=list)
    planner_calls: list[PlannerCall] = field(default_factory=list)

    @property
    def pressures(self) -> dict[str, float]:
        return {str(name): level for name, level in self.values.pressures(self.state)}

    @property
    def persona_text(self) -> str:
        weights = self.persona.weights
        first = self.values.dimensions[max(weights, key=weights.__getitem__)]
        return self.persona.description or f"You care most about {first}."

    def spoken(self, text: str) -> str:
        return in_plain_words(text, self.state)

    def prompt(self, name: str, **fields: str) -> str:
        spoken = {key: self.spoken(text) for key, text in fields.items()}
        return self.prompts.fill(name, persona=self.persona_text, **spoken)

    def answer(self, point: str, answer: str) -> None:
        self.critique.append(Critique(point, answer))

    def note(self, recalled: Recalled, use: str) -> None:
        if use not in (uses := self.experience.setdefault(recalled, [])):
            uses.append(use)

    async def ground(self, subgoal: Subgoal) -> GroundResponse:
        situation, bus = self.situation, self.model.bus
        scene = situation.scene.showing(self.state)
        bounds = situation.time_of_day, situation.avoid, situation.limits, situation.restrictions
        request = GroundRequest(scene, subgoal.goal, subgoal.condition, *bounds)
        clock = asyncio.get_running_loop().time
        began = clock()
        try:
            answer = await ask_patiently(bus, ports.GROUND, request, self.grounder_timeout)
        except PeerError as error:
            bus.report_fallback(f"could not plan to {subgoal.description}: {error}")
            answer = GroundResponse(Verdict.PLANNER_FAILED, detail=str(error))
        self.planner_calls.append(PlannerCall.of(request, answer, bus.now(), clock() - began))
        return answer


@dataclass(frozen=True)
class Conclusion:
    """`chosen` is done next, and `later` after it."""

    chosen: Option | None
    grounds: str
    later: tuple[Subgoal, ...] = ()
    options: tuple[Option, ...] = ()
    candidates: tuple[Agenda, ...] = ()


class Method(Protocol):
    async def decide(self, deliberation: Deliberation) -> Conclusion: ...
