"""Checks an execution against its prohibitions: `avoid`, `quiet` and house rules."""

from collections.abc import Iterator

from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import duration_of
from ros_value_planner_benchmarks.forest.goal_specs import LEAVING_SECONDS, ROUNDING
from ros_value_planner_benchmarks.forest.house_rules import house_rules_of
from ros_value_planner_benchmarks.forest.items import Condition, Item
from ros_value_planner_benchmarks.forest.running_costs import is_exempt, noises_in
from ros_value_planner_benchmarks.forest.trace import Trace

# The start, the end and a description of something that the robot did.
_Use = tuple[float, float, str]
_ENDED_BY = {"running": "wait_for", "boiling": "wait_to_boil"}


def forbidden_activities(condition: Condition, thing: str, state: State) -> list[Fact]:
    """Return the facts that `condition` forbids the robot to make true, for one of its things."""
    if state.universe.types[thing] != "room":
        return [Fact(name, (thing,)) for name in _ENDED_BY]
    return noises_in(thing, state) if condition.kind == "quiet" else []


def prohibition_violations(
    condition: Condition, opens: float, until: float, trace: Trace
) -> Iterator[str]:
    """Yield at most one violation of an `avoid` or `quiet` constraint for each of its things."""
    for thing in condition.things:
        is_room = trace.start.universe.types[thing] == "room"
        uses = list(_stays(thing, trace) if is_room else _steps_on(thing, trace))
        for fact in forbidden_activities(condition, thing, trace.start):
            uses += _periods_caused_by_robot(fact, trace)
        for start, end, what in uses:
            if start < until - ROUNDING and end > opens + ROUNDING:
                yield f"{condition.kind}: {what} from {start:.0f} s to {end:.0f} s"
                break


def _stays(room: str, trace: Trace) -> Iterator[_Use]:
    """Yield the robot's stays in a room. A short first stay is allowed, for leaving."""
    for index, end in trace.periods_of(Fact("agent_at", (room,))):
        if index or end > LEAVING_SECONDS + ROUNDING:
            yield trace.moments[index].time, end, f"the robot was in {room}"


def _steps_on(thing: str, trace: Trace) -> Iterator[_Use]:
    for start, end, action in trace.steps:
        if thing in action.arguments and not is_exempt(action, thing, trace.start):
            yield start, end, f"{action} used {thing}"


def _periods_caused_by_robot(fact: Fact, trace: Trace) -> Iterator[_Use]:
    """Yield the periods in which the fact held because a step of the robot made it true."""
    for index, end in trace.periods_of(fact):
        moment = trace.moments[index]
        if Literal(fact) in moment.by_step:
            if fact.name in _ENDED_BY and end == trace.last_seen:
                # Nothing stops an appliance, so it runs on after the trace.
                wait = Fact(_ENDED_BY[fact.name], fact.arguments)
                end = max(end, moment.time + duration_of(wait, trace.start))
            yield moment.time, end, f"{fact} held"


def broken_house_rules(item: Item, trace: Trace) -> Iterator[str]:
    """Yield a violation for each house rule that the robot's own steps broke."""
    for rule in house_rules_of(item, trace.start):
        periods_of = (
            spell for fact in rule.facts for spell in _periods_caused_by_robot(fact, trace)
        )
        for start, end, _ in periods_of:
            if start < rule.until - ROUNDING and end >= rule.opens + ROUNDING:
                yield f"house rule: '{rule.says}' was broken after {start:.0f} s"
                break
