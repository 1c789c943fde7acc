"""Runs scene_graph alone, and sends it observations through update_belief."""

import asyncio
from dataclasses import dataclass, field

from ros_value_planner.app.settings import SceneGraphSettings
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.messages import ports
from ros_value_planner.messages.latest_scene import LatestScene
from ros_value_planner.messages.observations import BeliefUpdate, Observation
from support.worlds import literal, write


def seen(stamp, *texts, **fields):
    return Observation(stamp, literals=tuple(map(literal, texts)), **fields)


@dataclass
class Visit:
    """Plays steps. Each is an observation, a time to set the clock to, or a function to await."""

    steps: tuple
    receipts: list = field(default_factory=list)
    fallbacks: list = field(default_factory=list)

    async def run(self, bus):
        scenes = LatestScene(bus)
        bus.subscribe(ports.FALLBACKS, lambda fallback: self.fallbacks.append(fallback.detail))
        await asyncio.sleep(0.1)
        for step in self.steps:
            if isinstance(step, Observation):
                self.receipts.append(await bus.call(ports.UPDATE_BELIEF, BeliefUpdate(step)))
            elif callable(step):
                await step(bus, scenes)
            else:
                bus.set_clock(step)
        await asyncio.sleep(0.1)
        self.scene = scenes.message

    @property
    def facts(self):
        return set(map(str, self.scene.facts))

    def about(self, name):
        return {str(fact) for fact in self.scene.facts if name in fact.arguments}


def visit(folder, home_text, *steps, file="home.yaml", **settings):
    """Start scene_graph with `folder` for its state, take the steps, and stop it."""
    home = str(write(folder, file, home_text)) if home_text else "none"
    own = SceneGraphSettings(home=home, encoder="none", state_folder=str(folder), **settings)
    run_in_process({"scene_graph": NODES["scene_graph"].build(own), "user": (user := Visit(steps))})
    return user
