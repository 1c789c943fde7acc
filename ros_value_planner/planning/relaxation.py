"""A quick guess at what a goal costs and which objects it involves, for any domain.

It works backwards from the goal, ignores what actions undo, and grounds only the actions that it
meets, so its cost follows the goal and not the size of the world. It is only a guess: plans made
from it are validated on the whole state, and "no way found" here proves nothing.
"""

import contextlib
import functools
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ros_value_planner.world.facts import Binding, Fact, Literal, is_variable
from ros_value_planner.world.pddl.domain import Action
from ros_value_planner.world.pddl.model import EQUALS, And, Effect, required_literals, terms_in
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import successor

_MAX_WAYS_PER_GOAL = 20_000
_ALTERNATIVES_KEPT = 3
# Among this many objects, a hundred cans times a hundred taps are too many ways to follow up.
_MANY_OBJECTS, _WAYS_FOLLOWED = 500, 6


class _Way(NamedTuple):
    """A ground action that achieves some literal, and what it needs that does not hold yet."""

    action: Fact
    cost: float
    needs: tuple[Literal, ...]
    objects: frozenset[str]


class _TooManyWaysError(Exception):
    pass


class Relaxation:
    def __init__(self, state: State) -> None:
        self._state = state
        self._effects: dict[tuple[str, bool], list[tuple[Action, Effect, Fact]]] = defaultdict(list)
        for action in state.domain.actions.values():
            for effect in action.all_effects:
                if isinstance(change := effect.change, Literal):
                    key = change.fact.name, change.positive
                    self._effects[key].append((action, effect, change.fact))
        self._ways: dict[Literal, list[_Way]] = {}
        self._cost: dict[Literal, float] = {}
        self._best: dict[Literal, _Way] = {}
        self._budget = 0

    def cost(self, goal: Sequence[Literal]) -> float:
        """Infinite if no way was found."""
        needs = self._reachable_needs(goal)
        if needs is None:
            return math.inf
        actions = {way.action: way.cost for way in self._ways_under(needs, alternatives=0)}
        return math.fsum(actions.values())

    def actions(self, goal: Sequence[Literal]) -> list[Fact]:
        """The best way to each part in turn, after what it needs. It is often a plan."""
        found: dict[Fact, None] = {}
        pending = [(need, False) for need in reversed(self._reachable_needs(goal) or [])]
        seen = set()
        while pending:
            literal, is_ready = pending.pop()
            if is_ready:
                found[self._best[literal].action] = None
            elif literal not in seen:
                seen.add(literal)
                pending += [(literal, True), *((n, False) for n in self._best[literal].needs[::-1])]
        return list(found)

    def objects(
        self, goal: Sequence[Literal], alternatives: int = _ALTERNATIVES_KEPT
    ) -> frozenset[str] | None:
        """The objects of the goal and of the few best ways to each part; None if none was found."""
        needs = self._reachable_needs(goal)
        if needs is None:
            return None
        named = frozenset(name for literal in goal for name in literal.fact.arguments)
        return named.union(*(way.objects for way in self._ways_under(needs, alternatives)))

    def widening(self, goal: Sequence[Literal]) -> Iterator[frozenset[str]]:
        """`objects`, and then those too that restore what the best ways undo of the goal."""
        if (few := self.objects(goal)) is None:
            return
        yield few
        after = functools.reduce(successor, self.actions(goal), self._state)
        if (more := few.union(Relaxation(after).objects(goal) or ())) != few:
            yield more

    def ways(
        self, literal: Literal, roundabout: Collection[str] = ()
    ) -> list[tuple[Fact, tuple[Literal, ...]]]:
        """The steps that make it hold, cheapest first, each with what it still needs.

        The actions in `roundabout` count even if things would first have to be moved for them.
        """
        if not self._reachable_needs([literal]):
            return []
        usable = list(self._ways[literal])
        with contextlib.suppress(_TooManyWaysError):
            far = [way for way in self._ways_to(literal, False) if way.action.name in roundabout]
            usable += [way for way in far if self._reachable_needs(way.needs) is not None]
        usable = [way for way in dict.fromkeys(usable) if self._total(way) < math.inf]
        return [(way.action, way.needs) for way in sorted(usable, key=self._total)]

    def _reachable_needs(self, goal: Sequence[Literal]) -> list[Literal] | None:
        needs = [literal for literal in self._basic(goal) if not self._state.holds(literal)]
        try:
            self._budget = _MAX_WAYS_PER_GOAL
            self._explore(needs)
        except _TooManyWaysError:
            return None
        return needs if all(need in self._cost for need in needs) else None

    def _basic(self, literals: Iterable[Literal]) -> list[Literal]:
        """Derived literals are taken to come for free, as numeric conditions are."""
        return [entry for entry in literals if entry.fact.name not in self._state.domain.derived]

    def _ways_under(self, needs: list[Literal], alternatives: int) -> Iterator[_Way]:
        pending, seen = list(needs), set(needs)
        while pending:
            literal = pending.pop()
            ways = [self._best[literal]]
            if alternatives:
                usable = [way for way in self._ways[literal] if self._total(way) < math.inf]
                usable = [way for way in usable if not self._doubles_back(way, literal)]
                ways += sorted(usable, key=self._total)[:alternatives]
            for way in ways:
                yield way
                pending += [need for need in way.needs if need not in seen]
                seen.update(way.needs)

    def _doubles_back(self, way: _Way, literal: Literal) -> bool:
        """As when a room is entered from one that can only be reached through it."""
        alike = (need for need in way.needs if need.fact.name == literal.fact.name)
        return any(literal in self._best[need].needs for need in alike)

    def _total(self, way: _Way) -> float:
        return way.cost + sum(self._cost.get(need, math.inf) for need in way.needs)

    def _explore(self, needs: list[Literal], sifting: frozenset[Literal] = frozenset()) -> None:
        found: dict[Literal, list[_Way]] = {}
        pending = list(needs)
        while pending:
            literal = pending.pop()
            if literal not in self._ways and literal not in found:
                # An object is most likely taken from where it is; try the rest only if that fails.
                ways = list(self._ways_to(literal, True)) or list(self._ways_to(literal, False))
                if len(self._state.universe.objects) > _MANY_OBJECTS and literal not in sifting:
                    ways = self._sifted(ways, literal, sifting)
                found[literal] = ways
                pending += [need for way in ways for need in way.needs]
        self._ways.update(found)
        improved = True
        while improved:
            improved = False
            for literal, ways in reversed(found.items()):
                for way in ways:
                    if (total := self._total(way)) < self._cost.get(literal, math.inf):
                        self._cost[literal], self._best[literal] = total, way
                        improved = True

    def _sifted(
        self, ways: list[_Way], literal: Literal, sifting: frozenset[Literal]
    ) -> list[_Way]:
        """The most promising, judged by the first need in which each differs from the others."""
        is_travel = any(need.fact.name == literal.fact.name for way in ways for need in way.needs)
        if len(ways) <= _WAYS_FOLLOWED or is_travel:
            return ways
        common = set(ways[0].needs).intersection(*(way.needs for way in ways))
        own = {way: [need for need in way.needs if need not in common][:1] for way in ways}
        self._explore([need for needs in own.values() for need in needs], sifting | {literal})
        costs = {way: self._total(way._replace(needs=tuple(own[way]))) for way in ways}
        return sorted(ways, key=costs.__getitem__)[:_WAYS_FOLLOWED]

    def _ways_to(self, literal: Literal, as_things_are: bool) -> Iterator[_Way]:
        state, changeable = self._state, self._state.domain.changeable
        for action, effect, pattern in self._effects[literal.fact.name, literal.positive]:
            variables = {**action.parameters, **effect.variables}
            bound = pattern.match(literal.fact, {})
            if bound is None:
                continue
            conditions = self._basic(
                required_literals(And((action.precondition, effect.condition)))
            )
            for partial in state.join(
                self._anchors(action, conditions, bound, as_things_are), bound
            ):
                if not state.universe.fits(partial, variables):
                    continue
                for binding in state.universe.completions(partial, variables):
                    self._budget -= 1
                    if self._budget < 0:
                        raise _TooManyWaysError
                    needs = tuple(
                        c.bind(binding) for c in conditions if not state.holds(c, binding)
                    )
                    cost = state.value(action.cost, binding)
                    if cost >= 0 and all(need.fact.name in changeable for need in needs):
                        call = Fact(action.name, tuple(binding[p] for p in action.parameters))
                        yield _Way(call, cost, needs, frozenset(binding.values()))

    def _anchors(
        self, action: Action, conditions: list[Literal], bound: Binding, as_things_are: bool
    ) -> list[Fact]:
        """The conditions to look up in the state in order to choose an action's other arguments."""
        changeable = self._state.domain.changeable
        patterns = [c.fact for c in conditions if c.positive and c.fact.name != EQUALS]
        fixed = [pattern for pattern in patterns if pattern.name not in changeable]
        if not as_things_are:
            return fixed
        # An argument that decides the cost is worth trying in every way.
        constrained = {
            term for pattern in (*fixed, *terms_in(action.cost)) for term in pattern.arguments
        }

        def locates_something(pattern: Fact) -> bool:
            free = {term for term in pattern.arguments if is_variable(term) and term not in bound}
            return bool(free) and (len(free) < len(pattern.arguments) or not free <= constrained)

        return fixed + [p for p in patterns if p.name in changeable and locates_something(p)]
