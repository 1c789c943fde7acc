"""The command `ask`, which sends a request to a running robot."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

import typer

from ros_value_planner.app.commands.connection import client_node
from ros_value_planner.app.commands.options import (
    AgreeOption,
    DomainIdOption,
    NamespaceOption,
    SpeakerOption,
)
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.errors import ExitCode, InputError, Place
from ros_value_planner.messages import ports
from ros_value_planner.messages.requests import Phase, RequestReport, RequestStatus
from ros_value_planner.tools.request_log import (
    exit_code_of,
    is_confirmation,
    request_json,
    status_lines,
)
from ros_value_planner.tools.terminal import Terminal
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.requests.request_file import request_goal_for

_YES = "y", "yes"
_NO = "n", "no"


def ask(
    text: Annotated[
        str,
        typer.Argument(
            metavar="TEXT|FILE",
            help="Give the request in plain words, or as a file of goals and constraints.",
        ),
    ],
    speaker: SpeakerOption = "",
    choose: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Name the thing or room that an unclear word means."),
    ] = None,
    agree: AgreeOption = False,
    trial: Annotated[
        bool, typer.Option("--trial", help="Read and plan the request, but do not carry it out.")
    ] = False,
    wait: Annotated[
        bool, typer.Option(help="Wait until the request has ended. Ctrl-C then cancels it.")
    ] = True,
    namespace: NamespaceOption = "/",
    domain_id: DomainIdOption = None,
    as_json: JsonOption = False,
) -> None:
    """Ask the running robot for something, or ask it a question, in plain words."""
    with command_output(as_json) as output:
        if not text.strip():
            raise InputError(Place("TEXT"), "say what you want")
        choices = tuple(name.lower() for name in choose or ())
        goal: RequestGoal | None
        goal = replace(
            request_goal_for(text), choices=choices, agrees=agree, is_trial=trial, speaker=speaker
        )
        terminal = Terminal(output.console)
        shown: list[RequestStatus] = []

        def show(report: RequestReport) -> bool:
            """Print a status that is new, and return whether to keep waiting."""
            if report.status not in shown:
                shown.append(report.status)
                terminal.lines(None, status_lines(report.status))
                output.result = request_json(report.status)
            return wait or report.status.phase not in (Phase.WORKING, Phase.KEEPING)

        with client_node(namespace, domain_id, output) as node:
            from ros_value_planner.ros.command_clients import send_goal

            while goal:
                report = send_goal(node, ports.REQUEST, goal, show)
                if report is None:  # With --no-wait, the robot carries on by itself.
                    output.exit_code = ExitCode.DONE
                    break
                # Feedback can be lost, so show how the request was understood if it has not come.
                understood = [s.request.id for s in shown if s.phase is Phase.UNDERSTOOD]
                if report.status.request.id not in understood:
                    show(RequestReport(replace(report.status, phase=Phase.UNDERSTOOD)))
                show(report)
                output.exit_code = exit_code_of(report.status)
                goal = (
                    next_goal(goal, report.status, output.console.input)
                    if sys.stdin.isatty()
                    else None
                )


def next_goal(
    goal: RequestGoal, status: RequestStatus, prompt: Callable[[str], str]
) -> RequestGoal | None:
    """Ask the user about the robot's question or offer. Return the goal to send next, if any."""
    ambiguities = status.request.ambiguities if status.phase is Phase.UNCLEAR else ()
    options = {option for ambiguity in ambiguities for option in ambiguity.options}
    # The robot remembers neither a trial nor a file, so words cannot follow those up.
    takes_words = goal.is_in_words and not goal.is_trial
    if options or (ambiguities and takes_words):
        question = "Which?" if options else "Your reply?"
        reply = prompt(f"{question} (Enter gives up) ").strip()
        name = reply.lower().replace(" ", "_")
        if name in options or not takes_words:
            is_new = name and name not in goal.choices
            return replace(goal, choices=(*goal.choices, name)) if is_new else None
    elif status.offer and not (status.offer in goal.accepts or goal.is_trial):
        question = "Your reply?" if is_confirmation(status) else "Accept the offer?"
        keys = "y/N, or say what to change" if takes_words else "y/N"
        reply = prompt(f"{question} ({keys}) ").strip()
        if reply.lower() in _YES:
            return replace(goal, accepts=(*goal.accepts, status.offer))
        if reply.lower() in _NO or not takes_words:
            return None
    else:
        return None
    return RequestGoal(reply, agrees=goal.agrees, speaker=goal.speaker) if reply else None
