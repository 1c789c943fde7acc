"""Measures what it costs scene_graph to receive, save and publish a change of one fact."""

import asyncio
import tempfile
import time
from pathlib import Path

from ros_value_planner.app.settings import SceneGraphSettings
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.latest_scene import LatestScene
from ros_value_planner.messages.observations import Observation
from ros_value_planner.world.facts import Literal
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.speed.homes import write_home

_UPDATES = 200
_SWITCHED = "closed", "switched_on"


class _Sensor:
    """A core that sends the updates, and measures their time and size.

    Changes accumulate, so each update changes a different fact until all have been changed.
    """

    def __init__(self) -> None:
        self.row: Row = {}

    async def run(self, bus: Bus) -> None:
        sizes: list[int] = []
        for topic in ports.SCENE, ports.SCENE_CHANGE:
            bus.tap(topic, lambda message: sizes.append(len(message)))
        scenes = LatestScene(bus)
        facts = [fact for fact in (await scenes.until(bool)).facts if fact.name in _SWITCHED]
        began = time.process_time()
        for index in range(_UPDATES):
            lap, place = divmod(index, len(facts))
            literal = Literal(facts[place], lap % 2 == 1)
            bus.publish(ports.OBSERVATIONS, Observation(bus.now(), literals=(literal,)))
            await asyncio.sleep(1)
        assert scenes.message.revision == _UPDATES, "an observation was not taken in"
        self.row = {"seconds": (time.process_time() - began) / _UPDATES}
        self.row |= {"bytes": sum(sizes[1:]) / _UPDATES, "whole_bytes": sizes[0]}


def update_cost(objects: int, seed: int) -> Row:
    """Return the CPU seconds and bytes of one update, and the bytes of a whole scene."""
    with tempfile.TemporaryDirectory(prefix="value-planner-") as folder:
        home = str(write_home(Path(folder), objects, seed))
        sensor = _Sensor()
        settings = SceneGraphSettings(home=home, encoder="none", state_folder=folder)
        scene_graph = NODES[ports.SCENE_GRAPH].build(settings)
        run_in_process({ports.SCENE_GRAPH: scene_graph, "sensor": sensor})
    return sensor.row
