"""Reaching the robot's own servers."""

import uuid
from collections.abc import Mapping
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.any_type import filled
from ros_value_planner.messages.bus import Bus, PeerLostError, RefusedError, until
from ros_value_planner.messages.robot import ForeignMessage
from ros_value_planner.robots.bridge.calls import Call, Kind, request_type
from ros_value_planner.robots.bridge.hub import Hub
from ros_value_planner.robots.bridge.outstanding import Goal, Journal, Outstanding
from ros_value_planner.robots.bridge.robot import Robot
from ros_value_planner.storage.checkpoint import Checkpoint
from ros_value_planner.world.facts import Fact

DISCOVERY_SECONDS = 5.0


class Endpoints:
    def __init__(self, bus: Bus, robot: Robot, journal: Checkpoint[Journal]) -> None:
        self._bus = bus
        self._known = sorted({(c.kind, c.name, c.type) for c in robot.calls() if c.type})
        self._hubs = {
            name: Hub(bus, name) for kind, name, _ in self._known if kind is Kind.PLANSYS2
        }
        self._performed = [
            (call.name, action)
            for name, binding in robot.bindings.items()
            for call in binding.all_calls
            if call.kind is Kind.PLANSYS2 and (action := _action_of(call, name))
        ]
        self.outstanding = Outstanding(bus, journal, self._hubs)

    def missing(self) -> tuple[str, ...]:
        absent = (
            name for kind, name, type_ in self._known if not self._is_there(kind, name, type_)
        )
        unperformed = (
            f"{action} on {hub}"
            for hub, action in self._performed
            if not self._hubs[hub].has_performer(action)
        )
        return tuple(dict.fromkeys((*absent, *unperformed)))

    def missing_server(self, call: Call, skill: str = "") -> str | None:
        """The server that this call of this skill lacks, named as in `missing`."""
        if call.type and not self._is_there(call.kind, call.name, call.type):
            return call.name
        action = _action_of(call, skill) if call.kind is Kind.PLANSYS2 else None
        if action and not self._hubs[call.name].has_performer(action):
            return f"{action} on {call.name}"
        return None

    async def send(
        self, kind: Kind, name: str, type_: str, fields: Mapping[str, Any], *, is_tracked: bool
    ) -> ForeignMessage:
        filled(request_type(kind, type_), fields)  # before anything is written down
        if not await until(lambda: self._is_there(kind, name, type_), DISCOVERY_SECONDS):
            raise PeerLostError(f"nothing serves '{name}'")
        match kind:
            case Kind.ACTION if is_tracked:
                return await self._send_goal(Goal(name, type_, uuid.uuid4().hex), fields)
            case Kind.ACTION:
                return await self._bus.call(
                    ports.foreign_action(name, type_), ForeignMessage(fields)
                )
            case Kind.SERVICE:
                return await self._bus.call(
                    ports.foreign_service(name, type_), ForeignMessage(fields)
                )
            case Kind.PLANSYS2:
                step = Fact(str(fields["action"]), tuple(map(str, fields["arguments"])))
                return await self._perform(name, type_, step)
        self._bus.outlet(name, type_)(fields)
        return ForeignMessage({})

    def _is_there(self, kind: Kind, name: str, type_: str) -> bool:
        if kind is Kind.ACTION:
            return self._bus.is_served(ports.foreign_action(name, type_))
        if kind is Kind.SERVICE:
            return self._bus.is_served(ports.foreign_service(name, type_))
        self._bus.outlet(name, type_)
        return self._bus.has_subscriber(name)

    async def _send_goal(self, goal: Goal, fields: Mapping[str, Any]) -> ForeignMessage:
        self.outstanding.add(goal)
        try:
            action = ports.foreign_action(goal.name, goal.type)
            result = await self._bus.call(action, ForeignMessage(fields, goal.id))
        except RefusedError:
            self.outstanding.remove(goal)
            raise
        except BaseException:
            self.outstanding.stop(goal)
            raise
        self.outstanding.remove(goal)
        return result

    async def _perform(self, name: str, type_: str, step: Fact) -> ForeignMessage:
        goals: list[Goal] = []

        def on_offer(performer: str) -> None:
            goals.append(Goal(name, type_, performer, step))
            self.outstanding.add(goals[0])

        try:
            result = await self._hubs[name].perform(step, on_offer)
        except BaseException:
            for goal in goals:
                self.outstanding.stop(goal)
            raise
        self.outstanding.remove(goals[0])
        return ForeignMessage(result)


def _action_of(call: Call, own: str) -> str | None:
    """None if it is only worked out when it is sent."""
    action = call.send.get("action", own) if isinstance(call.send, dict) else None
    return action if isinstance(action, str) else None
