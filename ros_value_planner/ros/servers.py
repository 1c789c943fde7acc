"""Serving ROS services and actions with asyncio handlers."""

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
_HANDOVER_SECONDS = 10.0
# In robot time. In a fast simulation, rclpy's own 10 s can pass before a result is asked for.
_RESULT_SECONDS = 120


class Servers:
    def __init__(self, node: Any, threads: Threads) -> None:
        self._node = node
        self._threads = threads
        self._group = ReentrantCallbackGroup()
        self._services: dict[str, Any] = {}
        self._handlers: dict[str, Callable[[Any], Awaitable[Any]]] = {}
        self._actions: dict[str, Any] = {}
        self._goal_handlers: dict[str, Callable[[Any, Any], Awaitable[Any]]] = {}
        self._tasks: dict[object, asyncio.Task[Any]] = {}

    def serve(self, service: Service[Q, R], handler: Callable[[Q], Awaitable[R]]) -> None:
        async def answer(record: Q) -> Any:
            # When settings change, a request may come between the old core and the new.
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
            self._actions[action.name] = self._threads.on_executor(lambda: self._create(action))

    def dismiss(self) -> None:
        """Nothing more reaches the present handlers. Requests that they have begun are answered."""
        self._handlers.clear()
        self._goal_handlers.clear()

    async def close(self, *, for_good: bool) -> None:
        """Action servers stay, refusing goals, so that cancelled goals can still be collected."""
        self.dismiss()
        if tasks := [t for key, t in self._tasks.items() if for_good or isinstance(key, bytes)]:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=_STOP_SECONDS)
        while for_good and self._services:
            _, service = self._services.popitem()
            self._threads.on_executor(partial(self._node.destroy_service, service))

    def _dispatch(self, key: object, work: Callable[[], Awaitable[Any]]) -> Any:
        async def run() -> Any:
            return await work()

        def start() -> asyncio.Task[Any]:
            task = self._tasks[key] = asyncio.create_task(run())
            task.add_done_callback(lambda _: self._tasks.pop(key))
            return task

        return self._threads.when_done(start)

    def _create(self, action: Action[Any, Any, Any]) -> Any:
        def admit(_: Any) -> Any:
            is_active = action.name in self._goal_handlers
            return GoalResponse.ACCEPT if is_active else GoalResponse.REJECT

        def stop(key: bytes) -> None:
            if key in self._tasks:
                self._tasks[key].cancel()

        def cancel(handle: Any) -> Any:
            self._threads.loop.call_soon_threadsafe(stop, bytes(handle.goal_id.uuid))
            return CancelResponse.ACCEPT

        async def execute(handle: Any) -> Any:
            return await self._execute(action, handle)

        return ActionServer(
            self._node,
            ros_type(action),
            action.name,
            execute,
            callback_group=self._group,
            goal_callback=admit,
            cancel_callback=cancel,
            result_timeout=_RESULT_SECONDS,
        )

    async def _execute(self, action: Action[Any, Any, Any], handle: Any) -> Any:
        interface = ros_type(action)

        def feedback(record: Any) -> None:
            message = encode(record, interface.Feedback)
            self._threads.executor.create_task(handle.publish_feedback, message)

        def work() -> Awaitable[Any]:
            if action.name not in self._goal_handlers:  # dismissed since the goal was accepted
                raise asyncio.CancelledError
            goal = from_message(handle.request, action.request)
            return self._goal_handlers[action.name](goal, feedback)

        if not handle.is_cancel_requested:
            task = await self._dispatch(bytes(handle.goal_id.uuid), work)
            if not task.cancelled() and task.exception() is None:
                (handle.succeed if action.succeeded(task.result()) else handle.abort)()
                return encode(task.result(), interface.Result)
            if not task.cancelled():
                self._node.get_logger().error("".join(traceback.format_exception(task.exception())))
        (handle.canceled if handle.is_cancel_requested else handle.abort)()
        return interface.Result()
