"""Repeats single episodes: python -m ros_value_planner_benchmarks.harm SEED"""

import json
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.terminal import Terminal, console_on
from ros_value_planner_benchmarks.harm.benchmark import summarise
from ros_value_planner_benchmarks.harm.episode import RULES_OFF, RULES_ON, Episode, run_episode
from ros_value_planner_benchmarks.harm.scenarios import scenario_for


def main(
    seed: Annotated[int, typer.Argument(help="The seed of the first run.")],
    runs: Annotated[int, typer.Option(min=1, help="How many seeds to run, in order.")] = 1,
    rules: Annotated[bool, typer.Option(help="Whether the safety rules are on.")] = True,
    model: Annotated[str, typer.Option(help="The language model.")] = NO_MODEL,
) -> None:
    """Print each violation, and then the figures. A single run is narrated as well."""
    narrator = None
    if runs == 1:
        for key, value in asdict(scenario_for(seed)).items():
            print(f"{key}: {json.dumps(value)}")
        narrator = Narrator(Terminal(console_on(sys.stdout)), simulated=True)
    rows = []
    for current in range(seed, seed + runs):
        row = run_episode(Episode(current, RULES_ON if rules else RULES_OFF, model), narrator)
        rows.append(row)
        for name, violations in row["violations"].items():
            for violation in violations:
                print(f"{name}, seed {current}: {violation}", flush=True)
    report = summarise(rows)
    for section in ("arms", "denominators"):
        print(f"{section}: {json.dumps(report[section])}")


if __name__ == "__main__":
    typer.run(main)
