"""Showing modelled states as colours, for the window and the camera."""

from collections.abc import Container

from ros_value_planner.robots.gazebo import sdf
from ros_value_planner.robots.gazebo.gazebo import Gazebo
from ros_value_planner.robots.gazebo.house import House
from ros_value_planner.world.facts import Fact

# A window misses what is painted while it loads, and Gazebo passes on only a colour that differs.
_REPAINT_SECONDS, _UNSEEN_DIFFERENCE = 10.0, 0.002


class Painter:
    def __init__(self, house: House, gazebo: Gazebo) -> None:
        self._gazebo, self._parts = gazebo, list(sdf.painted(house))
        self._colours: dict[str, list[float]] = {}

    def show(self, facts: Container[Fact]) -> None:
        shift = _UNSEEN_DIFFERENCE * (self._gazebo.time // _REPAINT_SECONDS % 2)
        for visual, owner, part in self._parts:
            colour = part.colour_in(facts, owner)
            if colour and (colour != part.colour or visual in self._colours):
                light = [abs(level - shift) for level in sdf.linear(colour)]
                if light != self._colours.get(visual):
                    self._colours[visual] = light
                    self._gazebo.order("paint", visual, light)
