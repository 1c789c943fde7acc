"""Putting questions to the language model, and trusting none of its answers."""

import asyncio
import math
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from string import Template

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import read_text
from ros_value_planner.language.port import LanguageModel, Ranking
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.records import ModelCall, Option
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.state import State

_SIMULATED_LATENCY = 1.0
_OPENING = "I will"
_PLACEHOLDERS = ("persona", "situation", "proposal")


class Role(StrEnum):
    GENERATOR = auto()
    CRITIC = auto()
    ADJUSTER = auto()


def load_prompts(knowledge: Knowledge) -> dict[Role, Template]:
    prompts = {}
    for role in Role:
        path = knowledge.path(f"prompts/{role}.txt")
        prompts[role] = Template("\n".join(read_text(path).strip().splitlines()))
        for name in prompts[role].get_identifiers():
            if name not in _PLACEHOLDERS:
                raise InputError(Place(str(path)), unknown("placeholder", name, _PLACEHOLDERS))
    return prompts


def in_plain_words(text: str, state: State) -> str:
    """'turn off stove_1' as 'turn off the stove': small models make little of identifiers."""
    objects = state.universe.objects

    def spoken(match: re.Match[str]) -> str:
        entry = objects.get(match[0])
        return f"the {entry.kind.replace('_', ' ')}" if entry else match[0]

    return re.sub(r"[\w-]+", spoken, text)


@dataclass(frozen=True)
class Advisor:
    model: LanguageModel
    prompts: dict[Role, Template]
    timeout: float
    _busy: threading.Lock = field(default_factory=threading.Lock)

    async def consult(
        self, bus: Bus, role: Role, state: State, options: Sequence[Option], **fields: str
    ) -> ModelCall:
        """Have the model score `options`. After any fault, the call has no scores."""
        spoken = {key: in_plain_words(text, state) for key, text in fields.items()}
        prompt = self.prompts[role].safe_substitute(spoken | {"persona": fields["persona"]})
        phrases = tuple(in_plain_words(option.subgoal.description, state) for option in options)
        call = await self._ask(bus, ModelCall(role, prompt, phrases))
        if call.fault:
            bus.report_fallback(f"the {role} used the rules alone: {call.fault}")
        return call

    async def _ask(self, bus: Bus, call: ModelCall) -> ModelCall:
        try:
            async with asyncio.timeout(self.timeout):
                scores, tokens = await bus.compute(
                    lambda: self._choose(call), latency=_SIMULATED_LATENCY
                )
        except TimeoutError:
            return replace(call, fault=f"the model did not answer within {self.timeout:g} s")
        except Exception as error:  # whatever breaks in the model, the robot goes on by its rules
            return replace(call, fault=f"the model failed: {type(error).__name__}: {error}")
        if len(scores) != len(call.options) or not all(map(math.isfinite, scores)):
            fault = "the model did not give one finite score for each option"
            return replace(call, tokens=tokens, invalid=True, fault=fault)
        return replace(call, scores=tuple(scores), tokens=tokens)

    def _choose(self, call: ModelCall) -> Ranking:
        # A call that missed its deadline cannot be stopped; do not queue more behind it.
        if not self._busy.acquire(blocking=False):
            raise RuntimeError("still busy with an earlier question")
        try:
            return self.model.choose(call.prompt, _OPENING, call.options)
        finally:
            self._busy.release()
