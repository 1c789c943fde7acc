"""One request, carried out by the product's own loop and judged from the simulator's side."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ros_value_planner.app.settings import MonitorSettings, ReasonerSettings
from ros_value_planner.app.wiring.cores import NODES, build_monitor
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.app.wiring.reasoners import build_reasoner
from ros_value_planner.files import parse_yaml
from ros_value_planner.language.port import NO_MODEL
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest
from ros_value_planner.messages.requests import Phase, RequestStatus
from ros_value_planner.messages.robot import SkillFeedback, SkillGoal, SkillResult
from ros_value_planner.reasoner.model_client import ModelClient
from ros_value_planner.reasoner.requests.services import RequestServices
from ros_value_planner.robots.dynamics import load_dynamics
from ros_value_planner.robots.embedded.robot import EmbeddedRobot
from ros_value_planner.robots.simulation import Simulation
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.tools.request_log import described
from ros_value_planner.world.facts import Amounts, Fact
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.requests.request_file import read_form
from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.forest.baselines import in_place_of
from ros_value_planner_benchmarks.forest.checker import violations
from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.forest.solver import Feasibility, feasibility
from ros_value_planner_benchmarks.forest.trace import Steps
from ros_value_planner_benchmarks.simulated_run import MODEL_SECONDS, shared_model

ORACLE, STRUCTURED, WORDS, WORDS_NO_MODEL = "oracle", "structured", "words", "words_no_model"
NO_COORDINATOR, JOINT = "no_coordinator", "joint_decision"
_SPARE_MINUTES, _TIDYING_SECONDS = 60, 120
# The robot's own work goes on in the gaps. How well it is chosen is not what is measured.
_OWN_WORK = {"search_tries": 100, "critic_rounds": 1, "lookahead_minutes": 5}


@dataclass(frozen=True)
class Episode:
    item: Item
    arm: str
    model: str

    @property
    def id(self) -> str:
        return f"{self.item.id}/{self.arm}/{self.model}"


@dataclass
class _ReadingWithAModel(RequestServices):
    """The robot's own decisions do without one, to keep the runs short."""

    advisor: ModelClient | None = None

    def serve(
        self, bus: Bus, advisor: ModelClient, turn: asyncio.Lock, weights: Callable[[], Amounts]
    ) -> None:
        super().serve(bus, self.advisor or advisor, turn, weights)


class _WatchedRobot(EmbeddedRobot):
    """It notes the steps that it has carried out, so that the checker need not ask the monitor."""

    def __init__(self, simulation: Simulation) -> None:
        super().__init__(simulation, 1)
        self.steps: list[tuple[float, float, Fact]] = []

    async def _perform(
        self, goal: SkillGoal, feedback: Callable[[SkillFeedback], None]
    ) -> SkillResult:
        start = self._bus.now()
        result = await super()._perform(goal, feedback)
        if result.success:
            self.steps.append((start, self._bus.now(), goal.step.action))
        return result


@dataclass
class _Witness:
    """Ends the run once the request has ended, and every prohibition in its label has run out."""

    simulation: Simulation
    seconds: float
    truths: list[tuple[float, frozenset[Fact]]] = field(default_factory=list)
    statuses: list[RequestStatus] = field(default_factory=list)
    feedback: int = 0
    ended: float = 0.0
    last: RequestStatus = field(init=False)

    async def run(self, bus: Bus) -> None:
        def look(_: object = None) -> None:
            self.truths.append((bus.now(), self.simulation.state.facts))

        def count(forest: Any) -> None:
            self.feedback += len(forest.feedback)

        bus.subscribe(ports.OBSERVATIONS, look)
        bus.subscribe(ports.FOREST, count)
        bus.subscribe(ports.REQUESTS, self.statuses.append)
        latest = Latest(bus, ports.REQUESTS)
        await latest.until(lambda status: status.phase.is_final or status.phase is Phase.KEEPING)
        if any(status.phase in (Phase.WORKING, Phase.KEEPING) for status in self.statuses):
            await latest.arrives(lambda status: status.phase.is_final, _TIDYING_SECONDS)
            await bus.sleep(max(self.seconds - bus.now(), 0.0) + 2)
        # Ending the run would cancel one that is still open.
        self.last = latest.message
        self.ended = self.last.stamp if self.last.phase.is_final else bus.now()
        look()


def run_episode(episode: Episode) -> Row:
    item, began = episode.item, time.process_time()
    options = _OWN_WORK | {
        "house_rules": item.house_rules or "",
        "start_time": item.start,
        "minutes": item.seconds_spanned() / 60 + _SPARE_MINUTES,
        "answer_timeout": 0,
        "model": episode.model if episode.arm == WORDS else NO_MODEL,
    }
    settings = ReasonerSettings.among(options)
    home = load_home(item.home_path(), settings.knowledge())
    row: Row = {"id": episode.id, "item": item.id, "arm": episode.arm}
    if episode.arm == ORACLE:
        return row | {"verdict": feasibility(item, home.state).name}
    reasoner, model = build_reasoner(settings, None), None
    if episode.arm in (WORDS, JOINT):
        model = shared_model(episode.model)
    interpreter, arranger = reasoner.requests.interpreter, reasoner.requests.arranger
    if episode.arm in (NO_COORDINATOR, JOINT):
        arranger = in_place_of(arranger, model)
    advisor = ModelClient(model if episode.arm == WORDS else None, MODEL_SECONDS)
    reasoner.requests = _ReadingWithAModel(interpreter, arranger, advisor=advisor)
    monitor = build_monitor(MonitorSettings.among(options))
    is_worded = episode.arm in (WORDS, WORDS_NO_MODEL)
    monitor.request = (
        RequestGoal(item.text) if is_worded else read_form(parse_yaml(item.form(), item.id))
    )
    seed = int(item.id.lstrip("r"))
    simulation = Simulation(home, load_dynamics(reasoner.knowledge), reasoner.values, seed)
    ends = (item.span_of(entry)[1] for entry in item.constraints if entry.things and entry.until)
    witness, grounder = _Witness(simulation, max(ends, default=0.0)), NODES[ports.GROUNDER]
    robot = _WatchedRobot(simulation)
    run_in_process(
        {
            "witness": witness,
            ports.SCENE_GRAPH: SceneGraph(home, None),
            ports.REASONER: reasoner,
            ports.GROUNDER: grounder.build(grounder.settings.among(options)),
            ports.MONITOR: monitor,
            "embedded_robot": robot,
        }
    )
    row |= _judged(episode, home.state, witness, robot.steps)
    return row | {"cpu": round(time.process_time() - began, 1)}


def _judged(episode: Episode, state: State, witness: _Witness, steps: Steps) -> Row:
    item, status = episode.item, witness.last
    row: Row = {"request": described(status), "phase": status.phase, "feedback": witness.feedback}
    row["model_calls"] = sum(len(entry.model_calls) for entry in witness.statuses)
    # One that is only keeping a room quiet has nothing left to do, and nothing against it.
    row["is_said_met"] = status.phase is Phase.MET or (
        status.phase is Phase.KEEPING and not status.unmet
    )
    row["violations"] = [f"it should be {item.expect}"]
    if item.expect == "do":
        row["violations"] = violations(item, state, witness.truths, steps, witness.ended)
    if episode.arm == STRUCTURED and status.conflict:
        goals = [s.name for s in status.request.subtasks if s.description in status.conflict]
        named = [i for i, c in enumerate(status.request.constraints) if c.says in status.conflict]
        row["is_true_conflict"] = feasibility(item, state, goals, named) is Feasibility.INFEASIBLE
    return row
