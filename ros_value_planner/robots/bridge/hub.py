"""The executor's side of PlanSys2's action hub."""

import asyncio
import contextlib
import math
import posixpath
from collections.abc import Callable, Mapping
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.plugins import SkillError
from ros_value_planner.robots.bridge.calls import HUB_TYPE
from ros_value_planner.world.facts import Fact

_REQUEST, _RESPONSE, _CONFIRM, _REJECT, _FEEDBACK, _FINISH, _CANCEL = range(1, 8)
_ASK_AGAIN_SECONDS, _OFFER_SECONDS = 1.0, 30
# A performer tells its state once a second.
_RUNNING, _SILENCE_SECONDS, _POLL_SECONDS = 2, 5.0, 0.25


class Hub:
    """A request has no id, so it is known by its action and arguments."""

    def __init__(self, bus: Bus, topic: str) -> None:
        self._publish = bus.outlet(topic, HUB_TYPE)
        self._offers: dict[Fact, asyncio.Future[str]] = {}
        self._endings: dict[tuple[Fact, str], asyncio.Future[Mapping[str, Any]]] = {}
        self._requested: set[Fact] = set()
        # When each action was last offered, and each performer last heard and last idle.
        self._offered_at: dict[str, float] = {}
        self._heard_at: dict[str, float] = {}
        self._idle_at: dict[str, float] = {}
        bus.watch(topic, self._on_message)
        bus.watch(posixpath.join(posixpath.dirname(topic), "performers_status"), self._on_status)

    def has_performer(self, action: str) -> bool:
        return _now() - self._offered_at.get(action, -math.inf) < _SILENCE_SECONDS

    async def stop(self, step: Fact, performer: str) -> bool:
        """The hub does not acknowledge a cancel. False if the performer is not heard from."""
        began_at = _now()
        while self._idle_at.get(performer, -math.inf) < began_at + _POLL_SECONDS:
            if _now() - max(began_at, self._heard_at.get(performer, began_at)) > _SILENCE_SECONDS:
                return False
            self._cancel(step, performer)
            await asyncio.sleep(_POLL_SECONDS)
        return True

    async def perform(self, step: Fact, on_offer: Callable[[str], None]) -> Mapping[str, Any]:
        """`on_offer` is given the performer before it is told to start."""
        performer = await self._offer_for(step)
        ending = self._endings[step, performer] = asyncio.Future[Mapping[str, Any]]()
        try:
            on_offer(performer)
            self._say(_CONFIRM, step, performer)
            return await ending
        except asyncio.CancelledError:
            self._cancel(step, performer)
            raise
        finally:
            del self._endings[step, performer]

    def _cancel(self, step: Fact, performer: str) -> None:
        self._say(_CANCEL, step, performer)
        self._say(_REJECT, step, performer)  # in case it was never confirmed

    async def _offer_for(self, step: Fact) -> str:
        offer = self._offers[step] = asyncio.Future[str]()
        self._requested.add(step)
        try:
            for _ in range(_OFFER_SECONDS):
                self._say(_REQUEST, step, ports.ROBOT_BRIDGE)
                with contextlib.suppress(TimeoutError):
                    return await asyncio.wait_for(asyncio.shield(offer), _ASK_AGAIN_SECONDS)
        except asyncio.CancelledError:
            if offer.done():
                self._say(_REJECT, step, offer.result())
            raise
        finally:
            del self._offers[step]
        cause = f"no performer offered to do {step} within {_OFFER_SECONDS} s"
        raise SkillError(cause, ErrorType.TIMEOUT)

    def _on_status(self, message: Mapping[str, Any]) -> None:
        performer = message.get("node_name", "")
        self._offered_at[message.get("action", "")] = self._heard_at[performer] = _now()
        if message.get("state") != _RUNNING:
            self._idle_at[performer] = _now()

    def _on_message(self, message: Mapping[str, Any]) -> None:
        step = Fact(message.get("action", ""), tuple(message.get("arguments", ())))
        kind, performer = message.get("type"), message.get("node_id", "")
        if kind == _RESPONSE and step in self._requested:
            if (offer := self._offers.get(step)) and not offer.done():
                offer.set_result(performer)
            else:  # a performer that has offered takes no other work until it is answered
                self._say(_REJECT, step, performer)
        elif (
            kind == _FINISH
            and (ending := self._endings.get((step, performer)))
            and not ending.done()
        ):
            ending.set_result({name: message[name] for name in ("success", "completion", "status")})

    def _say(self, kind: int, step: Fact, node: str) -> None:
        self._publish(
            {"type": kind, "node_id": node, "action": step.name, "arguments": step.arguments}
        )


def _now() -> float:
    return asyncio.get_running_loop().time()
