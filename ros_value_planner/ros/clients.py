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
    run_interruptible,
    until,
    wait_forever,
)
from ros_value_planner.messages.ports import Action, CallPort, Q, R, Service
from ros_value_planner.ros.heartbeats import Heartbeats
from ros_value_planner.ros.interfaces import decode, encode, ros_type
from ros_value_planner.ros.threads import Threads

_DISCOVERY_SECONDS = 5.0
# A healthy node can miss its heartbeats for several seconds while it loads a library.
_SILENCE_SECONDS = 10.0
# A server drops its reply if it has not yet discovered the client, so a new server gets this long.
_MATCHING_SECONDS = 0.3
_PRESENCE_POLL_SECONDS = 1.0
# If a goal has no reply after this long, the reply may be lost, so its result is requested by id.
# The pause between those requests starts at the same length, and doubles up to the maximum.
_REPLY_SECONDS = 1.0
_MAX_PAUSE_SECONDS = 4.0
# How long a cancelled call still waits for the server to accept or refuse its goal.
_ACCEPTANCE_SECONDS = 10.0
_CANCEL_RETRY_SECONDS = 2.0
# A goal with a name is cancelled until it stops. One without a name gets this many attempts.
_UNNAMED_CANCEL_ATTEMPTS = 3
_STATUS_NAMES = {GoalStatus.STATUS_SUCCEEDED: "succeeded", GoalStatus.STATUS_CANCELED: "cancelled"}

_AnyAction = Action[Any, Any, Any]
# The server's reply to a goal, which says whether it is accepted.
_Reply = asyncio.Future[Any]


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

    def client(self, port: CallPort) -> Any:
        """Return the rclpy client of a port. It is created on first use."""
        key = (port.name, port.interface)
        if key not in self._clients:
            self._clients[key] = self._threads.on_executor(lambda: self._create_client(port))
        return self._clients[key]

    def is_served(self, port: CallPort) -> bool:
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
            return await run_interruptible(
                self._wait_for_loss(port), self._send_goal(port, request)
            )
        return await run_interruptible(self._wait_for_loss(port), self._send_request(port, request))

    def stop_goal(self, action: _AnyAction, name: str) -> None:
        handle = ClientGoalHandle(self.client(action), _goal_id(name), None)
        self._start_stopping(action, handle, None)

    async def stopped(self, action: _AnyAction, seconds: float) -> bool:
        tasks = set(self._stopping[action.name])
        if not tasks:
            return True
        _, pending = await asyncio.wait(tasks, timeout=seconds)
        return not pending

    def _create_client(self, port: CallPort) -> Any:
        if isinstance(port, Action):
            return ActionClient(self._node, ros_type(port), port.name)
        return self._node.create_client(ros_type(port), port.name)

    def _is_in_graph(self, port: CallPort) -> bool:
        client = self.client(port)
        if isinstance(port, Action):
            return bool(client.server_is_ready())
        return bool(client.service_is_ready())

    async def _wait_for_loss(self, port: CallPort) -> Exception:
        """Wait until the server leaves the graph or its heartbeat stops, and return the error."""
        try:
            return await run_interruptible(
                self._wait_for_absence(port), self._wait_for_silence(port)
            )
        except PeerLostError as error:
            return error

    async def _wait_for_silence(self, port: CallPort) -> Exception:
        if port.server:
            await self._heartbeats.lost(port.server, _SILENCE_SECONDS)
        else:
            await wait_forever()
        return PeerLostError(f"{port.server} was lost during a call to '{port.name}'")

    async def _wait_for_absence(self, port: CallPort) -> Exception:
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
        # A handle needs only the goal's id, so this one works even if no reply ever comes.
        handle = ClientGoalHandle(client, goal_id, None)
        reply = self._threads.awaitable(lambda: client.send_goal_async(message, goal_uuid=goal_id))
        try:
            response = await self._wait_for_result(port, handle, reply)
        except asyncio.CancelledError:
            # The executor may be busy. This call takes the client's lock, so it is safe here.
            handle.cancel_goal_async()
            self._start_stopping(port, handle, reply)
            raise
        status = _STATUS_NAMES.get(response.status, "aborted")
        result = decode(response.result, port.response, status)
        if response.status != GoalStatus.STATUS_SUCCEEDED and port.succeeded(result):
            raise PeerError(f"'{port.name}' gave the goal up")
        return result

    async def _wait_for_result(self, port: _AnyAction, handle: Any, reply: _Reply) -> Any:
        """Return the response with a sent goal's status and result. Raises RefusedError."""
        await asyncio.wait([reply], timeout=_REPLY_SECONDS)
        response = await self._poll_until_reply(handle, reply, cancel=False)
        if response is not None:
            return response
        if not reply.result().accepted:
            raise RefusedError(f"'{port.name}' refused the goal; is it active?")
        return await self._threads.awaitable(handle.get_result_async)

    async def _poll_until_reply(self, handle: Any, reply: _Reply, *, cancel: bool) -> Any:
        """Keep requesting a goal's result. Return it, or return None if `reply` comes first.

        An rclpy server runs a goal even if it had to drop its reply, so the goal is never sent
        again. The answer to a request for the result may be dropped too, so those are repeated.
        With `cancel`, a cancel request goes before each of them.
        """
        result: asyncio.Future[Any] = asyncio.Future()

        def on_response(response: "asyncio.Future[Any]") -> None:
            # A server answers STATUS_UNKNOWN until it has accepted the goal, which it may yet do.
            if response.result().status != GoalStatus.STATUS_UNKNOWN and not result.done():
                result.set_result(response.result())

        pause = _REPLY_SECONDS
        while not reply.done() and not result.done():
            if cancel:
                self._threads.on_executor(handle.cancel_goal_async)
            self._threads.awaitable(handle.get_result_async).add_done_callback(on_response)
            await asyncio.wait([reply, result], timeout=pause, return_when=asyncio.FIRST_COMPLETED)
            pause = min(2 * pause, _MAX_PAUSE_SECONDS)
        return result.result() if result.done() else None

    def _start_stopping(self, port: _AnyAction, handle: Any, reply: _Reply | None) -> None:
        task = asyncio.create_task(self._stop(port, handle, reply))
        self._stopping[port.name].add(task)
        task.add_done_callback(self._stopping[port.name].discard)

    async def _stop(self, port: _AnyAction, handle: Any, reply: _Reply | None) -> None:
        """Cancel a goal until the server says that it has ended, or that it does not know it."""
        if reply and not reply.done():
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_ACCEPTANCE_SECONDS):
                    if await self._poll_until_reply(handle, reply, cancel=True) is not None:
                        return
            if not reply.done():
                # The server may still accept the goal, however late. Then it is cancelled again.
                reply.add_done_callback(lambda _: self._start_stopping(port, handle, None))
        attempts = 0
        while port.name_of or attempts < _UNNAMED_CANCEL_ATTEMPTS:
            attempts += 1
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_CANCEL_RETRY_SECONDS):
                    await self._threads.awaitable(handle.cancel_goal_async)
                    await self._threads.awaitable(handle.get_result_async)
                    return
