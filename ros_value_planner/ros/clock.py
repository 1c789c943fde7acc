"""Robot time under ROS."""

import asyncio
import time
from typing import Any

from rosgraph_msgs.msg import Clock

from ros_value_planner.messages.fields import NANOSECONDS, write_time
from ros_value_planner.ros.polling import PolledSubscriptions

_TOPIC = "/clock"
# The rate of simulated time can change at any moment, so `sleep` reads the clock this often.
_POLL_SECONDS = 0.1
# It reads the clock less often while even the fastest simulation could not reach the end of the
# sleep. Real time has no rate, and jumps only when the computer's clock is set.
_FASTEST_RATE = 200.0
_LONGEST_POLL_SECONDS = 1.0
# A stepped clock is published this often.
_STEPPED_PUBLISH_SECONDS = 0.04
# A stepped clock that has fallen behind its rate catches up by at most this much real time.
_MAX_LAG_SECONDS = 0.2


class RobotClock:
    """Reads the node's clock. In a simulator, it keeps the time itself and publishes /clock.

    A simulator's clock runs at a multiple of real time, or is stepped by `set` and `advance`.
    """

    def __init__(self, node: Any, polled: PolledSubscriptions) -> None:
        self._node = node
        self._polled = polled
        # With `use_sim_time`, rclpy has already subscribed to /clock.
        for subscription in [each for each in node.subscriptions if each.msg_type is Clock]:
            polled.subscribe(Clock, _TOPIC, subscription.callback, subscription.qos_profile)
            node.destroy_subscription(subscription)
        self._publisher: Any = None
        self._publishing_task: asyncio.Task[None] | None = None
        self._rate = 1.0
        # The robot time `_reading` was correct at the real time `_read_at`.
        self._reading = 0.0
        self._read_at = 0.0
        self._is_stepped = False
        self._next_step_at = 0.0
        self._published_at = 0.0

    def is_simulated(self) -> bool:
        return bool(self._node.get_clock().ros_time_is_active)

    def now(self) -> float:
        """Return the robot time, in seconds."""
        if self._publisher is None:
            if self.is_simulated():
                self._polled.poll()
            return float(self._node.get_clock().now().nanoseconds / NANOSECONDS)
        if self._is_stepped:
            return self._reading
        return self._reading + self._rate * (time.monotonic() - self._read_at)

    async def sleep(self, seconds: float) -> None:
        """Wait until this much robot time has passed."""
        end = self.now() + seconds
        fastest = _FASTEST_RATE if self.is_simulated() else 1.0
        while (left := end - self.now()) > 0:
            poll = min(max(left / fastest, _POLL_SECONDS), _LONGEST_POLL_SECONDS)
            await asyncio.sleep(min(left / (self._rate or 1.0), poll))

    def set_rate(self, rate: float) -> None:
        """Publish /clock at this multiple of real time. Without `use_sim_time`, do nothing."""
        if not self._node.get_parameter("use_sim_time").value:
            return
        self._reading = self.now() if self._publisher else 0.0
        self._read_at = time.monotonic()
        self._rate = rate
        if self._publisher is None:
            self._publisher = self._node.create_publisher(Clock, _TOPIC, 10)
            self._publishing_task = asyncio.create_task(self._keep_publishing())
        self._publish()

    def set(self, seconds: float) -> None:
        """Set the robot time. From now on, it moves only by `set` and `advance`."""
        self._is_stepped = True
        self._reading = seconds

    async def advance(self, seconds: float) -> None:
        """Step the robot time forward, after waiting as long as the rate requires."""
        self._is_stepped = True
        while seconds and not self._rate:
            await asyncio.sleep(_POLL_SECONDS)
        self._next_step_at = max(self._next_step_at, time.monotonic() - _MAX_LAG_SECONDS)
        if seconds:
            self._next_step_at += seconds / self._rate
        await asyncio.sleep(self._next_step_at - time.monotonic())
        self._reading += seconds
        if self._publisher and time.monotonic() - self._published_at >= _STEPPED_PUBLISH_SECONDS:
            self._publish()

    async def _keep_publishing(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            self._publish()

    def _publish(self) -> None:
        self._published_at = time.monotonic()
        message = Clock()
        write_time(self.now(), message.clock)
        self._publisher.publish(message)
