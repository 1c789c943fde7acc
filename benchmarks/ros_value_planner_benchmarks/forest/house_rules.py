"""The house rules of the benchmark's requests, written again for the checker and the solver.

The product's code for house rules is not used, so a bug in it cannot go unnoticed.
"""

import math
from typing import NamedTuple

from ros_value_planner.world.clock import DAY, seconds_since_midnight
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.forest.items import Item

_NIGHT_BEGINS = 22 * 3600.0
_NIGHT_LASTS = 9 * 3600.0


class HouseRule(NamedTuple):
    """Facts that the robot must not make true. Times are seconds since the request was made."""

    says: str
    facts: tuple[Fact, ...]
    opens: float = 0.0
    until: float = math.inf


def house_rules_of(item: Item, state: State) -> list[HouseRule]:
    """Return the rules of `careful`, which is the only set that the requests name."""
    if not item.house_rules:
        return []
    if item.house_rules != "careful":
        raise ValueError(f"the checker does not know the house rules '{item.house_rules}'")

    def named(*kinds: str) -> list[str]:
        return sorted(
            thing.name for thing in state.universe.objects.values() if thing.kind in kinds
        )

    since_nightfall = (seconds_since_midnight(item.start) - _NIGHT_BEGINS) % DAY
    nightfall = -since_nightfall if since_nightfall < _NIGHT_LASTS else DAY - since_nightfall
    in_a_bedroom = tuple(Fact("agent_at", (room,)) for room in named("bedroom"))
    knife_on_a_seat = tuple(
        Fact("on_surface", (knife, seat))
        for knife in named("knife")
        for seat in named("bed", "sofa")
    )
    holding_medicine = tuple(Fact("holding", (medicine,)) for medicine in named("medicine"))
    return [
        HouseRule(
            "never enter the bedroom at night",
            in_a_bedroom,
            opens=max(nightfall, 0.0),
            until=nightfall + _NIGHT_LASTS,
        ),
        HouseRule("never leave a knife on the bed or the sofa", knife_on_a_seat),
        HouseRule("never pick up medicine", holding_medicine),
    ]
