"""value-planner plan"""

import math
from pathlib import Path
from typing import Annotated

import typer

from ros_value_planner.cli.output import JsonOption, command_output
from ros_value_planner.errors import ExitCode, InputError, Place
from ros_value_planner.messages.records import Verdict
from ros_value_planner.world.pddl.reader import read_domain, read_problem

_MAX_TIMEOUT = 1_000_000
_EXIT_CODES = {
    Verdict.SOLVED: ExitCode.DONE,
    Verdict.UNSOLVABLE: ExitCode.UNSOLVABLE,
    Verdict.OUT_OF_TIME: ExitCode.OUT_OF_TIME,
    Verdict.UNSUPPORTED: ExitCode.UNSUPPORTED,
    Verdict.PLANNER_FAILED: ExitCode.NOT_ACHIEVED,
}


def plan(
    domain: Annotated[Path, typer.Argument(metavar="DOMAIN", help="A PDDL domain.")],
    problem: Annotated[Path, typer.Argument(metavar="PROBLEM", help="A PDDL problem.")],
    timeout: Annotated[float, typer.Option(metavar="S", help="Seconds to search for.")] = 60,
    as_json: JsonOption = False,
) -> None:
    """Print a validated plan, one action a line."""
    with command_output(as_json) as output:
        if not 0 < timeout <= _MAX_TIMEOUT:
            raise InputError(Place("--timeout"), f"must be above 0 and at most {_MAX_TIMEOUT:,}")
        task = read_problem(problem, read_domain(domain))
        from ros_value_planner.grounding.planner import Planner

        grounding = Planner(timeout).plan(task.state, task.goal)
        actions = [str(step.action) for step in grounding.steps]
        cost = math.fsum(step.duration for step in grounding.steps)
        output.result |= {"verdict": grounding.verdict, "plan": actions, "cost": cost}
        output.exit_code = _EXIT_CODES[grounding.verdict]
        for action in actions:
            output.say(action)
        if grounding.verdict is not Verdict.SOLVED:
            output.result["error"] = f"{problem}: {grounding.detail}"
            output.error(output.result["error"])
        elif not actions:
            output.note("the goal already holds")
