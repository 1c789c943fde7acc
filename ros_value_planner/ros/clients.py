"""Calls ROS services and actions from asyncio code."""

import asyncio
import contextlib
import time
import uuid
from collections import defaultdict
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.action.client import ClientGoalHandle
from unique_identifier_msgs.msg import UUID

from ros_value_planner.messages.bus import (
    PeerError,
    PeerLostError,
    RefusedError,
    forever,
    unless,
    until,
)
from ros_value_planner.messages.ports import Action, Callee, Q, R, Service
from ros_value_planner.ros.heartbeats import Heartbeats
from ros_value_planner.ros.interfaces import decode, encode, ros_type
from ros_value_planner.ros.threads import Threads

_DISCOVERY_SECONDS = 5.0
# A healthy node can miss its heartbeats for several seconds while it loads a library.
_SILENCE_SECONDS = 10.0
# A server drops its reply if it has not yet discovered the client, so a new server gets this long.
_MATCHING_SECONDS = 0.3
_PRESENCE_POLL_SECONDS = 1.0
# How long a cancelled call still waits for the server to accept or refuse its goal.
_ACCEPTANCE_SECONDS = 10.0
_CANCEL_RETRY_SECONDS = 2.0
# A goal with a name is cancelled until it stops. One without a name gets this many attempts.
_UNNAMED_CANCEL_ATTEMPTS = 3
_STATUS_NAMES = {GoalStatus.STATUS_SUCCEEDED: "succeeded", GoalStatus.STATUS_CANCELED: "cancelled"}

_AnyAction = Action[Any, Any, Any]


def _goal_id(name: str) -> Any:
    """Return the ROS id for a goal's name, or a random id if the name is empty.

    A server refuses an id that it has seen, so a named goal cannot be carried out twice.
    """
    identifier = uuid.uuid5(uuid.NAMESPACE_OID, name) if name else uuid.uuid4()
    return UUID(uuid=list(identifier.bytes))


class Clients:
    """A node's service and action clients. `Bus` describes the methods that it shares."""

    def __init__(self, node: Any, threads: Threads, heartbeats: Heartbeats) -> None:
        self._node = node
        self._threads = threads
        self._heartbeats = heartbeats
        self._clients: dict[tuple[str, str], Any] = {}
        self._discovered_at: dict[str, float] = {}
        # For each action, the tasks that are cancelling its goals.
        self._stopping: dict[str, set[asyncio.Task[None]]] = defaultdict(set)

    def client(self, port: Callee) -> Any:
        """Return the rclpy client of a port. It is created on first use."""
        key = (port.name, port.interface)
        if key not in self._clients:
            self._clients[key] = self._threads.on_executor(lambda: self._create_client(port))
        return self._clients[key]

    def is_served(self, port: Callee) -> bool:
        """Return whether the server is there, is alive, and has had time to discover this node."""
        is_steady = not port.server or self._heartbeats.is_steady(port.server, _SILENCE_SECONDS)
        if not self._is_in_graph(port):
            self._discovered_at.pop(port.name, None)
            return False
        discovered_at = self._discovered_at.setdefault(port.name, time.monotonic())
        return is_steady and time.monotonic() - discovered_at > _MATCHING_SECONDS

    async def call(self, port: Service[Q, R] | Action[Q, R, Any], request: Q) -> R:
        """Send a request or a goal, and return the response or the result.

        Raises PeerLostError if the server is missing or dies, RefusedError if it refuses the
        goal, and PeerError if it ends the goal without a result that says what went wrong.
        """
        if not await until(lambda: self.is_served(port), _DISCOVERY_SECONDS):
            raise PeerLostError(f"nothing serves '{port.name}'")
        if isinstance(port, Action):
            return await unless(self._wait_for_loss(port), self._send_goal(port, request))
        return await unless(self._wait_for_loss(port), self._send_request(port, request))

    def stop_goal(self, action: _AnyAction, name: str) -> None:
        self._start_stopping(action, _goal_id(name), None)

    async def stopped(self, action: _AnyAction, seconds: float) -> bool:
        tasks = set(self._stopping[action.name])
        if not tasks:
            return True
        _, pending = await asyncio.wait(tasks, timeout=seconds)
        return not pending

    def _create_client(self, port: Callee) -> Any:
        if isinstance(port, Action):
            return ActionClient(self._node, ros_type(port), port.name)
        return self._node.create_client(ros_type(port), port.name)

    def _is_in_graph(self, port: Callee) -> bool:
        client = self.client(port)
        if isinstance(port, Action):
            return bool(client.server_is_ready())
        return bool(client.service_is_ready())

    async def _wait_for_loss(self, port: Callee) -> Exception:
        """Wait until the server leaves the graph or its heartbeat stops, and return the error."""
        try:
            return await unless(self._wait_for_absence(port), self._wait_for_silence(port))
        except PeerLostError as error:
            return error

    async def _wait_for_silence(self, port: Callee) -> Exception:
        if port.server:
            await self._heartbeats.lost(port.server, _SILENCE_SECONDS)
        else:
            await forever()
        return PeerLostError(f"{port.server} was lost during a call to '{port.name}'")

    async def _wait_for_absence(self, port: Callee) -> Exception:
        # When a simulator dies, its clock stops too, so no deadline in robot time would pass.
        absences = 0
        while absences < _DISCOVERY_SECONDS / _PRESENCE_POLL_SECONDS:
            await asyncio.sleep(_PRESENCE_POLL_SECONDS)
            absences = 0 if self._is_in_graph(port) else absences + 1
        return PeerLostError(f"the server of '{port.name}' is gone")

    async def _send_request(self, port: Service[Q, R], request: Q) -> R:
        message = encode(request, ros_type(port).Request)
        response = await self._threads.awaitable(lambda: self.client(port).call_async(message))
        return decode(response, port.response)

    async def _send_goal(self, port: Action[Q, R, Any], goal: Q) -> R:
        message = encode(goal, ros_type(port).Goal)
        client = self.client(port)
        goal_id = _goal_id(port.name_of(goal) if port.name_of else "")
        reply = self._threads.awaitable(lambda: client.send_goal_async(message, goal_uuid=goal_id))
        try:
            handle = await asyncio.shield(reply)
            if not handle.accepted:
                raise RefusedError(f"'{port.name}' refused the goal; is it active?")
            response = await self._threads.awaitable(handle.get_result_async)
        except asyncio.CancelledError:
            if reply.done():
                # The executor may be busy. This call takes the client's lock, so it is safe here.
                reply.result().cancel_goal_async()
            self._start_stopping(port, goal_id, reply)
            raise
        status = _STATUS_NAMES.get(response.status, "aborted")
        result = decode(response.result, port.response, status)
        if response.status != GoalStatus.STATUS_SUCCEEDED and port.succeeded(result):
            raise PeerError(f"'{port.name}' gave the goal up")
        return result

    def _start_stopping(
        self, port: _AnyAction, goal_id: Any, reply: "asyncio.Future[Any] | None"
    ) -> None:
        task = asyncio.create_task(self._stop(port, goal_id, reply))
        self._stopping[port.name].add(task)
        task.add_done_callback(self._stopping[port.name].discard)

    async def _stop(
        self, port: _AnyAction, goal_id: Any, reply: "asyncio.Future[Any] | None"
    ) -> None:
        """Cancel a goal until the server says that it has ended, or that it does not know it."""
        if reply and not reply.done():
            await asyncio.wait([reply], timeout=_ACCEPTANCE_SECONDS)
            if not reply.done():
                # The server may still accept the goal, however late. Then it is cancelled again.
                reply.add_done_callback(lambda _: self._start_stopping(port, goal_id, None))
        handle = ClientGoalHandle(self.client(port), goal_id, None)
        attempts = 0
        while port.name_of or attempts < _UNNAMED_CANCEL_ATTEMPTS:
            attempts += 1
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_CANCEL_RETRY_SECONDS):
                    await self._threads.awaitable(handle.cancel_goal_async)
                    await self._threads.awaitable(handle.get_result_async)
                    return
