"""The bus, over ROS."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Fallback
from ros_value_planner.messages.fields import from_message
from ros_value_planner.messages.ports import Callee, M, Topic
from ros_value_planner.ros.backlog import Backlog
from ros_value_planner.ros.clients import Clients
from ros_value_planner.ros.clock import RobotClock
from ros_value_planner.ros.foreign import ForeignTopics
from ros_value_planner.ros.health import Health
from ros_value_planner.ros.heartbeats import Heartbeats
from ros_value_planner.ros.interfaces import encode, qos_of, ros_type
from ros_value_planner.ros.mailboxes import Mailboxes
from ros_value_planner.ros.servers import Servers
from ros_value_planner.ros.threads import Threads

T = TypeVar("T")

_TAP_DEPTH = 1000


class RosBus:
    def __init__(self, node: Any, role: str, threads: Threads) -> None:
        """`role` is the node's own name, whatever a launch file has renamed it to."""
        self.health = Health(node)
        self.mailboxes = Mailboxes()
        self.heartbeats = Heartbeats(node, role, threads, self.mailboxes)
        self._node = node
        self._threads = threads
        self._publishers: dict[str, Any] = {}
        self._subscriptions: list[Any] = []
        self._backlogs: list[Backlog] = []
        self._clients = Clients(node, threads, self.heartbeats)
        self._foreign = ForeignTopics(node, threads, self.report_fallback)
        self._servers = Servers(node, threads)
        clock = RobotClock(node, self.mailboxes)
        self.now, self.sleep, self.set_clock_rate = clock.now, clock.sleep, clock.set_rate
        self.advance_clock, self.set_clock = clock.advance, clock.set
        self.is_served, self.call = self._clients.is_served, self._clients.call
        self.serve, self.serve_action = self._servers.serve, self._servers.serve_action
        self.stop_goal, self.stopped = self._clients.stop_goal, self._clients.stopped
        self.is_silent, self.lost = self.heartbeats.is_silent, self.heartbeats.lost
        self.watch, self.warn_meanwhile = self._foreign.watch, self.health.warn_meanwhile
        self.outlet, self.has_publisher = self._foreign.outlet, self._foreign.has_publisher
        self.has_subscriber, self.full_name = self._foreign.has_subscriber, self._foreign.full_name
        self.dismiss_handlers = self._servers.dismiss
        self._publisher(ports.FALLBACKS)

    def prepare(self, *ports: Topic[Any] | Callee) -> None:
        for port in ports:
            if isinstance(port, Topic):
                self._publisher(port)
            else:
                self._clients.client(port)

    def publish(self, topic: Topic[M], message: M) -> None:
        self._publisher(topic).publish(encode(message, ros_type(topic)))

    def subscribe(self, topic: Topic[M], handler: Callable[[M], None]) -> None:
        backlog = self._backlog(topic, handler)

        def receive(message: Any) -> None:
            backlog.add(from_message(message, topic.record))

        def create() -> Any:
            return self._node.create_subscription(
                ros_type(topic), topic.name, receive, qos_of(topic)
            )

        self._subscriptions.append(self._threads.on_executor(create))

    def tap(self, topic: Topic[Any], handler: Callable[[bytes], None]) -> None:
        receive = self._backlog(topic, handler).add

        def create() -> Any:
            qos = qos_of(replace(topic, depth=_TAP_DEPTH))
            return self._node.create_subscription(
                ros_type(topic), topic.name, receive, qos, raw=True
            )

        self._subscriptions.append(self._threads.on_executor(create))

    async def compute(self, work: Callable[[], T], *, latency: float) -> T:
        return await asyncio.to_thread(work)

    def inform(self, text: str) -> None:
        self._node.get_logger().info(text)

    def report_fallback(self, text: str) -> None:
        self._node.get_logger().warning(text)
        self.health.note_fallback(text)
        self.publish(ports.FALLBACKS, Fallback(self.now(), self._node.get_name(), text))

    async def drop_handlers(self, *, for_good: bool) -> None:
        await self._servers.close(for_good=for_good)
        self._foreign.close()
        while self._backlogs:
            self._backlogs.pop().close()
        self.warn_meanwhile("")
        while self._subscriptions:
            self._threads.on_executor(
                lambda: self._node.destroy_subscription(self._subscriptions.pop())
            )

    def _backlog(self, topic: Topic[Any], handler: Callable[[Any], None]) -> Backlog:
        self._backlogs.append(Backlog(topic.name, handler, self.report_fallback))
        return self._backlogs[-1]

    def _publisher(self, topic: Topic[Any]) -> Any:
        if topic.name not in self._publishers:
            publisher = self._node.create_publisher(ros_type(topic), topic.name, qos_of(topic))
            self._publishers[topic.name] = publisher
        return self._publishers[topic.name]
