"""The scene_graph node's core."""

import asyncio
from collections.abc import Callable
from functools import partial

from ros_value_planner.memory import belief
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.records import (
    BeliefReceipt,
    BeliefUpdate,
    Observation,
    Scene,
    SceneEmbedding,
)
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.state import State

_SIMULATED_LATENCY = 0.05
# Scenes that follow each other faster than this are not all embedded; the last one always is.
_EMBEDDING_INTERVAL = 0.5


class SceneGraph:
    def __init__(self, home: Home, embed: Callable[[State], tuple[float, ...]] | None) -> None:
        self._belief = home.state
        self._typed = home.is_strictly_typed
        self._notes = home.notes
        self._embed = embed
        self._revision = 0
        self._stamp = 0.0
        self._facts_changed = asyncio.Event()

    async def run(self, bus: Bus) -> None:
        for note in self._notes:
            bus.inform(note)

        def observe(observation: Observation) -> None:
            if fault := self._take_in(observation, bus):
                bus.report_fallback(f"ignored an observation: {fault}")

        async def update(request: BeliefUpdate) -> BeliefReceipt:
            fault = self._take_in(request.observation, bus)
            return BeliefReceipt(fault is None, fault or "", self._revision)

        bus.subscribe(ports.OBSERVATIONS, observe)
        bus.serve(ports.UPDATE_BELIEF, update)
        self._publish(bus)
        self._facts_changed.set()
        while await self._facts_changed.wait():
            self._facts_changed.clear()
            if self._embed:
                stamp, revision, work = (
                    self._stamp,
                    self._revision,
                    partial(self._embed, self._belief),
                )
                vector = await bus.compute(work, latency=_SIMULATED_LATENCY)
                bus.publish(ports.SCENE_EMBEDDING, SceneEmbedding(stamp, revision, vector))
                await asyncio.sleep(_EMBEDDING_INTERVAL)

    def _take_in(self, observation: Observation, bus: Bus) -> str | None:
        if fault := belief.fault_in(observation, self._belief, typed=self._typed):
            return fault
        previous, self._belief = self._belief, belief.updated(self._belief, observation)
        self._revision += 1
        self._stamp = max(self._stamp, observation.stamp)
        self._publish(bus)
        if self._belief.facts != previous.facts or observation.objects:
            self._facts_changed.set()
        return None

    def _publish(self, bus: Bus) -> None:
        bus.publish(ports.SCENE, Scene.of(self._belief, self._stamp, self._revision))
