"""Sends goals, requests and messages to the robot's own servers, and finds the missing ones."""

import asyncio
import uuid
from collections.abc import Mapping
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, PeerLostError, RefusedError, until
from ros_value_planner.messages.dynamic_messages import is_importable, message_from_dict
from ros_value_planner.messages.robot import ForeignMessage
from ros_value_planner.robots.bridge.calls import Call, CallKind, request_type
from ros_value_planner.robots.bridge.journal import Journal, OutstandingWork, SentGoal
from ros_value_planner.robots.bridge.plansys2 import ActionHub, HubRequest
from ros_value_planner.robots.bridge.robot import Robot
from ros_value_planner.robots.bridge.server_states import ServerStates
from ros_value_planner.storage.database import Checkpoint
from ros_value_planner.world.facts import Fact

DISCOVERY_SECONDS = 5.0
# A refused goal is sent again at this interval, because its server may be starting. A server that
# says that it is not active gets the longer time.
_RESEND_SECONDS = 1.0
_REFUSAL_SECONDS = 5.0
_ACTIVATION_SECONDS = 30.0


class Endpoints:
    """The actions, services, topics and PlanSys2 hubs that a robot file's calls go to."""

    def __init__(self, bus: Bus, robot: Robot, journal: Checkpoint[Journal]) -> None:
        self._bus = bus
        by_server = {(c.kind, c.name, c.type): c for c in robot.calls() if c.type}
        # There is one call for each server.
        self._calls = [by_server[server] for server in sorted(by_server)]
        self._hubs = {
            call.name: ActionHub(bus, call.name)
            for call in self._calls
            if call.kind is CallKind.PLANSYS2
        }
        actions = {call.name for call in self._calls if call.kind is CallKind.ACTION}
        self.states = ServerStates(bus, sorted(actions))
        # The type of each action whose calls have `other_types`, once its server has been seen.
        # It is then fixed, because DDS lets a node use only one type for each name.
        self._served_types: dict[str, str] = {}
        # Each entry is a hub's topic, and an action that needs a performer on that hub.
        self._hub_actions: list[tuple[str, str]] = []
        for skill, binding in robot.bindings.items():
            for call in binding.all_calls:
                if action := _plansys2_action(call, skill):
                    self._hub_actions.append((call.name, action))
        self.outstanding = OutstandingWork(bus, journal, self._hubs)

    def missing_servers(self) -> tuple[str, ...]:
        """Return the names of all servers and PlanSys2 performers that are missing now."""
        missing = [
            call.name + why for call in self._calls if (why := self._absence(call)) is not None
        ]
        missing += [
            f"{action} on {hub}"
            for hub, action in self._hub_actions
            if not self._hubs[hub].has_performer(action)
        ]
        return tuple(dict.fromkeys(missing))

    def missing_server(self, call: Call, skill: str = "") -> str | None:
        """Return the name of the server that this call of this skill needs, if it is missing."""
        if call.type and self._absence(call) is not None:
            return call.name
        action = _plansys2_action(call, skill)
        if action and not self._hubs[call.name].has_performer(action):
            return f"{action} on {call.name}"
        return None

    async def as_served(self, call: Call) -> Call:
        """Return the call in the type that its server has. Raises PeerLostError if it has none."""
        if not await until(lambda: self._served_type(call), DISCOVERY_SECONDS):
            raise PeerLostError(f"nothing serves '{call.name}'{self._absence(call) or ''}")
        return call.other_types.get(self._served_type(call), call)

    async def send(
        self,
        kind: CallKind,
        name: str,
        type_name: str,
        fields: Mapping[str, Any],
        *,
        is_tracked: bool,
        planned_seconds: float,
    ) -> ForeignMessage:
        """Send the fields and return the reply. A tracked goal is in the journal while it runs.

        Raises MessageError if the fields do not fit the type, and PeerError if the server fails.
        """
        # This checks the fields before anything is saved in the journal.
        message_from_dict(request_type(kind, type_name), fields)
        if not await until(lambda: self._is_available(kind, name, type_name), DISCOVERY_SECONDS):
            raise PeerLostError(f"nothing serves '{name}'")
        match kind:
            case CallKind.ACTION:
                return await self._send_goal(name, type_name, fields, is_tracked=is_tracked)
            case CallKind.SERVICE:
                service = ports.foreign_service(name, type_name)
                return await self._bus.call(service, ForeignMessage(fields))
            case CallKind.PLANSYS2:
                step = Fact(str(fields["action"]), tuple(map(str, fields["arguments"])))
                return await self._perform_on_hub(name, type_name, step, planned_seconds)
        publish = self._bus.foreign_publisher(name, type_name)
        publish(fields)
        return ForeignMessage({})

    def _served_type(self, call: Call) -> str:
        """Return the type to send the call with. It is empty while that cannot be told."""
        if not call.other_types:
            return call.type
        if call.name not in self._served_types:
            for server in self._bus.action_servers(call.name):
                if server.type in (call.type, *call.other_types) and is_importable(server.type):
                    self._served_types[call.name] = server.type
        return self._served_types.get(call.name, "")

    def _absence(self, call: Call) -> str | None:
        """Return None if the call's server can be used, or else a remark that may be empty."""
        type_name = self._served_type(call)
        if type_name and self._is_available(call.kind, call.name, type_name):
            return " (its node is not active)" if self.states.is_inactive(call.name) else None
        servers = self._bus.action_servers(call.name) if call.kind is CallKind.ACTION else []
        wanted = type_name or call.type
        other = next((server.type for server in servers if server.type != wanted), None)
        return f" (it is served as {other}, not as {wanted})" if other else ""

    async def _send_goal(
        self, name: str, type_name: str, fields: Mapping[str, Any], *, is_tracked: bool
    ) -> ForeignMessage:
        """Send a goal until it is accepted. A refused goal has not run, so that is safe."""
        loop = asyncio.get_running_loop()
        began_at = loop.time()
        inactive_at = began_at
        while True:
            try:
                if is_tracked:
                    goal = SentGoal(name, type_name, id=uuid.uuid4().hex)
                    return await self._send_tracked_goal(goal, fields)
                action = ports.foreign_action(name, type_name)
                return await self._bus.call(action, ForeignMessage(fields))
            except RefusedError:
                await self.states.check(name)
                if self.states.is_inactive(name):
                    inactive_at = loop.time()
                if inactive_at - began_at > _ACTIVATION_SECONDS:
                    raise PeerLostError(f"the node that serves '{name}' is not active") from None
                if loop.time() - inactive_at > _REFUSAL_SECONDS:
                    raise
            await asyncio.sleep(_RESEND_SECONDS)

    def _is_available(self, kind: CallKind, name: str, type_name: str) -> bool:
        if kind is CallKind.ACTION:
            return self._bus.is_served(ports.foreign_action(name, type_name))
        if kind is CallKind.SERVICE:
            return self._bus.is_served(ports.foreign_service(name, type_name))
        # The publisher is created now, so that it has found its subscribers before it is used.
        self._bus.foreign_publisher(name, type_name)
        return self._bus.has_subscriber(name)

    async def _send_tracked_goal(self, goal: SentGoal, fields: Mapping[str, Any]) -> ForeignMessage:
        self.outstanding.add_goal(goal)
        try:
            action = ports.foreign_action(goal.name, goal.type)
            result = await self._bus.call(action, ForeignMessage(fields, goal_name=goal.id))
        except RefusedError:
            self.outstanding.remove_goal(goal)
            raise
        except BaseException:
            self.outstanding.cancel_goal(goal)
            raise
        self.outstanding.remove_goal(goal)
        return result

    async def _perform_on_hub(
        self, name: str, type_name: str, step: Fact, seconds: float
    ) -> ForeignMessage:
        request = HubRequest(step, uuid.uuid4().hex, seconds)
        goal: SentGoal | None = None

        def on_offer(performer: str) -> None:
            nonlocal goal
            goal = SentGoal(name, type_name, id=performer, step=step, request_id=request.id)
            self.outstanding.add_goal(goal)

        try:
            result = await self._hubs[name].perform(request, on_offer)
        except BaseException:
            if goal:
                self.outstanding.cancel_goal(goal)
            raise
        assert goal is not None
        self.outstanding.remove_goal(goal)
        return ForeignMessage(result)


def _plansys2_action(call: Call, skill: str) -> str | None:
    """Return the PlanSys2 action that a call asks for. By default, it has the skill's name.

    Return None for other kinds of call, and if an expression gives the action's name.
    """
    if call.kind is not CallKind.PLANSYS2 or not isinstance(call.send, dict):
        return None
    action = call.send.get("action", skill)
    return action if isinstance(action, str) else None
