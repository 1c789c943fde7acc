"""The command `plan`, which solves a PDDL problem, and the parts that `execute` shares with it."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from typing import Annotated, Any

import typer

from ros_value_planner.app.commands.output import JsonOption, Output, command_output
from ros_value_planner.app.settings import DEFAULT_MEGABYTES, GrounderSettings
from ros_value_planner.app.wiring.cores import build_planner
from ros_value_planner.errors import ExitCode
from ros_value_planner.grounder.engines.catalogue import AUTOMATIC
from ros_value_planner.messages.plans import Verdict
from ros_value_planner.world.facts import Step
from ros_value_planner.world.pddl.model import TOTAL_COST
from ros_value_planner.world.pddl.reader import Problem, read_domain, read_problem
from ros_value_planner.world.pddl.text import decimal
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import successor

DEFAULT_TIMEOUT = 60.0

DomainArgument = Annotated[
    Path, typer.Argument(metavar="DOMAIN", help="Read this PDDL domain file.")
]
ProblemArgument = Annotated[
    Path, typer.Argument(metavar="PROBLEM", help="Solve this PDDL problem file.")
]
TimeoutOption = Annotated[
    float, typer.Option(metavar="S", help="Search for a plan for at most this many seconds.")
]
MegabytesOption = Annotated[
    int, typer.Option(metavar="N", help="Let the planner use this many megabytes of memory.")
]
EngineOption = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="Use this unified-planning engine. 'auto' chooses one that suits the problem.",
    ),
]

_EXIT_CODES: dict[str, ExitCode] = {
    Verdict.UNSOLVABLE: ExitCode.UNSOLVABLE,
    Verdict.OUT_OF_TIME: ExitCode.OUT_OF_TIME,
    Verdict.UNSUPPORTED: ExitCode.UNSUPPORTED,
}


def read_task(domain: Path, problem: Path, output: Output) -> Problem:
    """Read a PDDL problem and its domain, and print their warnings."""
    task = read_problem(problem, read_domain(domain))
    output.result["warnings"] = task.warnings
    for warning in task.warnings:
        output.note(f"warning: {warning}")
    return task


def planner_options(timeout: float, megabytes: int, engine: str) -> dict[str, Any]:
    return {"planner_timeout": timeout, "planner_megabytes": megabytes, "engine": engine}


def plan_lines(steps: Sequence[Step], task: Problem) -> list[str]:
    """Return one line for each step. In a temporal domain, it has a start time and a duration."""
    domain = task.state.domain
    if not domain.is_temporal:
        return [str(step.action) for step in steps]
    if not domain.is_temporal:
        return [str(step.action) for step in steps]
    lines = []
    for step in steps:
        line = f"{step.start:.3f}: {step.action}"
        if domain.actions[step.action.name].timing:
            line += f" [{decimal(step.duration)}]"
        lines.append(line)
    return lines


def _cost(steps: Sequence[Step], state: State) -> float:
    """Return the plan's total-cost. If the domain is temporal or has none, return its end time."""
    if state.domain.is_temporal or TOTAL_COST not in state.quantities:
        return max((step.end for step in steps), default=0.0)
    outcome = reduce(successor, (step.action for step in steps), state)
    return outcome.quantities.get(TOTAL_COST, 0.0) - state.quantities[TOTAL_COST]


def report_failure(output: Output, problem: Path, verdict: str, detail: str) -> None:
    """Print why the problem was not solved, and set the exit code for the planner's verdict."""
    output.exit_code = _EXIT_CODES.get(verdict, ExitCode.NOT_ACHIEVED)
    output.result["error"] = f"{problem}: {detail}"
    output.error(output.result["error"])


def plan(
    domain: DomainArgument,
    problem: ProblemArgument,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
    megabytes: MegabytesOption = DEFAULT_MEGABYTES,
    engine: EngineOption = AUTOMATIC,
    as_json: JsonOption = False,
) -> None:
    """Solve a PDDL problem, and print the validated plan with one action on each line."""
    with command_output(as_json) as output:
        settings = GrounderSettings.among(planner_options(timeout, megabytes, engine), "option")
        task = read_task(domain, problem, output)
        response = build_planner(settings).plan(task.state, task.goal)
        lines = plan_lines(response.steps, task)
        output.result |= {"verdict": response.verdict, "engine": response.engine}
        output.result |= {"plan": lines, "cost": _cost(response.steps, task.state)}
        for line in lines:
            output.say(line)
        if response.verdict is not Verdict.SOLVED:
            report_failure(output, problem, response.verdict, response.detail)
        elif not lines:
            output.note("the goal already holds")
