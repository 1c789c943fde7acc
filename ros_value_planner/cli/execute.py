"""value-planner execute"""

from dataclasses import replace
from typing import Annotated

import typer

from ros_value_planner.analysis.narrator import Narrator
from ros_value_planner.analysis.terminal import Terminal
from ros_value_planner.cli import plan
from ros_value_planner.cli.faults import FaultScriptOption, FaultsOption, LastingOption
from ros_value_planner.cli.output import JsonOption, command_output
from ros_value_planner.grounding.engines.catalogue import AUTOMATIC
from ros_value_planner.language.port import NO_MODEL
from ros_value_planner.wiring.cores import NODES, SIMULATION
from ros_value_planner.wiring.in_process import run_in_process
from ros_value_planner.wiring.settings import DEFAULT_MEGABYTES

_FIELDS = (
    "actions",
    "faults",
    "recoveries",
    "questions",
    "replans",
    "fallbacks",
    "seconds",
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
    as_json: JsonOption = False,
) -> None:
    """Plan a task, and carry it out in closed loop on an embedded robot."""
    with command_output(as_json) as output:
        task = plan.read_task(domain, problem, output)
        options = plan.planner_options(timeout, megabytes, engine) | {"seed": seed}
        options |= {"domain": str(domain.absolute()), "problem": str(problem.absolute())}
        options |= {"encoder": NO_MODEL, "faults": faults, "lasting": lasting}
        options |= {"fault_script": fault_script, "answer_timeout": 0}  # nobody could answer
        cores = {n: NODES[n].build(NODES[n].settings.among(options, "option")) for n in SIMULATION}
        narrator = Narrator(Terminal(output.console), simulated=True)
        run_in_process(cores | {"narrator": narrator})

        log, report = narrator.log, narrator.log.as_json()
        truth = replace(task.state, facts=frozenset(log.facts), quantities=log.quantities)
        output.result |= {name: report[name] for name in _FIELDS} | {
            "goal_reached": truth.holds(task.goal),
            "verdict": log.verdict,
            "plan": plan.plan_lines(log.plans[0], task) if log.plans else [],
        }
        if not output.result["goal_reached"]:
            verdict = "" if log.plans else log.verdict  # the task itself had a plan
            plan.fail(output, problem, verdict, log.subgoals[0]["detail"])
