"""The executor's side of PlanSys2's action hub."""

import asyncio
import contextlib
from collections.abc import Callable, Mapping
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.records import ErrorType
from ros_value_planner.plugins import SkillError
from ros_value_planner.robots.bridge.calls import HUB_TYPE
from ros_value_planner.world.facts import Fact

_REQUEST, _RESPONSE, _CONFIRM, _REJECT, _FEEDBACK, _FINISH, _CANCEL = range(1, 8)
_ASK_AGAIN_SECONDS, _OFFER_SECONDS = 1.0, 30


class Hub:
    """A request has no id, so it is known by its action and arguments."""

    def __init__(self, bus: Bus, topic: str) -> None:
        self._publish = bus.outlet(topic, HUB_TYPE)
        self._offers: dict[Fact, asyncio.Future[str]] = {}
        self._endings: dict[tuple[Fact, str], asyncio.Future[Mapping[str, Any]]] = {}
        self._requested: set[Fact] = set()
        bus.watch(topic, self._on_message)

    async def perform(self, step: Fact, on_offer: Callable[[str], None]) -> Mapping[str, Any]:
        """`on_offer` is given the performer before it is told to start."""
        performer = await self._offer_for(step)
        ending = self._endings[step, performer] = asyncio.Future[Mapping[str, Any]]()
        try:
            on_offer(performer)
            self._say(_CONFIRM, step, performer)
            return await ending
        except asyncio.CancelledError:
            self.cancel(step, performer)
            raise
        finally:
            del self._endings[step, performer]

    def cancel(self, step: Fact, performer: str) -> None:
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
