"""value-planner bench"""

import os
import platform
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from ros_value_planner.cli.output import JsonOption, command_output


class Benchmark(StrEnum):
    PDDL = auto()


def bench(
    name: Annotated[Benchmark, typer.Argument(metavar="NAME", help="The benchmark: pddl.")],
    data: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder that holds the public sets.")
    ] = Path("../shared/data"),
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where rows are written, and resumed from.")
    ] = Path("bench-results"),
    full: Annotated[bool, typer.Option("--full", help="Run every item, not a sample.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Measure the package on public data."""
    with command_output(as_json) as output:
        from ros_value_planner.benchmarks import pddl

        rows = out / f"{name}.jsonl"
        report = pddl.run(data, rows, full, output.note)
        hardware = f"{len(os.sched_getaffinity(0))} {platform.machine()} cores"
        output.result = report | {
            "seeds": [0],
            "models": [],
            "hardware": hardware,
            "rows": str(rows),
        }
        output.say(f"Sample: {report['sample']}. Hardware: {hardware}.")
        for section in ("figures", "sets", "ill_formed"):
            output.say(f"{section}:")
            for key, value in report[section].items():
                output.say(f"  {key}: {value}")
        for task in report["missed"]:
            output.say(f"missed: {task}")
