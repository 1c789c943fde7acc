"""Times one run on the simulated clock.

It runs as a new process, so that its caches start empty.
"""

import json
import random
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ros_value_planner.app.settings import GrounderSettings
from ros_value_planner.app.wiring.cores import NODES, SIMULATION, build_planner
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.grounder.core import Grounder
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Core, wait_forever
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.decisions import Decision
from ros_value_planner.messages.execution import Activity, MonitorStatus
from ros_value_planner.messages.plans import GroundRequest, GroundResponse
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.core import Reasoner
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.simulated_run import MODEL_SECONDS, quiet_narrator
from ros_value_planner_benchmarks.speed.homes import HOME, write_home
from ros_value_planner_benchmarks.speed.usage import cpu_seconds, peak_megabytes


class _TimedGrounder(Grounder):
    """A grounder that times each call. A hit is a call that reused a plan."""

    def __init__(self, settings: GrounderSettings) -> None:
        self.domain = settings.pddl_domain()
        house_rules = settings.rules_of_the_house()
        safety_rules = settings.safety_rules()
        super().__init__(self.domain, build_planner(settings), house_rules, safety_rules)
        self.hits: list[float] = []
        self.misses: list[float] = []
        self.latest: tuple[GroundRequest, GroundResponse] | None = None

    def ground(self, request: GroundRequest) -> GroundResponse:
        began = cpu_seconds()
        reused = self._planner.plans_reused
        response = super().ground(request)
        self.latest = (request, response)
        is_hit = self._planner.plans_reused > reused
        times = self.hits if is_hit else self.misses
        times.append(cpu_seconds() - began)
        return response


@dataclass
class _Stopwatch:
    """A core that times decisions, and keeps a sample of the plans that were followed.

    A decision starts when the monitor starts thinking, so recall is part of it.
    """

    grounder: _TimedGrounder
    sample_size: int
    decisions: list[float] = field(default_factory=list)
    tokens: int = 0
    first_scene: Scene | None = None
    plans: int = 0
    # A uniform sample of the plans that were followed. Keeping them all would use more memory.
    sample: list[tuple[GroundRequest, GroundResponse]] = field(default_factory=list)
    _began: float = 0.0
    _rng: random.Random = field(default_factory=lambda: random.Random(0))

    async def run(self, bus: Bus) -> None:
        bus.subscribe(ports.MONITOR_STATUS, self._on_status)
        bus.subscribe(ports.DECISIONS, self._on_decision)
        bus.subscribe(ports.PLAN, lambda _: self._on_plan())
        await wait_forever()

    def _on_status(self, status: MonitorStatus) -> None:
        if status.activity is Activity.THINKING:
            self._began = cpu_seconds()

    def _on_decision(self, decision: Decision) -> None:
        self.tokens += sum(call.tokens for call in decision.model_calls)
        self.first_scene = self.first_scene or decision.situation.scene
        # Decisions to wait are left out. They are quick, and a small home has more of them.
        if decision.agenda:
            self.decisions.append(cpu_seconds() - self._began)

    def _on_plan(self) -> None:
        latest = self.grounder.latest
        self.grounder.latest = None
        if latest and latest[1].steps:
            self.plans += 1
            place = self._rng.randrange(self.plans) if self.plans > self.sample_size else self.plans
            self.sample[place : place + 1] = [latest]
            del self.sample[self.sample_size :]


def timed_run(objects: int, seed: int, minutes: float, model: str, sample_size: int) -> Row:
    """Run in a generated home, and return the row.

    The baseline plans `sample_size` of its subgoals too.
    """
    with tempfile.TemporaryDirectory(prefix="value-planner-") as folder:
        options: dict[str, Any] = {"home": str(write_home(Path(folder), objects, seed))}
        options |= {"minutes": minutes, "seed": seed, "model": model}
        options["model_timeout"] = MODEL_SECONDS
        if model == NO_MODEL:
            options["encoder"] = NO_MODEL
        grounder = _TimedGrounder(GrounderSettings.among(options))
        began = time.process_time()
        cores: dict[str, Core] = {
            name: NODES[name].build(NODES[name].settings.among(options))
            for name in SIMULATION
            if name != ports.GROUNDER
        }
    narrator = quiet_narrator(simulated=True)
    stopwatch = _Stopwatch(grounder, sample_size)
    run_in_process(cores | {ports.GROUNDER: grounder, "watch": stopwatch, "narrator": narrator})
    outcomes = [subgoal["outcome"] for subgoal in narrator.log.subgoals]
    row: Row = {"cpu_seconds": time.process_time() - began, "megabytes": peak_megabytes()}
    row |= {"reached": outcomes.count(Outcome.SUCCEEDED), "failed": outcomes.count(Outcome.FAILED)}
    row |= {"decisions": stopwatch.decisions, "tokens": stopwatch.tokens, "plans": stopwatch.plans}
    row |= {"hits": grounder.hits, "misses": grounder.misses, "compared": []}
    for request, ours in stopwatch.sample:
        from ros_value_planner_benchmarks.speed.baseline import whole_problem

        row["compared"].append(whole_problem(request, grounder.domain) | {"ours": len(ours.steps)})
    reasoner = cores[ports.REASONER]
    language_model = reasoner.model_client.model if isinstance(reasoner, Reasoner) else None
    # A larger home's state does not fit the model's context, and would take many minutes to read.
    if language_model and stopwatch.first_scene and objects <= HOME:
        state = "\n".join(map(str, stopwatch.first_scene.facts))
        row["whole_state_tokens"] = language_model.choose(state, "I will", ["wait"]).tokens
    return row


if __name__ == "__main__":
    print(json.dumps(timed_run(*json.loads(sys.argv[1]))))
