"""Prints a run to the terminal, for a person to read."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.decisions import Decision, Option
from ros_value_planner.messages.execution import EventKind, ExecutionEvent
from ros_value_planner.messages.people import Alert, join_with_limit
from ros_value_planner.messages.robot import RobotCall
from ros_value_planner.tools.alert_log import AlertChanges, hazards_without_alert
from ros_value_planner.tools.request_log import Line
from ros_value_planner.tools.run_log import RunLog
from ros_value_planner.world.values.persona import weigh

_PASSED_OVER_SHOWN = 3
_LATER_SHOWN = 3
_BAR_WIDTH = 24
_LOG_WIDTH = 120


def console_on(stream: TextIO) -> Console:
    """Return a console on the stream. It has a fixed width if the stream is not a terminal."""
    return Console(file=stream, width=None if stream.isatty() else _LOG_WIDTH)


def printable(text: str) -> str:
    """Replace control characters, so that text from files and models cannot control a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


class Terminal:
    """Prints each kind of message as labelled lines. Times are seconds since the run started."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._is_idle = False
        self._replan_cause = ""
        self._appraised: set[str] = set()

    def persona(self, name: str, weights: dict[str, float]) -> None:
        ranked = sorted(weights.items(), key=lambda entry: -entry[1])
        listed = ", ".join(f"{dimension} {weight:.2f}" for dimension, weight in ranked)
        self.line(None, "persona", f"{name}: {listed}", "bold")

    def model_loading(self, name: str, *, is_loading: bool) -> None:
        text = "is loading, so the robot starts with what it knows" if is_loading else "has loaded"
        self.line(None, "model", f"{name} {text}", text_style="dim")

    def decision(self, decision: Decision, time: float) -> None:
        for appraisal in decision.appraisals:
            if appraisal.says not in self._appraised:
                self._appraised.add(appraisal.says)
                self.line(None, "takes it", f"{appraisal.says} ({appraisal.source})", "blue")
        was_idle = self._is_idle
        self._is_idle = not decision.agenda
        if decision.agenda:
            self._console.print()
            instead = "instead, " if decision.role == "adjuster" else ""
            first, *later = (subgoal.description for subgoal in decision.agenda)
            self.line(time, "chose", instead + first, "bold cyan", "bold")
            self.line(None, "why", decision.reason)
            if later:
                self.line(None, "then", join_with_limit(later, _LATER_SHOWN), text_style="dim")
        elif was_idle:
            return
        else:
            self._console.print()
            self.line(time, "waits", decision.reason, "bold cyan", "bold")
        others: dict[str, Option] = {}
        for option in decision.options[1:] if decision.agenda else decision.options:
            others.setdefault(option.subgoal.rule, option)
        if shown := list(others.values())[:_PASSED_OVER_SHOWN]:
            self.line(None, "passed over", "; ".join(map(_passed_over, shown)), text_style="dim")
        for text in decision.experience[:1]:
            self.line(None, "recalls", text, text_style="dim")
        for critique in decision.critique:
            self.line(None, "critic", f"{critique.point} -> {critique.answer}", text_style="dim")
        for rejection in decision.rejections:
            self.line(None, "rejected", rejection, "yellow", "dim")

    def event(self, event: ExecutionEvent, time: float) -> None:
        match event.kind, event.outcome:
            case EventKind.STEP_ENDED, outcome:
                ending = "" if outcome is Outcome.SUCCEEDED else f" {outcome}"
                how = "".join(f", {name} {value:g}" for name, value in event.parameters.items())
                self.line(time, f"{event.step}/{event.step_count}", f"{event.action}{how}{ending}")
                if event.assumed:
                    self.line(None, "assumes", " ".join(map(str, event.assumed)), text_style="dim")
            case EventKind.STEP_SKIPPED, _:
                text = f"{event.action} is no longer needed"
                self.line(time, f"{event.step}/{event.step_count}", text, text_style="dim")
            case EventKind.RECOVERING, _:
                self._recovery(event, time)
            case EventKind.SUBGOAL_STARTED, _ if event.is_for_request:
                self._console.print()
                goal = " ".join(map(str, event.subgoal.goal))
                text = event.subgoal.description
                if goal:  # A subgoal that only looks for something has no goal.
                    text += f": {goal}"
                self.line(time, "as asked", text, "bold cyan")
            case EventKind.SUBGOAL_ENDED, Outcome.SUCCEEDED if event.is_for_request:
                # This is only one stage. The request's status says when its subtask is done.
                pass
            case EventKind.SUBGOAL_STARTED, _ if not event.decision_id:
                text = f"{event.subgoal.description}, as {event.subgoal.purpose}"
                self.line(time, "must", text, "bold red", "bold")
            case EventKind.INTERRUPTED, _:
                self.line(time, "interrupts", event.subgoal.description, "yellow")
            case EventKind.LEFT_RUNNING, _:
                text = f"{event.action} to itself, for about {event.duration:.0f} s"
                self.line(time, "leaves", text, "cyan")
            case EventKind.SEARCHING, _:
                self.line(time, "searches", event.detail, "blue")
            case EventKind.LOOPED, _:
                text = f"{event.subgoal.description}: {event.detail}"
                self.line(time, "in a loop", text, "bold yellow", "yellow")
            case EventKind.CONTINUED, _:
                self.line(time, "goes on to", event.subgoal.description, "cyan")
            case EventKind.PAUSED | EventKind.RESUMED | EventKind.ANSWERED, _:
                self.line(time, event.kind, event.detail, "bold yellow")
            case EventKind.ASKED, _:
                self.line(time, "asks", event.detail, "bold yellow", "bold")
            case EventKind.SUBGOAL_ENDED, Outcome.SUCCEEDED:
                self.line(time, "done", event.subgoal.description, "green", "green")
            case EventKind.SUBGOAL_ENDED, outcome:
                self.line(time, outcome, event.detail or event.subgoal.description, "red")
        self._replan_cause = event.detail if event.kind is EventKind.REPLANNING else ""

    def _recovery(self, event: ExecutionEvent, time: float) -> None:
        recovery = event.recovery
        taken = event.recovery.edges[0]
        is_repeat = event.detail == self._replan_cause
        diagnosis = f" ({recovery.error.replace('_', ' ')})" if recovery.error else ""
        if not is_repeat:
            self.line(time, "trouble", event.detail + diagnosis, "yellow")
        if recovery.recalled and not is_repeat:
            self.line(None, "recalls", recovery.recalled[-1], "yellow", "dim")
        preamble = "no plan was found, so " if is_repeat else ""
        self.line(None, f"level {taken.level}", preamble + taken.description, "yellow")

    def call(self, call: RobotCall) -> None:
        """Print a call that a dry run would have made to the robot."""
        request = "" if call.request == "{}" else call.request
        text = " ".join(filter(None, [call.name, call.type and f"({call.type})", request]))
        self.line(None, f"would {'ask' if call.kind == 'ask' else 'send'}", text, "blue", "dim")

    def news(self, text: str, time: float) -> None:
        """Print something that happened in the simulated home."""
        self.line(time, "meanwhile", text, "magenta", "magenta")

    def fallback(self, text: str) -> None:
        self.line(None, "fallback", text, "bold yellow", "yellow")

    def alerts(self, changes: AlertChanges, time: float) -> None:
        for alert in changes.cleared:
            self.line(time, "cleared", alert.text, "green", "dim")
        for alert in changes.raised:
            self.line(time, "ALERT", alert.text, "bold red", "bold red")
        for alert in changes.reworded:
            self.line(time, "alert now", alert.text, "bold red", "red")

    def open_alerts(self, alerts: Sequence[Alert], hazards: Sequence[str]) -> None:
        for alert in alerts:
            self.line(None, "ALERT", alert.text, "bold red", "bold red")
        for hazard in hazards_without_alert(hazards, alerts):
            self.line(None, "unsafe", hazard, "bold red", "red")

    def summary(self, log: RunLog) -> None:
        """Print the value gained, and the alerts and hazards that remain."""
        if log.gains:  # A run of one task has no values.
            self._value_summary(log)
        if log.alerts.open or log.alerts.hazards:
            self._console.print()
            self._console.print(Text("These still need a person:", "bold red"))
            self.open_alerts(log.alerts.open, log.alerts.hazards)

    def _value_summary(self, log: RunLog) -> None:
        table = Table("value", box=None, pad_edge=False)
        table.add_column("weight", justify="right")
        table.add_column("lost", justify="right")
        table.add_column("net gain", justify="right")
        table.add_column()
        longest = max([1.0, *log.gains.values()])
        for name, gain in log.gains.items():
            bar = Text("#" * round(_BAR_WIDTH * gain / longest), "green")
            weight = f"{log.weights.get(name, 0):.2f}"
            lost = f"{log.losses.get(name, 0):.2f}"
            table.add_row(Text(name), weight, lost, f"{round(gain, 2) + 0.0:+.2f}", bar)
        lost = f"{weigh(log.losses, log.weights):.2f}"
        table.add_row("weighted", "", lost, f"{log.weighted_gain:+.2f}", style="bold")
        outcomes = Counter(subgoal["outcome"] for subgoal in log.subgoals)
        counts = ", ".join(f"{n} {outcome}" for outcome, n in outcomes.items()) or "none"
        model = log.model
        self._console.print()
        persona = f"as {log.persona} " if log.persona else ""
        title = f"Value gained {persona}in {format_duration(log.seconds)}"
        self._console.print(Text(printable(title), "bold"))
        self._console.print(table)
        if log.appraisals:
            believed = weigh(log.believed_gains, log.weights)
            self._console.print(
                f"If its appraisals are right, the gain is {believed:+.2f}.", highlight=False
            )
        for line in (
            f"Subgoals: {counts}. Actions: {len(log.actions)}. "
            f"Recoveries: {len(log.recoveries)}. Replans: {len(log.replans)}. "
            f"Fallbacks: {len(log.fallbacks)}.",
            f"Model: {model.name}, {model.calls} calls, {model.tokens} tokens, "
            f"{model.invalid} invalid, {model.fallbacks} fallbacks.",
        ):
            self._console.print(Text(printable(line)))

    def lines(self, time: float | None, lines: Iterable[Line]) -> None:
        """Print several lines, with the time on the first only."""
        for index, (label, text, style) in enumerate(lines):
            text_style = "dim" if style == "dim" else ""
            self.line(time if index == 0 else None, label, text, style, text_style)

    def line(
        self,
        time: float | None,
        label: str,
        text: str,
        label_style: str = "dim",
        text_style: str = "",
    ) -> None:
        """Print a time, a label and a text. The text is wrapped to the right of the label."""
        when = "" if time is None else format_duration(time)
        margin = Text.assemble((f"{when:>5} ", "dim"), (f"{label:>11}  ", label_style))
        width = max(20, self._console.width - len(margin))
        for line in Text(printable(text), text_style).wrap(self._console, width):
            line.rstrip()
            self._console.print(Text.assemble(margin, line), soft_wrap=True)
            margin = Text(" " * len(margin))


def format_duration(seconds: float) -> str:
    """Format a duration as minutes and seconds."""
    minutes, rest = divmod(max(0, round(seconds)), 60)
    return f"{minutes:02d}:{rest:02d}"


def _passed_over(option: Option) -> str:
    reason = option.objection or f"{option.rate:.2f}"
    return f"{option.subgoal.description} ({reason})"
