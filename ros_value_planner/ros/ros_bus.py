"""The implementation of `Bus` over ROS."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Fallback
from ros_value_planner.messages.fields import from_message
from ros_value_planner.messages.ports import CallPort, M, Topic
from ros_value_planner.ros.clients import Clients
from ros_value_planner.ros.clock import RobotClock
from ros_value_planner.ros.diagnostics import Diagnostics
from ros_value_planner.ros.foreign_topics import ForeignTopics
from ros_value_planner.ros.heartbeats import Heartbeats
from ros_value_planner.ros.interfaces import encode, qos_of, ros_type
from ros_value_planner.ros.polling import PolledSubscriptions
from ros_value_planner.ros.servers import Servers
from ros_value_planner.ros.subscriptions import MessageQueue
from ros_value_planner.ros.threads import Threads

T = TypeVar("T")

_TAP_DEPTH = 1000


class RosBus:
    """Connects a core to ROS. `Bus` describes the methods.

    This class handles our own topics. It forwards everything else to one of its parts.
    """

    def __init__(self, node: Any, role: str, threads: Threads) -> None:
        """`role` is the node's default name, even if a launch file has renamed the node."""
        self.diagnostics = Diagnostics(node)
        self.polled = PolledSubscriptions(node)
        self.heartbeats = Heartbeats(node, role, self.polled)
        self._node = node
        self._threads = threads
        self._publishers: dict[str, Any] = {}
        self._subscriptions: list[Any] = []
        self._queues: list[MessageQueue] = []
        self._clients = Clients(node, threads, self.heartbeats)
        self._foreign = ForeignTopics(node, threads, self.polled, self.report_fallback)
        self._servers = Servers(node, threads)
        clock = RobotClock(node, self.polled)

        self.node_name = node.get_name

        self.uses_sim_time = clock.is_simulated
        self.now = clock.now
        self.sleep = clock.sleep
        self.set_clock_rate = clock.set_rate
        self.set_clock = clock.set
        self.advance_clock = clock.advance

        self.is_served = self._clients.is_served
        self.call = self._clients.call
        self.stop_goal = self._clients.stop_goal
        self.stopped = self._clients.stopped

        self.serve = self._servers.serve
        self.serve_action = self._servers.serve_action
        self.dismiss_handlers = self._servers.dismiss

        self.watch = self._foreign.watch
        self.watch_by_polling = self._foreign.watch_by_polling
        self.action_servers = self._foreign.action_servers
        self.foreign_publisher = self._foreign.foreign_publisher
        self.full_name = self._foreign.full_name
        self.has_publisher = self._foreign.has_publisher
        self.has_subscriber = self._foreign.has_subscriber

        self.is_silent = self.heartbeats.is_silent
        self.lost = self.heartbeats.lost
        self.set_warning = self.diagnostics.set_warning

        self.prepare(ports.FALLBACKS)

    def prepare(self, *ports: Topic[Any] | CallPort) -> None:
        for port in ports:
            if isinstance(port, Topic):
                self._publisher(port)
            else:
                self._clients.client(port)

    def publish(self, topic: Topic[M], message: M) -> None:
        self._publisher(topic).publish(encode(message, ros_type(topic)))

    def subscribe(self, topic: Topic[M], handler: Callable[[M], None]) -> None:
        queue = self._create_queue(topic, handler)

        def receive(message: Any) -> None:
            queue.add(from_message(message, topic.record))

        self._create_subscription(topic, receive, raw=False)

    def tap(self, topic: Topic[Any], handler: Callable[[bytes], None]) -> None:
        queue = self._create_queue(topic, handler)
        self._create_subscription(replace(topic, depth=_TAP_DEPTH), queue.add, raw=True)

    async def compute(self, work: Callable[[], T], *, latency: float) -> T:
        return await asyncio.to_thread(work)

    def log_info(self, text: str) -> None:
        self._node.get_logger().info(text)

    def set_diagnostic(self, key: str, value: str) -> None:
        self.diagnostics.values[key] = value

    def report_fallback(self, text: str) -> None:
        self._node.get_logger().warning(text)
        self.diagnostics.record_fallback(text)
        self.publish(ports.FALLBACKS, Fallback(self.now(), self._node.get_name(), text))

    async def drop_handlers(self, *, keep_services: bool) -> None:
        """Disconnect a core that has ended. Keep the services if another core is about to start."""
        await self._servers.close(keep_services=keep_services)
        self._foreign.close()
        while self._queues:
            self._queues.pop().close()
        self.diagnostics.set_warning("")
        while self._subscriptions:
            destroy = partial(self._node.destroy_subscription, self._subscriptions.pop())
            self._threads.on_executor(destroy)

    def _create_queue(self, topic: Topic[Any], handler: Callable[[Any], None]) -> MessageQueue:
        queue = MessageQueue(topic.name, handler, self.report_fallback)
        self._queues.append(queue)
        return queue

    def _create_subscription(
        self, topic: Topic[Any], callback: Callable[[Any], None], *, raw: bool
    ) -> None:
        def create() -> Any:
            return self._node.create_subscription(
                ros_type(topic), topic.name, callback, qos_of(topic), raw=raw
            )

        self._subscriptions.append(self._threads.on_executor(create))

    def _publisher(self, topic: Topic[Any]) -> Any:
        if topic.name not in self._publishers:
            publisher = self._node.create_publisher(ros_type(topic), topic.name, qos_of(topic))
            self._publishers[topic.name] = publisher
        return self._publishers[topic.name]
