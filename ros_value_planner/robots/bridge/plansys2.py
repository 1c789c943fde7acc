"""Runs steps on PlanSys2's action performers, in the role of PlanSys2's executor."""

import asyncio
import contextlib
import math
import posixpath
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.dynamic_messages import import_message_type
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.plugins import SkillError
from ros_value_planner.robots.bridge.calls import HUB_TYPE
from ros_value_planner.world.facts import Fact

# The message types of plansys2_msgs/ActionExecution that are used here.
_REQUEST = 1
_RESPONSE = 2
_CONFIRM = 3
_REJECT = 4
_FEEDBACK = 5
_FINISH = 6
_CANCEL = 7
# A state of plansys2_msgs/ActionPerformerStatus.
_RUNNING = 2

_REQUEST_PERIOD_SECONDS = 1.0
_MAX_REQUESTS = 30
# A performer publishes its status once a second. After this long without one, it counts as gone.
_SILENCE_SECONDS = 5.0
# A performer that is at work gets longer, as its status waits for each round of that work.
_DEATH_SECONDS = 10.0
_POLL_SECONDS = 0.25


class HubRequest(NamedTuple):
    """A step for a performer. Only newer releases of PlanSys2 are told its id and its duration."""

    step: Fact
    id: str
    planned_seconds: float = 0.0


class ActionHub:
    """A client of one PlanSys2 action hub topic.

    It requests a step, a performer responds with an offer, and it confirms that offer. Older
    releases have no request ids, so a request is recognised by its action and arguments.
    """

    def __init__(self, bus: Bus, topic: str) -> None:
        self._publish = bus.foreign_publisher(topic, HUB_TYPE)
        self._fields = import_message_type(HUB_TYPE).get_fields_and_field_types().keys()
        # A performer stops if no node has the name that the request gave.
        self._requester = bus.node_name()
        self._offers: dict[Fact, tuple[HubRequest, asyncio.Future[str]]] = {}
        self._results: dict[tuple[Fact, str], asyncio.Future[Mapping[str, Any]]] = {}
        self._requested: set[Fact] = set()
        # When the latest status came for each action, and from each performer.
        self._action_heard_at: dict[str, float] = {}
        self._performer_heard_at: dict[str, float] = {}
        self._performer_busy_at: dict[str, float] = {}
        self._performer_idle_at: dict[str, float] = {}
        bus.watch(topic, self._on_message)
        bus.watch(posixpath.join(posixpath.dirname(topic), "performers_status"), self._on_status)

    def has_performer(self, action: str) -> bool:
        return _now() - self._action_heard_at.get(action.lower(), -math.inf) < _SILENCE_SECONDS

    async def stop(self, request: HubRequest, performer: str) -> bool:
        """Cancel a step until its performer is idle. Return False if the performer falls silent.

        The hub does not acknowledge a cancel, so this watches the performer's status.
        """
        began_at = _now()
        while self._performer_idle_at.get(performer, -math.inf) < began_at + _POLL_SECONDS:
            silent_since = max(began_at, self._performer_heard_at.get(performer, began_at))
            if _now() - silent_since > _SILENCE_SECONDS:
                return False
            self._cancel(request, performer)
            await asyncio.sleep(_POLL_SECONDS)
        return True

    async def perform(
        self, request: HubRequest, on_offer: Callable[[str], None]
    ) -> Mapping[str, Any]:
        """Have a performer do the step, and return its result.

        Raises SkillError if none offers, or if the one that took the step falls silent or idle.
        `on_offer` is called with the performer's name before the performer is told to start.
        """
        step = _folded(request.step)
        performer = await self._request_offer(request)
        result = asyncio.Future[Mapping[str, Any]]()
        self._results[step, performer] = result
        try:
            on_offer(performer)
            self._send(_CONFIRM, request, performer)
            confirmed_at = _now()
            while not result.done():
                heard_at = max(confirmed_at, self._performer_heard_at.get(performer, -math.inf))
                if _now() - heard_at > _DEATH_SECONDS:
                    cause = f"the performer {performer} has been silent for {_DEATH_SECONDS:g} s"
                    raise SkillError(cause, ErrorType.HARDWARE_FAULT)
                # A performer that was restarted says that it is ready, and never answers.
                busy_at = max(confirmed_at, self._performer_busy_at.get(performer, -math.inf))
                if self._performer_idle_at.get(performer, -math.inf) > busy_at + _SILENCE_SECONDS:
                    cause = f"the performer {performer} is idle, and has given no result"
                    raise SkillError(cause, ErrorType.TIMEOUT)
                await asyncio.wait([result], timeout=_POLL_SECONDS)
            return result.result()
        except asyncio.CancelledError:
            self._cancel(request, performer)
            raise
        finally:
            del self._results[step, performer]

    def _cancel(self, request: HubRequest, performer: str) -> None:
        self._send(_CANCEL, request, performer)
        self._send(_REJECT, request, performer)  # The offer may never have been confirmed.

    async def _request_offer(self, request: HubRequest) -> str:
        """Repeat the request until a performer offers to do the step, and return its name."""
        offer = asyncio.Future[str]()
        step = _folded(request.step)
        self._offers[step] = request, offer
        self._requested.add(step)
        try:
            for _ in range(_MAX_REQUESTS):
                self._send(_REQUEST, request, self._requester)
                with contextlib.suppress(TimeoutError):
                    return await asyncio.wait_for(asyncio.shield(offer), _REQUEST_PERIOD_SECONDS)
        except asyncio.CancelledError:
            if offer.done():
                self._send(_REJECT, request, offer.result())
            raise
        finally:
            del self._offers[step]
        seconds = _MAX_REQUESTS * _REQUEST_PERIOD_SECONDS
        cause = f"no performer offered to do {step} within {seconds:g} s"
        raise SkillError(cause, ErrorType.TIMEOUT)

    def _on_status(self, message: Mapping[str, Any]) -> None:
        now = _now()
        performer = message.get("node_name", "")
        self._action_heard_at[message.get("action", "").lower()] = now
        self._performer_heard_at[performer] = now
        if message.get("state") == _RUNNING:
            self._performer_busy_at[performer] = now
        else:
            self._performer_idle_at[performer] = now

    def _on_message(self, message: Mapping[str, Any]) -> None:
        step = _folded(Fact(message.get("action", ""), tuple(message.get("arguments", ()))))
        message_type = message.get("type")
        performer = message.get("node_id", "")
        if message_type == _FEEDBACK:
            self._performer_heard_at[performer] = _now()
            self._performer_busy_at[performer] = _now()
        elif message_type == _RESPONSE and step in self._requested:
            request, offer = self._offers.get(step, (HubRequest(step, ""), None))
            request_id = message.get("request_id", request.id)
            if offer and not offer.done() and request_id == request.id:
                offer.set_result(performer)
            else:
                # A performer that has made an offer takes no other work until it gets an answer.
                self._send(_REJECT, HubRequest(step, request_id), performer)
        elif message_type == _FINISH:
            result = self._results.get((step, performer))
            if result and not result.done():
                fields = {name: message[name] for name in ("success", "completion", "status")}
                result.set_result(fields)

    def _send(self, message_type: int, request: HubRequest, node: str) -> None:
        fields = {
            "type": message_type,
            "node_id": node,
            "action": request.step.name,
            "arguments": request.step.arguments,
            "request_id": request.id,
            "planned_duration": request.planned_seconds,
        }
        self._publish({name: value for name, value in fields.items() if name in self._fields})


def _folded(step: Fact) -> Fact:
    """PDDL ignores case, and a performer replies with its own spelling of the action's name."""
    return Fact(step.name.lower(), step.arguments)


def _now() -> float:
    return asyncio.get_running_loop().time()
