"""Calling ROS services and actions from asyncio."""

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
# Loading a library can hold a healthy node up for seconds.
_SILENCE_SECONDS = 10.0
# A server drops its reply if it has not yet discovered who asked.
_MATCHING_SECONDS = 0.3
_PRESENCE_POLL_SECONDS = 1.0
_ACCEPTANCE_SECONDS = 10.0
_CANCEL_AGAIN_SECONDS = 2.0
_UNNAMED_CANCELS = 3
_ENDINGS = {GoalStatus.STATUS_SUCCEEDED: "succeeded", GoalStatus.STATUS_CANCELED: "cancelled"}

_AnyAction = Action[Any, Any, Any]


def _goal_id(name: str) -> Any:
    """A server refuses an id that it has seen, so a named goal cannot be carried out twice."""
    return UUID(uuid=list((uuid.uuid5(uuid.NAMESPACE_OID, name) if name else uuid.uuid4()).bytes))


class Clients:
    def __init__(self, node: Any, threads: Threads, heartbeats: Heartbeats) -> None:
        self._node = node
        self._threads = threads
        self._heartbeats = heartbeats
        self._clients: dict[tuple[str, str], Any] = {}
        self._found_at: dict[str, float] = {}
        self._stopping: dict[str, set[asyncio.Task[None]]] = defaultdict(set)

    def client(self, port: Callee) -> Any:
        if (key := (port.name, port.interface)) not in self._clients:
            self._clients[key] = self._threads.on_executor(
                lambda: (
                    ActionClient(self._node, ros_type(port), port.name)
                    if isinstance(port, Action)
                    else self._node.create_client(ros_type(port), port.name)
                )
            )
        return self._clients[key]

    def is_served(self, port: Callee) -> bool:
        is_steady = not port.server or self._heartbeats.is_steady(port.server, _SILENCE_SECONDS)
        if not self._is_in_graph(port):
            self._found_at.pop(port.name, None)
            return False
        found_at = self._found_at.setdefault(port.name, time.monotonic())
        return is_steady and time.monotonic() - found_at > _MATCHING_SECONDS

    async def call(self, port: Service[Q, R] | Action[Q, R, Any], request: Q) -> R:
        if not await until(lambda: self.is_served(port), _DISCOVERY_SECONDS):
            raise PeerLostError(f"nothing serves '{port.name}'")
        if isinstance(port, Action):
            return await unless(self._loss_of(port), self._send_goal(port, request))
        return await unless(self._loss_of(port), self._request(port, request))

    def stop_goal(self, action: _AnyAction, name: str) -> None:
        self._start_stopping(action, _goal_id(name), None)

    async def stopped(self, action: _AnyAction, seconds: float) -> bool:
        if not (tasks := set(self._stopping[action.name])):
            return True
        _, pending = await asyncio.wait(tasks, timeout=seconds)
        return not pending

    def _is_in_graph(self, port: Callee) -> bool:
        client = self.client(port)
        is_ready = client.server_is_ready if isinstance(port, Action) else client.service_is_ready
        return bool(is_ready())

    async def _loss_of(self, port: Callee) -> Exception:
        try:
            return await unless(self._absence_of(port), self._silence_of(port))
        except PeerLostError as error:
            return error

    async def _silence_of(self, port: Callee) -> Exception:
        await (self._heartbeats.lost(port.server, _SILENCE_SECONDS) if port.server else forever())
        return PeerLostError(f"{port.server} was lost during a call to '{port.name}'")

    async def _absence_of(self, port: Callee) -> Exception:
        # A simulator that dies takes the clock along, so no deadline in robot time would come.
        absences = 0
        while absences < _DISCOVERY_SECONDS / _PRESENCE_POLL_SECONDS:
            await asyncio.sleep(_PRESENCE_POLL_SECONDS)
            absences = 0 if self._is_in_graph(port) else absences + 1
        return PeerLostError(f"the server of '{port.name}' is gone")

    async def _request(self, port: Service[Q, R], request: Q) -> R:
        message = encode(request, ros_type(port).Request)
        response = await self._threads.awaitable(lambda: self.client(port).call_async(message))
        return decode(response, port.response)

    async def _send_goal(self, port: Action[Q, R, Any], goal: Q) -> R:
        message, client = encode(goal, ros_type(port).Goal), self.client(port)
        goal_id = _goal_id(port.name_of(goal) if port.name_of else "")
        sent = self._threads.awaitable(lambda: client.send_goal_async(message, goal_uuid=goal_id))
        try:
            handle = await asyncio.shield(sent)
            if not handle.accepted:
                raise RefusedError(f"'{port.name}' refused the goal; is it active?")
            ending = await self._threads.awaitable(handle.get_result_async)
        except asyncio.CancelledError:
            if sent.done():
                # Straight from this thread: the executor may be busy, and this call takes its lock.
                sent.result().cancel_goal_async()
            self._start_stopping(port, goal_id, sent)
            raise
        result = decode(ending.result, port.response, _ENDINGS.get(ending.status, "aborted"))
        if ending.status != GoalStatus.STATUS_SUCCEEDED and port.succeeded(result):
            raise PeerError(f"'{port.name}' gave the goal up")
        return result

    def _start_stopping(
        self, port: _AnyAction, goal_id: Any, sent: "asyncio.Future[Any] | None"
    ) -> None:
        task = asyncio.create_task(self._stop(port, goal_id, sent))
        self._stopping[port.name].add(task)
        task.add_done_callback(self._stopping[port.name].discard)

    async def _stop(
        self, port: _AnyAction, goal_id: Any, sent: "asyncio.Future[Any] | None"
    ) -> None:
        """Ends when a server says that the goal is over, or that it knows of no such goal."""
        if sent and not sent.done():
            await asyncio.wait([sent], timeout=_ACCEPTANCE_SECONDS)
            if not sent.done():  # it may yet be accepted, however late
                sent.add_done_callback(lambda _: self._start_stopping(port, goal_id, None))
        handle, tries = ClientGoalHandle(self.client(port), goal_id, None), 0
        while port.name_of or tries < _UNNAMED_CANCELS:
            tries += 1
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_CANCEL_AGAIN_SECONDS):
                    await self._threads.awaitable(handle.cancel_goal_async)
                    await self._threads.awaitable(handle.get_result_async)
                    return
