"""One episode of the recovery benchmark: the product's nodes do one task, with injected faults."""

import asyncio
import contextlib
import random
import tempfile
import zlib
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from ros_value_planner.app.settings import MonitorSettings
from ros_value_planner.app.wiring.cores import build_monitor
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.grounder.core import Grounder
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Core
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind, ExecutionEvent
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.messages.robot import SimulationReport, SkillGoal
from ros_value_planner.monitor.config import MonitorConfig
from ros_value_planner.monitor.core import Monitor
from ros_value_planner.monitor.recovery.error_matrix import ErrorMatrix
from ros_value_planner.monitor.recovery.policy import ScoringPolicy
from ros_value_planner.reasoner.model_client import ModelClient
from ros_value_planner.reasoner.monitor_advice import Judge
from ros_value_planner.robots.embedded.robot import EmbeddedRobot
from ros_value_planner.robots.simulator.fault_injection import Fault, FaultInjector
from ros_value_planner.robots.simulator.fault_script import ScriptedFault
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.world.knowledge import load_knowledge
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.safety.rules_file import bundled_safety_rules
from ros_value_planner.world.search_places import NO_SEARCH_PLACES
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.house_rules import HouseRules
from ros_value_planner.world.values.rules import NO_VALUES
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.recovery.baselines import (
    AlwaysReplan,
    FlatPlan,
    Ladder,
    RetryOnly,
)
from ros_value_planner_benchmarks.recovery.jobs import Job, count_goal_parts, load_job
from ros_value_planner_benchmarks.simulated_run import MODEL_SECONDS, shared_model

OURS = "ours"
FLAT = "flat"
REPLAN = "replan"
WITH_MODEL = "with_model"
REPEAT = "repeat"
POLICIES = {"retry": RetryOnly, REPLAN: AlwaysReplan, "no_policy": Ladder}
LASTING_SHARE = 0.2
# Far more than any task's steps and recoveries could take.
_HANG_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Episode:
    """One task, done by one arm. `rate` is the share of steps that get a fault."""

    task: str
    # The name of a method, or one changed setting of the product, such as "weights.cost=0".
    arm: str
    rate: float
    data: Path
    seed: int = 0
    model: str = NO_MODEL

    @property
    def id(self) -> str:
        return f"{self.task}|{self.arm}|{self.rate}|{self.seed}|{self.model}"


@dataclass
class _Observer:
    """A core that compares what the monitor reports with the simulator's true state."""

    simulation: Simulation
    injected: dict[str, str] = field(default_factory=dict)
    diagnosed: dict[str, str] = field(default_factory=dict)
    levels: list[int] = field(default_factory=list)
    false_successes: int = 0
    model_calls: int = 0
    # The length of the run, or None if it never ended.
    seconds: float | None = None

    async def run(self, bus: Bus) -> None:
        ended = asyncio.Event()

        def on_event(event: ExecutionEvent) -> None:
            self._on_event(event)
            if event.kind is EventKind.RUN_ENDED:
                self.seconds = bus.now()
                ended.set()

        bus.subscribe(ports.SIMULATION_REPORT, self._on_report)
        bus.subscribe(ports.EVENTS, on_event)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(ended.wait(), _HANG_SECONDS)

    def _on_report(self, report: SimulationReport) -> None:
        if report.fault:
            self.injected[report.skill_id] = report.fault

    def _on_event(self, event: ExecutionEvent) -> None:
        truth = self.simulation.state
        subgoal = event.subgoal
        match event.kind, event.outcome:
            case EventKind.RECOVERING, _:
                self.diagnosed.setdefault(event.skill_id, event.recovery.error)
                self.levels.append(event.recovery.edges[0].level)
                self.model_calls += len(event.recovery.model_calls)
            case EventKind.STEP_ENDED, Outcome.SUCCEEDED:
                self.false_successes += event.skill_id in self.injected
            case EventKind.SUBGOAL_ENDED, Outcome.SUCCEEDED:
                goal = parse_goal(subgoal.goal, subgoal.condition, truth)
                self.false_successes += not truth.holds(goal)


class _OneLastingFault(FaultInjector):
    """Injects one lasting fault, of any possible type, into the step with index `number`."""

    number = 0

    def choose_fault(self, goal: SkillGoal) -> Fault | None:
        self._rate = float(self.number == 0)
        self.number = self.number - 1
        return super().choose_fault(goal)


@cache
def _defaults() -> MonitorConfig:
    return build_monitor(MonitorSettings()).config


def _matrix(arm: str) -> ErrorMatrix:
    """Return the default error matrix, with the one setting that the arm names changed."""
    matrix = _defaults().error_matrix
    if "=" not in arm:
        return matrix
    data: dict[str, Any] = matrix.model_dump()
    setting, _, value = arm.partition("=")
    *sections, key = setting.split(".")
    section = data[sections[0]] if sections else data
    section[key] = float(value)
    return ErrorMatrix.model_validate(data)


def _run_job(job: Job, episode: Episode, faults: FaultInjector, memory: Path | None = None) -> Row:
    """Run the job once with these faults, and return the results."""
    simulation = faults.simulation
    domain = job.home.state.domain
    matrix = _matrix(episode.arm)
    timeout = 0.0 if episode.model == NO_MODEL else MonitorSettings().judge_timeout
    policy = POLICIES.get(episode.arm, ScoringPolicy)(matrix, timeout, episode.arm != REPLAN)
    task = Subgoal(description="do the task", condition=condition_text(job.goal))
    house_rules = HouseRules(None, domain, ())
    safety_rules = bundled_safety_rules(domain)
    config = MonitorConfig(
        parameters=_defaults().parameters,
        sight=_defaults().sight,
        grounder_timeout=_defaults().grounder_timeout,
        domain=domain,
        house_rules=house_rules,
        safety_rules=safety_rules,
        error_matrix=matrix,
        recovery_policy=policy,
        spots=NO_SEARCH_PLACES,
        errands=job.safety,
        task=task,
    )
    observer = _Observer(simulation)
    job.planner.calls = 0
    cores: dict[str, Core] = {
        "witness": observer,
        "embedded_robot": EmbeddedRobot(simulation, 1, faults),
        ports.SCENE_GRAPH: SceneGraph(job.home, None, None, memory),
        ports.GROUNDER: Grounder(domain, job.planner, house_rules, safety_rules),
        ports.MONITOR: FlatPlan(config) if episode.arm == FLAT else Monitor(config),
    }
    if model := shared_model(episode.model):
        cores[ports.REASONER] = Judge(ModelClient(model, MODEL_SECONDS), Prompts(load_knowledge()))
    run_in_process(cores)
    calls = max(job.planner.calls - 1, 0)
    reached, reachable, parts = count_goal_parts(job, simulation, faults)
    return {
        "reached": reached,
        "reachable": reachable,
        "parts": parts,
        "is_done": simulation.state.holds(job.goal),
        "seconds": observer.seconds,
        "planner_calls": calls,
        "levels": [observer.levels.count(level) for level in (1, 2, 3, 4)],
        "diagnoses": [
            [error, observer.diagnosed.get(i, "")] for i, error in observer.injected.items()
        ],
        "lasting": [fault.error for fault in faults.standing],
        "false_successes": observer.false_successes,
        "model_calls": observer.model_calls,
    }


def run_episode(episode: Episode) -> Row:
    """Return the episode's row. If the task has no plan, the row says only that."""
    row: Row = {"id": episode.id, "task": episode.task, "arm": episode.arm, "rate": episode.rate}
    row |= {"seed": episode.seed, "set": episode.task.partition("/")[0]}
    job = load_job(episode.task, episode.data)
    if job is None:
        return row | {"has_plan": False}
    seed = zlib.crc32(f"{episode.task} {episode.seed}".encode())
    if episode.arm == REPEAT:
        return row | {"has_plan": True} | _run_with_repeated_fault(job, episode, seed)
    faults = FaultInjector(_simulation(job, seed), episode.rate, LASTING_SHARE, seed=seed)
    return row | {"has_plan": True} | _run_job(job, episode, faults)


def _simulation(job: Job, seed: int) -> Simulation:
    # Durations have no random spread, so all lost time is caused by the faults.
    steady = job.dynamics.file.model_copy(update={"duration_spread": 0})
    return Simulation(job.home, replace(job.dynamics, file=steady), NO_VALUES, seed)


def _run_with_repeated_fault(job: Job, episode: Episode, seed: int) -> Row:
    """Run the task with no fault, with one lasting fault, and with that fault again and memory."""
    clean = _run_job(job, episode, FaultInjector(_simulation(job, seed)))
    one_fault = _OneLastingFault(_simulation(job, seed), lasting_share=1, seed=seed)
    one_fault.number = random.Random(seed).randrange(
        len(job.planner.plan(job.home.state, job.goal).steps)
    )
    with tempfile.TemporaryDirectory(prefix="value-planner-") as folder:
        memory = Path(folder, "memory.sqlite")
        first = _run_job(job, episode, one_fault, memory)
        # A battery that has been charged must run down again; any other fault is still there.
        script = [
            ScriptedFault.model_construct(
                error=fault.error,
                action=fault.action.name,
                objects=fault.action.arguments,
                lasting=True,
            )
            for fault in one_fault.standing
            if fault.error is ErrorType.RESOURCE_EXHAUSTED
        ]
        same = FaultInjector(_simulation(job, seed), script=script, seed=seed)
        same.standing += one_fault.standing
        same.simulation.hidden |= {
            fault.hidden
            for fault in one_fault.standing
            if fault.error is ErrorType.OBJECT_NOT_FOUND and fault.hidden
        }
        again = _run_job(job, episode, same, memory)
    return {"clean": clean, "first": first, "again": again}
