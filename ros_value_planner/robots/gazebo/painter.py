"""Shows symbolic states, such as dirt and heat, as colours in Gazebo's window and camera."""

from collections.abc import Container

from ros_value_planner.robots.gazebo import sdf
from ros_value_planner.robots.gazebo.client import Gazebo
from ros_value_planner.robots.gazebo.house import House
from ros_value_planner.world.facts import Fact

# The window misses colours that are set while it loads, so colours are sent again this often.
_REPAINT_SECONDS = 10.0
# Gazebo passes on only a colour that has changed, so each repaint differs by this invisible amount.
_REPAINT_OFFSET = 0.002


class Painter:
    """Keeps the colour of each visual in line with the facts."""

    def __init__(self, house: House, gazebo: Gazebo) -> None:
        self._gazebo = gazebo
        self._visuals = list(sdf.state_visuals(house))
        self._sent_colours: dict[str, list[float]] = {}

    def update(self, facts: Container[Fact]) -> None:
        is_odd_period = self._gazebo.time // _REPAINT_SECONDS % 2 == 1
        offset = _REPAINT_OFFSET if is_odd_period else 0.0
        for name, owner, part in self._visuals:
            colour = part.colour_in(facts, owner)
            is_as_loaded = colour == part.colour and name not in self._sent_colours
            if colour is None or is_as_loaded:
                continue
            rgb = [abs(level - offset) for level in sdf.to_linear_rgb(colour)]
            if rgb != self._sent_colours.get(name):
                self._sent_colours[name] = rgb
                self._gazebo.command("paint", name, rgb)
