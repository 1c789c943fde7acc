"""Measures how planning time grows with the number of subtasks."""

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
from ros_value_planner.world.requests.request_file import with_descriptions
from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.values.homes import read_content

FEW = 3
MANY = 30
_OBJECTS = 250
_CLOCK = 9 * 3600.0
_SECONDS_EACH = 240.0
_SETTINGS = ReasonerSettings(model="none")


def planning_seconds(seed: int) -> tuple[float, float]:
    """Return the CPU time to plan MANY subtasks at once, and the mean time to plan FEW of them."""
    reasoner = build_reasoner(_SETTINGS, None)
    content = generate_home(_OBJECTS, seed, reasoner.knowledge)
    state = read_content(content, reasoner.knowledge).state
    # Take one goal for each object, from those that the value rules would also reward.
    wants = (w for w in reasoner.values.wants(state) if w.rule.needs is None and len(w.goal) == 1)
    by_object = {want.goal[0].fact.arguments[0]: conjunction_text(want.goal) for want in wants}
    goals = random.Random(seed).sample(list(by_object.values()), MANY)
    few = [_time_planning(goals[index : index + FEW], state) for index in range(0, MANY, FEW)]
    return _time_planning(goals, state), sum(few) / len(few)


def _time_planning(goals: list[str], state: State) -> float:
    """Return the CPU time that a new reasoner takes to plan a request for these goals.

    Each group of three subtasks has a deadline and an order. The last group is due first.
    """
    reasoner = build_reasoner(_SETTINGS, None)
    names = [f"goal_{i}" for i in range(len(goals))]
    constraints = [Constraint(ConstraintKind.BUDGET, resource="water", amount=3.0 * len(goals))]
    for index in range(0, len(goals), FEW):
        three = tuple(names[index : index + FEW])
        end = _CLOCK + _SECONDS_EACH * (len(goals) - index)
        constraints.append(Constraint(ConstraintKind.DEADLINE, three, end=end))
        constraints.append(Constraint(ConstraintKind.ORDER, three[:0:-1]))
    scheduler = reasoner.requests.scheduler
    request = Request("1", "", tuple(map(Subtask, names, goals)), tuple(constraints))
    status = RequestStatus(
        0.0, with_descriptions(request, _CLOCK, scheduler.settings), Phase.UNDERSTOOD
    )
    coordinate_request = CoordinateRequest(
        Situation(Scene.of(state), {}, (), math.inf), _CLOCK, (status,)
    )
    began = time.process_time()
    forest = scheduler.arrange(coordinate_request, reasoner.persona.weights).forest
    if forest.fault:
        raise RuntimeError(f"the timing request has no plan: {forest.fault}")
    return time.process_time() - began
