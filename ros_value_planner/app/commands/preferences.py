"""The commands that tell a running robot what you think, and show what it has learnt."""

from typing import Annotated

import typer

from ros_value_planner.app.commands.control import connect, report
from ros_value_planner.app.commands.options import DomainIdOption, NamespaceOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.errors import InputError, Place
from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Empty
from ros_value_planner.messages.household import GivenOpinion, PreferenceCorrection
from ros_value_planner.tools.run_log import preference_json
from ros_value_planner.tools.terminal import Terminal
from ros_value_planner.world.clock import seconds_since_midnight

_ALL_DAY = "all-day"


def tell(
    opinion: Annotated[
        str, typer.Argument(metavar="never|not-now|more", help="What you think of the work.")
    ],
    about: Annotated[
        str,
        typer.Option(
            metavar="THING",
            show_default=False,
            help="The thing, or the decision's id. By default it is the present or latest work.",
        ),
    ] = "",
    speaker: Annotated[
        str, typer.Option(metavar="NAME", show_default=False, help="The resident who says so.")
    ] = "",
    namespace: NamespaceOption = "/",
    domain_id: DomainIdOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say what you think of the robot's own work, so that it learns what you want."""
    with command_output(as_json) as output, connect(namespace, domain_id, output) as call:
        report(call(ports.GIVE_OPINION, GivenOpinion(opinion, speaker, about)), output)


def learnt(
    forget: Annotated[
        str, typer.Option(metavar="ID|all", show_default=False, help="Forget this preference.")
    ] = "",
    correct: Annotated[
        str, typer.Option(metavar="ID", show_default=False, help="Give this one other hours.")
    ] = "",
    hours: Annotated[
        str,
        typer.Option(
            metavar=f"HH:MM-HH:MM|{_ALL_DAY}",
            show_default=False,
            help="With --correct: when that work is unwanted.",
        ),
    ] = "",
    namespace: NamespaceOption = "/",
    domain_id: DomainIdOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what the robot has learnt about the household, or correct it."""
    with command_output(as_json) as output:
        correction = _correction(forget, correct, hours)
        with connect(namespace, domain_id, output) as call:
            if correction:
                report(call(ports.CORRECT_PREFERENCE, correction), output)
                return
            preferences = call(ports.LIST_PREFERENCES, Empty()).preferences
        output.result["preferences"] = list(map(preference_json, preferences))
        if not preferences:
            output.say("Nothing has been learnt yet.")
        terminal = Terminal(output.console)
        for each in preferences:
            terminal.line(None, each.id, f"{each.says} ({each.evidence})", "bold cyan")


def _correction(forget: str, correct: str, hours: str) -> PreferenceCorrection | None:
    if forget and correct:
        raise InputError(Place("--forget"), "give this or --correct, but not both")
    if bool(correct) != bool(hours):
        raise InputError(Place("--correct"), "this and --hours go together")
    if not correct:
        return PreferenceCorrection(forget, forgets=True) if forget else None
    if hours.lower() == _ALL_DAY:
        return PreferenceCorrection(correct)
    start, _, end = hours.partition("-")
    try:
        return PreferenceCorrection(
            correct, start=seconds_since_midnight(start), end=seconds_since_midnight(end)
        )
    except ValueError as error:
        raise InputError(Place("--hours"), f"give a span such as 21:00-08:00: {error}") from None
