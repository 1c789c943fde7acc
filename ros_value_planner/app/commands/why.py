"""value-planner why"""

from collections.abc import Iterator
from typing import Annotated

import typer

from ros_value_planner.app.commands.control import DomainIdOption, NamespaceOption, join_domain
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.errors import InputError, Place, ValuePlannerError
from ros_value_planner.messages.wording import shortened
from ros_value_planner.tools.explanation import (
    MONITOR_METHOD,
    Explanation,
    explained,
    explained_choice,
    is_monitors_choice,
)
from ros_value_planner.tools.journal import journal_path, read_journal
from ros_value_planner.tools.terminal import Terminal
from ros_value_planner.world.homes.household import in_words

_LATER_SHOWN = 5
_RIVALS_SHOWN = 5


def why(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORD]...", help="Ask about the subgoal that has these words."),
    ] = None,
    namespace: NamespaceOption = "/",
    domain_id: DomainIdOption = None,
    as_json: JsonOption = False,
) -> None:
    """Explain the latest decision: of the running nodes, or else of the last run."""
    with command_output(as_json) as output:
        join_domain(namespace, domain_id, output)
        source, decisions = "the running nodes", _of_running_nodes(namespace)
        if not decisions:
            source, decisions = str(journal_path()), read_journal()
        if not decisions:
            raise ValuePlannerError("no node is running, and no run has left a decision to explain")
        try:
            decision, rivals = _meant(decisions, [in_words(word) for word in words or ()])
            lines = list(_lines(decision, rivals))
        except (LookupError, TypeError, AttributeError, ValueError):
            raise InputError(Place(source), "damaged; the next run will replace it") from None
        output.result = decision | {"source": source, "asked_about": rivals}
        output.note(f"from {source}")
        terminal = Terminal(output.console)
        for label, text in lines:
            terminal.line(None, label, text, "bold cyan")


def _of_running_nodes(namespace: str) -> list[Explanation]:
    """The reasoner's decisions and the monitor's own choices, oldest first."""
    from ros_value_planner.ros.listener import recent_work

    work = recent_work(namespace)
    status = work.statuses[-1] if work.statuses else None
    choices = filter(is_monitors_choice, work.events)
    stamped = [(decision.stamp, explained(decision)) for decision in work.decisions]
    stamped += [(event.stamp, explained_choice(event, status)) for event in choices]
    return [explanation for _, explanation in sorted(stamped, key=lambda entry: entry[0])]


def _meant(decisions: list[Explanation], words: list[str]) -> tuple[Explanation, list[Explanation]]:
    """The decision that chose it; or the last that passed it over, with the options meant."""

    def fits(option: Explanation | None) -> bool:
        return option is not None and all(word in in_words(option["description"]) for word in words)

    latest_first = decisions[::-1]
    for decision in latest_first:
        if fits(decision["chosen"]):
            return decision, []
    for decision in latest_first:
        if not words or any(map(fits, decision["options"])):
            return decision, list(filter(fits, decision["options"]))[:_RIVALS_SHOWN]
    cause = f"none of the last {len(decisions)} decisions weighed anything with '{' '.join(words)}'"
    raise ValuePlannerError(cause)


def _lines(decision: Explanation, rivals: list[Explanation]) -> Iterator[tuple[str, str]]:
    if decision["method"] == MONITOR_METHOD:
        when = f" at {decision['time_of_day']}" if decision["time_of_day"] else ""
        yield "had to", f"{decision['chosen']['description']}{when}"
        yield "because", "{purpose} ({rule})".format(**decision["chosen"])
        yield "first, as", decision["grounds"]
        return
    for rival in rivals:
        fate = f"number {rival['place']} on the agenda" if rival["place"] else "others brought more"
        yield "not yet", f"{rival['description']}: {rival['objection'] or fate}"
    yield (
        "decision",
        "{id} at {time_of_day}, as {persona}, by the method {method}".format(**decision),
    )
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
        yield "then", shortened(later, _LATER_SHOWN)
    if rival := decision["runner_up"]:
        gap = (
            f"behind by {rival['behind_by']:.3f}"
            if "behind_by" in rival
            else f"{rival['rate']:.2f} a minute"
        )
        yield "runner-up", f"{rival['description']} ({gap})"
    if pressures := decision["pressures"]:
        yield "pressures", ", ".join(f"{name} {level:.2f}" for name, level in pressures.items())
    for text in decision.get("experience", ()):
        yield "recalls", text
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
