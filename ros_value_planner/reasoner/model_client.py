"""Putting questions to the language model, and trusting none of its answers."""

import asyncio
import contextlib
import math
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.language.port import (
    NO_MODEL,
    InvalidReplyError,
    LanguageModel,
    ModelError,
    Schema,
)
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.world.state import State

T = TypeVar("T")

_SIMULATED_LATENCY = 1.0
_REPLY_KEPT = 4000


def in_plain_words(text: str, state: State) -> str:
    """'turn off stove_1' as 'turn off the stove': small models make little of identifiers."""
    objects = state.universe.objects

    def spoken(match: re.Match[str]) -> str:
        entry = objects.get(match[0])
        return f"the {entry.kind.replace('_', ' ')}" if entry else match[0]

    return re.sub(r"[\w-]+", spoken, text)


@dataclass(frozen=True)
class ModelClient:
    model: LanguageModel | None
    timeout: float
    _busy: threading.Lock = field(default_factory=threading.Lock)

    @property
    def name(self) -> str:
        return self.model.name if self.model else NO_MODEL

    def alone(self, work: Callable[[], T]) -> T:
        # A call that missed its deadline cannot be stopped; do not queue more behind it.
        if not self._busy.acquire(blocking=False):
            raise ModelError("the model is still busy with an earlier question")
        try:
            return work()
        finally:
            self._busy.release()


@dataclass
class Consultation:
    """The questions of one decision. Each method gives None when it has no usable answer."""

    advisor: ModelClient
    bus: Bus
    calls: list[ModelCall] = field(default_factory=list)
    _last_start: float = math.inf

    @contextlib.contextmanager
    def in_haste(self) -> Iterator[None]:
        """For questions that can wait for a later decision: all of them share one deadline."""
        self._last_start = asyncio.get_running_loop().time() + self.advisor.timeout
        try:
            yield
        finally:
            self._last_start = math.inf

    @property
    def is_late(self) -> bool:
        return asyncio.get_running_loop().time() > self._last_start

    async def choose(
        self, role: str, prompt: str, options: Sequence[str], opening: str = "I will"
    ) -> int | None:
        model, call = self.advisor.model, ModelCall(role, prompt, tuple(options))
        if model is None or not options:
            return None

        def work() -> tuple[int, ModelCall]:
            scores, tokens = model.choose(prompt, opening, options)
            if len(scores) != len(options) or not all(map(math.isfinite, scores)):
                cause = "the model did not give one finite score for each option"
                raise InvalidReplyError(cause, "", tokens)
            return scores.index(max(scores)), replace(call, scores=tuple(scores), tokens=tokens)

        return await self.attempt(call, work)

    async def write(self, role: str, prompt: str, schema: Schema, max_tokens: int) -> Any:
        model, call = self.advisor.model, ModelCall(role, prompt)
        if model is None:
            return None

        def work() -> tuple[Any, ModelCall]:
            writing = model.write(prompt, schema, max_tokens)
            answered = replace(call, reply=_kept(writing.text), tokens=writing.tokens)
            return writing.checked(schema), answered

        return await self.attempt(call, work)

    async def attempt(self, call: ModelCall, work: Callable[[], tuple[T, ModelCall]]) -> T | None:
        if self.is_down or self.is_late:
            return None
        result, advisor, clock = None, self.advisor, asyncio.get_running_loop().time
        began = clock()
        try:
            async with asyncio.timeout(advisor.timeout):
                result, call = await self.bus.compute(
                    lambda: advisor.alone(work), latency=_SIMULATED_LATENCY
                )
        except TimeoutError:
            call = replace(call, fault=f"the model did not answer within {advisor.timeout:g} s")
        except InvalidReplyError as error:
            reply, cause = _kept(error.reply), str(error)
            call = replace(call, reply=reply, tokens=error.tokens, invalid=True, fault=cause)
        except (ModelError, ValuePlannerError) as error:
            call = replace(call, fault=_kept(str(error)))
        except Exception as error:  # whatever breaks in the model, the robot goes on by its rules
            call = replace(call, fault=_kept(f"the model failed: {type(error).__name__}: {error}"))
        self.calls.append(replace(call, seconds=clock() - began))
        if call.fault:
            self.bus.report_fallback(f"the {call.role} did without the model: {call.fault}")
        return result

    @property
    def is_down(self) -> bool:
        """One missed deadline is enough for one decision."""
        return any(call.fault and not call.invalid for call in self.calls)


def _kept(text: str) -> str:
    """As much as a message should carry, and only what a ROS string can."""
    return text[:_REPLY_KEPT].replace("\0", " ").encode(errors="replace").decode()
