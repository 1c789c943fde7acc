"""The types that all of the robot's motions share.

A motion is a generator. It commands the motors and then yields, and is resumed one tick later.
Closing the generator cancels the motion.
"""

import itertools
from collections.abc import Callable, Generator
from dataclasses import dataclass

from ros_value_planner.messages.robot import Part
from ros_value_planner.robots.gazebo.catalogue import Motion
from ros_value_planner.robots.gazebo.client import TICK_SECONDS
from ros_value_planner.robots.gazebo.floor_plan import Passage

Ticks = Generator[None, None, None]

# A guard returns the reason why a motion should stop, or None if it can continue.
Guard = Callable[[], str | None]


@dataclass(frozen=True)
class MotionGoal:
    """The motion that the robot does for one skill."""

    motion: Motion
    # The item, the fixture or the room at which the motion is aimed.
    target: str
    # How long the robot works there.
    seconds: float = 0.0
    # The passage through which it drives, if the target is a room.
    passage: Passage | None = None


class MotionError(Exception):
    """A motion has failed. `part` is the part of the robot that failed, or empty if none did."""

    def __init__(self, detail: str, part: Part | None = None) -> None:
        super().__init__(detail)
        self.part = part or ""


def tick_count(seconds: float) -> int:
    return round(seconds / TICK_SECONDS)


def pause(seconds: float) -> Ticks:
    """Do nothing for this long."""
    yield from itertools.repeat(None, tick_count(seconds))
