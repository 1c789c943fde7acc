"""How planning time grows with the number of subtasks."""

import math
import random
import time

from ros_value_planner.app.settings import ReasonerSettings
from ros_value_planner.app.wiring.reasoners import build_reasoner
from ros_value_planner.messages.decisions import Situation
from ros_value_planner.messages.requests import CoordinateRequest, Phase, RequestStatus
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.world.facts import conjunction_text
from ros_value_planner.world.homes.generator import generate_home
from ros_value_planner.world.requests.model import Constraint, ConstraintKind, Request, Subtask
from ros_value_planner.world.requests.request_file import spelled_out
from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.values.homes import read_content

FEW, MANY = 3, 30
_OBJECTS, _CLOCK, _SECONDS_EACH = 250, 9 * 3600.0, 240.0
_SETTINGS = ReasonerSettings(model="none")


def planning_seconds(seed: int) -> tuple[float, float]:
    """For MANY subtasks at once; and on average for FEW, each of them in one such request."""
    reasoner = build_reasoner(_SETTINGS, None)
    state = read_content(
        generate_home(_OBJECTS, seed, reasoner.knowledge), reasoner.knowledge
    ).state
    # Goals about different things, which the value rules would pay for too.
    wants = (w for w in reasoner.values.wants(state) if w.rule.needs is None and len(w.goal) == 1)
    goals = list(
        {want.goal[0].fact.arguments[0]: conjunction_text(want.goal) for want in wants}.values()
    )
    goals = random.Random(seed).sample(goals, MANY)
    few = [_seconds(goals[index : index + FEW], state) for index in range(0, MANY, FEW)]
    return _seconds(goals, state), sum(few) / len(few)


def _seconds(goals: list[str], state: State) -> float:
    """From cold. Every three subtasks have a deadline and an order, the last being due first."""
    reasoner, names = build_reasoner(_SETTINGS, None), [f"goal_{i}" for i in range(len(goals))]
    constraints = [Constraint(ConstraintKind.BUDGET, resource="water", amount=3.0 * len(goals))]
    for index in range(0, len(goals), FEW):
        three, end = (
            tuple(names[index : index + FEW]),
            _CLOCK + _SECONDS_EACH * (len(goals) - index),
        )
        constraints.append(Constraint(ConstraintKind.DEADLINE, three, end=end))
        constraints.append(Constraint(ConstraintKind.ORDER, three[:0:-1]))
    arranger = reasoner.requests.arranger
    request = Request("1", "", tuple(map(Subtask, names, goals)), tuple(constraints))
    status = RequestStatus(0.0, spelled_out(request, _CLOCK, arranger.terms), Phase.UNDERSTOOD)
    workload = CoordinateRequest(Situation(Scene.of(state), {}, (), math.inf), _CLOCK, (status,))
    began = time.process_time()
    forest = arranger.arrange(workload, reasoner.persona.weights).forest
    if forest.fault:
        raise RuntimeError(f"the timing request has no plan: {forest.fault}")
    return time.process_time() - began
