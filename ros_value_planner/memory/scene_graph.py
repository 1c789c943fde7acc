"""The scene_graph node's core."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from ros_value_planner.memory import belief
from ros_value_planner.memory.experience import TrialFile
from ros_value_planner.memory.origins import Origins
from ros_value_planner.memory.saved_belief import SavedBelief
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.records import (
    BeliefReceipt,
    BeliefUpdate,
    Nothing,
    Observation,
    Recollection,
    Scene,
    SceneEmbedding,
)
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.state import State

_SIMULATED_LATENCY = 0.05
# Scenes that follow each other faster than this are not all embedded; the last one always is.
_EMBEDDING_INTERVAL = 0.5


class SceneGraph:
    def __init__(
        self,
        home: Home,
        embed: Callable[[State], tuple[float, ...]] | None,
        belief_file: Path | None = None,
        memory_file: Path | None = None,
    ) -> None:
        self._saved = SavedBelief(belief_file, home.state)
        self._memory = TrialFile(memory_file)
        self._belief = home.state
        self._typed = home.is_strictly_typed
        self._notes = home.notes
        self._embed = embed
        self._assumed: tuple[Literal, ...] = ()
        self._origins = Origins()
        self._revision = 0
        self._stamp = 0.0
        self._facts_changed = asyncio.Event()

    async def run(self, bus: Bus) -> None:
        for note in self._notes:
            bus.inform(note)
        if scene := self._saved.load():
            bus.inform(f"going on from the saved belief, at revision {scene.revision}")
            self._belief, self._revision = scene.state(self._belief.domain), scene.revision
            self._assumed, self._origins = scene.assumed, Origins(scene.origins)
            # A simulator's clock starts again from zero.
            self._stamp = min(scene.stamp, bus.now())

        def observe(observation: Observation) -> None:
            if fault := self._take_in(_signed(observation, ports.OBSERVATIONS.name), bus):
                bus.report_fallback(f"ignored an observation: {fault}")

        async def update(request: BeliefUpdate) -> BeliefReceipt:
            observation = _signed(request.observation, ports.UPDATE_BELIEF.name)
            if not (fault := self._take_in(observation, bus)):
                bus.publish(ports.BELIEF_UPDATES, observation)  # no bag holds a service's requests
            return BeliefReceipt(fault is None, fault or "", self._revision)

        async def recall(_: Nothing) -> Recollection:
            return Recollection(tuple(self._memory.trials))

        bus.prepare(ports.BELIEF_UPDATES)
        bus.subscribe(ports.OBSERVATIONS, observe)
        bus.subscribe(ports.TRIALS, lambda trial: self._memory.add(trial, bus.report_fallback))
        bus.serve(ports.RECALL_TRIALS, recall)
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
        self._assumed = belief.still_assumed(self._assumed, observation)
        self._origins.take(observation, bus.now())
        self._revision += 1
        self._stamp = max(self._stamp, observation.stamp)
        self._publish(bus)
        if self._belief.facts != previous.facts or observation.objects:
            self._facts_changed.set()
        return None

    def _publish(self, bus: Bus) -> None:
        """Saved first, so that a restart never takes back what was published."""
        scene = replace(Scene.of(self._belief, self._stamp, self._revision), assumed=self._assumed)
        scene = replace(scene, origins=self._origins.within(scene))
        self._saved.save(scene, bus.report_fallback)
        bus.publish(ports.SCENE, scene)


def _signed(observation: Observation, channel: str) -> Observation:
    return observation if observation.source else replace(observation, source=channel)
