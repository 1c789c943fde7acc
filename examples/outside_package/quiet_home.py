"""One of each kind of plug-in. The eighth dimension needs no code: it is in config/."""

from collections.abc import Iterator, Mapping
from typing import Any

from ros_value_planner.plugins import Agenda, Choice, Objection, Option, Situation

NOISY_RULES = ("run_machine", "programme")


class Quickest:
    async def pick(self, choice: Choice) -> Option | None:
        return min(choice.options, key=lambda option: option.seconds)


def no_noise(agenda: Agenda, situation: Situation) -> Iterator[Objection]:
    for subgoal in agenda.subgoals:
        if subgoal.rule in NOISY_RULES:
            yield Objection(subgoal, f"to {subgoal.description} would be noisy")


def seconds_per_subgoal(result: Mapping[str, Any]) -> float:
    return float(result["seconds"]) / max(len(result["subgoals"]), 1)
