"""The wants that are weighed in a large building: those near the robot, and a few from afar."""

from collections.abc import Sequence
from functools import cache

from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State
from ros_value_planner.world.values.rules import Values, Want

_NEAR_OBJECTS = 100
_WIDENING = 4
# Of each rule, beyond those that are near.
_FROM_AFAR = 2


def nearby(
    values: Values, state: State, seconds_away: dict[str, float], course: Sequence[Fact]
) -> tuple[list[Want], State]:
    """And the part of `state` that they lie in. What has no known place counts as near."""
    names = sorted(state.universe.objects, key=lambda name: seconds_away.get(name, 0.0))
    reach = seconds_away.get(names[min(_NEAR_OBJECTS, len(names) - 1)], 0.0)
    near = sum(seconds_away.get(name, 0.0) <= reach for name in names)

    @cache
    def around(count: int) -> State:
        return state if count >= len(names) else state.restricted_to(frozenset(names[:count]))

    def distance(want: Want) -> float:
        return max((seconds_away.get(name, 0.0) for name in want.binding.values()), default=0.0)

    wants = values.wants_about(state, course)
    for rule in values.rules.values():
        # A loss goes on however far away it is.
        count = len(names) if rule.loss else near
        while not (found := values.among(state, values.wants(around(count), [rule]))):
            if count >= len(names):
                break
            count *= _WIDENING
        found.sort(key=distance)
        wants += found[: sum(distance(want) <= reach for want in found) + _FROM_AFAR]
    named = (name for want in wants for name in want.binding.values())
    return wants, state.restricted_to(frozenset(names[:near]).union(named))
