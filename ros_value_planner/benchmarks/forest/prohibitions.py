"""Whether an execution did what it was told not to: `avoid`, `quiet` and house rules."""

from collections.abc import Iterator
from functools import cache

from ros_value_planner.benchmarks.forest.demands import LEAVING_SECONDS, ROUNDING
from ros_value_planner.benchmarks.forest.items import Condition, Item
from ros_value_planner.benchmarks.forest.running_costs import is_exempt, noises_in
from ros_value_planner.benchmarks.forest.trace import Trace
from ros_value_planner.values.house_rules import Ban, HouseRules, breaches, load_house_rules
from ros_value_planner.world.clock import seconds_since_midnight
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import load_knowledge
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import duration_of

_Use = tuple[float, float, str]
_ENDED_BY = {"running": "wait_for", "boiling": "wait_to_boil"}


def goings_on(condition: Condition, thing: str, state: State) -> list[Fact]:
    """What the robot must not have set going, on account of one of the things of `condition`."""
    if state.universe.types[thing] != "room":
        return [Fact(name, (thing,)) for name in _ENDED_BY]
    return noises_in(thing, state) if condition.kind == "quiet" else []


def trespasses(condition: Condition, opens: float, until: float, trace: Trace) -> Iterator[str]:
    for thing in condition.things:
        is_room = trace.start.universe.types[thing] == "room"
        uses = list(_stays(thing, trace) if is_room else _steps_on(thing, trace))
        for fact in goings_on(condition, thing, trace.start):
            uses += _set_going(fact, trace)
        for start, end, what in uses:
            if start < until - ROUNDING and end > opens + ROUNDING:
                yield f"{condition.kind}: {what} from {start:.0f} s to {end:.0f} s"
                break


def _stays(room: str, trace: Trace) -> Iterator[_Use]:
    for index, end in trace.spells(Fact("agent_at", (room,))):
        if index or end > LEAVING_SECONDS + ROUNDING:
            yield trace.moments[index].time, end, f"the robot was in {room}"


def _steps_on(thing: str, trace: Trace) -> Iterator[_Use]:
    for start, end, action in trace.steps:
        if thing in action.arguments and not is_exempt(action, thing, trace.start):
            yield start, end, f"{action} used {thing}"


def _set_going(fact: Fact, trace: Trace) -> Iterator[_Use]:
    for index, end in trace.spells(fact):
        moment = trace.moments[index]
        if Literal(fact) in moment.by_step:
            if fact.name in _ENDED_BY and end == trace.last_seen:
                # Nothing stops an appliance, so it runs on after the trace.
                wait = Fact(_ENDED_BY[fact.name], fact.arguments)
                end = max(end, moment.time + duration_of(wait, trace.start))
            yield moment.time, end, f"{fact} held"


@cache
def _house_rules(name: str) -> HouseRules:
    knowledge = load_knowledge()
    return load_house_rules(name, knowledge.domain, knowledge.kinds)


def bans_of(item: Item, state: State) -> tuple[Ban, ...]:
    return _house_rules(item.house_rules).bans(state) if item.house_rules else ()


def broken_house_rules(item: Item, trace: Trace) -> Iterator[str]:
    """Only what the robot brought about counts."""
    clock = seconds_since_midnight(item.start)
    for ban in bans_of(item, trace.start):
        present, caused = set(breaches([ban], trace.start)), set[object]()
        for index, moment in enumerate(trace.moments[1:], 1):
            if moment.by_step:
                caused |= set(breaches([ban], trace.left_by_robot(index))) - present
            present = set(breaches([ban], moment.state))
            caused &= present
            seconds = max(trace.end_of(index) - moment.time - 2 * ROUNDING, 0)
            if caused and ban.applies(clock + moment.time + ROUNDING, seconds):
                yield f"house rule: '{ban.says}' was broken after {moment.time:.0f} s"
                break
