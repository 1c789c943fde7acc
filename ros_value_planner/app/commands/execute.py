"""The command `execute`, which solves a PDDL problem and carries out the plan."""

from dataclasses import replace
from typing import Annotated, Any

import typer

from ros_value_planner.app.commands import plan
from ros_value_planner.app.commands.options import (
    DomainIdOption,
    DryRunOption,
    FaultScriptOption,
    FaultsOption,
    LastingOption,
    UseSimTimeOption,
)
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.app.commands.robot_nodes import EMBEDDED, GAZEBO, PYROBOSIM, RobotNodes
from ros_value_planner.app.settings import DEFAULT_MEGABYTES
from ros_value_planner.errors import Place, UnsupportedError
from ros_value_planner.grounder.engines.catalogue import AUTOMATIC
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.terminal import Terminal

# These fields of the run's log are part of the result.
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
    seed: Annotated[
        int, typer.Option(metavar="N", help="Use this random seed for the embedded robot.")
    ] = 0,
    timeout: plan.TimeoutOption = plan.DEFAULT_TIMEOUT,
    megabytes: plan.MegabytesOption = DEFAULT_MEGABYTES,
    engine: plan.EngineOption = AUTOMATIC,
    robot: Annotated[
        str,
        typer.Option(
            metavar="FILE", help="Use the robot in this robot file instead of the embedded robot."
        ),
    ] = EMBEDDED,
    dry_run: DryRunOption = False,
    use_sim_time: UseSimTimeOption = False,
    domain_id: DomainIdOption = None,
    as_json: JsonOption = False,
) -> None:
    """Plan a PDDL problem, carry out the plan, and recover from failures."""
    with command_output(as_json) as output:
        nodes = RobotNodes.from_options(robot, dry_run, use_sim_time)
        if nodes.robot in (PYROBOSIM, GAZEBO):
            raise UnsupportedError(Place("--robot"), f"{nodes.robot} is for `run`, in a home")
        task = plan.read_task(domain, problem, output)
        options: dict[str, Any] = {
            **plan.planner_options(timeout, megabytes, engine),
            "seed": seed,
            "domain": str(domain.absolute()),
            "problem": str(problem.absolute()),
            "encoder": NO_MODEL,
            "faults": faults,
            "lasting": lasting,
            "fault_script": fault_script,
        }
        if not nodes.is_real:
            options["answer_timeout"] = 0  # Nobody can answer a run in this process.
        options = nodes.complete_options(options)
        nodes.check_robot_files(options)
        narrator = Narrator(Terminal(output.console), nodes.is_simulated)
        nodes.run(options, narrator, output, in_process=True, domain=domain_id)

        log = narrator.log
        report = log.as_json()
        if log.scene is None:
            final_state = replace(task.state, facts=frozenset(log.facts), quantities=log.quantities)
        else:
            final_state = log.scene.state(task.state.domain)
        output.result |= {name: report[name] for name in _FIELDS}
        output.result |= {
            "goal_reached": final_state.holds(task.goal),
            "verdict": log.verdict,
            "plan": plan.plan_lines(log.plans[0], task) if log.plans else [],
        }
        if log.subgoals and not (output.result["goal_reached"] or output.exit_code):
            # If the task had a plan, then its execution failed, whatever the last verdict was.
            verdict = "" if log.plans else log.verdict
            plan.report_failure(output, problem, verdict, log.subgoals[0]["detail"])
