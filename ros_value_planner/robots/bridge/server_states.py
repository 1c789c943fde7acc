"""Finds the action servers whose lifecycle node is not active.

Nav2's servers exist as soon as their node is configured, but refuse every goal until it is active.
"""

import asyncio
import contextlib
from collections.abc import Collection

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, PeerError, call_with_timeout
from ros_value_planner.messages.robot import ForeignMessage

_GET_STATE_TYPE = "lifecycle_msgs/srv/GetState"
_ACTIVE = "active"
_REPLY_SECONDS = 2.0
_POLL_SECONDS = 1.0
# A node that is active is asked again only after this many polls, or when it refuses a goal.
_POLLS_BETWEEN_CHECKS = 10


class ServerStates:
    """Keeps the lifecycle state of the node behind each of these actions."""

    def __init__(self, bus: Bus, actions: Collection[str]) -> None:
        self._bus = bus
        self._actions = actions
        self._states: dict[str, str] = {}

    def is_inactive(self, action: str) -> bool:
        """Return whether the action's node has said that it is not active."""
        return self._states.get(action, _ACTIVE) != _ACTIVE

    async def keep_checking(self) -> None:
        polls = 0
        while self._actions:
            for action in self._actions:
                is_settled = self._states.get(action) == _ACTIVE
                if not is_settled or polls % _POLLS_BETWEEN_CHECKS == 0:
                    await self.check(action)
            polls += 1
            await asyncio.sleep(_POLL_SECONDS)

    async def check(self, action: str) -> None:
        """Ask the action's node for its state. A node that has no lifecycle has no state."""
        bus = self._bus
        nodes = (server.node for server in bus.action_servers(action))
        services = (ports.foreign_service(f"{node}/get_state", _GET_STATE_TYPE) for node in nodes)
        service = next(filter(bus.is_served, services), None)
        if service is None:
            self._states.pop(action, None)
            return
        # A node does not answer while it changes its state, so the last answer stands.
        with contextlib.suppress(PeerError):
            reply = await call_with_timeout(bus, service, ForeignMessage({}), _REPLY_SECONDS)
            self._states[action] = reply.fields["current_state"]["label"]
