"""The commands that control a running robot: status, pause, resume, cancel, approve and veto."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Annotated, Any

import typer

from ros_value_planner.app.commands.connection import client_node
from ros_value_planner.app.commands.options import DomainIdOption, NamespaceOption
from ros_value_planner.app.commands.output import JsonOption, Output, command_output
from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Empty, TriggerResponse
from ros_value_planner.messages.people import Answer
from ros_value_planner.messages.requests import CancelRequest
from ros_value_planner.tools.alert_log import alert_json
from ros_value_planner.tools.order_log import reminder_json, reminder_line
from ros_value_planner.tools.terminal import Terminal

_Call = Callable[[ports.Service[Any, Any], Any], Any]


@contextlib.contextmanager
def connect(namespace: str, domain: int | None, output: Output) -> Iterator[_Call]:
    """Yield a function that calls one of the monitor's services, and returns the response."""
    with client_node(namespace, domain, output) as node:
        from ros_value_planner.ros.command_clients import call

        yield lambda service, request: call(node, service, request)


def report(response: TriggerResponse, output: Output) -> None:
    output.result |= vars(response)
    if not response.success:
        raise ValuePlannerError(response.message)
    output.say(response.message)


def pause(
    namespace: NamespaceOption = "/", domain_id: DomainIdOption = None, as_json: JsonOption = False
) -> None:
    """Stop the robot until it is resumed."""
    with command_output(as_json) as output, connect(namespace, domain_id, output) as call:
        report(call(ports.PAUSE, Empty()), output)


def resume(
    namespace: NamespaceOption = "/", domain_id: DomainIdOption = None, as_json: JsonOption = False
) -> None:
    """Let a paused robot observe the home again and continue its work."""
    with command_output(as_json) as output, connect(namespace, domain_id, output) as call:
        report(call(ports.RESUME, Empty()), output)


def approve(
    namespace: NamespaceOption = "/", domain_id: DomainIdOption = None, as_json: JsonOption = False
) -> None:
    """Answer the robot's open question with yes."""
    with command_output(as_json) as output, connect(namespace, domain_id, output) as call:
        report(call(ports.ANSWER, Answer("", True)), output)


def veto(
    namespace: NamespaceOption = "/", domain_id: DomainIdOption = None, as_json: JsonOption = False
) -> None:
    """Answer the robot's open question with no."""
    with command_output(as_json) as output, connect(namespace, domain_id, output) as call:
        report(call(ports.ANSWER, Answer("", False)), output)


def cancel(
    request: Annotated[
        str,
        typer.Option(
            metavar="ID|all",
            show_default=False,
            help="Cancel this request instead, or all requests.",
        ),
    ] = "",
    namespace: NamespaceOption = "/",
    domain_id: DomainIdOption = None,
    as_json: JsonOption = False,
) -> None:
    """Cancel the current subgoal, and the request that it belongs to."""
    with command_output(as_json) as output, connect(namespace, domain_id, output) as call:
        if request:
            request_id = "" if request == "all" else request
            report(call(ports.CANCEL_REQUEST, CancelRequest(request_id)), output)
        else:
            report(call(ports.CANCEL, Empty()), output)


def status(
    namespace: NamespaceOption = "/", domain_id: DomainIdOption = None, as_json: JsonOption = False
) -> None:
    """Show what the robot is doing or waiting for, what is unsafe, and its reminders."""
    with command_output(as_json) as output, client_node(namespace, domain_id, output) as node:
        from ros_value_planner.ros.command_clients import call, is_served

        now = call(node, ports.STATUS, Empty()).status
        subgoals = [entry.description for entry in now.subgoals]
        output.result = {
            "activity": now.activity,
            "detail": now.detail,
            "subgoal": subgoals[0] if subgoals else None,
            "interrupted": subgoals[1:],
            "running": [str(step.action) for step in now.running],
            "question": now.question.text or None,
            "avoided": [str(step) for step in now.avoided],
        }
        terminal = Terminal(output.console)
        terminal.open_alerts(now.alerts, now.hazards)
        for label, value in output.result.items():
            if value and not (label == "detail" and now.question.text == value):
                text = value if isinstance(value, str) else "; ".join(value)
                terminal.line(None, label, text, "bold cyan")
        output.result["alerts"] = [alert_json(alert) for alert in now.alerts]
        output.result["hazards"] = list(now.hazards)
        # A monitor that is starting, or that has a PDDL task, has no standing orders.
        has_orders = is_served(node, ports.LIST_ORDERS)
        reminders = call(node, ports.LIST_ORDERS, Empty()).standing.reminders if has_orders else ()
        terminal.lines(None, map(reminder_line, reminders))
        output.result["reminders"] = list(map(reminder_json, reminders))
