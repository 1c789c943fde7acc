"""One run on the simulated clock, timed. It has a process of its own, so that it starts cold."""

import io
import json
import random
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rich.console import Console

from ros_value_planner.app.settings import GrounderSettings
from ros_value_planner.app.wiring.cores import NODES, SIMULATION, build_planner
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.grounder.core import Grounder
from ros_value_planner.language.port import NO_MODEL
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Core, forever
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.decisions import Decision
from ros_value_planner.messages.execution import Activity, MonitorStatus
from ros_value_planner.messages.plans import GroundRequest, GroundResponse
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.core import Reasoner
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.terminal import Terminal
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.simulated_run import MODEL_SECONDS
from ros_value_planner_benchmarks.speed.clocks import cpu_seconds, peak_megabytes
from ros_value_planner_benchmarks.speed.homes import HOME, write_home


class _TimedGrounder(Grounder):
    def __init__(self, settings: GrounderSettings) -> None:
        self.domain = settings.pddl_domain()
        rules = settings.rules_of_the_house(), settings.safety_rules()
        super().__init__(self.domain, build_planner(settings), *rules)
        self.hits: list[float] = []
        self.misses: list[float] = []
        self.latest: tuple[GroundRequest, GroundResponse] | None = None

    def ground(self, request: GroundRequest) -> GroundResponse:
        began, reused = cpu_seconds(), self._planner.plans_reused
        self.latest = request, (grounding := super().ground(request))
        is_hit = self._planner.plans_reused > reused
        (self.hits if is_hit else self.misses).append(cpu_seconds() - began)
        return grounding


@dataclass
class _Stopwatch:
    """A decision lasts from when the monitor begins to think, so any recall is part of it."""

    grounder: _TimedGrounder
    sample_size: int
    decisions: list[float] = field(default_factory=list)
    tokens: int = 0
    first_scene: Scene | None = None
    plans: int = 0
    # Drawn evenly from all the plans that were followed. Keeping each would add to the memory.
    sample: list[tuple[GroundRequest, GroundResponse]] = field(default_factory=list)
    _began: float = 0.0
    _rng: random.Random = field(default_factory=lambda: random.Random(0))

    async def run(self, bus: Bus) -> None:
        bus.subscribe(ports.MONITOR_STATUS, self._on_status)
        bus.subscribe(ports.DECISIONS, self._on_decision)
        bus.subscribe(ports.PLAN, lambda _: self._on_plan())
        await forever()

    def _on_status(self, status: MonitorStatus) -> None:
        if status.activity is Activity.THINKING:
            self._began = cpu_seconds()

    def _on_decision(self, decision: Decision) -> None:
        self.tokens += sum(call.tokens for call in decision.model_calls)
        self.first_scene = self.first_scene or decision.situation.scene
        if decision.agenda:  # to decide on waiting is quick, and a small home does it more often
            self.decisions.append(cpu_seconds() - self._began)

    def _on_plan(self) -> None:
        latest, self.grounder.latest = self.grounder.latest, None
        if latest and latest[1].steps:
            self.plans += 1
            place = self._rng.randrange(self.plans) if self.plans > self.sample_size else self.plans
            self.sample[place : place + 1] = [latest]
            del self.sample[self.sample_size :]


def timed_run(objects: int, seed: int, minutes: float, model: str, sample_size: int) -> Row:
    with tempfile.TemporaryDirectory(prefix="value-planner-") as folder:
        options: dict[str, Any] = {"home": str(write_home(Path(folder), objects, seed))}
        options |= {"minutes": minutes, "seed": seed, "model": model}
        options |= {"model_timeout": MODEL_SECONDS} | (
            {"encoder": model} if model == NO_MODEL else {}
        )
        grounder, began = _TimedGrounder(GrounderSettings.among(options)), time.process_time()
        cores: dict[str, Core] = {
            name: NODES[name].build(NODES[name].settings.among(options))
            for name in SIMULATION
            if name != ports.GROUNDER
        }
    narrator = Narrator(Terminal(Console(file=io.StringIO())), simulated=True)
    watch = _Stopwatch(grounder, sample_size)
    run_in_process(cores | {ports.GROUNDER: grounder, "watch": watch, "narrator": narrator})
    outcomes = [subgoal["outcome"] for subgoal in narrator.log.subgoals]
    row: Row = {"cpu_seconds": time.process_time() - began, "megabytes": peak_megabytes()}
    row |= {"reached": outcomes.count(Outcome.SUCCEEDED), "failed": outcomes.count(Outcome.FAILED)}
    row |= {"decisions": watch.decisions, "tokens": watch.tokens, "plans": watch.plans}
    row |= {"hits": grounder.hits, "misses": grounder.misses, "compared": []}
    for request, ours in watch.sample:
        from ros_value_planner_benchmarks.speed.baseline import whole_problem

        row["compared"].append(whole_problem(request, grounder.domain) | {"ours": len(ours.steps)})
    reasoner = cores[ports.REASONER]
    asked = reasoner.advisor.model if isinstance(reasoner, Reasoner) else None
    # A larger home's state is past the model's context, and takes it many minutes to read.
    if asked and watch.first_scene and objects <= HOME:
        state = "\n".join(map(str, watch.first_scene.facts))
        row["whole_state_tokens"] = asked.choose(state, "I will", ["wait"]).tokens
    return row


if __name__ == "__main__":
    print(json.dumps(timed_run(*json.loads(sys.argv[1]))))
