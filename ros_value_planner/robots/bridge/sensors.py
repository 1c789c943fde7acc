"""What one reading says, given its latest message."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import shapely

from ros_value_planner.files import MAX_NAME_LENGTH, folded
from ros_value_planner.messages.observations import Origin
from ros_value_planner.robots.bridge.expressions import (
    UnmeasuredError,
    UnreadableError,
    number,
    truth,
)
from ros_value_planner.robots.bridge.readings import Form, Reading
from ros_value_planner.robots.site.frames import FrameError, Frames, stamp_of
from ros_value_planner.robots.site.poses import Pose, Vector
from ros_value_planner.robots.site.site_file import Site
from ros_value_planner.world.facts import Fact, Quantities, SceneObject
from ros_value_planner.world.state import State


@dataclass
class Findings:
    # None for a fact that cannot be told.
    truth: dict[Fact, bool | None] = field(default_factory=dict)
    quantities: Quantities = field(default_factory=dict)
    objects: list[SceneObject] = field(default_factory=list)
    origins: list[Origin] = field(default_factory=list)

    def credit(self, source: str, stamp: float, *facts: Fact) -> None:
        self.origins.append(Origin(stamp, source, tuple(map(str, facts))))


class Sensor:
    def __init__(self, reading: Reading, site: Site, frames: Frames, now: float) -> None:
        self.reading = reading
        self._site = site
        self._frames = frames
        self._heard_at = now
        self.has_spoken = False
        # A truth, a number or an object's name; None if it is not known.
        self._value: Any = None
        self.fault = ""
        # For a room: the one that the latest pose is in, with no margin.
        self.exact_room: str | None = None

    def take(self, message: Mapping[str, Any], now: float) -> None:
        try:
            self._value, self.fault = self._read(message), ""
        except (UnreadableError, ValueError) as error:
            fault = f"{self.reading.subject} is unknown: on {self.reading.source}, {error}"
            self._value, self.fault = None, "" if isinstance(error, UnmeasuredError) else fault
        except FrameError as error:
            self.fault = f"{self.reading.source} cannot be used: {error}"
            return
        self._heard_at, self.has_spoken = now, True

    def follow_frame(self, now: float) -> None:
        frame, within = self.reading.entry.frame, self._site.frame
        try:
            self._value = self._room(self._frames.locate(frame, within).position)
            self._heard_at = min(now, self._frames.newest(frame, within))
            self.has_spoken, self.fault = True, ""
        except FrameError as error:
            self.fault = f"{self.reading.subject} is not sensed: {error}"

    def settle_in(self, room: str) -> None:
        self._value = room

    def is_stale(self, now: float) -> bool:
        stale_after = self.reading.entry.stale_after
        return stale_after is not None and now - self._heard_at > stale_after

    def tell(self, findings: Findings, belief: State, now: float) -> str:
        """Adds what it knows, and returns what is wrong with it."""
        reading, value, fault = self.reading, self._value, self.fault
        subject, stale_after = reading.subject, reading.entry.stale_after
        if self.is_stale(now):
            value = None
            fault = f"{subject} is unknown: nothing from {reading.source} for {stale_after:g} s"
        elif not self.has_spoken:
            return fault
        told = [subject]
        if reading.form is Form.VALUE:
            findings.quantities[subject] = math.nan if value is None else value
        elif reading.form is Form.WHEN:
            findings.truth[subject] = value
        else:
            if value and (
                wrong := belief.domain.fault_in(reading.about(value), belief.universe.types)
            ):
                value, fault = None, f"{subject} is unknown: on {reading.source}, {wrong}"
            if value == "" and reading.form is Form.ROOM:
                return fault or f"{reading.source} is in none of the site's rooms"
            believed = filter(reading.covers, belief.facts | belief.unknown)
            findings.truth |= dict.fromkeys(believed, None if value is None else False)
            findings.truth |= {reading.about(value): True} if value else {}
            told = [fact for fact in findings.truth if reading.covers(fact)]
        findings.credit(
            reading.entry.topic or f"frame {reading.entry.frame}", self._heard_at, *told
        )
        return fault

    def _read(self, message: Mapping[str, Any]) -> Any:
        reading = self.reading
        if reading.expression is None:
            return self._room(self._position(message))
        if reading.until and self._value:
            return not truth(reading.until.value(message, {}))
        value = reading.expression.value(message, {})
        if reading.form is Form.WHEN:
            return truth(value)
        if reading.form is Form.NAMES:
            return folded(str(value))[:MAX_NAME_LENGTH]
        if not math.isfinite(level := number(value)):
            raise UnmeasuredError
        low, high = reading.entry.between or (level, level)
        if not low <= level <= high:
            raise ValueError(
                f"{reading.expression.text} is {level:g}, not from {low:g} to {high:g}"
            )
        is_close = self._value is not None and abs(level - self._value) < reading.entry.step
        return self._value if is_close and level not in reading.entry.between else level

    def _position(self, message: Mapping[str, Any]) -> Vector:
        position, frame = Pose.of(message).position, message.get("header", {}).get("frame_id")
        if not frame:
            return position
        try:
            within = self._frames.locate(frame, self._site.frame, stamp_of(message))
        except FrameError:  # a pose comes as soon as its transform does, or sooner
            within = self._frames.locate(frame, self._site.frame)
        return within.apply(position)

    def _room(self, position: Vector) -> str:
        """It is still in the last room while it is near that, or in no other."""
        self.exact_room, last = self._site.room_at(position), self._site.rooms.get(self._value)
        if last is None:
            return self.exact_room or ""
        inner = self._site.rooms.get(self.exact_room or "")
        point, margin = shapely.Point(position[:2]), self.reading.entry.margin
        has_left = last.distance(point) > margin or (
            inner and inner.exterior.distance(point) > margin
        )
        return self.exact_room if has_left and self.exact_room else str(self._value)
