"""Requests from the live page's box. Each is a goal that outlasts the browser that sent it."""

import asyncio
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, PeerError
from ros_value_planner.messages.requests import Phase, RequestReport, RequestStatus
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.requests.request_file import MAX_CHARACTERS

# More than the monitor keeps open, so that its refusal is the usual one.
MOST_GOALS = 32
_TAKING_SECONDS, _STOPPING_SECONDS = 10.0, 1.0
_Words = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_CHARACTERS)
]
_Name = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$", max_length=200)]


class Asked(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: _Words
    choices: tuple[_Name, ...] = Field((), max_length=50)
    accepts: tuple[_Words, ...] = Field((), max_length=50)

    @field_validator("text")
    @classmethod
    def _fits_a_message(cls, text: str) -> str:
        if "\0" in text:
            raise ValueError("it has a null character")
        return text


class Asking:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._goals: set[asyncio.Task[RequestReport]] = set()
        # The words of those that have been sent, until the monitor gives each an id.
        self._unheard: dict[asyncio.Future[RequestStatus], str] = {}

    @property
    def is_full(self) -> bool:
        return len(self._goals) >= MOST_GOALS

    async def send(self, asked: Asked) -> RequestStatus:
        """Its first status. A request that the monitor does not take in time is withdrawn."""
        goal = RequestGoal(asked.text, choices=asked.choices, accepts=asked.accepts)
        heard: asyncio.Future[RequestStatus] = asyncio.get_running_loop().create_future()
        self._unheard[heard] = asked.text
        task = asyncio.create_task(self._bus.call(ports.REQUEST, goal))
        self._goals.add(task)
        task.add_done_callback(self._on_end)
        either: list[asyncio.Future[RequestStatus] | asyncio.Task[RequestReport]] = [heard, task]
        try:
            await asyncio.wait(either, timeout=_TAKING_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        finally:
            del self._unheard[heard]
        if heard.done():
            return heard.result()
        if task.done() and not task.cancelled():
            return task.result().status
        task.cancel()
        raise PeerError(f"the request was not taken within {_TAKING_SECONDS:g} s")

    def hear(self, status: RequestStatus) -> None:
        if status.phase is Phase.READING:
            for heard, text in self._unheard.items():
                if text == status.request.text and not heard.done():
                    heard.set_result(status)
                    break

    async def close(self) -> None:
        """As with Ctrl-C in `ask`: whoever asked has lost the button that would cancel them."""
        if goals := set(self._goals):
            self._bus.inform(f"the page has stopped, so it cancels its open requests: {len(goals)}")
            for goal in goals:
                goal.cancel()
            await asyncio.wait(goals, timeout=_STOPPING_SECONDS)
            await self._bus.stopped(ports.REQUEST, _STOPPING_SECONDS)

    def _on_end(self, goal: asyncio.Task[RequestReport]) -> None:
        self._goals.discard(goal)
        if not goal.cancelled() and (error := goal.exception()):
            self._bus.inform(f"the page has lost touch with a request: {error}")
