"""The training data of the scene encoder."""

from enum import StrEnum, auto
from typing import NamedTuple

from ros_value_planner.scene_graph.embedding.shapes import Shape
from ros_value_planner.world.subgoals import Subgoal


class Example(NamedTuple):
    """A scene, and the subgoal that was done next."""

    shape: Shape
    subgoal: Subgoal


Trace = list[Example]


class Likeness(StrEnum):
    """Which scenes the training should place near each other."""

    # Scenes of different traces that were followed by the same rule.
    SUBGOAL = auto()
    # Consecutive scenes of one trace, as in GiG.
    TRACE = auto()
