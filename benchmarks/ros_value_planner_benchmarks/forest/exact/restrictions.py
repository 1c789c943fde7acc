"""A request's `avoid`, `quiet` and house rules, as banned facts and barred steps."""

from collections.abc import Iterator
from typing import NamedTuple

from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.forest.exact.moves import TRAVEL, GroundActions, Move, Span
from ros_value_planner_benchmarks.forest.goal_specs import LEAVING_SECONDS, ROUNDING
from ros_value_planner_benchmarks.forest.house_rules import house_rules_of
from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.forest.prohibitions import forbidden_activities
from ros_value_planner_benchmarks.forest.running_costs import is_exempt


class Ban(NamedTuple):
    """No bit of `mask` may be set in this period. An endless ban ends when the goals are done."""

    opens: float
    until: float
    mask: int


class Restrictions:
    """All the restrictions of one request."""

    def __init__(self, item: Item, state: State, ground: GroundActions) -> None:
        self._state = state
        self._ground = ground
        self._avoided: list[tuple[str, Span]] = []
        self._bans = list(self._house_rules(item))
        for condition in item.constraints:
            for thing in condition.things:
                span = item.span_of(condition)
                facts = [
                    f for f in forbidden_activities(condition, thing, state) if f not in state.facts
                ]
                if state.universe.types[thing] == "room":
                    facts.append(Fact("agent_at", (thing,)))
                else:
                    self._avoided.append((thing, span))
                self._bans.append(Ban(*span, ground.bits.mask(facts)))

    def _house_rules(self, item: Item) -> Iterator[Ban]:
        for rule in house_rules_of(item, self._state):
            facts = [fact for fact in rule.facts if fact not in self._state.facts]
            yield Ban(rule.opens, rule.until, self._ground.bits.mask(facts))

    def bans(self) -> list[Ban]:
        """Return the bans. The robot is given time to leave the room that it starts in."""
        here = self._ground.start & self._ground.rooms
        parts = [
            part
            for opens, until, mask in self._bans
            for part in (
                Ban(opens, until, mask & ~here),
                Ban(max(opens, LEAVING_SECONDS), until, mask & here),
            )
        ]
        return [ban for ban in parts if ban.mask and ban.opens < ban.until]

    def named(self) -> set[str]:
        """Return every object that a restriction is about."""
        facts = (fact for ban in self._bans for fact in self._ground.bits.facts(ban.mask))
        return {name for f in facts for name in f.arguments} | {name for name, _ in self._avoided}

    def barred(self, move: Move) -> tuple[Span, ...]:
        """Return the periods in which this move may not start."""
        spans = [
            (opens - move.seconds, until)
            for thing, (opens, until) in self._avoided
            if thing in move.action.arguments and not is_exempt(move.action, thing, self._state)
        ]
        for opens, until, mask in self._bans:
            if move.true & mask & self._ground.rooms and move.action.name not in TRAVEL:
                spans.append((opens - move.seconds, until))
            elif move.adds & mask:
                spans.append((opens - move.seconds - 2 * ROUNDING, until - move.seconds))
        return tuple(spans)
