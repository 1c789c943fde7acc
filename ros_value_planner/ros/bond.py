"""The bond by which Nav2's lifecycle manager watches a node that it has activated."""

import uuid
from typing import Any

from rclpy.clock import Clock, ClockType

from ros_value_planner.messages.dynamic_messages import import_message_type, is_installed

_TOPIC = "bond"
_TYPE = "bond/msg/Status"
# The manager waits two seconds for a bond to form, and four for each later heartbeat.
_PERIOD_SECONDS = 0.25
_TIMEOUT_SECONDS = 4.0


class Bond:
    """Our end of the bond. Its id is the node's name. Call its methods on the executor's thread."""

    def __init__(self, node: Any) -> None:
        self._node = node
        self._publisher: Any = None
        self._timer: Any = None
        self._instance = ""

    def form(self) -> None:
        """Begin to send heartbeats. Without the package `bond`, there can be no such manager."""
        if self._timer or not is_installed(_TYPE):
            return
        if self._publisher is None:
            self._publisher = self._node.create_publisher(import_message_type(_TYPE), _TOPIC, 10)
        self._instance = str(uuid.uuid4())
        self._timer = self._node.create_timer(
            _PERIOD_SECONDS,
            lambda: self._publish(is_active=True),
            clock=Clock(clock_type=ClockType.STEADY_TIME),
        )

    def end(self) -> None:
        if self._timer:
            self._node.destroy_timer(self._timer)
            self._timer = None
            self._publish(is_active=False)

    def _publish(self, *, is_active: bool) -> None:
        status = import_message_type(_TYPE)(
            id=self._node.get_name(),
            instance_id=self._instance,
            active=is_active,
            heartbeat_timeout=_TIMEOUT_SECONDS,
            heartbeat_period=_PERIOD_SECONDS,
        )
        self._publisher.publish(status)
