"""value-planner ask"""

import sys
from dataclasses import replace
from typing import Annotated

import typer

from ros_value_planner.app.commands.control import DomainIdOption, NamespaceOption, monitor_node
from ros_value_planner.app.commands.output import JsonOption, Output, command_output
from ros_value_planner.errors import ExitCode, InputError, Place
from ros_value_planner.messages import ports
from ros_value_planner.messages.requests import Phase, RequestReport, RequestStatus
from ros_value_planner.tools.request_log import described, exit_code_of, status_lines
from ros_value_planner.tools.terminal import Terminal
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.requests.request_file import goal_for

AgreeOption = Annotated[
    bool, typer.Option("--agree", help="If the request cannot be met as it is, accept the offer.")
]


def ask(
    text: Annotated[
        str,
        typer.Argument(
            metavar="TEXT|FILE", help="Plain words, or a file of goals and constraints."
        ),
    ],
    choose: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The thing or room that an unclear word means."),
    ] = None,
    agree: AgreeOption = False,
    trial: Annotated[
        bool, typer.Option("--trial", help="Read and plan it, and do nothing.")
    ] = False,
    wait: Annotated[
        bool, typer.Option(help="Stay until it has ended. Ctrl-C then cancels it.")
    ] = True,
    namespace: NamespaceOption = "/",
    domain_id: DomainIdOption = None,
    as_json: JsonOption = False,
) -> None:
    """Ask the running robot for something, in plain words."""
    with command_output(as_json) as output:
        if not text.strip():
            raise InputError(Place("TEXT"), "say what you want")
        choices = tuple(name.lower() for name in choose or ())
        goal: RequestGoal | None
        goal = replace(goal_for(text), choices=choices, agrees=agree, is_trial=trial)
        terminal, told = Terminal(output.console), list[RequestStatus]()

        def tell(report: RequestReport) -> bool:
            """Whether to go on waiting."""
            if report.status not in told:
                told.append(report.status)
                terminal.lines(None, status_lines(report.status))
                output.result = described(report.status)
            return wait or report.status.phase not in (Phase.WORKING, Phase.KEEPING)

        with monitor_node(namespace, domain_id, output) as node:
            from ros_value_planner.ros.listener import pursue

            while goal and (report := pursue(node, ports.REQUEST, goal, tell)):
                request = report.status.request
                is_shown = any(
                    s.phase is Phase.UNDERSTOOD and s.request.id == request.id for s in told
                )
                if not is_shown:  # feedback is not sure to arrive
                    tell(RequestReport(replace(report.status, phase=Phase.UNDERSTOOD)))
                tell(report)
                output.exit_code = exit_code_of(report.status)
                goal = _settled(goal, report.status, output) if sys.stdin.isatty() else None
            if goal:
                output.exit_code = ExitCode.DONE


def _settled(goal: RequestGoal, status: RequestStatus, output: Output) -> RequestGoal | None:
    """The same request, with a person's answer to its question or its offer."""
    if any(ambiguity.options for ambiguity in status.request.ambiguities):
        answer = output.console.input("Which? (Enter gives up) ").strip().lower().replace(" ", "_")
        is_new = answer and answer not in goal.choices
        return replace(goal, choices=(*goal.choices, answer)) if is_new else None
    if status.offer and not (status.offer in goal.accepts or goal.is_trial):
        is_agreed = output.console.input("Accept the offer? (y/N) ").strip().lower() in ("y", "yes")
        return replace(goal, accepts=(*goal.accepts, status.offer)) if is_agreed else None
    return None
