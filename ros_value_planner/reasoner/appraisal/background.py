"""The reasoner's background work: it loads the model, and then appraises each new scene."""

import asyncio
import contextlib
import math
import time

from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, PeerError, call_with_timeout
from ros_value_planner.messages.decisions import ModelActivity, ModelStatus
from ros_value_planner.messages.guesses import (
    GUESS_SOURCE,
    guessed_entries,
    guessed_facts,
    type_entry,
)
from ros_value_planner.messages.latest_scene import follow_scene
from ros_value_planner.messages.observations import BeliefUpdate, Observation
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.appraisal.appraiser import Appraiser
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State

# The file of answers is checked for a person's corrections this often, in real time.
_FILE_CHECK_SECONDS = 5.0
_SAVE_SECONDS = 60.0
_UPDATE_TIMEOUT = 10.0
# While more kinds are being asked about, the guesses are sent to scene_graph this often.
_SEND_SECONDS = 2.0
# After a failure, the next try waits for the first time. That doubles until it reaches the second.
_RETRY_SECONDS = 15.0, 600.0


class BackgroundAppraisal:
    """Keeps the answers up to date with the belief, and the belief's guesses with the answers."""

    def __init__(self, bus: Bus, appraiser: Appraiser, model_client: ModelClient) -> None:
        self._bus = bus
        self._appraiser = appraiser
        self._model_client = model_client
        self._domain = appraiser.kinds.knowledge.domain
        self._scene: Scene | None = None
        self._has_work = asyncio.Event()
        self._status = ModelStatus(bus.now(), model_client.name, ModelActivity.READY)
        self._has_published = False
        self._last_guess: Observation | None = None
        self._sent_at = -math.inf
        self._last_file_fault = ""
        self._saved_at = time.monotonic()

    def notice(self, scene: Scene) -> None:
        """Appraise this scene next, unless only numbers have changed."""
        old = self._scene
        self._scene = scene
        if old is None or (old.facts, old.objects) != (scene.facts, scene.objects):
            self._has_work.set()

    async def run(self) -> None:
        bus = self._bus
        bus.prepare(ports.MODEL_STATUS, ports.UPDATE_BELIEF)
        follow_scene(bus, self.notice)
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._load_model())
                await self._keep_up()
        except* InputError as errors:
            raise errors.exceptions[0] from None
        finally:
            self._save()

    async def _load_model(self) -> None:
        if self._model_client.is_loading:
            self._publish(ModelActivity.LOADING)
            await self._model_client.load(self._bus)
            self._has_work.set()
        else:
            self._publish(ModelActivity.READY)

    async def _keep_up(self) -> None:
        retry_seconds = _RETRY_SECONDS[0]
        while True:
            await self._wait_for_work()
            scene = self._scene
            if scene is None:
                if not self._model_client.is_loading:
                    self._publish(ModelActivity.READY)
                continue
            state = scene.state(self._domain)
            model = Consultation(self._model_client, self._bus, is_background=True)
            is_recent = asyncio.get_running_loop().time() < self._sent_at + _SEND_SECONDS
            if not (is_recent and self._appraiser.open_kinds(state, model)):
                await self.send_guesses(scene, state)
            # The guesses may have changed the scene, and then the new one is appraised instead.
            if self._model_client.is_loading or self._has_work.is_set():
                continue
            if not await self._learn(scene, state, model):
                self._save()
                self._publish(ModelActivity.READY, model)
                continue
            self._has_work.set()
            if model.is_down or (model.has_failed and retry_seconds > _RETRY_SECONDS[0]):
                self._publish(ModelActivity.READY, model)
                await self.send_guesses(scene, state)
                await asyncio.sleep(retry_seconds)
            else:
                self._publish(ModelActivity.APPRAISING, model, has_learnt=True)
            retry_seconds = min(2 * retry_seconds, _RETRY_SECONDS[1])
            if not model.has_failed:
                retry_seconds = _RETRY_SECONDS[0]
            if time.monotonic() > self._saved_at + _SAVE_SECONDS:
                self._save()

    async def _learn(self, scene: Scene, state: State, model: Consultation) -> bool:
        estimator = self._appraiser.kinds.estimator
        could_tell = not estimator.cannot_tell
        model.on_first_call = lambda: self._publish(ModelActivity.APPRAISING)
        had_work = await self._appraiser.learn(scene, state, model)
        if could_tell and estimator.cannot_tell:
            instead = "they are left alone"
            if self._appraiser.kinds.embeddings:
                instead = "embeddings are used instead"
            self._bus.report_fallback(
                f"this model cannot tell what unfamiliar things are like, so {instead}"
            )
        return had_work

    async def _wait_for_work(self) -> None:
        store = self._appraiser.store
        while not self._has_work.is_set():
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_FILE_CHECK_SECONDS if store.path else None):
                    await self._has_work.wait()
            try:
                if store.reload():
                    self._publish(self._status.activity, has_learnt=True)
                    self._has_work.set()
            except InputError as error:
                self._report_file_fault(f"the changes to the file of answers are ignored: {error}")
        self._has_work.clear()

    async def send_guesses(self, scene: Scene, state: State) -> None:
        """Tell scene_graph the types and traits that it lacks, and take back outdated ones."""
        self._sent_at = asyncio.get_running_loop().time()
        kinds = self._appraiser.kinds
        if not kinds.unfamiliar(state):
            return
        entries = guessed_entries(scene.origins)
        objects = state.universe.objects
        guessed_types = frozenset(name for name in objects if type_entry(name) in entries)
        guesses = dict(kinds.guesses(state, guessed_types))
        wanted = {
            Fact(trait, (thing.name,)) for thing, traits in guesses.items() for trait in traits
        }
        answered = {thing.name for thing in guesses}
        outdated = (f for f in guessed_facts(scene) - wanted if f.arguments[0] in answered)
        guess = Observation(
            stamp=0.0,
            objects=tuple(thing for thing in guesses if thing != objects[thing.name]),
            literals=(
                *(Literal(fact) for fact in sorted(wanted - state.facts)),
                *(Literal(fact, False) for fact in sorted(outdated)),
            ),
            source=GUESS_SOURCE,
        )
        # scene_graph leaves out what another source contradicts, and that need not be sent again.
        is_new = guess != self._last_guess
        self._last_guess = guess
        if not (is_new and (guess.objects or guess.literals)):
            return
        try:
            await call_with_timeout(
                self._bus, ports.UPDATE_BELIEF, BeliefUpdate(guess), _UPDATE_TIMEOUT
            )
        except PeerError as error:
            self._last_guess = None
            self._bus.report_fallback(f"the model's guesses have not reached the belief: {error}")

    def _publish(
        self,
        activity: ModelActivity,
        model: Consultation | None = None,
        *,
        has_learnt: bool = False,
    ) -> None:
        calls = tuple(model.calls) if model else ()
        last = self._status
        if self._has_published and activity is last.activity and not (calls or has_learnt):
            return
        self._has_published = True
        revision = last.revision + has_learnt
        self._status = ModelStatus(self._bus.now(), last.model, activity, revision, calls)
        self._bus.publish(ports.MODEL_STATUS, self._status)

    def _save(self) -> None:
        self._saved_at = time.monotonic()
        try:
            self._appraiser.store.save()
        except InputError as error:
            self._report_file_fault(f"the model's answers are not kept: {error}")

    def _report_file_fault(self, text: str) -> None:
        if text != self._last_file_fault:
            self._last_file_fault = text
            self._bus.report_fallback(text)
