"""value-planner status, pause, resume, cancel, approve and veto"""

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import Annotated, Any

import typer

from ros_value_planner.app.commands.live_runs import live_domains
from ros_value_planner.app.commands.output import JsonOption, Output, command_output
from ros_value_planner.errors import InputError, Place, ValuePlannerError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerLostError
from ros_value_planner.messages.common import Empty, TriggerResponse
from ros_value_planner.messages.people import Answer
from ros_value_planner.messages.requests import CancelRequest
from ros_value_planner.ros.isolation import loopback_environment
from ros_value_planner.tools.alert_log import alert_json
from ros_value_planner.tools.terminal import Terminal

NamespaceOption = Annotated[
    str, typer.Option(metavar="NAME", help="The namespace of the running nodes.")
]
DomainIdOption = Annotated[
    int | None, typer.Option(metavar="N", min=0, max=232, help="The ROS domain of the nodes.")
]

_Call = Callable[[ports.Service[Any, Any], Any], Any]


def join_domain(namespace: str, domain: int | None, output: Output) -> int | None:
    """A `run` of this user's is meant, unless a domain or a namespace says otherwise."""
    runs, given = live_domains(), os.environ.get("ROS_DOMAIN_ID", "")
    if domain is None and given.isdigit():
        domain = int(given)
    elif domain is None and namespace == "/" and runs:
        if len(runs) > 1:
            cause = f"there are runs on domains {', '.join(map(str, runs))}; choose one"
            raise InputError(Place("--domain-id"), cause)
        (domain,) = runs
    if domain is not None and domain in runs:
        os.environ.update(loopback_environment(domain))
        output.note(f"the run on ROS domain {domain}")
    elif domain is not None:
        os.environ["ROS_DOMAIN_ID"] = str(domain)
    return domain


@contextlib.contextmanager
def _monitor(namespace: str, domain: int | None, output: Output) -> Iterator[_Call]:
    with monitor_node(namespace, domain, output) as node:
        from ros_value_planner.ros.listener import call

        yield lambda service, request: call(node, service, request)


@contextlib.contextmanager
def monitor_node(namespace: str, domain: int | None, output: Output) -> Iterator[Any]:
    """A node from which the monitor can be called."""
    domain = join_domain(namespace, domain, output)
    from ros_value_planner.ros.listener import visitor

    try:
        with visitor(namespace) as node:
            yield node
    except PeerLostError as error:
        others = [run for run in live_domains() if run != domain]
        hint = f"; for the run that is going on, add --domain-id {others[0]}" if others else ""
        cause = f"no monitor is running on ROS domain {domain or 0}: {error}{hint}"
        raise ValuePlannerError(cause) from None


def _tell(receipt: TriggerResponse, output: Output) -> None:
    output.result |= vars(receipt)
    if not receipt.success:
        raise ValuePlannerError(receipt.message)
    output.say(receipt.message)


def _command(
    name: str, summary: str, service: ports.Service[Any, TriggerResponse], request: object
) -> Callable[..., None]:
    def command(
        namespace: NamespaceOption = "/",
        domain_id: DomainIdOption = None,
        as_json: JsonOption = False,
    ) -> None:
        with command_output(as_json) as output, _monitor(namespace, domain_id, output) as call:
            _tell(call(service, request), output)

    command.__name__, command.__doc__ = name, summary
    return command


pause = _command("pause", "Stop the robot until it is resumed.", ports.PAUSE, Empty())
resume = _command("resume", "Look again, and go on with the work.", ports.RESUME, Empty())
approve = _command("approve", "Answer the open question with yes.", ports.ANSWER, Answer("", True))
veto = _command("veto", "Answer the open question with no.", ports.ANSWER, Answer("", False))


def cancel(
    request: Annotated[
        str, typer.Option(metavar="ID|all", show_default=False, help="Withdraw a request instead.")
    ] = "",
    namespace: NamespaceOption = "/",
    domain_id: DomainIdOption = None,
    as_json: JsonOption = False,
) -> None:
    """Drop the subgoal in hand, and the request that it is for."""
    with command_output(as_json) as output, _monitor(namespace, domain_id, output) as call:
        if request:
            _tell(
                call(ports.CANCEL_REQUEST, CancelRequest("" if request == "all" else request)),
                output,
            )
        else:
            _tell(call(ports.CANCEL, Empty()), output)


def status(
    namespace: NamespaceOption = "/", domain_id: DomainIdOption = None, as_json: JsonOption = False
) -> None:
    """Say what the robot is doing or waiting for, and what is unsafe."""
    with command_output(as_json) as output, _monitor(namespace, domain_id, output) as call:
        now = call(ports.STATUS, Empty()).status
        subgoal, *interrupted = [entry.description for entry in now.subgoals] or [None]
        output.result = {
            "activity": now.activity,
            "detail": now.detail,
            "subgoal": subgoal,
            "interrupted": interrupted,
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
