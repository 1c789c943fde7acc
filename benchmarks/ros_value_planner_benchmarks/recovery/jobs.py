"""The tasks of the recovery benchmark, and the judge of how much of each was reached."""

import itertools
import random
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from ros_value_planner.app.settings import DEFAULT_MEGABYTES
from ros_value_planner.errors import InputError
from ros_value_planner.grounder.planner import Planner
from ros_value_planner.messages.plans import GroundResponse, Verdict
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.messages.robot import Part
from ros_value_planner.monitor.goals.errands_file import (
    NO_ERRANDS,
    Errand,
    ErrandRecipes,
    load_errands,
)
from ros_value_planner.planning.avoidance import forbid_steps
from ros_value_planner.robots.simulator.dynamics import NO_DYNAMICS, Dynamics, load_dynamics
from ros_value_planner.robots.simulator.fault_injection import FaultInjector
from ros_value_planner.robots.simulator.simulation import HOUR, Simulation
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.knowledge import load_knowledge
from ros_value_planner.world.pddl.model import And, Formula, conjuncts
from ros_value_planner.world.pddl.reader import read_domain, read_problem
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.state import State
from ros_value_planner.world.values.values_file import load_values
from ros_value_planner_benchmarks.pddl.sets import Task, load_tasks
from ros_value_planner_benchmarks.values import homes as values_homes

HOMES = "homes"
PUBLIC_SETS = ("eai-virtualhome", "eai-behavior")
_CHORES = 3
# A resident or a machine makes these facts false again, so they could not be judged at the end.
_TRANSIENT = ("served", "running", "charged")
_PLANNER_SECONDS = 10


class CachingPlanner(Planner):
    """A planner that counts its calls and caches its answers, because the arms repeat them.

    On the simulated clock, a cached answer takes as long as a new one.
    """

    def __init__(self) -> None:
        super().__init__(_PLANNER_SECONDS, DEFAULT_MEGABYTES)
        self.calls = 0
        self._answers: dict[object, GroundResponse] = {}

    def plan(self, state: State, goal: Formula, deadline: float | None = None) -> GroundResponse:
        self.calls += 1
        key = state.facts, state.unknown, tuple(state.domain.actions), condition_text(goal)
        if key not in self._answers:
            self._answers[key] = super().plan(state, goal)
        return self._answers[key]

    def solves(self, state: State, goal: Formula) -> bool:
        return self.plan(state, goal).verdict is Verdict.SOLVED


@dataclass(frozen=True)
class Job:
    """A task, with the world and the planner that it is run with."""

    home: Home
    goal: Formula
    dynamics: Dynamics
    safety: ErrandRecipes
    planner: CachingPlanner


@cache
def _public_tasks(data: Path) -> dict[str, Task]:
    tasks = load_tasks(data, every=1)
    return {t.problem.name: t for t in tasks if t.problem and t.set_name in PUBLIC_SETS}


def task_names(data: Path, homes: int, every: int) -> list[str]:
    """Return the names of the tasks: generated homes, and one in `every` public tasks."""
    return [f"{HOMES}/{seed}" for seed in range(homes)] + list(_public_tasks(data))[::every]


@lru_cache(maxsize=2)
def load_job(name: str, data: Path) -> Job | None:
    """Return the task with this name, or None if it has no plan of at least one step."""
    try:
        job = (
            _home_job(int(name.partition("/")[2]))
            if name.startswith(HOMES)
            else _public_job(name, data)
        )
    except InputError:
        return None
    return job if job.planner.plan(job.home.state, job.goal).steps else None


def _home_job(seed: int) -> Job:
    """Return a job of up to three chores that can be done together in a generated home."""
    knowledge = load_knowledge()
    home = values_homes.full_home(seed, knowledge)
    planner = CachingPlanner()
    wants = load_values(knowledge).wants(home.state)
    random.Random(seed).shuffle(wants)
    chores: list[tuple[Literal, ...]] = []
    for want in wants:
        goal = And((*itertools.chain(*chores), *want.goal))
        is_lasting = all(literal.fact.name not in _TRANSIENT for literal in want.goal)
        if len(chores) < _CHORES and is_lasting and planner.solves(home.state, goal):
            chores.append(want.goal)
    goal = And(tuple(dict.fromkeys(itertools.chain(*chores))))
    dynamics = replace(load_dynamics(knowledge), hourly_rates={})
    return Job(home, goal, dynamics, load_errands(knowledge), planner)


def _public_job(name: str, data: Path) -> Job:
    with tempfile.TemporaryDirectory(prefix="value-planner-") as folder:
        domain = Path(folder, "domain.pddl")
        problem = Path(folder, "problem.pddl")
        for path, source in zip((domain, problem), _public_tasks(data)[name], strict=True):
            path.write_text(source.text if source else "", encoding="utf-8")
        task = read_problem(problem, read_domain(domain))
    home = Home(task.state, is_strictly_typed=not task.warnings)
    return Job(home, task.goal, NO_DYNAMICS, NO_ERRANDS, CachingPlanner())


def count_goal_parts(
    job: Job, simulation: Simulation, faults: FaultInjector
) -> tuple[int, int, int]:
    """Count the goal's parts: those reached, those reached or still possible, and all of them.

    Parts that held from start to end do not count. With no lasting fault, all are possible. With
    one, a part is impossible only if the planner proves that.
    """
    truth = simulation.state
    parts = list(conjuncts(job.goal))
    kept = [part for part in parts if truth.holds(part)]
    reached = sum(not job.home.state.holds(part) for part in kept)
    missed = [part for part in parts if not truth.holds(part)]
    if not (missed and faults.standing):
        return reached, reached + len(missed), reached + len(missed)
    unseen = truth.facts & simulation.hidden
    seen = replace(truth, facts=truth.facts - unseen, unknown=unseen)
    world = forbid_steps(seen, {*_impossible(faults, truth)})
    possible = reached
    if _has_power(job, simulation, world):
        for part in missed:
            verdict = job.planner.plan(world, And((*kept, part))).verdict
            if verdict is not Verdict.UNSOLVABLE:
                possible += 1
            if verdict is Verdict.SOLVED:
                kept.append(part)
    return reached, possible, reached + len(missed)


def _impossible(faults: FaultInjector, state: State) -> Iterator[Fact]:
    """Yield the actions that the lasting faults make impossible."""
    for fault in faults.standing:
        match fault.error:
            case ErrorType.HARDWARE_FAULT:
                for action in map(Fact, state.domain.actions):
                    if (faults.part_for(action) is Part.BASE) == (fault.part is Part.BASE):
                        yield action
            case ErrorType.PATH_BLOCKED:
                orders = itertools.permutations(fault.action.arguments)
                yield from (Fact(fault.action.name, order) for order in orders)
            case ErrorType.GRASP_FAILED | ErrorType.OBJECT_NOT_FOUND | ErrorType.RESOURCE_EXHAUSTED:
                pass
            case _:
                yield fault.action


def _has_power(job: Job, simulation: Simulation, world: State) -> bool:
    """Return whether the battery is not low, or would last until the robot reaches a charger."""
    battery = job.dynamics.file.battery
    recharge = job.safety.subgoal(Errand.RECHARGE, world)
    if recharge is None or world.value(job.dynamics.battery_level) > battery.low:
        return True
    too_heavy = [step for step in map(Fact, world.domain.actions) if simulation.needs_power(step)]
    plan = job.planner.plan(forbid_steps(world, too_heavy), And(recharge.goal))
    return bool(plan.steps) and plan.steps[-1].start * battery.per_hour_working / HOUR < battery.low
