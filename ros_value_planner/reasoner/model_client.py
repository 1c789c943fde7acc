"""Asking the language model with a deadline, checking its answers, and recording every call."""

import asyncio
import contextlib
import math
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.language.interface import (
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
_MAX_REPLY_CHARACTERS = 4000


def in_plain_words(text: str, state: State) -> str:
    """Turn 'turn off stove_1' into 'turn off the stove', which small models understand better."""
    objects = state.universe.objects

    def by_kind(match: re.Match[str]) -> str:
        entry = objects.get(match[0])
        return f"the {entry.kind.replace('_', ' ')}" if entry else match[0]

    return re.sub(r"[\w-]+", by_kind, text)


@dataclass(frozen=True)
class ModelClient:
    """The language model, if there is one, and the seconds that it has for each question."""

    model: LanguageModel | None
    timeout: float
    _busy: threading.Lock = field(default_factory=threading.Lock)

    @property
    def name(self) -> str:
        return self.model.name if self.model else NO_MODEL

    def run_exclusively(self, work: Callable[[], T]) -> T:
        """Run work that uses the model. Raise ModelError if earlier work is still running.

        A call that has missed its deadline cannot be stopped, and more must not queue behind it.
        """
        if not self._busy.acquire(blocking=False):
            raise ModelError("the model is still busy with an earlier question")
        try:
            return work()
        finally:
            self._busy.release()


@dataclass
class Consultation:
    """The questions of one decision. Each method returns None if it gets no usable answer."""

    model_client: ModelClient
    bus: Bus
    calls: list[ModelCall] = field(default_factory=list)
    # No question is started after this time.
    _deadline: float = math.inf

    @contextlib.contextmanager
    def shared_deadline(self) -> Iterator[None]:
        """Give all questions in this block one deadline. The rest can wait for a later decision."""
        self._deadline = asyncio.get_running_loop().time() + self.model_client.timeout
        try:
            yield
        finally:
            self._deadline = math.inf

    @property
    def is_late(self) -> bool:
        """Whether the shared deadline has passed."""
        return asyncio.get_running_loop().time() > self._deadline

    async def choose(
        self, role: str, prompt: str, options: Sequence[str], opening: str = "I will"
    ) -> int | None:
        """Return the index of the option that the model prefers as the words after `opening`."""
        model = self.model_client.model
        call = ModelCall(role, prompt, tuple(options))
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
        """Return the model's reply as parsed JSON that fits the schema."""
        model = self.model_client.model
        call = ModelCall(role, prompt)
        if model is None:
            return None

        def work() -> tuple[Any, ModelCall]:
            writing = model.write(prompt, schema, max_tokens)
            answered = replace(call, reply=_for_message(writing.text), tokens=writing.tokens)
            return writing.checked(schema), answered

        return await self.attempt(call, work)

    async def attempt(self, call: ModelCall, work: Callable[[], tuple[T, ModelCall]]) -> T | None:
        """Run `work` off the event loop, and record the call. Any failure is a fallback.

        `work` returns its result, and `call` with the answer filled in.
        """
        if self.is_down or self.is_late:
            return None
        result = None
        model_client = self.model_client
        clock = asyncio.get_running_loop().time
        began = clock()
        try:
            async with asyncio.timeout(model_client.timeout):
                result, call = await self.bus.compute(
                    lambda: model_client.run_exclusively(work), latency=_SIMULATED_LATENCY
                )
        except TimeoutError:
            call = replace(
                call, fault=f"the model did not answer within {model_client.timeout:g} s"
            )
        except InvalidReplyError as error:
            reply = _for_message(error.reply)
            call = replace(call, reply=reply, tokens=error.tokens, invalid=True, fault=str(error))
        except (ModelError, ValuePlannerError) as error:
            call = replace(call, fault=_for_message(str(error)))
        except Exception as error:  # whatever fails in the model, the rules can still decide
            call = replace(
                call, fault=_for_message(f"the model failed: {type(error).__name__}: {error}")
            )
        self.calls.append(replace(call, seconds=clock() - began))
        if call.fault:
            self.bus.report_fallback(f"the {call.role} did without the model: {call.fault}")
        return result

    @property
    def is_down(self) -> bool:
        """Whether a call has failed or timed out. If so, this decision asks nothing more."""
        return any(call.fault and not call.invalid for call in self.calls)


def _for_message(text: str) -> str:
    """Shorten text for a message, and replace the characters that a ROS string cannot hold."""
    return text[:_MAX_REPLY_CHARACTERS].replace("\0", " ").encode(errors="replace").decode()
