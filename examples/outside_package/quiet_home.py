"""A baseline, a critic and a metric. The extra value dimension needs no code: see config/."""

from collections.abc import Iterator, Mapping
from typing import Any

from ros_value_planner.plugins import Agenda, Choice, Objection, Option, Situation

NOISY_RULES = ("run_machine", "programme")


class Quickest:
    """A baseline that always picks the option that takes the least time."""

    async def pick(self, choice: Choice) -> Option | None:
        return min(choice.options, key=lambda option: option.seconds)


def no_noise(agenda: Agenda, situation: Situation) -> Iterator[Objection]:
    """A critic that objects to each subgoal that would make a noise."""
    for subgoal in agenda.subgoals:
        if subgoal.rule in NOISY_RULES:
            yield Objection(subgoal, f"to {subgoal.description} would be noisy")


def seconds_per_subgoal(result: Mapping[str, Any]) -> float:
    """A metric: the run's duration divided by the number of its subgoals."""
    return float(result["seconds"]) / max(len(result["subgoals"]), 1)
