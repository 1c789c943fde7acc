"""The table of benchmarks, and the entry point that `value-planner bench` calls."""

import importlib
import os
import platform
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ros_value_planner.app.commands.models import download, prepare
from ros_value_planner.app.commands.output import Output
from ros_value_planner.app.settings import DEFAULT_ENCODER, DEFAULT_KIND_ENCODER, ModelSettings
from ros_value_planner.errors import InputError, Place
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.language.loading import is_no_model
from ros_value_planner_benchmarks.arguments import BenchmarkArgs


@dataclass(frozen=True)
class ModelNeeds:
    """The models that a benchmark needs. They are downloaded before its workers start."""

    uses_model: bool = True
    # If true, `--model none` is an error.
    requires_model: bool = False
    encoders: tuple[str, ...] = ()
    # These are needed only together with a language model.
    encoders_with_model: tuple[str, ...] = ()


# Each name is also the folder of the benchmark. Only the one that is run is imported, so the
# dependencies of the others may be missing.
BENCHMARKS = {
    "pddl": ModelNeeds(uses_model=False),
    "values": ModelNeeds(requires_model=True, encoders=(DEFAULT_KIND_ENCODER,)),
    "placement": ModelNeeds(requires_model=True, encoders=(DEFAULT_KIND_ENCODER,)),
    "recovery": ModelNeeds(encoders_with_model=(DEFAULT_ENCODER,)),
    "pyrobosim": ModelNeeds(uses_model=False),
    "gazebo": ModelNeeds(uses_model=False),
    "bags": ModelNeeds(encoders_with_model=(DEFAULT_KIND_ENCODER,)),
    "memory": ModelNeeds(encoders=(DEFAULT_ENCODER,), encoders_with_model=(DEFAULT_KIND_ENCODER,)),
    "robotouille": ModelNeeds(uses_model=False),
    "alfworld": ModelNeeds(),
    "forest": ModelNeeds(encoders_with_model=(DEFAULT_KIND_ENCODER,)),
    "travelplanner": ModelNeeds(),
    "speed": ModelNeeds(encoders=(DEFAULT_ENCODER,), encoders_with_model=(DEFAULT_KIND_ENCODER,)),
    "soak": ModelNeeds(uses_model=False),
    "harm": ModelNeeds(encoders_with_model=(DEFAULT_KIND_ENCODER,)),
    "knowledge": ModelNeeds(requires_model=True, encoders=(DEFAULT_KIND_ENCODER,)),
    "words": ModelNeeds(),
    "household": ModelNeeds(uses_model=False),
    "bridge": ModelNeeds(uses_model=False),
}

# The parts of a report that are printed as lists of keys and values, in this order.
_SECTIONS = (
    "figures",
    "sets",
    "arms",
    "repeat_cost_by_error",
    "misdiagnosed",
    "ill_formed",
    "idle_cpu_by_node",
    "denominators",
)
# The parts that are printed one entry to a line, each with the label of its lines.
_LIST_LABELS = {"missed": "missed", "undefined": "undefined", "plots": "plot"}


def run_benchmark(name: str, data: Path, out: Path, full: bool, model: str, output: Output) -> None:
    """Run one benchmark, print its report, and make the report the command's JSON result.

    Raises ModuleNotFoundError, before anything is downloaded, if a dependency is missing.
    """
    benchmark = importlib.import_module(f"{__package__}.{name}.benchmark")
    _download_models(BENCHMARKS[name], model)
    rows_file = out / f"{name}.jsonl"
    args = BenchmarkArgs(data=data, rows_file=rows_file, full=full, model=model, note=output.note)
    report = benchmark.run(args)
    hardware = f"{len(os.sched_getaffinity(0))} {platform.machine()} cores"
    output.result = report | {"hardware": hardware, "rows": str(rows_file)}
    for line in _report_lines(output.result):
        output.say(line)


def _download_models(needs: ModelNeeds, model: str) -> None:
    if not needs.uses_model:
        return
    if not is_no_model(model):
        download(*needs.encoders, *needs.encoders_with_model)
        prepare(ModelSettings(model=model, kind_encoder=NO_MODEL))
    elif needs.requires_model:
        raise InputError(Place("--model"), "this benchmark compares a model with none")
    else:
        download(*needs.encoders)


def _report_lines(report: dict[str, Any]) -> Iterator[str]:
    yield f"Sample: {report['sample']}. Hardware: {report['hardware']}."
    intervals = report.get("intervals", {})
    for section in _SECTIONS:
        entries = report.get(section, {})
        if entries:
            yield f"{section}:"
        for key, value in entries.items():
            if section == "figures" and key in intervals:
                low, high = intervals[key]
                yield f"  {key}: {value} (95%: {low} to {high})"
            else:
                yield f"  {key}: {value}"
    judged_by = report.get("judged_by", {})
    if len(judged_by) > 1:
        figures = ", ".join(judged_by["people's labels"])
        yield f"Judged by people's labels: {figures}; the rest by our own rules or labels."
    elif judged_by:
        yield "Judged by people's labels: all."
    for key, label in _LIST_LABELS.items():
        for entry in report.get(key, ()):
            yield f"{label}: {entry}"
