"""Robot time under ROS: the node's clock, or for a simulator, one that it paces and publishes."""

import asyncio
import time
from typing import Any

from rosgraph_msgs.msg import Clock

from ros_value_planner.messages.fields import NANOSECONDS, write_time
from ros_value_planner.ros.mailboxes import Mailboxes

_TOPIC = "/clock"
# The rate of simulated time can change at any moment, so sleepers look at it this often.
_POLL_SECONDS = 0.1
# They look less often while even the fastest simulation could not reach their time. Real time only
# jumps, when the computer's clock is set.
_FASTEST, _LONGEST_POLL_SECONDS = 200.0, 1.0
# A stepped clock is published this often, and makes up at most this much lost time.
_STEPPED_SECONDS, _MOST_LAG = 0.04, 0.2


class RobotClock:
    def __init__(self, node: Any, mailboxes: Mailboxes) -> None:
        self._node = node
        self._mailboxes = mailboxes
        for subscription in node.subscriptions:  # rclpy's own, with `use_sim_time`
            if subscription.msg_type is Clock:
                mailboxes.adopt(_TOPIC, subscription)
        self._publisher: Any = None
        self._broadcast: asyncio.Task[None] | None = None
        self._rate = 1.0
        self._reading, self._read_at = 0.0, 0.0
        self._is_stepped = False
        self._next_step_at = self._published_at = 0.0

    def now(self) -> float:
        if self._publisher is None:
            self._mailboxes.collect(_TOPIC)
            return float(self._node.get_clock().now().nanoseconds / NANOSECONDS)
        if self._is_stepped:
            return self._reading
        return self._reading + self._rate * (time.monotonic() - self._read_at)

    async def sleep(self, seconds: float) -> None:
        end = self.now() + seconds
        fastest = _FASTEST if self._node.get_clock().ros_time_is_active else 1.0
        while (left := end - self.now()) > 0:
            poll = min(max(left / fastest, _POLL_SECONDS), _LONGEST_POLL_SECONDS)
            await asyncio.sleep(min(left / (self._rate or 1.0), poll))

    def set_rate(self, rate: float) -> None:
        """Take over /clock. Without `use_sim_time`, robot time is real time and stays so."""
        if not self._node.get_parameter("use_sim_time").value:
            return
        reading = self.now() if self._publisher else 0.0
        self._reading, self._read_at, self._rate = reading, time.monotonic(), rate
        if self._publisher is None:
            self._publisher = self._node.create_publisher(Clock, _TOPIC, 10)
            self._broadcast = asyncio.create_task(self._keep_publishing())
        self._publish()

    def set(self, seconds: float) -> None:
        self._is_stepped, self._reading = True, seconds

    async def advance(self, seconds: float) -> None:
        self._is_stepped = True
        while seconds and not self._rate:
            await asyncio.sleep(_POLL_SECONDS)
        self._next_step_at = max(self._next_step_at, time.monotonic() - _MOST_LAG)
        self._next_step_at += seconds and seconds / self._rate
        await asyncio.sleep(self._next_step_at - time.monotonic())
        self._reading += seconds
        if self._publisher and time.monotonic() - self._published_at >= _STEPPED_SECONDS:
            self._publish()

    async def _keep_publishing(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            self._publish()

    def _publish(self) -> None:
        message, self._published_at = Clock(), time.monotonic()
        write_time(self.now(), message.clock)
        self._publisher.publish(message)
