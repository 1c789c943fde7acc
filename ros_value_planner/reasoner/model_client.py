"""Asking the language model with a deadline, checking its answers, and recording every call."""

import asyncio
import math
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.language.interface import (
    NO_MODEL,
    InvalidReplyError,
    LabelTask,
    LanguageModel,
    ModelError,
    Schema,
)
from ros_value_planner.messages.bus import Bus, until
from ros_value_planner.messages.common import STILL_LOADING, ModelCall
from ros_value_planner.world.state import State

T = TypeVar("T")

_SIMULATED_LATENCY = 1.0
_MAX_REPLY_CHARACTERS = 4000
# Nothing waits for loading or for background work, so they may take this many times the timeout.
_BACKGROUND_PATIENCE = 10
# A question that cannot do without the model waits this long for it to load.
_LOADING_WAIT_SECONDS = 120.0


def in_plain_words(text: str, state: State) -> str:
    """Turn 'turn off stove_1' into 'turn off the stove', which small models understand better."""
    objects = state.universe.objects

    def by_kind(match: re.Match[str]) -> str:
        entry = objects.get(match[0])
        return f"the {entry.kind.replace('_', ' ')}" if entry else match[0]

    return re.sub(r"[\w-]+", by_kind, text)


@dataclass
class ModelClient:
    """The language model, if there is one, and the seconds that it has for each question."""

    model: LanguageModel | None
    timeout: float
    # While the model loads, questions are not asked.
    is_loading: bool = False
    # Questions take turns in the order of their arrival.
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    _busy: threading.Lock = field(default_factory=threading.Lock)

    @property
    def name(self) -> str:
        return self.model.name if self.model else NO_MODEL

    async def load(self, bus: Bus) -> None:
        """Get the model ready. Raise InputError if its files are not those of a usable model."""
        assert self.model is not None
        warm_up = partial(self.model.warm_up, _BACKGROUND_PATIENCE * self.timeout)
        try:
            runtime = await bus.compute(warm_up, latency=0)
            bus.log_info(f"the model {self.name} is ready: {runtime}")
        except ModelError as error:
            bus.report_fallback(f"the model is not ready: {error}")
        finally:
            self.is_loading = False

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
    is_background: bool = False
    on_first_call: Callable[[], None] | None = None

    async def wait_until_loaded(self) -> None:
        """Wait for the model to load, and report it if that takes too long."""
        if not await until(lambda: not self.model_client.is_loading, _LOADING_WAIT_SECONDS):
            fault = f"the model has not loaded within {_LOADING_WAIT_SECONDS:g} s"
            self.calls.append(ModelCall("loading", "", fault=fault))
            self.bus.report_fallback(fault)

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

    async def label(
        self, role: str, task: LabelTask, texts: Sequence[str]
    ) -> tuple[tuple[float, ...], ...] | None:
        """Return, for each text, the log-probability of each of the task's labels."""
        model = self.model_client.model
        call = ModelCall(role, task.instructions)
        if model is None:
            return None

        def work() -> tuple[tuple[tuple[float, ...], ...], ModelCall]:
            rows, tokens = model.label(task, texts)
            is_whole = [len(row) for row in rows] == [len(task.labels)] * len(texts)
            if not (is_whole and all(math.isfinite(score) for row in rows for score in row)):
                cause = "the model did not give one finite score for each label"
                raise InvalidReplyError(cause, "", tokens)
            best = (task.labels[row.index(max(row))] for row in rows)
            reply = "; ".join(f"{text}: {label}" for text, label in zip(texts, best, strict=True))
            return rows, replace(call, reply=_for_message(reply), tokens=tokens)

        return await self.attempt(call, work)

    async def attempt(self, call: ModelCall, work: Callable[[], tuple[T, ModelCall]]) -> T | None:
        """Run `work` off the event loop, and record the call. Any failure is a fallback.

        `work` returns its result, and `call` with the answer filled in.
        """
        model_client = self.model_client
        if self.is_down:
            return None
        if model_client.is_loading:
            self.calls.append(replace(call, fault=STILL_LOADING))
            return None
        if self.on_first_call and not self.calls:
            self.on_first_call()
        result = None
        timeout = model_client.timeout * (_BACKGROUND_PATIENCE if self.is_background else 1)
        latency = 0 if self.is_background else _SIMULATED_LATENCY
        clock = asyncio.get_running_loop().time
        began = clock()
        try:
            async with asyncio.timeout(timeout), model_client.turn:
                result, call = await self.bus.compute(
                    lambda: model_client.run_exclusively(work), latency=latency
                )
        except TimeoutError:
            call = replace(call, fault=f"the model did not answer within {timeout:g} s")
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
        if call.fault not in ("", STILL_LOADING):
            self.bus.report_fallback(f"the {call.role} did without the model: {call.fault}")
        return result

    @property
    def has_failed(self) -> bool:
        """Whether any call has had no usable answer."""
        return any(call.fault for call in self.calls)

    @property
    def is_down(self) -> bool:
        """Whether a call has failed or timed out. If so, this decision asks nothing more."""
        return any(c.fault not in ("", STILL_LOADING) and not c.invalid for c in self.calls)


def _for_message(text: str) -> str:
    """Shorten text for a message, and replace the characters that a ROS string cannot hold."""
    return text[:_MAX_REPLY_CHARACTERS].replace("\0", " ").encode(errors="replace").decode()
