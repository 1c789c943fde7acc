"""A request's `avoid`, `quiet` and house rules, as bits that must be clear and steps barred."""

from collections.abc import Iterator
from typing import NamedTuple

from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.forest.demands import LEAVING_SECONDS, ROUNDING
from ros_value_planner_benchmarks.forest.exact.moves import TRAVEL, Ground, Move, Span
from ros_value_planner_benchmarks.forest.house_rules import house_rules_of
from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.forest.prohibitions import goings_on
from ros_value_planner_benchmarks.forest.running_costs import is_exempt


class Taboo(NamedTuple):
    """No bit of `mask` is set in this time. One that never ends does once the goals are done."""

    opens: float
    until: float
    mask: int


class Restrictions:
    def __init__(self, item: Item, state: State, ground: Ground) -> None:
        self._state, self._ground = state, ground
        self._avoided: list[tuple[str, Span]] = []
        self._taboos = list(self._house_rules(item))
        for condition in item.constraints:
            for thing in condition.things:
                span = item.span_of(condition)
                facts = [f for f in goings_on(condition, thing, state) if f not in state.facts]
                if state.universe.types[thing] == "room":
                    facts.append(Fact("agent_at", (thing,)))
                else:
                    self._avoided.append((thing, span))
                self._taboos.append(Taboo(*span, ground.bits.mask(facts)))

    def _house_rules(self, item: Item) -> Iterator[Taboo]:
        for rule in house_rules_of(item, self._state):
            facts = [fact for fact in rule.facts if fact not in self._state.facts]
            yield Taboo(rule.opens, rule.until, self._ground.bits.mask(facts))

    def taboos(self) -> list[Taboo]:
        """With time to leave the room that the robot begins in."""
        here = self._ground.start & self._ground.rooms
        parts = [
            part
            for opens, until, mask in self._taboos
            for part in (
                Taboo(opens, until, mask & ~here),
                Taboo(max(opens, LEAVING_SECONDS), until, mask & here),
            )
        ]
        return [taboo for taboo in parts if taboo.mask and taboo.opens < taboo.until]

    def named(self) -> set[str]:
        """Every object that some restriction is about."""
        facts = (fact for taboo in self._taboos for fact in self._ground.bits.facts(taboo.mask))
        return {name for f in facts for name in f.arguments} | {name for name, _ in self._avoided}

    def barred(self, move: Move) -> tuple[Span, ...]:
        spans = [
            (opens - move.seconds, until)
            for thing, (opens, until) in self._avoided
            if thing in move.action.arguments and not is_exempt(move.action, thing, self._state)
        ]
        for opens, until, mask in self._taboos:
            if move.true & mask & self._ground.rooms and move.action.name not in TRAVEL:
                spans.append((opens - move.seconds, until))
            elif move.adds & mask:
                spans.append((opens - move.seconds - 2 * ROUNDING, until - move.seconds))
        return tuple(spans)
