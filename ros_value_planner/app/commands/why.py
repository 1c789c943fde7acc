"""The command `why`, which explains a decision."""

from collections.abc import Iterator
from typing import Annotated

import typer

from ros_value_planner.app.commands.connection import join_domain
from ros_value_planner.app.commands.options import DomainIdOption, NamespaceOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.errors import InputError, Place, ValuePlannerError
from ros_value_planner.messages.people import join_with_limit
from ros_value_planner.tools.explanation import (
    MONITOR_METHOD,
    Explanation,
    explain_decision,
    explain_monitor_choice,
    is_monitors_choice,
)
from ros_value_planner.tools.journal import journal_path, read_journal
from ros_value_planner.tools.terminal import Terminal
from ros_value_planner.world.homes.placement_examples import normalize_label

_LATER_SHOWN = 5
_OPTIONS_SHOWN = 5

# A line of the explanation is a label and a text.
_Line = tuple[str, str]


def why(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[WORD]...", help="Ask about the subgoal whose description has these words."
        ),
    ] = None,
    namespace: NamespaceOption = "/",
    domain_id: DomainIdOption = None,
    as_json: JsonOption = False,
) -> None:
    """Explain the latest decision of the running nodes, or of the last run if none is running."""
    with command_output(as_json) as output:
        join_domain(namespace, domain_id, output)
        source = "the running nodes"
        decisions = _decisions_of_running_nodes(namespace)
        if not decisions:
            source = str(journal_path())
            decisions = read_journal()
        if not decisions:
            raise ValuePlannerError("no node is running, and no run has left a decision to explain")
        try:
            decision, passed_over = _find_decision(
                decisions, [normalize_label(w) for w in words or ()]
            )
            lines = list(_lines(decision, passed_over))
        except (LookupError, TypeError, AttributeError, ValueError):
            raise InputError(Place(source), "damaged; the next run will replace it") from None
        output.result = decision | {"source": source, "asked_about": passed_over}
        output.note(f"from {source}")
        terminal = Terminal(output.console)
        for label, text in lines:
            terminal.line(None, label, text, "bold cyan")


def _decisions_of_running_nodes(namespace: str) -> list[Explanation]:
    """Return the reasoner's decisions and the monitor's own choices, oldest first."""
    from ros_value_planner.ros.command_clients import read_recent_work

    work = read_recent_work(namespace)
    status = work.statuses[-1] if work.statuses else None
    choices = filter(is_monitors_choice, work.events)
    stamped = [(decision.stamp, explain_decision(decision)) for decision in work.decisions]
    stamped += [(event.stamp, explain_monitor_choice(event, status)) for event in choices]
    return [explanation for _, explanation in sorted(stamped, key=lambda entry: entry[0])]


def _find_decision(
    decisions: list[Explanation], words: list[str]
) -> tuple[Explanation, list[Explanation]]:
    """Return the last decision that chose a subgoal with these words, and an empty list.

    If none did, return the last decision that had such options, and those options.
    """

    def fits(option: Explanation | None) -> bool:
        return option is not None and all(
            word in normalize_label(option["description"]) for word in words
        )

    latest_first = decisions[::-1]
    for decision in latest_first:
        if fits(decision["chosen"]):
            return decision, []
    for decision in latest_first:
        if not words or any(map(fits, decision["options"])):
            return decision, list(filter(fits, decision["options"]))[:_OPTIONS_SHOWN]
    cause = f"none of the last {len(decisions)} decisions weighed anything with '{' '.join(words)}'"
    raise ValuePlannerError(cause)


def _lines(decision: Explanation, passed_over: list[Explanation]) -> Iterator[_Line]:
    if decision["method"] == MONITOR_METHOD:
        when = f" at {decision['time_of_day']}" if decision["time_of_day"] else ""
        yield "had to", f"{decision['chosen']['description']}{when}"
        yield "because", "{purpose} ({rule})".format(**decision["chosen"])
        yield "first, as", decision["grounds"]
        return
    for option in passed_over:
        place = option["place"]
        reason = f"number {place} on the agenda" if place else "others brought more"
        yield "not yet", f"{option['description']}: {option['objection'] or reason}"
    heading = "{id} at {time_of_day}, as {persona}, by the method {method}".format(**decision)
    yield "decision", heading
    yield from _choice_lines(decision)
    yield from _evidence_lines(decision)


def _choice_lines(decision: Explanation) -> Iterator[_Line]:
    """Say what was chosen, what it is worth, and what comes after it."""
    if chosen := decision["chosen"]:
        yield "chose", chosen["description"]
        yield "because", f"{chosen['purpose']} ({chosen['rule']})"
        for label, key in (("gains", "gains"), ("averts", "averted")):
            if chosen[key]:
                yield label, ", ".join(_weighted(chosen[key]))
        yield "costs", ", ".join([f"{chosen['seconds']} s", *_weighted(chosen["costs"])])
        yield "worth", f"{chosen['weighted']:.2f}, or {chosen['rate']:.2f} a minute"
        yield "first, as", decision["grounds"]
    else:
        yield "waits", decision["reason"]
    if later := decision["agenda"][1:]:
        yield "then", join_with_limit(later, _LATER_SHOWN)
    if runner_up := decision["runner_up"]:
        if "behind_by" in runner_up:
            gap = f"behind by {runner_up['behind_by']:.3f}"
        else:
            gap = f"{runner_up['rate']:.2f} a minute"
        yield "runner-up", f"{runner_up['description']} ({gap})"


def _evidence_lines(decision: Explanation) -> Iterator[_Line]:
    """Say what the decision was based on, and how the model took part in it."""
    if pressures := decision["pressures"]:
        yield "pressures", ", ".join(f"{name} {level:.2f}" for name, level in pressures.items())
    for text in decision.get("experience", ()):
        yield "recalls", text
    for text in decision.get("considerations", ()):
        yield "minds", text
    for critique in decision["critique"]:
        yield "critic", "{point} -> {answer}".format(**critique)
    for appraisal in decision["appraisals"]:
        yield "takes it", "{says} ({source})".format(**appraisal)
    model = decision["model"]
    for call in model["calls"]:
        yield "model", f"as {call['role']}: {call['fault'] or call['answer']}"
    for rejection in model["rejections"]:
        yield "rejected", rejection
    if not model["calls"]:
        yield "model", f"{model['name']}: not asked in this decision"


def _weighted(amounts: dict[str, Explanation]) -> list[str]:
    return [f"{name} {part['amount']:.2f} x {part['weight']:.2f}" for name, part in amounts.items()]
