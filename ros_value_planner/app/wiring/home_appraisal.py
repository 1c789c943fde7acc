"""Appraising a whole home ahead of a run, with scene_graph and the reasoner's background work."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from ros_value_planner.app.settings import ReasonerSettings
from ros_value_planner.app.wiring.appraisers import build_appraiser, open_answers
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.decisions import Appraisal, ModelStatus
from ros_value_planner.messages.latest_scene import LatestScene
from ros_value_planner.reasoner.appraisal.appraiser import Appraiser
from ros_value_planner.reasoner.appraisal.background import BackgroundAppraisal
from ros_value_planner.reasoner.model_client import ModelClient
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.values.values_file import load_values

# Thinking takes no simulated time, so all the work is done well within this.
_SIMULATED_SECONDS = 10.0


@dataclass
class HomeAppraisal:
    """A core that runs the background appraisal until it has nothing left to ask."""

    appraiser: Appraiser
    model_client: ModelClient
    on_progress: Callable[[str], None]
    appraisals: tuple[Appraisal, ...] = ()
    # For each unfamiliar kind, the traits that count only after a person has confirmed them.
    unconfirmed: dict[str, list[str]] = field(default_factory=dict)
    calls: list[ModelCall] = field(default_factory=list)
    fallbacks: list[str] = field(default_factory=list)

    async def run(self, bus: Bus) -> None:
        scenes = LatestScene(bus)
        bus.subscribe(ports.MODEL_STATUS, self._on_status)
        bus.subscribe(ports.FALLBACKS, lambda fallback: self.fallbacks.append(fallback.detail))
        work = asyncio.create_task(
            BackgroundAppraisal(bus, self.appraiser, self.model_client).run()
        )
        done, _ = await asyncio.wait([work], timeout=_SIMULATED_SECONDS)
        for failed in done:
            failed.result()
        kinds = self.appraiser.kinds
        state = scenes.message.state(kinds.knowledge.domain)
        self.appraisals = self.appraiser.appraise(scenes.message, state)
        self.unconfirmed = {
            kind: traits
            for kind, type_ in kinds.unfamiliar(state)
            if (traits := kinds.unconfirmed(kind, type_))
        }

    def _on_status(self, status: ModelStatus) -> None:
        self.calls += status.model_calls
        if status.model_calls:
            self.on_progress(f"Asking the model: {len(self.calls)} questions so far")


def appraise_home(
    settings: ReasonerSettings, home: Home, on_progress: Callable[[str], None]
) -> HomeAppraisal:
    """Ask about everything in the home, and save the answers. What is known is not asked again."""
    knowledge = settings.knowledge()
    model = settings.load_model(defer=True)
    answers = open_answers(settings)
    appraiser = build_appraiser(
        settings, knowledge, load_values(knowledge), settings.safety_rules(), model, answers
    )
    model_client = ModelClient(model, settings.model_timeout, is_loading=model is not None)
    appraisal = HomeAppraisal(appraiser, model_client, on_progress)
    run_in_process({ports.SCENE_GRAPH: SceneGraph(home, None), ports.REASONER: appraisal})
    answers.save()
    return appraisal
