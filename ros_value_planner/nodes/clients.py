"""Calling ROS services and actions from asyncio."""

import asyncio
import contextlib
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient

from ros_value_planner.messages.bus import PeerError
from ros_value_planner.messages.fields import from_message
from ros_value_planner.messages.ports import Action, Callee, Q, R, Service
from ros_value_planner.nodes.interfaces import encode, ros_type
from ros_value_planner.nodes.threads import Threads

_DISCOVERY_SECONDS = 5.0
_DISCOVERY_POLL_SECONDS = 0.05
_STOP_SECONDS = 5.0


class Clients:
    def __init__(self, node: Any, threads: Threads) -> None:
        self._node = node
        self._threads = threads
        self._clients: dict[str, Any] = {}

    def client(self, port: Callee) -> Any:
        if port.name not in self._clients:
            self._clients[port.name] = self._threads.on_executor(
                lambda: (
                    ActionClient(self._node, ros_type(port), port.name)
                    if isinstance(port, Action)
                    else self._node.create_client(ros_type(port), port.name)
                )
            )
        return self._clients[port.name]

    def is_served(self, port: Callee) -> bool:
        client = self.client(port)
        is_ready = client.server_is_ready if isinstance(port, Action) else client.service_is_ready
        return bool(is_ready())

    async def call(self, port: Service[Q, R] | Action[Q, R, Any], request: Q) -> R:
        try:
            async with asyncio.timeout(_DISCOVERY_SECONDS):
                while not self.is_served(port):
                    await asyncio.sleep(_DISCOVERY_POLL_SECONDS)
        except TimeoutError:
            raise PeerError(f"nothing serves '{port.name}'") from None
        if isinstance(port, Action):
            return await self._send_goal(port, request)
        message = encode(request, ros_type(port).Request)
        response = await self._threads.awaitable(lambda: self.client(port).call_async(message))
        return from_message(response, port.response)

    async def _send_goal(self, port: Action[Q, R, Any], goal: Q) -> R:
        message = encode(goal, ros_type(port).Goal)
        sent = self._threads.awaitable(lambda: self.client(port).send_goal_async(message))
        try:
            handle = await asyncio.shield(sent)
            if not handle.accepted:
                raise PeerError(f"'{port.name}' refused the goal")
            ending = await self._threads.awaitable(handle.get_result_async)
        except asyncio.CancelledError:
            await self._cancel(sent)
            raise
        result = from_message(ending.result, port.response)
        if ending.status != GoalStatus.STATUS_SUCCEEDED and port.succeeded(result):
            raise PeerError(f"'{port.name}' gave the goal up")
        return result

    async def _cancel(self, sent: "asyncio.Future[Any]") -> None:
        """A goal that has not been accepted yet is cancelled as soon as it is."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_STOP_SECONDS):
                handle = await sent
                if handle.accepted:
                    await self._threads.awaitable(handle.cancel_goal_async)
                    await self._threads.awaitable(handle.get_result_async)
