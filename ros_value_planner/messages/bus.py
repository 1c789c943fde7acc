"""All that a node's core knows of the outside. ROS provides one bus, the in-process wiring another.

Cores are asyncio code. Deadlines on computing use the event loop's monotonic clock
(`asyncio.timeout`); deadlines on the robot use `Bus.sleep`.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from typing import Any, Generic, Protocol, TypeVar

from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.messages.ports import Action, Callee, F, M, Q, R, Service, Topic

T = TypeVar("T")

RESTART_SECONDS = 120.0
_POLL_SECONDS = 0.2
_RESTARTS_PER_CALL = 3


class PeerError(ValuePlannerError):
    """Another node refused a call, failed in it, or did not answer in time."""


class PeerLostError(PeerError):
    """The node is not there, or died during the call."""


class RefusedError(PeerError):
    """An action's server did not accept the goal."""


class Bus(Protocol):
    def now(self) -> float:
        """Robot time, in seconds."""

    async def sleep(self, seconds: float) -> None:
        """Wait for robot time to pass."""

    def set_clock_rate(self, rate: float) -> None:
        """For a simulator: let robot time run at this multiple of real time."""

    def set_clock(self, seconds: float) -> None:
        """For a bag's player, once it has set the rate: let robot time be this."""

    async def advance_clock(self, seconds: float) -> None:
        """For a simulator that steps. Robot time then moves only so, and at most at its rate."""

    def prepare(self, *ports: Topic[Any] | Callee) -> None:
        """Name what will be published or called, so that peers are found before the first use."""

    def publish(self, topic: Topic[M], message: M) -> None: ...

    def subscribe(self, topic: Topic[M], handler: Callable[[M], None]) -> None: ...

    def tap(self, topic: Topic[Any], handler: Callable[[bytes], None]) -> None:
        """Subscribe to the messages as they are on the wire."""

    def watch(
        self, name: str, handler: Callable[[Mapping[str, Any]], None], type_name: str = ""
    ) -> None:
        """Follow somebody else's topic, whatever its quality of service or, unless given, type."""

    def outlet(
        self, name: str, type_name: str, *, latched: bool = False
    ) -> Callable[[Mapping[str, Any]], None]:
        """A way to publish on somebody else's topic."""

    def full_name(self, topic: str) -> str:
        """With this node's namespace, for telling to a node in another."""

    def has_publisher(self, name: str) -> bool:
        """In another node."""

    def has_subscriber(self, name: str) -> bool:
        """In another node."""

    def serve(self, service: Service[Q, R], handler: Callable[[Q], Awaitable[R]]) -> None: ...

    def serve_action(
        self, action: Action[Q, R, F], handler: Callable[[Q, Callable[[F], None]], Awaitable[R]]
    ) -> None:
        """The handler gets the goal and a way to send feedback, and is cancelled with the goal."""

    def is_served(self, port: Callee) -> bool: ...

    async def call(self, port: Service[Q, R] | Action[Q, R, Any], request: Q) -> R:
        """Cancelling this call cancels an action's goal, even one that is not yet accepted."""

    def stop_goal(self, action: Action[Any, Any, Any], name: str) -> None:
        """Cancel a goal that an earlier process sent."""

    async def stopped(self, action: Action[Any, Any, Any], seconds: float) -> bool:
        """Wait for every cancelled goal to end. False if one has not."""

    def is_silent(self, node: str, seconds: float) -> bool:
        """Whether its heartbeat has been heard, but not for this long."""

    async def lost(self, node: str, seconds: float) -> None:
        """Wait until it has been silent for this long, or has started again."""

    async def compute(self, work: Callable[[], T], *, latency: float) -> T:
        """Do slow work without blocking the core. On a simulated clock it takes `latency`."""

    def inform(self, text: str) -> None:
        """Write to the log."""

    def report_fallback(self, text: str) -> None:
        """Write to the log, the diagnostics and the run's results."""

    def warn_meanwhile(self, text: str) -> None:
        """A warning that stays in the diagnostics until it is replaced; empty for none."""


class Core(Protocol):
    async def run(self, bus: Bus) -> None:
        """Do the node's work for as long as it is active. Its handlers last until it returns."""


class Accompanied:
    """A core, with others beside it in the same node until it returns."""

    def __init__(self, core: Core, *companions: Core) -> None:
        self._core = core
        self._companions = companions

    async def run(self, bus: Bus) -> None:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(companion.run(bus)) for companion in self._companions]
            await group.create_task(self._core.run(bus))
            for task in tasks:
                task.cancel()


async def forever() -> None:
    await asyncio.Event().wait()


async def ask(bus: Bus, port: Service[Q, R] | Action[Q, R, Any], request: Q, timeout: float) -> R:
    try:
        async with asyncio.timeout(timeout):
            return await bus.call(port, request)
    except TimeoutError:
        raise PeerError(f"'{port.name}' did not answer within {timeout:g} s") from None


async def ask_patiently(
    bus: Bus, port: Service[Q, R] | Action[Q, R, Any], request: Q, timeout: float
) -> R:
    """For a request that may be repeated: if its server dies, wait for a new one and ask that."""
    for _ in range(_RESTARTS_PER_CALL):
        try:
            return await ask(bus, port, request, timeout)
        except PeerLostError as error:
            bus.report_fallback(f"{error}; waiting for it")
            if not await until(lambda: bus.is_served(port), RESTART_SECONDS):
                raise
    return await ask(bus, port, request, timeout)


async def until(condition: Callable[[], object], seconds: float) -> bool:
    """Poll what sends no signal. False if `seconds` of real time pass first."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not condition():
                await asyncio.sleep(_POLL_SECONDS)
    return bool(condition())


async def unless(trouble: Coroutine[Any, Any, Exception], work: Coroutine[Any, Any, T]) -> T:
    """If `trouble` returns first, cancel `work`, and raise what it returned."""
    try:
        async with asyncio.timeout(None) as deadline:

            async def watch() -> Exception:
                error = await trouble
                deadline.reschedule(0)
                return error

            watcher = asyncio.create_task(watch())
            try:
                return await work
            finally:
                watcher.cancel()
                watcher.add_done_callback(lambda _: trouble.close())  # it may never have started
    except TimeoutError:
        if deadline.expired():
            raise watcher.result() from None
        raise


async def despite_cancelling(work: Coroutine[Any, Any, None]) -> None:
    """For tidying up, which must have a deadline of its own. A cancel takes effect afterwards."""
    task, was_cancelled = asyncio.create_task(work), False
    while not task.done():
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError:
            was_cancelled = True
    task.result()
    if was_cancelled:
        raise asyncio.CancelledError


async def within_robot_time(bus: Bus, seconds: float, work: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.wait_for`, on the robot's clock."""

    async def expiry() -> Exception:
        await bus.sleep(seconds)
        return TimeoutError()

    return await unless(expiry(), work)


class Latest(Generic[M]):
    """The newest message on a topic."""

    def __init__(self, bus: Bus, topic: Topic[M]) -> None:
        self._message: M | None = None
        self._arrived = asyncio.Event()
        self._subscribe(bus, topic)

    def _subscribe(self, bus: Bus, topic: Topic[M]) -> None:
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

    async def arrives(self, wanted: Callable[[M], object], seconds: float) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.until(wanted)
                return True
        return False

    async def until(self, wanted: Callable[[M], object]) -> M:
        while self._message is None or not wanted(self._message):
            self._arrived.clear()
            await self._arrived.wait()
        return self._message
