"""The two threads of a node: rclpy's executor, and the asyncio loop that runs the core.

rclpy's clients and servers are not thread-safe, so calls to them are passed to the executor.
"""

import asyncio
import concurrent.futures
import threading
import traceback
from collections.abc import Callable
from typing import Any, TypeVar

from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor
from rclpy.task import Future as RosFuture

T = TypeVar("T")

_EXECUTOR_TIMEOUT_SECONDS = 10.0


class Threads:
    """Spins the executor in its own thread, and passes work between it and the event loop."""

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.executor = SingleThreadedExecutor()
        self._spinner = threading.Thread(target=self._spin, name="executor", daemon=True)
        self._stopping = False

    def start(self, node: Any) -> None:
        self._logger = node.get_logger()
        self.executor.add_node(node)
        self._spinner.start()

    def stop(self, timeout: float) -> bool:
        """Stop the executor. Return False if it is still in a callback, such as a model's load."""
        self._stopping = True
        # If the executor were only woken, it would go back to waiting. A task ends its spin.
        self.executor.create_task(lambda: None)
        self._spinner.join(timeout)
        return not self._spinner.is_alive()

    def _spin(self) -> None:
        while not self._stopping:
            try:
                self.executor.spin_once()
            except ExternalShutdownException:
                return
            except Exception:  # One bad message or request must not end the node.
                self._logger.error(traceback.format_exc())

    def on_executor(self, work: Callable[[], T]) -> T:
        """Run brief work on the executor, and block until it returns. Call this from the loop."""
        if self._stopping:
            # The executor would never run the work, and waiting for it would delay the exit.
            raise asyncio.CancelledError
        outcome: concurrent.futures.Future[T] = concurrent.futures.Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

        self.executor.create_task(run)
        return outcome.result(_EXECUTOR_TIMEOUT_SECONDS)

    def awaitable(self, start: Callable[[], Any]) -> "asyncio.Future[Any]":
        """Run `start` on the executor, and wrap the rclpy future that it returns for asyncio.

        Call this from the loop.
        """
        wrapper = self.loop.create_future()

        def copy_result(future: Any) -> None:
            if not wrapper.done():
                wrapper.set_result(future.result())

        def on_done(future: Any) -> None:
            self.loop.call_soon_threadsafe(copy_result, future)

        self.on_executor(lambda: start().add_done_callback(on_done))
        return wrapper

    def on_loop(self, start: Callable[[], "asyncio.Task[Any]"]) -> Any:
        """Run `start` on the loop. Return an rclpy future whose result is the finished task.

        Call this from the executor.
        """
        future = RosFuture(executor=self.executor)

        def finish(task: "asyncio.Task[Any]") -> None:
            future.set_result(task)
            self.executor.wake()

        self.loop.call_soon_threadsafe(lambda: start().add_done_callback(finish))
        return future
