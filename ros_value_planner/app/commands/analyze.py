"""The command `analyze`, which reports what is in a bag."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.table import Table
from rich.text import Text

from ros_value_planner.app.commands.options import BagArgument, BagNamespaceOption, RunOption
from ros_value_planner.app.commands.output import JsonOption, Output, command_output
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files.outputs import OutputFormat
from ros_value_planner.tools.request_log import outcome_line
from ros_value_planner.tools.terminal import Terminal, format_duration, printable

if TYPE_CHECKING:
    from ros_value_planner.tools.analysis import Analysis
    from ros_value_planner.tools.bags.bag import Bag

_FAILURES_SHOWN = 10


def analyze(
    path: BagArgument,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a self-contained HTML report to this file."),
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the figures to this CSV file.")
    ] = None,
    diary: Annotated[
        bool, typer.Option("--diary", help="Print the robot's diary, and not the figures.")
    ] = False,
    namespace: BagNamespaceOption = None,
    run: RunOption = 1,
    as_json: JsonOption = False,
) -> None:
    """List a bag's topics, and give the figures of the run in it."""
    with command_output(as_json) as output:
        from ros_value_planner.tools.analysis import analyze_bag
        from ros_value_planner.tools.bags.bag import Bag
        from ros_value_planner.tools.csv_table import TABLE, as_csv
        from ros_value_planner.tools.pages.report import REPORT, Report

        bag = Bag(path)
        report = Report()
        if html and csv and os.path.realpath(html) == os.path.realpath(csv):
            raise InputError(Place(str(csv)), "is given for both --html and --csv")
        for target, output_format in (html, REPORT), (csv, TABLE):
            if target:
                _check_target(target, bag)
                output_format.check(target)
        analysis = analyze_bag(bag, namespace, run, report.take if html else lambda _: None)
        output.result = analysis.result
        if diary:
            _show_diary(analysis.result, output)
        else:
            _show_figures(analysis, output)
        if html:
            _write(html, REPORT, report.html(analysis), output)
        if csv:
            _write(csv, TABLE, as_csv(analysis.result), output)


def _show_figures(analysis: "Analysis", output: Output) -> None:
    _show_topics(analysis.result, output)
    terminal = Terminal(output.console)
    if analysis.log:
        terminal.summary(analysis.log)
        output.console.print()
        terminal.lines(None, map(outcome_line, analysis.log.requests.latest.values()))
    for label, text in _remarks(analysis.result):
        is_warning = label in ("partial", "missing", "failed")
        terminal.line(None, label, text, "bold yellow" if is_warning else "bold cyan")


def _show_diary(result: Mapping[str, Any], output: Output) -> None:
    days = result.get("diary", [])
    for day in days:
        output.say(": ".join(filter(None, (day["date"], day["summary"]))))
        for entry in day["entries"]:
            output.say(f"  {entry['time']}  {entry['text']}")
    if not days:
        output.say("The bag has nothing for a diary.")
    for flaw in result["flaws"]:
        output.note(f"the bag is partial: {flaw}")


def _check_target(target: Path, bag: "Bag") -> None:
    """Raise InputError if the file belongs to a bag, or if its folder does not exist."""
    from ros_value_planner.tools.bags.bag import is_bag_file_name

    is_there = os.path.exists(target)
    if is_there and (is_bag_file_name(target.resolve()) or any(map(target.samefile, bag.files))):
        raise InputError(Place(str(target)), "is part of a bag, which is never overwritten")
    if not os.path.isdir(target.absolute().parent):
        raise InputError(Place(str(target)), "cannot be written: its folder does not exist")


def _write(target: Path, output_format: OutputFormat, text: str, output: Output) -> None:
    output_format.write(target, text.encode(errors="replace"))
    output.note(f"wrote {target}")


def _show_topics(result: Mapping[str, Any], output: Output) -> None:
    total = sum(topic["count"] for topic in result["topics"].values())
    span = f" over {(result['last_ns'] - result['first_ns']) / 1e9:,.1f} s" if total else ""
    output.say(f"{result['bag']}: {total:,} messages{span}, in {len(result['files'])} file(s).")
    table = Table(box=None, pad_edge=False)
    table.add_column("topic", overflow="fold")
    table.add_column("type", overflow="fold")
    table.add_column("count", justify="right")
    for name, topic in result["topics"].items():
        table.add_row(Text(printable(name)), Text(printable(topic["type"])), f"{topic['count']:,}")
    output.console.print(table)


def _remarks(result: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield a label and a text for each line that follows the summary."""
    if metrics := [f"{k} {v:.2f}" for k, v in result.get("metrics", {}).items() if v is not None]:
        yield "metrics", ", ".join(metrics)
    if spent := [(use, s) for use, s in result.get("time", {}).items() if s]:
        yield "time", ", ".join(f"{use.replace('_', ' ')} {s:,.1f} s" for use, s in spent)
    for error, row in result.get("error_matrix", {}).items():
        if counts := [f"{column} {count}" for column, count in row.items() if count]:
            yield "errors", f"{error}: {', '.join(counts)}".replace("_", " ")
    failures = result.get("failures", [])
    for failure in failures[:_FAILURES_SHOWN]:
        cause = f"{failure['root_cause'].replace('_', ' ')}: {failure['detail']}"
        yield (
            "failed",
            f"at {format_duration(failure['time'])}, {failure['subgoal']}. Root cause: {cause}",
        )
    if len(failures) > _FAILURES_SHOWN:
        yield "failed", f"and {len(failures) - _FAILURES_SHOWN} more, which --json lists"
    if result.get("finished") is False:
        yield "note", "the run had not ended when the bag did"
    for label, key in (("note", "notes"), ("missing", "missing"), ("partial", "flaws")):
        yield from ((label, text) for text in result.get(key, ()))
