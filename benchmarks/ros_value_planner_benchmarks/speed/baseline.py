"""The baseline for grounding: unified-planning and Fast Downward get the whole problem."""

import contextlib
import tempfile

from unified_planning.io import PDDLReader
from unified_planning.shortcuts import OneshotPlanner, get_environment

from ros_value_planner.grounder.pddl_writer import TaskWriter
from ros_value_planner.messages.plans import GroundRequest
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.speed.usage import cpu_seconds

_TIMEOUT_SECONDS = 900


def whole_problem(request: GroundRequest, domain: Domain) -> Row:
    """Return the CPU seconds and the plan length for one request.

    Only solving is timed, because a running program would not import and parse for each subgoal.
    """
    state = request.scene.state(domain)
    goal = parse_goal(request.goal, request.condition, state)
    writer = TaskWriter(state, goal, with_costs=True, with_slack=False)
    problem = PDDLReader().parse_problem_string(writer.domain_text, writer.problem_text)
    get_environment().credits_stream = None
    with (
        tempfile.TemporaryDirectory(prefix="value-planner-") as folder,
        contextlib.chdir(folder),
        OneshotPlanner(name="fast-downward") as planner,
    ):
        began = cpu_seconds()
        plan = planner.solve(problem, timeout=_TIMEOUT_SECONDS).plan
        return {"seconds": cpu_seconds() - began, "steps": plan and len(plan.actions)}
