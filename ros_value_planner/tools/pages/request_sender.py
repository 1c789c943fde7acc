"""Sends the requests that are typed on the live page.

Each is an action goal, which continues after the browser that sent it has closed.
"""

import asyncio
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, PeerError
from ros_value_planner.messages.requests import Phase, RequestReport, RequestStatus
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.requests.request_file import MAX_CHARACTERS

# This is more than the monitor keeps open, so the monitor usually refuses a request first.
MAX_GOALS = 32
_ACCEPT_SECONDS = 10.0
_STOPPING_SECONDS = 1.0
_Words = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_CHARACTERS)
]
_Name = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$", max_length=200)]


class PageRequest(BaseModel):
    """The JSON body that the page posts to make a request."""

    model_config = ConfigDict(extra="forbid")

    text: _Words
    speaker: _Name = ""
    choices: tuple[_Name, ...] = Field((), max_length=50)
    accepts: tuple[_Words, ...] = Field((), max_length=50)

    @field_validator("text")
    @classmethod
    def _reject_null_character(cls, text: str) -> str:
        if "\0" in text:
            raise ValueError("it has a null character")
        return text


class RequestSender:
    """Sends requests to the monitor, and keeps their goals open."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._goals: set[asyncio.Task[RequestReport]] = set()
        # The text of each request that was sent, until the monitor gives it an id.
        self._awaiting_status: dict[asyncio.Future[RequestStatus], str] = {}

    @property
    def is_full(self) -> bool:
        return len(self._goals) >= MAX_GOALS

    async def send(self, request: PageRequest) -> RequestStatus:
        """Send the request, and return its first status.

        If the monitor does not accept it in time, cancel it and raise PeerError.
        """
        goal = RequestGoal(
            request.text, choices=request.choices, accepts=request.accepts, speaker=request.speaker
        )
        first_status: asyncio.Future[RequestStatus] = asyncio.get_running_loop().create_future()
        self._awaiting_status[first_status] = request.text
        task = asyncio.create_task(self._bus.call(ports.REQUEST, goal))
        self._goals.add(task)
        task.add_done_callback(self._on_end)
        either: list[asyncio.Future[RequestStatus] | asyncio.Task[RequestReport]] = [
            first_status,
            task,
        ]
        try:
            await asyncio.wait(either, timeout=_ACCEPT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        finally:
            del self._awaiting_status[first_status]
        if first_status.done():
            return first_status.result()
        if task.done() and not task.cancelled():
            return task.result().status
        task.cancel()
        raise PeerError(f"the request was not taken within {_ACCEPT_SECONDS:g} s")

    def on_status(self, status: RequestStatus) -> None:
        """Match the first status of a request, by its text, to the `send` that waits for it."""
        if status.phase is Phase.READING and not status.is_firing:
            for first_status, text in self._awaiting_status.items():
                if text == status.request.text and not first_status.done():
                    first_status.set_result(status)
                    break

    async def close(self) -> None:
        """Cancel the open requests, as Ctrl-C does in `ask`. The page can no longer cancel them."""
        if goals := set(self._goals):
            self._bus.log_info(
                f"the page has stopped, so it cancels its open requests: {len(goals)}"
            )
            for goal in goals:
                goal.cancel()
            await asyncio.wait(goals, timeout=_STOPPING_SECONDS)
            await self._bus.stopped(ports.REQUEST, _STOPPING_SECONDS)

    def _on_end(self, goal: asyncio.Task[RequestReport]) -> None:
        self._goals.discard(goal)
        if not goal.cancelled() and (error := goal.exception()):
            self._bus.log_info(f"the page can no longer follow a request: {error}")
