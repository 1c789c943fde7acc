"""The bus, which is a node's only connection to the outside, and helpers for waiting on it.

There are two implementations: one uses ROS, and the other runs all nodes in one process. A node's
logic, its core, is asyncio code. Deadlines on computation use the event loop's monotonic clock
(`asyncio.timeout`). Deadlines on the robot use `Bus.sleep`.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.messages.ports import Action, CallPort, F, M, Q, R, Service, Topic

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


class ActionServer(NamedTuple):
    """The full name of the node that serves an action, and the type that it serves."""

    node: str
    type: str


class Bus(Protocol):
    """Time, topics, services, actions and logging, as a node's core uses them."""

    def node_name(self) -> str:
        """Return this node's name, without its namespace."""

    def uses_sim_time(self) -> bool:
        """Return whether robot time comes from a simulator."""

    def now(self) -> float:
        """Return the robot's time, in seconds."""

    async def sleep(self, seconds: float) -> None:
        """Wait for robot time to pass."""

    def set_clock_rate(self, rate: float) -> None:
        """Make robot time run at this multiple of real time. A simulator calls this."""

    def set_clock(self, seconds: float) -> None:
        """Set robot time. A bag player calls this, after it has set the rate."""

    async def advance_clock(self, seconds: float) -> None:
        """Advance robot time by one step of a simulator.

        After the first call, robot time moves only through this method, and no faster than its
        rate.
        """

    def prepare(self, *ports: Topic[Any] | CallPort) -> None:
        """Declare what will be published or called, so that peers are discovered in advance."""

    def publish(self, topic: Topic[M], message: M) -> None: ...

    def subscribe(self, topic: Topic[M], handler: Callable[[M], None]) -> None: ...

    def tap(self, topic: Topic[Any], handler: Callable[[bytes], None]) -> None:
        """Subscribe to a topic's serialised messages."""

    def watch(
        self, name: str, handler: Callable[[Mapping[str, Any]], None], type_name: str = ""
    ) -> None:
        """Subscribe to a topic of another package, with any quality of service.

        The type is discovered unless `type_name` is given. Messages arrive as dictionaries.
        """

    def watch_by_polling(
        self, name: str, handler: Callable[[Mapping[str, Any]], None], type_name: str
    ) -> Callable[[], None]:
        """Subscribe cheaply to a busy topic of a common type, such as /tf.

        The handler gets the messages only when the function that this returns is called.
        """

    def action_servers(self, name: str) -> list[ActionServer]:
        """Return the servers of another package's action, whatever their type."""

    def foreign_publisher(
        self, name: str, type_name: str, *, latched: bool = False
    ) -> Callable[[Mapping[str, Any]], None]:
        """Return a function that publishes dictionaries on a topic of another package."""

    def full_name(self, topic: str) -> str:
        """Return the topic's name with this node's namespace, for use in another namespace."""

    def has_publisher(self, name: str) -> bool:
        """Return whether another node publishes on this topic."""

    def has_subscriber(self, name: str) -> bool:
        """Return whether another node subscribes to this topic."""

    def serve(self, service: Service[Q, R], handler: Callable[[Q], Awaitable[R]]) -> None:
        """Serve a service. The handler gets the request and returns the response."""

    def serve_action(
        self, action: Action[Q, R, F], handler: Callable[[Q, Callable[[F], None]], Awaitable[R]]
    ) -> None:
        """Serve an action.

        The handler gets the goal and a function that sends feedback. It is cancelled when the goal
        is cancelled.
        """

    def is_served(self, port: CallPort) -> bool:
        """Return whether the service or action has a server now."""

    async def call(self, port: Service[Q, R] | Action[Q, R, Any], request: Q) -> R:
        """Call a service, or send an action's goal, and return the result.

        Cancelling this call cancels the goal, even one that has not been accepted yet.
        """

    def stop_goal(self, action: Action[Any, Any, Any], name: str) -> None:
        """Cancel a goal that an earlier process sent."""

    async def stopped(self, action: Action[Any, Any, Any], seconds: float) -> bool:
        """Wait for every cancelled goal to end. Return False if one has not ended in time."""

    def is_silent(self, node: str, seconds: float) -> bool:
        """Return whether the node has sent a heartbeat before, but none for this long."""

    async def lost(self, node: str, seconds: float) -> None:
        """Wait until the node has sent no heartbeat for this long, or has restarted."""

    async def compute(self, work: Callable[[], T], *, latency: float) -> T:
        """Do slow work without blocking the core. On a simulated clock it takes `latency`."""

    def log_info(self, text: str) -> None:
        """Write an informational message to the log."""

    def report_fallback(self, text: str) -> None:
        """Report that the node did without something, in the log, diagnostics and results."""

    def set_warning(self, text: str) -> None:
        """Show a warning in the diagnostics until it is replaced. An empty text clears it."""

    def set_diagnostic(self, key: str, value: str) -> None:
        """Show a value in the diagnostics until it is replaced."""


class Core(Protocol):
    """The logic of one node, independent of ROS."""

    async def run(self, bus: Bus) -> None:
        """Do the node's work while it is active. Its handlers are removed when this returns."""


class CoreGroup:
    """Runs a main core together with other cores in one node, until the main core returns."""

    def __init__(self, core: Core, *companions: Core) -> None:
        self._core = core
        self._companions = companions

    async def run(self, bus: Bus) -> None:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(companion.run(bus)) for companion in self._companions]
            await group.create_task(self._core.run(bus))
            for task in tasks:
                task.cancel()


async def wait_forever() -> None:
    """Wait until cancelled."""
    await asyncio.Event().wait()


async def call_with_timeout(
    bus: Bus, port: Service[Q, R] | Action[Q, R, Any], request: Q, timeout: float
) -> R:
    """Call a service or an action. Raise PeerError if it does not answer within `timeout`."""
    try:
        async with asyncio.timeout(timeout):
            return await bus.call(port, request)
    except TimeoutError:
        raise PeerError(f"'{port.name}' did not answer within {timeout:g} s") from None


async def call_with_retry(
    bus: Bus, port: Service[Q, R] | Action[Q, R, Any], request: Q, timeout: float
) -> R:
    """Call with a timeout. If the server dies, wait for it to restart and call again.

    Use this only for a request that is safe to repeat.
    """
    for _ in range(_RESTARTS_PER_CALL):
        try:
            return await call_with_timeout(bus, port, request, timeout)
        except PeerLostError as error:
            bus.report_fallback(f"{error}; waiting for it")
            if not await until(lambda: bus.is_served(port), RESTART_SECONDS):
                raise
    return await call_with_timeout(bus, port, request, timeout)


async def until(condition: Callable[[], object], seconds: float) -> bool:
    """Poll a condition until it holds. Return False if `seconds` of real time pass first."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not condition():
                await asyncio.sleep(_POLL_SECONDS)
    return bool(condition())


async def run_interruptible(
    alarm: Coroutine[Any, Any, Exception], work: Coroutine[Any, Any, T]
) -> T:
    """Return the result of `work`, unless `alarm` finishes first.

    In that case, cancel `work` and raise the exception that `alarm` returned.
    """
    try:
        async with asyncio.timeout(None) as deadline:

            async def watch() -> Exception:
                error = await alarm
                deadline.reschedule(0)
                return error

            watcher = asyncio.create_task(watch())
            try:
                return await work
            finally:
                watcher.cancel()
                # Close the coroutine, because the watcher may never have started it.
                watcher.add_done_callback(lambda _: alarm.close())
    except TimeoutError:
        if deadline.expired():
            raise watcher.result() from None
        raise


async def run_shielded(work: Coroutine[Any, Any, None]) -> None:
    """Run cleanup work to its end, even if the caller is cancelled meanwhile.

    The cancellation is raised afterwards. The work must have its own deadline.
    """
    task = asyncio.create_task(work)
    was_cancelled = False
    while not task.done():
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError:
            was_cancelled = True
    task.result()
    if was_cancelled:
        raise asyncio.CancelledError


async def with_robot_timeout(bus: Bus, seconds: float, work: Coroutine[Any, Any, T]) -> T:
    """Return the result of `work`. Raise TimeoutError after `seconds` of robot time."""

    async def expiry() -> Exception:
        await bus.sleep(seconds)
        return TimeoutError()

    return await run_interruptible(expiry(), work)


class Latest(Generic[M]):
    """Keeps the newest message on a topic."""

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
        """Wait until the newest message is `wanted`. Return False if `seconds` pass first."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.until(wanted)
                return True
        return False

    async def until(self, wanted: Callable[[M], object]) -> M:
        """Wait until the newest message is `wanted`, and return it."""
        while self._message is None or not wanted(self._message):
            self._arrived.clear()
            await self._arrived.wait()
        return self._message
