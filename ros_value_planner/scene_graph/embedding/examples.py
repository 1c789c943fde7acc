"""What the encoder learns from."""

from enum import StrEnum, auto
from typing import NamedTuple

from ros_value_planner.scene_graph.embedding.shapes import Shape
from ros_value_planner.world.subgoals import Subgoal


class Example(NamedTuple):
    shape: Shape
    # What was done next.
    subgoal: Subgoal


Trace = list[Example]


class Likeness(StrEnum):
    """Which scenes are to be near each other."""

    # Those of different traces, in which the same rule came next.
    SUBGOAL = auto()
    # Neighbours in one trace, as in GiG.
    TRACE = auto()
