"""Noticing which readings have fallen silent."""

import asyncio
from collections.abc import Sequence

from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.robot import SilentSensor
from ros_value_planner.robots.bridge.sensors import Sensor

# Long enough for a driver that is launched with the planner to start, or for one to be respawned.
_NO_PUBLISHER_SECONDS = 10.0
# For a reading that has no `stale_after`.
_FIRST_MESSAGE_SECONDS = 30.0


class SilenceWatch:
    def __init__(self, bus: Bus, sensors: Sequence[Sensor]) -> None:
        self._bus = bus
        self._sensors = sensors
        self._clock = asyncio.get_running_loop().time
        self._started_at = self._clock()
        topics = filter(None, (sensor.reading.entry.topic for sensor in sensors))
        # When each topic last had a publisher or a message.
        self._alive_at = dict.fromkeys(topics, self._started_at)
        # A change may have been missed, so these stay silent until their next message.
        self._abandoned: set[str] = set()

    def note_message(self, topic: str) -> None:
        if topic in self._alive_at:
            self._alive_at[topic] = self._clock()
            self._abandoned.discard(topic)

    def review(self) -> tuple[SilentSensor, ...]:
        """Look for the topics' publishers, and return the readings that are silent now."""
        now = self._clock()
        for topic, alive_at in self._alive_at.items():
            if self._bus.has_publisher(topic):
                self._alive_at[topic] = now
            elif now - alive_at > _NO_PUBLISHER_SECONDS:
                self._abandoned.add(topic)
        silent = (sensor.reading for sensor in self._sensors if self._is_silent(sensor, now))
        return tuple(SilentSensor(r.entry.topic or r.entry.frame, r.subject) for r in silent)

    def _is_silent(self, sensor: Sensor, now: float) -> bool:
        entry = sensor.reading.entry
        if entry.topic in self._abandoned:
            return True
        if sensor.has_spoken:
            return sensor.is_stale(self._bus.now())
        patience = max(entry.stale_after or _FIRST_MESSAGE_SECONDS, _NO_PUBLISHER_SECONDS)
        return now - self._started_at > patience
