"""Turns each reading's messages into facts, and notices the readings that have fallen silent."""

import asyncio
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import shapely

from ros_value_planner.files import MAX_NAME_LENGTH, fold_case
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.observations import Origin
from ros_value_planner.messages.robot import SilentSensor
from ros_value_planner.robots.bridge.expressions import (
    EvaluationError,
    NaNError,
    as_bool,
    as_number,
)
from ros_value_planner.robots.bridge.readings import Reading, ReadingForm
from ros_value_planner.robots.site.frames import FrameError, Frames, stamp_of
from ros_value_planner.robots.site.poses import Pose, Vector
from ros_value_planner.robots.site.site_file import Site
from ros_value_planner.world.facts import Fact, Quantities, SceneObject
from ros_value_planner.world.state import State

# This is long enough for a driver to start together with the planner, or to be respawned.
_NO_PUBLISHER_SECONDS = 10.0
# A reading that has no `stale_after` must get its first message within this time.
_FIRST_MESSAGE_SECONDS = 30.0


@dataclass
class Findings:
    """What the sensors and the tracker know at one moment. An observation is made from it."""

    # The value is None for a fact that is unknown.
    truth: dict[Fact, bool | None] = field(default_factory=dict)
    quantities: Quantities = field(default_factory=dict)
    objects: list[SceneObject] = field(default_factory=list)
    origins: list[Origin] = field(default_factory=list)

    def add_origin(self, source: str, stamp: float, *facts: Fact) -> None:
        """Record where these facts come from, and when they were sensed."""
        self.origins.append(Origin(stamp, source, tuple(map(str, facts))))


class Sensor:
    """The current value of one reading."""

    def __init__(self, reading: Reading, site: Site, frames: Frames, now: float) -> None:
        self.reading = reading
        self._site = site
        self._frames = frames
        self._updated_at = now
        self.has_data = False
        # The value is a bool, a number or an object's name. It is None while it is unknown.
        self._value: Any = None
        # Why the latest message or transform could not be used. It is empty if it could.
        self._input_error = ""
        # What `add_findings` last found to be wrong with this sensor. It is empty if nothing was.
        self.warning = ""
        # For a reading of a room, this is the room of the latest pose, without the margin.
        self.exact_room: str | None = None

    def update_from_message(self, message: Mapping[str, Any], now: float) -> None:
        reading = self.reading
        try:
            self._value = self._read(message)
            self._input_error = ""
        except NaNError:  # NaN is the normal way for a sensor to say "unknown".
            self._value = None
            self._input_error = ""
        except (EvaluationError, ValueError) as error:
            self._value = None
            self._input_error = f"{reading.subject} is unknown: on {reading.source}, {error}"
        except FrameError as error:
            self._input_error = f"{reading.source} cannot be used: {error}"
            return
        self._updated_at = now
        self.has_data = True

    def update_from_frame(self, now: float) -> None:
        """Find the room that the reading's frame is in."""
        frame = self.reading.entry.frame
        try:
            self._value = self._room_at(self._frames.locate(frame, self._site.frame).position)
            self._updated_at = min(now, self._frames.latest_common_time(frame, self._site.frame))
            self.has_data = True
            self._input_error = ""
        except FrameError as error:
            self._input_error = f"{self.reading.subject} is not sensed: {error}"

    def set_room(self, room: str) -> None:
        """Change to this room now, even if the robot is not yet past the margin."""
        self._value = room

    def is_stale(self, now: float) -> bool:
        stale_after = self.reading.entry.stale_after
        return stale_after is not None and now - self._updated_at > stale_after

    def add_findings(self, findings: Findings, belief: State, now: float) -> None:
        """Add what this sensor knows to the findings, and update `warning`."""
        reading = self.reading
        value = self._value
        self.warning = self._input_error
        if self.is_stale(now):
            value = None
            cause = f"nothing from {reading.source} for {reading.entry.stale_after:g} s"
            self.warning = f"{reading.subject} is unknown: {cause}"
        elif not self.has_data:
            return
        if reading.form is ReadingForm.ROOM and value == "":
            self.warning = self.warning or f"{reading.source} is in none of the site's rooms"
            return
        facts = [reading.subject]
        if reading.form is ReadingForm.VALUE:
            findings.quantities[reading.subject] = math.nan if value is None else value
        elif reading.form is ReadingForm.WHEN:
            findings.truth[reading.subject] = value
        else:
            self._add_named_object(findings, belief, value)
            facts = [fact for fact in findings.truth if reading.covers(fact)]
        source = reading.entry.topic or f"frame {reading.entry.frame}"
        findings.add_origin(source, self._updated_at, *facts)

    def _add_named_object(self, findings: Findings, belief: State, name: str | None) -> None:
        """Make the subject true of this object and false of all others. None makes all unknown."""
        reading = self.reading
        if name and (fault := belief.domain.find_error(reading.about(name), belief.universe.types)):
            name = None
            self.warning = f"{reading.subject} is unknown: on {reading.source}, {fault}"
        for fact in belief.facts | belief.unknown:
            if reading.covers(fact):
                findings.truth[fact] = None if name is None else False
        if name:
            findings.truth[reading.about(name)] = True

    def _read(self, message: Mapping[str, Any]) -> Any:
        reading = self.reading
        if reading.expression is None:
            return self._room_at(self._position_in(message))
        if reading.until and self._value:
            return not as_bool(reading.until.evaluate(message, {}))
        value = reading.expression.evaluate(message, {})
        if reading.form is ReadingForm.WHEN:
            return as_bool(value)
        if reading.form is ReadingForm.NAMES:
            return fold_case(str(value))[:MAX_NAME_LENGTH]
        return self._filter_quantity(as_number(value), reading.expression.text)

    def _filter_quantity(self, level: float, expression: str) -> Any:
        """Check a number's range. Keep the old value if the change is smaller than `step`."""
        entry = self.reading.entry
        if not math.isfinite(level):
            raise NaNError
        if entry.between:
            low, high = entry.between
            if not low <= level <= high:
                raise ValueError(f"{expression} is {level:g}, not from {low:g} to {high:g}")
        is_small_change = self._value is not None and abs(level - self._value) < entry.step
        is_at_bound = level in entry.between
        return self._value if is_small_change and not is_at_bound else level

    def _position_in(self, message: Mapping[str, Any]) -> Vector:
        """Return the position in a message, in the site's frame."""
        position = Pose.of(message).position
        frame = message.get("header", {}).get("frame_id")
        if not frame:
            return position
        try:
            transform = self._frames.locate(frame, self._site.frame, stamp_of(message))
        except FrameError:  # A pose may arrive before the transform for its stamp.
            transform = self._frames.locate(frame, self._site.frame)
        return transform.apply(position)

    def _room_at(self, position: Vector) -> str:
        """Return the room. It changes only when the position is past the margin in another room."""
        self.exact_room = self._site.room_at(position)
        last_outline = self._site.rooms.get(self._value)
        if last_outline is None:
            return self.exact_room or ""
        if self.exact_room:
            point = shapely.Point(position[:2])
            margin = self.reading.entry.margin
            is_far_from_last = last_outline.distance(point) > margin
            is_well_inside = self._site.rooms[self.exact_room].exterior.distance(point) > margin
            if is_far_from_last or is_well_inside:
                return self.exact_room
        return str(self._value)


class SensorWatchdog:
    """Finds the readings that are stale, have lost their publisher, or never got a message."""

    def __init__(self, bus: Bus, sensors: Sequence[Sensor]) -> None:
        self._bus = bus
        self._sensors = sensors
        self._clock = asyncio.get_running_loop().time
        self._started_at = self._clock()
        topics = [sensor.reading.entry.topic for sensor in sensors]
        # When each topic last had a publisher or a message.
        self._alive_at = {topic: self._started_at for topic in topics if topic}
        # These topics lost their publisher. A change may have been missed, so each counts as
        # silent until its next message.
        self._lost_topics: set[str] = set()

    def record_message(self, topic: str) -> None:
        if topic in self._alive_at:
            self._alive_at[topic] = self._clock()
            self._lost_topics.discard(topic)

    def find_silent(self) -> tuple[SilentSensor, ...]:
        """Look for the topics' publishers, and return the readings that are silent now."""
        now = self._clock()
        for topic, alive_at in self._alive_at.items():
            if self._bus.has_publisher(topic):
                self._alive_at[topic] = now
            elif now - alive_at > _NO_PUBLISHER_SECONDS:
                self._lost_topics.add(topic)
        silent = [sensor.reading for sensor in self._sensors if self._is_silent(sensor, now)]
        return tuple(
            SilentSensor(reading.entry.topic or reading.entry.frame, reading.subject)
            for reading in silent
        )

    def _is_silent(self, sensor: Sensor, now: float) -> bool:
        entry = sensor.reading.entry
        if entry.topic in self._lost_topics:
            return True
        if sensor.has_data:
            return sensor.is_stale(self._bus.now())
        timeout = max(entry.stale_after or _FIRST_MESSAGE_SECONDS, _NO_PUBLISHER_SECONDS)
        return now - self._started_at > timeout
