"""value-planner bench"""

import os
import platform
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, Any

import typer

from ros_value_planner.app.commands.models import ModelOption, download
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.app.settings import DEFAULT_ENCODER, DEFAULT_KIND_ENCODER, DEFAULT_MODEL
from ros_value_planner.errors import InputError, Place
from ros_value_planner.language.loading import is_absent
from ros_value_planner.language.port import NO_MODEL

_SECTIONS = (
    *("figures", "sets", "arms", "repeat_cost_by_error", "misdiagnosed", "ill_formed"),
    *("idle_cpu_by_node", "denominators"),
)


class Benchmark(StrEnum):
    PDDL = auto()
    VALUES = auto()
    PLACEMENT = auto()
    RECOVERY = auto()
    PYROBOSIM = auto()
    GAZEBO = auto()
    BAGS = auto()
    MEMORY = auto()
    ROBOTOUILLE = auto()
    ALFWORLD = auto()
    FOREST = auto()
    TRAVELPLANNER = auto()
    SPEED = auto()
    SOAK = auto()
    HARM = auto()


def bench(
    name: Annotated[
        Benchmark,
        typer.Argument(metavar="NAME", help=f"One of: {', '.join(Benchmark)}."),
    ],
    data: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder that holds the public sets.")
    ] = Path("../shared/data"),
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where rows are written, and resumed from.")
    ] = Path("bench-results"),
    full: Annotated[bool, typer.Option("--full", help="Run every item, not a sample.")] = False,
    model: ModelOption = DEFAULT_MODEL,
    as_json: JsonOption = False,
) -> None:
    """Measure the package."""
    with command_output(as_json) as output:
        rows = out / f"{name}.jsonl"
        report: dict[str, Any]
        if name is Benchmark.PDDL:
            from ros_value_planner_benchmarks.pddl import tasks as pddl

            report = pddl.run(data, rows, full, output.note) | {"seeds": [0], "models": []}
        elif name is Benchmark.PYROBOSIM:
            from ros_value_planner_benchmarks.pyrobosim import tasks as pyrobosim

            report = pyrobosim.run(data, rows, full, output.note)
        elif name is Benchmark.GAZEBO:
            from ros_value_planner_benchmarks.gazebo import tasks as gazebo

            report = gazebo.run(rows, full, output.note)
        elif name is Benchmark.BAGS:
            from ros_value_planner_benchmarks.bags import tasks as bags

            download(model, NO_MODEL if is_absent(model) else DEFAULT_KIND_ENCODER)
            report = bags.run(data, rows, full, model, output.note)
        elif name is Benchmark.MEMORY:
            from ros_value_planner_benchmarks.memory import tasks as memory

            download(model, DEFAULT_ENCODER, NO_MODEL if is_absent(model) else DEFAULT_KIND_ENCODER)
            report = memory.run(rows, full, model, output.note)
        elif name is Benchmark.ROBOTOUILLE:
            from ros_value_planner_benchmarks.robotouille import tasks

            report = tasks.run(data, rows, output.note)
        elif name is Benchmark.ALFWORLD:
            from ros_value_planner_benchmarks.alfworld import games

            download(model)
            report = games.run(data, rows, full, model, output.note)
        elif name is Benchmark.FOREST:
            from ros_value_planner_benchmarks.forest import tasks as requests

            download(model, NO_MODEL if is_absent(model) else DEFAULT_KIND_ENCODER)
            report = requests.run(rows, full, model, output.note)
        elif name is Benchmark.TRAVELPLANNER:
            from ros_value_planner_benchmarks.travelplanner import tasks as trips

            download(model)
            report = trips.run(data, rows, model, output.note)
        elif name is Benchmark.SPEED:
            from ros_value_planner_benchmarks.speed import tasks as speed

            download(model, DEFAULT_ENCODER, NO_MODEL if is_absent(model) else DEFAULT_KIND_ENCODER)
            report = speed.run(rows, full, model, output.note)
        elif name is Benchmark.SOAK:
            from ros_value_planner_benchmarks.soak import tasks as soak

            report = soak.run(rows, full, output.note)
        elif name is Benchmark.HARM:
            from ros_value_planner_benchmarks.harm import tasks as harm

            download(model, NO_MODEL if is_absent(model) else DEFAULT_KIND_ENCODER)
            report = harm.run(rows, full, model, output.note)
        elif name is Benchmark.RECOVERY:
            from ros_value_planner_benchmarks.recovery import tasks as recovery

            download(model, NO_MODEL if is_absent(model) else DEFAULT_ENCODER)
            report = recovery.run(data, rows, full, model, output.note)
        else:
            from ros_value_planner_benchmarks.placement import tasks as placement
            from ros_value_planner_benchmarks.values import tasks as values

            if is_absent(model):
                raise InputError(Place("--model"), "this benchmark compares a model with none")
            download(model, DEFAULT_KIND_ENCODER)
            if name is Benchmark.VALUES:
                report = values.run(data, rows, full, model, output.note)
            else:
                report = placement.run(data, rows, model, output.note)
        hardware = f"{len(os.sched_getaffinity(0))} {platform.machine()} cores"
        output.result = report | {"hardware": hardware, "rows": str(rows)}
        output.say(f"Sample: {report['sample']}. Hardware: {hardware}.")
        intervals = report.get("intervals", {})
        for section in _SECTIONS:
            for index, (key, value) in enumerate(report.get(section, {}).items()):
                if not index:
                    output.say(f"{section}:")
                has_interval = section == "figures" and key in intervals
                interval = " (95%: {} to {})".format(*intervals[key]) if has_interval else ""
                output.say(f"  {key}: {value}{interval}")
        if judged := report.get("judged_by"):
            by_people = judged["people's labels"]
            rest = ", ".join(by_people) + "; the rest by our own value rules"
            output.say(f"Judged by people's labels: {rest if len(judged) > 1 else 'all'}.")
        for label, key in (("missed", "missed"), ("undefined", "undefined"), ("plot", "plots")):
            for entry in report.get(key, ()):
                output.say(f"{label}: {entry}")
