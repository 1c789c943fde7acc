"""All that a node's core knows of the outside. ROS provides one bus, the in-process wiring another.

Cores are asyncio code. Deadlines on computing use the event loop's monotonic clock
(`asyncio.timeout`); deadlines on the robot use `Bus.sleep`.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Generic, Protocol, TypeVar

from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.messages.ports import Action, Callee, F, M, Q, R, Service, Topic

T = TypeVar("T")


class PeerError(ValuePlannerError):
    """Another node refused a call, failed in it, or did not answer in time."""


class Bus(Protocol):
    def now(self) -> float:
        """Robot time, in seconds."""

    async def sleep(self, seconds: float) -> None:
        """Wait for robot time to pass."""

    def set_clock_rate(self, rate: float) -> None:
        """For a simulator: let robot time run at this multiple of real time."""

    def prepare(self, *ports: Topic[Any] | Callee) -> None:
        """Name what will be published or called, so that peers are found before the first use."""

    def publish(self, topic: Topic[M], message: M) -> None: ...

    def subscribe(self, topic: Topic[M], handler: Callable[[M], None]) -> None: ...

    def serve(self, service: Service[Q, R], handler: Callable[[Q], Awaitable[R]]) -> None: ...

    def serve_action(
        self, action: Action[Q, R, F], handler: Callable[[Q, Callable[[F], None]], Awaitable[R]]
    ) -> None:
        """The handler gets the goal and a way to send feedback, and is cancelled with the goal."""

    def is_served(self, port: Callee) -> bool: ...

    async def call(self, port: Service[Q, R] | Action[Q, R, Any], request: Q) -> R:
        """Cancelling this call cancels an action's goal, and waits briefly for it to stop."""

    async def compute(self, work: Callable[[], T], *, latency: float) -> T:
        """Do slow work without blocking the core. On a simulated clock it takes `latency`."""

    def inform(self, text: str) -> None:
        """Write to the log."""

    def report_fallback(self, text: str) -> None:
        """Write to the log, the diagnostics and the run's results."""


class Core(Protocol):
    async def run(self, bus: Bus) -> None:
        """Do the node's work for as long as it is active. Its handlers last until it returns."""


async def forever() -> None:
    await asyncio.Event().wait()


async def ask(bus: Bus, port: Service[Q, R] | Action[Q, R, Any], request: Q, timeout: float) -> R:
    try:
        async with asyncio.timeout(timeout):
            return await bus.call(port, request)
    except TimeoutError:
        raise PeerError(f"'{port.name}' did not answer within {timeout:g} s") from None


async def within_robot_time(bus: Bus, seconds: float, work: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.wait_for`, on the robot's clock."""
    async with asyncio.timeout(None) as deadline:

        async def expire() -> None:
            await bus.sleep(seconds)
            deadline.reschedule(0)

        timer = asyncio.create_task(expire())
        try:
            return await work
        finally:
            timer.cancel()


class Latest(Generic[M]):
    """The newest message on a topic."""

    def __init__(self, bus: Bus, topic: Topic[M]) -> None:
        self._message: M | None = None
        self._arrived = asyncio.Event()
        bus.subscribe(topic, self._receive)

    def _receive(self, message: M) -> None:
        self._message = message
        self._arrived.set()

    @property
    def available(self) -> bool:
        return self._message is not None

    @property
    def message(self) -> M:
        assert self._message is not None, "nothing has arrived yet"
        return self._message

    async def until(self, wanted: Callable[[M], bool]) -> M:
        while self._message is None or not wanted(self._message):
            self._arrived.clear()
            await self._arrived.wait()
        return self._message
