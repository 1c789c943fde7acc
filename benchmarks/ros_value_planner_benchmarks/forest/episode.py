"""Carries out one request with the product's nodes, and judges it from the simulator's state."""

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
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest
from ros_value_planner.messages.requests import Phase, RequestStatus
from ros_value_planner.messages.robot import SkillFeedback, SkillGoal, SkillResult
from ros_value_planner.reasoner.appraisal.background import BackgroundAppraisal
from ros_value_planner.reasoner.model_client import ModelClient
from ros_value_planner.reasoner.requests.services import RequestServices
from ros_value_planner.robots.embedded.robot import EmbeddedRobot
from ros_value_planner.robots.simulator.dynamics import load_dynamics
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.tools.request_log import request_json
from ros_value_planner.world.facts import Amounts, Fact
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.requests.request_file import read_request_file
from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.forest.baselines import baseline_scheduler
from ros_value_planner_benchmarks.forest.checker import violations
from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.forest.solver import Feasibility, feasibility
from ros_value_planner_benchmarks.forest.trace import Steps
from ros_value_planner_benchmarks.simulated_run import MODEL_SECONDS, shared_model

ORACLE = "oracle"
STRUCTURED = "structured"
WORDS = "words"
WORDS_NO_MODEL = "words_no_model"
NO_COORDINATOR = "no_coordinator"
JOINT = "joint_decision"
_SPARE_MINUTES = 60
_TIDYING_SECONDS = 120
# The robot does its own work between the request's steps. That work is not measured, so these
# settings make it cheap to choose.
_OWN_WORK = {"search_tries": 100, "critic_rounds": 1, "lookahead_minutes": 5}


@dataclass(frozen=True)
class Episode:
    """One request, given to one arm."""

    item: Item
    arm: str
    model: str

    @property
    def id(self) -> str:
        return f"{self.item.id}/{self.arm}/{self.model}"


@dataclass
class _ReadingWithAModel(RequestServices):
    """Uses a model only to read requests. Other decisions use none, to keep the runs short."""

    model_client: ModelClient | None = None

    def serve(
        self,
        bus: Bus,
        model_client: ModelClient,
        background: BackgroundAppraisal,
        turn: asyncio.Lock,
        weights: Callable[[], Amounts],
    ) -> None:
        super().serve(bus, self.model_client or model_client, background, turn, weights)


class _RecordingRobot(EmbeddedRobot):
    """Records the steps that succeed, so that the checker need not trust the monitor."""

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
class _Observer:
    """Records the true states. Ends the run when the request and its prohibitions have ended."""

    simulation: Simulation
    seconds: float
    truths: list[tuple[float, frozenset[Fact]]] = field(default_factory=list)
    statuses: list[RequestStatus] = field(default_factory=list)
    feedback: int = 0
    ended: float = 0.0
    last: RequestStatus = field(init=False)

    async def run(self, bus: Bus) -> None:
        def record_state(_: object = None) -> None:
            self.truths.append((bus.now(), self.simulation.state.facts))

        def count(forest: Any) -> None:
            self.feedback += len(forest.feedback)

        bus.subscribe(ports.OBSERVATIONS, record_state)
        bus.subscribe(ports.FOREST, count)
        bus.subscribe(ports.REQUESTS, self.statuses.append)
        latest = Latest(bus, ports.REQUESTS)
        await latest.until(lambda status: status.phase.is_final or status.phase is Phase.KEEPING)
        if any(status.phase in (Phase.WORKING, Phase.KEEPING) for status in self.statuses):
            await latest.arrives(lambda status: status.phase.is_final, _TIDYING_SECONDS)
            await bus.sleep(max(self.seconds - bus.now(), 0.0) + 2)
        # Keep the last status now, because the end of the run cancels an open request.
        self.last = latest.message
        self.ended = self.last.stamp if self.last.phase.is_final else bus.now()
        record_state()


def run_episode(episode: Episode) -> Row:
    """Return the episode's row. The ORACLE arm runs only the exact solver."""
    item = episode.item
    began = time.process_time()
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
    reasoner = build_reasoner(settings, None)
    model = None
    if episode.arm in (WORDS, JOINT):
        model = shared_model(episode.model)
    interpreter = reasoner.requests.interpreter
    scheduler = reasoner.requests.scheduler
    if episode.arm in (NO_COORDINATOR, JOINT):
        scheduler = baseline_scheduler(scheduler, model)
    model_client = ModelClient(model if episode.arm == WORDS else None, MODEL_SECONDS)
    reasoner.requests = _ReadingWithAModel(interpreter, scheduler, model_client=model_client)
    monitor = build_monitor(MonitorSettings.among(options))
    is_in_words = episode.arm in (WORDS, WORDS_NO_MODEL)
    monitor.request = (
        RequestGoal(item.text)
        if is_in_words
        else read_request_file(parse_yaml(item.form(), item.id))
    )
    seed = int(item.id.lstrip("r"))
    simulation = Simulation(home, load_dynamics(reasoner.knowledge), reasoner.values, seed)
    ends = (item.span_of(entry)[1] for entry in item.constraints if entry.things and entry.until)
    observer = _Observer(simulation, max(ends, default=0.0))
    grounder = NODES[ports.GROUNDER]
    robot = _RecordingRobot(simulation)
    run_in_process(
        {
            "witness": observer,
            ports.SCENE_GRAPH: SceneGraph(home, None),
            ports.REASONER: reasoner,
            ports.GROUNDER: grounder.build(grounder.settings.among(options)),
            ports.MONITOR: monitor,
            "embedded_robot": robot,
        }
    )
    row |= _judge(episode, home.state, observer, robot.steps)
    return row | {"cpu": round(time.process_time() - began, 1)}


def _judge(episode: Episode, state: State, observer: _Observer, steps: Steps) -> Row:
    """Return the fields of the row that say whether the request was met."""
    item = episode.item
    status = observer.last
    row: Row = {
        "request": request_json(status),
        "phase": status.phase,
        "feedback": observer.feedback,
    }
    row["model_calls"] = sum(len(entry.model_calls) for entry in observer.statuses)
    # A request that only still keeps a room quiet counts as met, if nothing is unmet.
    row["is_said_met"] = status.phase is Phase.MET or (
        status.phase is Phase.KEEPING and not status.unmet
    )
    row["violations"] = [f"it should be {item.expect}"]
    if item.expect == "do":
        row["violations"] = violations(item, state, observer.truths, steps, observer.ended)
    if episode.arm == STRUCTURED and status.conflict:
        goals = [s.name for s in status.request.subtasks if s.description in status.conflict]
        named = [i for i, c in enumerate(status.request.constraints) if c.says in status.conflict]
        row["is_true_conflict"] = feasibility(item, state, goals, named) is Feasibility.INFEASIBLE
    return row
