"""The two threads of a node: rclpy's executor, and the asyncio loop that runs the core.

rclpy's clients and servers are not safe to drive from another thread, so those calls cross over.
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

_CROSSING_TIMEOUT = 10.0


class Threads:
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
        """False if the executor is still in a callback, such as loading a model."""
        self._stopping = True
        self.executor.create_task(lambda: None)  # merely woken, it would go back to waiting
        self._spinner.join(timeout)
        return not self._spinner.is_alive()

    def _spin(self) -> None:
        while not self._stopping:
            try:
                self.executor.spin_once()
            except ExternalShutdownException:
                return
            except Exception:  # one bad message or request must not end the node
                self._logger.error(traceback.format_exc())

    def on_executor(self, work: Callable[[], T]) -> T:
        """From the loop: do something brief on the executor, and wait for it."""
        if self._stopping:
            raise asyncio.CancelledError  # nothing would answer, and the wait would delay the exit
        outcome: concurrent.futures.Future[T] = concurrent.futures.Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

        self.executor.create_task(run)
        return outcome.result(_CROSSING_TIMEOUT)

    def awaitable(self, start: Callable[[], Any]) -> "asyncio.Future[Any]":
        """From the loop: start something that gives an rclpy future, and mirror that future."""
        mirror = self.loop.create_future()

        def settle(future: Any) -> None:
            if not mirror.done():
                mirror.set_result(future.result())

        def watch() -> None:
            start().add_done_callback(lambda future: self.loop.call_soon_threadsafe(settle, future))

        self.on_executor(watch)
        return mirror

    def when_done(self, start: Callable[[], "asyncio.Task[Any]"]) -> Any:
        """From the executor: start a task on the loop. The rclpy future gives it when done."""
        future = RosFuture(executor=self.executor)

        def finish(task: "asyncio.Task[Any]") -> None:
            future.set_result(task)
            self.executor.wake()

        self.loop.call_soon_threadsafe(lambda: start().add_done_callback(finish))
        return future
