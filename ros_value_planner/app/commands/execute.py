"""value-planner execute"""

from dataclasses import replace
from typing import Annotated

import typer

from ros_value_planner.app.commands import plan
from ros_value_planner.app.commands.control import DomainIdOption
from ros_value_planner.app.commands.faults import FaultScriptOption, FaultsOption, LastingOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.app.commands.robots import (
    EMBEDDED,
    GAZEBO,
    PYROBOSIM,
    DryRunOption,
    RobotNodes,
)
from ros_value_planner.app.settings import DEFAULT_MEGABYTES
from ros_value_planner.errors import Place, UnsupportedError
from ros_value_planner.grounder.engines.catalogue import AUTOMATIC
from ros_value_planner.language.port import NO_MODEL
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.terminal import Terminal

_FIELDS = (
    "actions",
    "faults",
    "recoveries",
    "questions",
    "alerts",
    "hazards",
    "replans",
    "fallbacks",
    "seconds",
    "assumed",
    "dry_run_calls",
    "final_state",
    "final_quantities",
)


def execute(
    domain: plan.DomainArgument,
    problem: plan.ProblemArgument,
    faults: FaultsOption = 0,
    lasting: LastingOption = 0,
    fault_script: FaultScriptOption = "",
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds the embedded robot.")] = 0,
    timeout: plan.TimeoutOption = plan.DEFAULT_TIMEOUT,
    megabytes: plan.MegabytesOption = DEFAULT_MEGABYTES,
    engine: plan.EngineOption = AUTOMATIC,
    robot: Annotated[
        str, typer.Option(metavar="FILE", help="A robot file, in place of the embedded robot.")
    ] = EMBEDDED,
    dry_run: DryRunOption = False,
    domain_id: DomainIdOption = None,
    as_json: JsonOption = False,
) -> None:
    """Plan a task, and carry it out in closed loop."""
    with command_output(as_json) as output:
        if (crew := RobotNodes.of(robot, dry_run)).robot in (PYROBOSIM, GAZEBO):
            raise UnsupportedError(Place("--robot"), f"{crew.robot} is for `run`, in a home")
        task = plan.read_task(domain, problem, output)
        options = plan.planner_options(timeout, megabytes, engine) | {"seed": seed}
        options |= {"domain": str(domain.absolute()), "problem": str(problem.absolute())}
        options |= {"encoder": NO_MODEL, "faults": faults, "lasting": lasting}
        options |= {} if crew.is_real else {"answer_timeout": 0}  # nobody could answer
        options = crew.options(options | {"fault_script": fault_script})
        crew.check(options)
        narrator = Narrator(Terminal(output.console), crew.is_simulated)
        crew.start(options, narrator, output, in_process=True, domain=domain_id)

        log, report = narrator.log, narrator.log.as_json()
        truth = replace(task.state, facts=frozenset(log.facts), quantities=log.quantities)
        truth = truth if log.scene is None else log.scene.state(task.state.domain)
        output.result |= {name: report[name] for name in _FIELDS} | {
            "goal_reached": truth.holds(task.goal),
            "verdict": log.verdict,
            "plan": plan.plan_lines(log.plans[0], task) if log.plans else [],
        }
        if log.subgoals and not (output.result["goal_reached"] or output.exit_code):
            verdict = "" if log.plans else log.verdict  # the task itself had a plan
            plan.fail(output, problem, verdict, log.subgoals[0]["detail"])
