"""The scene_graph node's core."""

import asyncio
import math
from dataclasses import replace
from functools import partial
from pathlib import Path

from ros_value_planner.errors import InputError
from ros_value_planner.messages import observations as belief
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import Empty
from ros_value_planner.messages.latest_scene import FEW_FACTS
from ros_value_planner.messages.memory import (
    LocateRequest,
    LocateResponse,
    RecallRequest,
    RecallResponse,
)
from ros_value_planner.messages.observations import BeliefUpdate, BeliefUpdateResponse, Observation
from ros_value_planner.messages.recovery import RecallTrialsResponse
from ros_value_planner.messages.scenes import SceneEmbedding
from ros_value_planner.scene_graph.belief_publisher import BeliefPublisher
from ros_value_planner.scene_graph.embedding.shapes import Embedder, Shape
from ros_value_planner.scene_graph.memory.recall import SIMULATED_LATENCY, Recall
from ros_value_planner.scene_graph.memory.sightings import Sightings
from ros_value_planner.scene_graph.memory.traces import RecallLimits
from ros_value_planner.scene_graph.memory.whereabouts import Finder
from ros_value_planner.scene_graph.new_objects import identified, with_traits
from ros_value_planner.scene_graph.observation_order import ObservationOrder
from ros_value_planner.scene_graph.saved_belief import SavedBelief
from ros_value_planner.storage.trials import TrialFile
from ros_value_planner.world.facts import Amounts
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.spots import NO_SPOTS, Spots
from ros_value_planner.world.values.persona import Persona

_USUAL_LIMITS = RecallLimits()
# Scenes that follow each other faster than this are not all embedded; the last one always is.
_EMBEDDING_INTERVAL = 0.5
# A scene's stamp that is this far ahead of the clock is put right at the next observation.
_FAR_AHEAD_SECONDS = 60.0
# Outdated observations are reported at most this often, as a sensor may send many.
_REPORT_SECONDS = 60.0


class SceneGraph:
    _herald: BeliefPublisher

    def __init__(
        self,
        home: Home,
        encoder: Embedder | None,
        belief_file: Path | None = None,
        memory_file: Path | None = None,
        spots: Spots = NO_SPOTS,
        limits: RecallLimits = _USUAL_LIMITS,
    ) -> None:
        self._recall = Recall(memory_file, encoder, limits)
        self._finder = Finder(spots, Sightings(memory_file), home.state)
        self._weights: Amounts = {}
        self._saved = SavedBelief(belief_file, home, spots)
        self._order = ObservationOrder(belief_file)
        self._order.load(self._saved.key)  # so that damage is found when the node is configured
        self._newcomers = home.newcomers
        self._memory = TrialFile(memory_file)
        self._belief = home.state
        self._typed = home.is_strictly_typed
        self._notes = home.notes
        self._encoder = encoder
        self._assumed = home.assumed
        self._revision = 0
        self._stamp = 0.0
        self._outdated_reported_at = -math.inf
        self._facts_changed = asyncio.Event()

    async def run(self, bus: Bus) -> None:
        for note in self._notes:
            bus.inform(note)
        if self._encoder and self._encoder.shortcoming:
            bus.report_fallback(self._encoder.shortcoming)
        if scene := self._saved.load():
            bus.inform(f"going on from the saved belief, at revision {scene.revision}")
            self._belief, self._revision = scene.state(self._belief.domain), scene.revision
            self._assumed = scene.assumed
            # A simulator's clock starts again from zero.
            self._stamp = min(scene.stamp, bus.now())
        if self._saved.note:
            bus.report_fallback(self._saved.note)
        self._order.load(self._saved.key)
        self._herald = BeliefPublisher(bus, self._saved, scene.origins if scene else ())

        def observe(observation: Observation) -> None:
            receipt = self._take_in(_signed(observation, ports.OBSERVATIONS.name), bus)
            if not receipt.accepted:
                bus.report_fallback(f"ignored an observation: {receipt.detail}")
            elif receipt.detail:
                self._report_outdated(receipt.detail, bus)

        async def update(request: BeliefUpdate) -> BeliefUpdateResponse:
            observation = _signed(request.observation, ports.UPDATE_BELIEF.name)
            receipt = self._take_in(observation, bus)
            if receipt.accepted:
                bus.publish(ports.BELIEF_UPDATES, observation)  # no bag holds a service's requests
            return receipt

        async def recall(_: Empty) -> RecallTrialsResponse:
            return RecallTrialsResponse(tuple(self._memory.trials))

        def take_persona(persona: Persona) -> None:
            self._weights = persona.weights
            self._facts_changed.set()

        bus.prepare(ports.BELIEF_UPDATES)
        bus.subscribe(ports.PERSONA, take_persona)
        bus.serve(ports.RECALL_SCENES, partial(self._recall_scenes, bus))
        bus.serve(ports.LOCATE, partial(self._locate, bus))
        bus.subscribe(ports.OBSERVATIONS, observe)
        bus.subscribe(ports.TRIALS, lambda trial: self._memory.add(trial, bus.report_fallback))
        bus.serve(ports.RECALL_TRIALS, recall)
        bus.serve(ports.UPDATE_BELIEF, update)
        self._publish()
        self._facts_changed.set()
        await self._recall.renew(bus)
        while await self._facts_changed.wait():
            self._facts_changed.clear()
            if self._encoder:
                stamp, revision = self._stamp, self._revision
                work = partial(self._encoder.embed, [Shape.of(self._belief, self._weights)])
                (row,) = await bus.compute(work, latency=SIMULATED_LATENCY)
                bus.publish(
                    ports.SCENE_EMBEDDING, SceneEmbedding(stamp, revision, (*row.tolist(),))
                )
                # Its cost grows with the scene, and its share of the time must not.
                size = len(self._belief.facts) / FEW_FACTS
                await asyncio.sleep(_EMBEDDING_INTERVAL * max(1.0, 2 * size - 1))

    async def _recall_scenes(self, bus: Bus, request: RecallRequest) -> RecallResponse:
        reply = RecallResponse()
        try:
            if self._recall.is_of_use:
                shape = Shape.of(self._belief, self._weights)
                reply = RecallResponse(await self._recall.recall(bus, shape, request))
        except InputError as error:
            bus.report_fallback(f"nothing was recalled: {error}")
        return replace(reply, guesses=self._finder.likeliest(self._belief, bus.now()))

    async def _locate(self, bus: Bus, request: LocateRequest) -> LocateResponse:
        state, finder, now = self._belief, self._finder, bus.now()
        if not request.things:
            return LocateResponse(finder.likeliest(state, now))
        hunches = {kind: share for kind, share in request.hunches.items() if 0 <= share <= 1}
        known = (thing for thing in request.things if thing in state.universe.objects)
        return LocateResponse(
            tuple(g for t in known for g in finder.ranked(t, state, hunches, now))
        )

    def _take_in(self, observation: Observation, bus: Bus) -> BeliefUpdateResponse:
        observation, now = identified(observation, self._belief, self._newcomers), bus.now()
        if fault := belief.fault_in(observation, self._belief, typed=self._typed):
            return BeliefUpdateResponse(False, fault, self._revision)
        sifted = self._order.sift(
            observation, self._belief, self._assumed, now, bus.report_fallback
        )
        observation = with_traits(sifted.observation, self._belief, self._newcomers)
        previous, self._belief = self._belief, belief.updated(self._belief, observation)
        self._assumed = belief.still_assumed(self._assumed, observation)
        self._herald.note_origins(observation)
        self._finder.note(previous, self._belief, observation.covers, now)
        self._revision += 1
        if sifted.has_clock_restarted or self._stamp > now + _FAR_AHEAD_SECONDS:
            self._stamp = now
        self._stamp = max(self._stamp, observation.stamp or now)
        self._publish()
        self._finder.sightings.save(bus.report_fallback)
        if self._belief.facts != previous.facts or observation.objects:
            self._facts_changed.set()
        return BeliefUpdateResponse(True, sifted.remark, self._revision)

    def _report_outdated(self, remark: str, bus: Bus) -> None:
        moment = asyncio.get_running_loop().time()
        if moment >= self._outdated_reported_at + _REPORT_SECONDS:
            self._outdated_reported_at = moment
            bus.report_fallback(remark)

    def _publish(self) -> None:
        self._herald.tell(self._belief, self._stamp, self._revision, self._assumed)


def _signed(observation: Observation, channel: str) -> Observation:
    return observation if observation.source else replace(observation, source=channel)
