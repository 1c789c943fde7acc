"""The logic of the scene_graph node, without ROS."""

import asyncio
import math
from dataclasses import replace
from functools import partial
from pathlib import Path

from ros_value_planner.errors import InputError
from ros_value_planner.messages import observations, ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import Empty
from ros_value_planner.messages.guesses import GUESS_SOURCE
from ros_value_planner.messages.household import DayUpdate, DayUpdateResponse
from ros_value_planner.messages.latest_scene import FEW_FACTS
from ros_value_planner.messages.memory import (
    LocateRequest,
    LocateResponse,
    RecallRequest,
    RecallResponse,
)
from ros_value_planner.messages.observations import (
    BeliefUpdate,
    BeliefUpdateResponse,
    Observation,
    Origin,
)
from ros_value_planner.messages.recovery import RecallTrialsResponse
from ros_value_planner.messages.scenes import SceneEmbedding
from ros_value_planner.scene_graph.belief_publisher import BeliefPublisher
from ros_value_planner.scene_graph.day.day_facts import DayFacts
from ros_value_planner.scene_graph.embedding.shapes import Embedder, Shape
from ros_value_planner.scene_graph.guesses import Guesses
from ros_value_planner.scene_graph.memory.object_locator import ObjectLocator, Sightings
from ros_value_planner.scene_graph.memory.traces import SIMULATED_LATENCY, RecallLimits, SceneMemory
from ros_value_planner.scene_graph.new_objects import add_traits, complete_objects
from ros_value_planner.scene_graph.observation_order import ObservationOrder
from ros_value_planner.scene_graph.routines.learner import RoutineLearner
from ros_value_planner.scene_graph.routines.people import People
from ros_value_planner.scene_graph.routines.routine_facts import RoutineFacts
from ros_value_planner.scene_graph.saved_belief import SavedBelief
from ros_value_planner.scene_graph.unfamiliar_objects import Reconciled, UnfamiliarObjects
from ros_value_planner.storage.trials import TrialFile
from ros_value_planner.world.clock import DAY, parse_date
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import Amounts, Fact
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.homes.retyping import Retyping, TypeChangeError
from ros_value_planner.world.search_places import NO_SEARCH_PLACES, SearchPlaces
from ros_value_planner.world.state import State
from ros_value_planner.world.values.persona import Persona

_DEFAULT_LIMITS = RecallLimits()
# The least time between two embeddings. Scenes in between are skipped, but never the last one.
_EMBEDDING_INTERVAL = 0.5
# If the scene's stamp is this far ahead of the clock, the next observation resets it.
_FAR_AHEAD_SECONDS = 60.0
# Outdated observations are reported at most this often, as a sensor may send many.
_REPORT_SECONDS = 60.0


class SceneGraph:
    """Updates the belief from observations, publishes it, and answers memory queries."""

    _publisher: BeliefPublisher

    def __init__(
        self,
        home: Home,
        encoder: Embedder | None,
        belief_file: Path | None = None,
        memory_file: Path | None = None,
        spots: SearchPlaces = NO_SEARCH_PLACES,
        limits: RecallLimits = _DEFAULT_LIMITS,
        learns_routines: bool = True,
    ) -> None:
        self._scene_memory = SceneMemory(memory_file, encoder, limits)
        self._locator = ObjectLocator(spots, Sightings(memory_file), home.state)
        self._weights: Amounts = {}
        self._saved = SavedBelief(belief_file, home, spots)
        self._order = ObservationOrder(belief_file)
        # Load now, so that a damaged file is reported when the node is configured.
        self._order.load(self._saved.key)
        self._object_defaults = home.new_object_defaults
        # A PDDL problem has no kinds, and therefore no unfamiliar objects.
        self._guesses: Guesses | None = None
        self._unfamiliar: UnfamiliarObjects | None = None
        self._day: DayFacts | None = None
        self._routines: RoutineFacts | None = None
        self._learner: RoutineLearner | None = None
        self._personas = home.personas
        if words := self._object_defaults.words:
            self._day = DayFacts(home, words, memory_file)
            if learns_routines:
                self._learner = RoutineLearner(memory_file, limits.megabytes)
            people = People(self._object_defaults.day, words)
            self._routines = RoutineFacts(people, spots, self._learner)
            retyping = Retyping(words, self._object_defaults)
            self._guesses = Guesses(retyping, self._source_of)
            self._unfamiliar = UnfamiliarObjects(retyping, self._guesses)
        self._trials = TrialFile(memory_file)
        self._belief = home.state
        self._is_strictly_typed = home.is_strictly_typed
        self._notes = home.notes
        self._encoder = encoder
        self._assumed = home.assumed
        self._revision = 0
        self._stamp = 0.0
        self._outdated_reported_at = -math.inf
        self._facts_changed = asyncio.Event()

    async def run(self, bus: Bus) -> None:
        """Restore the saved belief, and then handle observations and queries until cancelled."""
        for note in self._notes:
            bus.log_info(note)
        if self._encoder and self._encoder.shortcoming:
            bus.report_fallback(self._encoder.shortcoming)
        self._restore(bus)
        bus.prepare(ports.BELIEF_UPDATES, ports.SCENE_EMBEDDING)
        bus.subscribe(ports.PERSONA, self._on_persona)
        bus.serve(ports.RECALL_SCENES, partial(self._recall_scenes, bus))
        bus.serve(ports.LOCATE, partial(self._locate, bus))
        bus.subscribe(ports.OBSERVATIONS, partial(self._on_observation, bus))
        bus.subscribe(ports.TRIALS, lambda trial: self._trials.add(trial, bus.report_fallback))
        bus.serve(ports.UPDATE_DAY, partial(self._update_day, bus))
        bus.serve(ports.RECALL_TRIALS, self._recall_trials)
        bus.serve(ports.UPDATE_BELIEF, partial(self._update_belief, bus))
        self._publish()
        self._facts_changed.set()
        await self._scene_memory.update_embeddings(bus)
        async with asyncio.TaskGroup() as group:
            if self._learner:
                group.create_task(self._learner.run(bus))
            await self._keep_publishing_embeddings(bus)

    async def _keep_publishing_embeddings(self, bus: Bus) -> None:
        while await self._facts_changed.wait():
            self._facts_changed.clear()
            if self._encoder and bus.has_subscriber(ports.SCENE_EMBEDDING.name):
                await self._publish_embedding(bus, self._encoder)

    def _restore(self, bus: Bus) -> None:
        """Load the saved belief, if there is one, and create the publisher."""
        scene = self._saved.load()
        if scene:
            bus.log_info(f"resuming from the saved belief, at revision {scene.revision}")
            self._belief = scene.state(self._belief.domain)
            self._revision = scene.revision
            self._assumed = scene.assumed
            if self._day:
                self._day.restore(self._belief, scene.assumed, bus.now())
            # A simulator's clock starts again from zero.
            self._stamp = min(scene.stamp, bus.now())
        if self._saved.warning:
            bus.report_fallback(self._saved.warning)
        self._order.load(self._saved.key)
        self._publisher = BeliefPublisher(bus, self._saved, scene.origins if scene else ())
        if self._routines:
            self._routines.start(self._belief, self._source_of, bus.now())

    def _on_observation(self, bus: Bus, observation: Observation) -> None:
        response = self._apply_observation(_with_source(observation, ports.OBSERVATIONS.name), bus)
        if not response.accepted:
            bus.report_fallback(f"ignored an observation: {response.detail}")
        elif response.detail:
            self._report_outdated(response.detail, bus)

    async def _update_belief(self, bus: Bus, request: BeliefUpdate) -> BeliefUpdateResponse:
        observation = _with_source(request.observation, ports.UPDATE_BELIEF.name)
        revision = self._revision
        response = self._apply_observation(observation, bus)
        if response.revision > revision:
            # A bag does not record service requests, so the update is also published.
            bus.publish(ports.BELIEF_UPDATES, observation)
        return response

    async def _update_day(self, bus: Bus, update: DayUpdate) -> DayUpdateResponse:
        now = bus.now()
        try:
            moment = Moment.at(Moment(parse_date(update.date), update.time_of_day % DAY).seconds)
        except ValueError as error:
            bus.report_fallback(f"ignored a time of day: {error}")
            return DayUpdateResponse(self._revision, self._personas)
        if self._day:
            for person in update.awake:
                self._day.note_speaker(person, now)
            self._day.set_time(moment, now, self._belief, bus.report_fallback)
            if self._infer(bus, now):
                self._revision += 1
                self._stamp = max(self._stamp, now)
                self._publish()
                self._facts_changed.set()
        if self._learner:
            self._learner.history.save(bus.report_fallback)
            self._learner.allow_training(update.is_idle)
        return DayUpdateResponse(self._revision, self._personas)

    def _infer(self, bus: Bus, now: float) -> bool:
        """Update the facts of the day and of routines, and return whether any has changed."""
        if not (self._day and self._routines and (moment := self._day.moment(now))):
            return False
        has_day_changed = self._apply_inferred(self._day.changes(self._belief, now), bus)
        inferred = self._routines.changes(self._belief, moment, now)
        return self._apply_inferred(inferred, bus) or has_day_changed

    def _apply_inferred(self, inferred: Observation, bus: Bus) -> bool:
        """Apply what this node has worked out itself, and return whether there was anything.

        Nothing was sensed, so it makes no observation outdated.
        """
        if not (inferred.literals or inferred.assumed):
            return False
        self._belief = observations.apply_observation(self._belief, inferred)
        self._assumed = observations.still_assumed(self._assumed, inferred)
        self._publisher.record_origins(inferred)
        bus.publish(ports.BELIEF_UPDATES, inferred)
        return True

    def _on_persona(self, persona: Persona) -> None:
        self._weights = persona.weights
        self._facts_changed.set()

    async def _publish_embedding(self, bus: Bus, encoder: Embedder) -> None:
        """Publish the embedding of the belief, and then wait until the next one is allowed."""
        stamp = self._stamp
        revision = self._revision
        embed = partial(encoder.embed, [Shape.of(self._belief, self._weights)])
        (vector,) = await bus.compute(embed, latency=SIMULATED_LATENCY)
        bus.publish(ports.SCENE_EMBEDDING, SceneEmbedding(stamp, revision, tuple(vector.tolist())))
        # A larger scene takes longer to embed. Wait longer too, so that the load stays the same.
        size = len(self._belief.facts) / FEW_FACTS
        await asyncio.sleep(_EMBEDDING_INTERVAL * max(1.0, 2 * size - 1))

    async def _recall_trials(self, _: Empty) -> RecallTrialsResponse:
        return RecallTrialsResponse(tuple(self._trials.trials))

    async def _recall_scenes(self, bus: Bus, request: RecallRequest) -> RecallResponse:
        reply = RecallResponse()
        try:
            if self._scene_memory.is_enabled:
                shape = Shape.of(self._belief, self._weights)
                reply = RecallResponse(await self._scene_memory.recall(bus, shape, request))
        except InputError as error:
            bus.report_fallback(f"nothing was recalled: {error}")
        now = bus.now()
        guesses = self._locator.best_guesses(self._belief, now, self._likely_places(now))
        return replace(reply, guesses=guesses)

    async def _locate(self, bus: Bus, request: LocateRequest) -> LocateResponse:
        """Rank the places of each thing. If none is named, guess one place per missing thing."""
        state = self._belief
        locator = self._locator
        now = bus.now()
        predicted = self._likely_places(now)
        if not request.things:
            return LocateResponse(locator.best_guesses(state, now, predicted))
        hunches = {kind: share for kind, share in request.hunches.items() if 0 <= share <= 1}
        guesses = []
        for thing in request.things:
            if thing in state.universe.objects:
                guesses += locator.rank_places(thing, state, hunches, now, predicted)
        return LocateResponse(tuple(guesses))

    def _likely_places(self, now: float) -> dict[Fact, float]:
        return self._routines.likely_places(self._belief, now) if self._routines else {}

    def _apply_observation(self, observation: Observation, bus: Bus) -> BeliefUpdateResponse:
        """Check the observation, drop its outdated parts, update the belief and publish it."""
        now = bus.now()
        if observation.source == GUESS_SOURCE:
            return self._apply_guess(observation, now)
        try:
            reconciled = self._reconcile(observation, now)
        except TypeChangeError as error:
            return self._refusal(str(error))
        observation = reconciled.observation
        belief = reconciled.belief
        if fault := observations.find_error(observation, belief, typed=self._is_strictly_typed):
            return self._refusal(fault)
        filtered = self._order.filter_outdated(
            observation, belief, self._assumed, now, bus.report_fallback
        )
        observation = add_traits(filtered.observation, belief, self._object_defaults)
        previous = self._belief
        self._set_belief(observations.apply_observation(belief, observation))
        self._assumed = observations.still_assumed(self._assumed, observation)
        if self._unfamiliar:
            denials = self._unfamiliar.denials(filtered.observation, belief, self._belief)
            stated = (*reconciled.types, *denials)
            self._publisher.record_origin(
                Origin(observation.stamp or now, observation.source, stated)
            )
        self._publisher.record_origins(observation)
        if self._day:
            self._day.note_observation(observation, previous, self._belief, now)
            if self._belief.facts != previous.facts or self._belief.unknown:
                self._infer(bus, now)
        if self._learner and self._belief.facts != previous.facts:
            # The robot may have work now, so training waits until the monitor says it is idle.
            self._learner.allow_training(False)
        self._locator.record_view(previous, self._belief, observation.covers, now)
        self._revision += 1
        if filtered.has_clock_restarted or self._stamp > now + _FAR_AHEAD_SECONDS:
            self._stamp = now
        self._stamp = max(self._stamp, observation.stamp or now)
        self._publish()
        self._locator.sightings.save(bus.report_fallback)
        if self._belief.facts != previous.facts or observation.objects:
            self._facts_changed.set()
        return BeliefUpdateResponse(accepted=True, detail=filtered.warning, revision=self._revision)

    def _reconcile(self, observation: Observation, now: float) -> Reconciled:
        """Complete the observation's objects, and correct the types of unfamiliar ones."""
        completed = complete_objects(observation, self._belief, self._object_defaults)
        if self._unfamiliar is None:
            return Reconciled(completed, self._belief)
        stated_types = {
            name: type_
            for name, type_, _ in observation.objects
            if type_ and not self._order.is_object_outdated(name, observation.stamp, now)
        }
        return self._unfamiliar.reconcile(completed, stated_types, self._belief)

    def _apply_guess(self, guess: Observation, now: float) -> BeliefUpdateResponse:
        """Apply a guess. Nothing was sensed, so it makes no observation outdated."""
        if self._guesses is None:
            return self._refusal("a PDDL problem has no unfamiliar objects")
        if fault := self._guesses.find_error(guess, self._belief):
            return self._refusal(fault)
        result = self._guesses.apply(guess, self._belief)
        detail = "; ".join(result.left_out)
        if result.belief == self._belief:
            return BeliefUpdateResponse(accepted=not detail, detail=detail, revision=self._revision)
        self._set_belief(result.belief)
        self._publisher.record_origin(Origin(now, GUESS_SOURCE, result.guessed))
        self._revision += 1
        self._publish()
        self._facts_changed.set()
        return BeliefUpdateResponse(accepted=True, detail=detail, revision=self._revision)

    def _set_belief(self, belief: State) -> None:
        """Replace the belief, and forget the assumptions that no longer fit an object's type."""
        if self._is_strictly_typed and belief.universe is not self._belief.universe:
            types = belief.universe.types
            fitting = (a for a in self._assumed if not belief.domain.find_error(a.fact, types))
            self._assumed = tuple(fitting)
        self._belief = belief

    def _source_of(self, entry: str) -> str:
        return self._publisher.source_of(entry)

    def _refusal(self, cause: str) -> BeliefUpdateResponse:
        return BeliefUpdateResponse(accepted=False, detail=cause, revision=self._revision)

    def _report_outdated(self, warning: str, bus: Bus) -> None:
        moment = asyncio.get_running_loop().time()
        if moment >= self._outdated_reported_at + _REPORT_SECONDS:
            self._outdated_reported_at = moment
            bus.report_fallback(warning)

    def _publish(self) -> None:
        self._publisher.publish(self._belief, self._stamp, self._revision, self._assumed)


def _with_source(observation: Observation, channel: str) -> Observation:
    """Use the name of the topic or service as the source, if the observation names none."""
    return observation if observation.source else replace(observation, source=channel)
