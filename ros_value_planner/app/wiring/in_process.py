"""Running all cores in one process, without ROS.

They share one simulated clock, and every latency is fixed, so a run repeats exactly.
"""

import asyncio
import contextlib
import logging
import selectors
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import ActionServer, Core, PeerLostError, wait_forever
from ros_value_planner.messages.common import Fallback
from ros_value_planner.messages.ports import Action, CallPort, F, M, Q, R, Service, Topic
from ros_value_planner.storage.database import flush_databases

T = TypeVar("T")

_CALL_LATENCY = 0.01


class _SkippingSelector(selectors.DefaultSelector):
    """Moves the clock to the event loop's next timer, instead of sleeping until then."""

    time = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout is None:
            raise RuntimeError("every core is waiting for another")
        self.time += timeout
        return []


class _SimulatedLoop(asyncio.SelectorEventLoop):
    """An event loop whose clock only moves when every task is waiting."""

    def __init__(self) -> None:
        self._skipping = _SkippingSelector()
        super().__init__(self._skipping)

    def time(self) -> float:
        return self._skipping.time


@dataclass
class Network:
    """The topics and servers that the buses of one run share."""

    # This multiplies the simulated time that calls and computations take.
    slowness: float = 1.0
    # Robot time is the loop's time plus this offset. The loop's own time stays small, because the
    # loop could not tell close moments apart at the size of a real timestamp.
    epoch: float = 0.0
    subscribers: dict[str, list[Callable[[Any], None]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    latched: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    servers: dict[str, Callable[[Any], Awaitable[Any]]] = field(default_factory=dict)


@dataclass(frozen=True)
class LocalBus:
    """One node's `Bus` within this process. That protocol describes the methods."""

    network: Network
    node: str

    def node_name(self) -> str:
        return self.node

    def uses_sim_time(self) -> bool:
        return True

    def now(self) -> float:
        return self.network.epoch + asyncio.get_running_loop().time()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def set_clock_rate(self, rate: float) -> None:
        """Do nothing. This clock has no rate, and moves whenever every task is waiting."""

    def set_clock(self, seconds: float) -> None:
        self.network.epoch = seconds - asyncio.get_running_loop().time()

    async def advance_clock(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def prepare(self, *ports: Topic[Any] | CallPort) -> None:
        """Do nothing, because no discovery is needed within one process."""

    def publish(self, topic: Topic[M], message: M) -> None:
        if topic.latched:
            kept = self.network.latched[topic.name]
            kept[:] = [*kept, message][-topic.depth :]
        for handler in self.network.subscribers[topic.name]:
            asyncio.get_running_loop().call_soon(handler, message)

    def subscribe(self, topic: Topic[M], handler: Callable[[M], None]) -> None:
        self.network.subscribers[topic.name].append(handler)
        for message in self.network.latched[topic.name]:
            asyncio.get_running_loop().call_soon(handler, message)

    def tap(self, topic: Topic[Any], handler: Callable[[bytes], None]) -> None:
        from ros_value_planner.messages.cdr import serialized

        self.subscribe(topic, lambda message: handler(serialized(message)))

    def watch(
        self, name: str, handler: Callable[[Mapping[str, Any]], None], type_name: str = ""
    ) -> None:
        self.network.subscribers[name].append(handler)

    def watch_by_polling(
        self, name: str, handler: Callable[[Mapping[str, Any]], None], type_name: str
    ) -> Callable[[], None]:
        self.watch(name, handler)
        return lambda: None

    def action_servers(self, name: str) -> list[ActionServer]:
        return []

    def foreign_publisher(
        self, name: str, type_name: str, *, latched: bool = False
    ) -> Callable[[Mapping[str, Any]], None]:
        return partial(self.publish, Topic[Any](name, dict, 1, latched))

    def full_name(self, topic: str) -> str:
        return topic

    def has_publisher(self, name: str) -> bool:
        return True

    def has_subscriber(self, name: str) -> bool:
        return bool(self.network.subscribers[name])

    def serve(self, service: Service[Q, R], handler: Callable[[Q], Awaitable[R]]) -> None:
        self.network.servers[service.name] = handler

    def serve_action(
        self, action: Action[Q, R, F], handler: Callable[[Q, Callable[[F], None]], Awaitable[R]]
    ) -> None:
        self.network.servers[action.name] = lambda goal: handler(goal, lambda _: None)

    def is_served(self, port: CallPort) -> bool:
        return port.name in self.network.servers

    async def call(self, port: Service[Q, R] | Action[Q, R, Any], request: Q) -> R:
        await asyncio.sleep(_CALL_LATENCY * self.network.slowness)
        if not self.is_served(port):
            raise PeerLostError(f"nothing serves '{port.name}'")
        response: R = await self.network.servers[port.name](request)
        await asyncio.sleep(_CALL_LATENCY * self.network.slowness)
        return response

    def stop_goal(self, action: Action[Any, Any, Any], name: str) -> None:
        """Do nothing, because a goal here always ends with its caller."""

    async def stopped(self, action: Action[Any, Any, Any], seconds: float) -> bool:
        return True

    def is_silent(self, node: str, seconds: float) -> bool:
        return False

    async def lost(self, node: str, seconds: float) -> None:
        await wait_forever()

    async def compute(self, work: Callable[[], T], *, latency: float) -> T:
        result = work()
        await asyncio.sleep(latency * self.network.slowness)
        return result

    def log_info(self, text: str) -> None:
        logging.getLogger(self.node).info(text)

    def report_fallback(self, text: str) -> None:
        self.log_info(text)
        self.publish(ports.FALLBACKS, Fallback(self.now(), self.node, text))

    def set_warning(self, text: str) -> None:
        """Do nothing, because there are no diagnostics without ROS."""

    def set_diagnostic(self, key: str, value: str) -> None:
        """Do nothing, because there are no diagnostics without ROS."""


def _report_unless_interrupted(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Do not log Ctrl-C. It is raised in whichever task is running, and leaves the loop anyway."""
    if not isinstance(context.get("exception"), KeyboardInterrupt | SystemExit):
        loop.default_exception_handler(context)


def run_simulated(main: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine on a simulated clock and return its result. Then cancel all other tasks."""
    # asyncio.Runner is not used, because it would delay Ctrl-C until the planner or model returned.
    loop = _SimulatedLoop()
    loop.set_exception_handler(_report_unless_interrupted)
    try:
        return loop.run_until_complete(main)
    finally:
        while tasks := asyncio.all_tasks(loop):
            for task in tasks:
                task.cancel()
            # A task may raise the same interrupt again, which is being handled already.
            with contextlib.suppress(KeyboardInterrupt, SystemExit):
                loop.run_until_complete(asyncio.wait(tasks))
        loop.close()
        flush_databases(logging.getLogger(__name__).warning)


def run_in_process(cores: Mapping[str, Core], slowness: float = 1.0) -> None:
    """Run until one of the cores returns, as the narrator does at the end of a run."""

    async def run_all() -> None:
        network = Network(slowness)
        tasks = [asyncio.create_task(core.run(LocalBus(network, n))) for n, core in cores.items()]
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()

    run_simulated(run_all())
