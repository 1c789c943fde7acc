"""Serves ROS services and actions with asyncio handlers."""

import asyncio
import traceback
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup

from ros_value_planner.messages.bus import PeerError, until
from ros_value_planner.messages.fields import from_message
from ros_value_planner.messages.ports import Action, F, Q, R, Service
from ros_value_planner.ros.interfaces import encode, ros_type
from ros_value_planner.ros.threads import Threads

_STOP_SECONDS = 1.0
# When the settings change, a request may arrive between the old core and the new. It waits so long.
_HANDOVER_SECONDS = 10.0
# How long a result is kept, in robot time. In a fast simulation, rclpy's default of 10 s can pass
# before the client asks for the result.
_RESULT_SECONDS = 120


class Servers:
    """A node's service and action servers. Their handlers run as tasks on the event loop."""

    def __init__(self, node: Any, threads: Threads) -> None:
        self._node = node
        self._threads = threads
        self._group = ReentrantCallbackGroup()
        self._services: dict[str, Any] = {}
        self._handlers: dict[str, Callable[[Any], Awaitable[Any]]] = {}
        self._actions: dict[str, Any] = {}
        self._goal_handlers: dict[str, Callable[[Any, Any], Awaitable[Any]]] = {}
        # The running handlers. A goal's key is its id, as bytes. A request's is a plain object.
        self._tasks: dict[object, asyncio.Task[Any]] = {}

    def serve(self, service: Service[Q, R], handler: Callable[[Q], Awaitable[R]]) -> None:
        async def answer(record: Q) -> Any:
            if not await until(lambda: service.name in self._handlers, _HANDOVER_SECONDS):
                raise PeerError(f"'{service.name}' is no longer served")
            return await self._handlers[service.name](record)

        async def respond(request: Any, response: Any) -> Any:
            record = from_message(request, service.request)
            task = await self._dispatch(object(), lambda: answer(record))
            if task.cancelled():
                raise RuntimeError(f"'{service.name}' was deactivated during a request")
            return encode(task.result(), type(response))

        def create() -> Any:
            return self._node.create_service(
                ros_type(service), service.name, respond, callback_group=self._group
            )

        self._handlers[service.name] = handler
        if service.name not in self._services:
            self._services[service.name] = self._threads.on_executor(create)

    def serve_action(
        self, action: Action[Q, R, F], handler: Callable[[Q, Callable[[F], None]], Awaitable[R]]
    ) -> None:
        self._goal_handlers[action.name] = handler
        if action.name not in self._actions:
            create = partial(self._create_action_server, action)
            self._actions[action.name] = self._threads.on_executor(create)

    def dismiss(self) -> None:
        """Pass no new work to the current handlers. They still answer the requests they have."""
        self._handlers.clear()
        self._goal_handlers.clear()

    async def close(self, *, keep_services: bool) -> None:
        """Cancel all goals. Unless `keep_services`, cancel requests and destroy the services too.

        Action servers stay and refuse new goals, so that clients can get cancelled goals' results.
        """
        self.dismiss()
        if keep_services:
            tasks = [task for key, task in self._tasks.items() if isinstance(key, bytes)]
        else:
            tasks = list(self._tasks.values())
        if tasks:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=_STOP_SECONDS)
        while not keep_services and self._services:
            _, service = self._services.popitem()
            self._threads.on_executor(partial(self._node.destroy_service, service))

    def _dispatch(self, key: object, work: Callable[[], Awaitable[Any]]) -> Any:
        """Start a handler on the loop. Return an rclpy future that gives the finished task."""

        async def run() -> Any:
            return await work()

        def start() -> asyncio.Task[Any]:
            task = asyncio.create_task(run())
            self._tasks[key] = task
            task.add_done_callback(lambda _: self._tasks.pop(key))
            return task

        return self._threads.on_loop(start)

    def _create_action_server(self, action: Action[Any, Any, Any]) -> Any:
        def on_goal(_: Any) -> Any:
            is_active = action.name in self._goal_handlers
            return GoalResponse.ACCEPT if is_active else GoalResponse.REJECT

        def cancel_task(key: bytes) -> None:
            if key in self._tasks:
                self._tasks[key].cancel()

        def on_cancel(handle: Any) -> Any:
            self._threads.loop.call_soon_threadsafe(cancel_task, bytes(handle.goal_id.uuid))
            return CancelResponse.ACCEPT

        async def execute(handle: Any) -> Any:
            return await self._execute(action, handle)

        return ActionServer(
            self._node,
            ros_type(action),
            action.name,
            execute,
            callback_group=self._group,
            goal_callback=on_goal,
            cancel_callback=on_cancel,
            result_timeout=_RESULT_SECONDS,
        )

    async def _execute(self, action: Action[Any, Any, Any], handle: Any) -> Any:
        """Run a goal's handler, set the goal's final status, and return its result message."""
        interface = ros_type(action)

        def feedback(record: Any) -> None:
            message = encode(record, interface.Feedback)
            self._threads.executor.create_task(handle.publish_feedback, message)

        def work() -> Awaitable[Any]:
            if action.name not in self._goal_handlers:
                # The handler was dismissed after the goal had been accepted.
                raise asyncio.CancelledError
            goal = from_message(handle.request, action.request)
            return self._goal_handlers[action.name](goal, feedback)

        if not handle.is_cancel_requested:
            task = await self._dispatch(bytes(handle.goal_id.uuid), work)
            if not task.cancelled() and task.exception() is None:
                if action.succeeded(task.result()):
                    handle.succeed()
                else:
                    handle.abort()
                return encode(task.result(), interface.Result)
            if not task.cancelled():
                self._node.get_logger().error("".join(traceback.format_exception(task.exception())))
        if handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return interface.Result()
