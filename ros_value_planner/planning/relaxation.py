"""A quick estimate of what a goal costs and which objects it involves, for any domain.

This is the delete relaxation: it ignores what actions undo. It works backwards from the goal and
grounds only the actions that it meets, so its cost depends on the goal and not on the size of the
world. An *achiever* of a literal is a ground action that makes the literal true.

The result is only an estimate. Plans that are made from it are validated on the whole state, and if
it finds no achiever, the goal may still be reachable.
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

_MAX_ACHIEVERS_PER_GOAL = 20_000
_ALTERNATIVES_KEPT = 3
# With more objects than this, only the most promising achievers of a literal are explored. For
# example, a hundred cans and a hundred taps give too many combinations.
_MANY_OBJECTS = 500
_ACHIEVERS_EXPLORED = 6


class _Achiever(NamedTuple):
    """A ground action that achieves a literal, with its conditions that do not hold yet."""

    action: Fact
    cost: float
    needs: tuple[Literal, ...]
    objects: frozenset[str]


class _TooManyAchieversError(Exception):
    """The limit on the achievers that are grounded for one goal was reached."""


class Relaxation:
    """Answers questions about goals in one state, and caches what it has explored."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._effects: dict[tuple[str, bool], list[tuple[Action, Effect, Fact]]] = defaultdict(list)
        for action in state.domain.actions.values():
            for effect in action.all_effects:
                if isinstance(change := effect.change, Literal):
                    key = change.fact.name, change.positive
                    self._effects[key].append((action, effect, change.fact))
        self._achievers: dict[Literal, list[_Achiever]] = {}
        self._cost: dict[Literal, float] = {}
        self._best: dict[Literal, _Achiever] = {}
        self._budget = 0

    def cost(self, goal: Sequence[Literal]) -> float:
        """Return the cost of the relaxed plan, or infinity if none was found."""
        needs = self._reachable_needs(goal)
        if needs is None:
            return math.inf
        actions = {
            achiever.action: achiever.cost
            for achiever in self._supporting_achievers(needs, alternatives=0)
        }
        return math.fsum(actions.values())

    def actions(self, goal: Sequence[Literal]) -> list[Fact]:
        """Return the relaxed plan, in which each action follows those that it needs.

        It is often a valid plan. It is empty if none was found.
        """
        found: dict[Fact, None] = {}
        pending = [(need, False) for need in reversed(self._reachable_needs(goal) or [])]
        seen = set()
        while pending:
            literal, is_ready = pending.pop()
            if is_ready:
                found[self._best[literal].action] = None
            elif literal not in seen:
                seen.add(literal)
                pending.append((literal, True))
                pending += [(need, False) for need in reversed(self._best[literal].needs)]
        return list(found)

    def objects(
        self, goal: Sequence[Literal], alternatives: int = _ALTERNATIVES_KEPT
    ) -> frozenset[str] | None:
        """Return the objects of the goal, of its relaxed plan and of a few alternatives.

        Return None if no relaxed plan was found.
        """
        needs = self._reachable_needs(goal)
        if needs is None:
            return None
        named = frozenset(name for literal in goal for name in literal.fact.arguments)
        achievers = self._supporting_achievers(needs, alternatives)
        return named.union(*(achiever.objects for achiever in achievers))

    def widening(self, goal: Sequence[Literal]) -> Iterator[frozenset[str]]:
        """Yield up to two sets of objects to plan with, the smaller first.

        The first is the result of `objects`. The second adds the objects that are needed to
        restore the parts of the goal that the relaxed plan undoes.
        """
        smaller = self.objects(goal)
        if smaller is None:
            return
        yield smaller
        after = functools.reduce(successor, self.actions(goal), self._state)
        larger = smaller.union(Relaxation(after).objects(goal) or ())
        if larger != smaller:
            yield larger

    def ways(
        self, literal: Literal, roundabout: Collection[str] = ()
    ) -> list[tuple[Fact, tuple[Literal, ...]]]:
        """Return the actions that achieve the literal, cheapest first, each with its unmet needs.

        The actions named in `roundabout` are included even if objects must be moved first.
        """
        if not self._reachable_needs([literal]):
            return []
        usable = list(self._achievers[literal])
        with contextlib.suppress(_TooManyAchieversError):
            indirect = [
                achiever
                for achiever in self._find_achievers(literal, use_current_facts=False)
                if achiever.action.name in roundabout
            ]
            for achiever in indirect:
                if self._reachable_needs(achiever.needs) is not None:
                    usable.append(achiever)
        ranked = self._cheapest_first(dict.fromkeys(usable))
        return [(achiever.action, achiever.needs) for achiever in ranked]

    def _reachable_needs(self, goal: Sequence[Literal]) -> list[Literal] | None:
        """Return the literals of the goal that do not hold yet, or None if one is not reached."""
        needs = [
            literal for literal in self._without_derived(goal) if not self._state.holds(literal)
        ]
        try:
            self._budget = _MAX_ACHIEVERS_PER_GOAL
            self._explore(needs)
        except _TooManyAchieversError:
            return None
        return needs if all(need in self._cost for need in needs) else None

    def _without_derived(self, literals: Iterable[Literal]) -> list[Literal]:
        """Drop the derived literals. Like numeric conditions, they are assumed to cost nothing."""
        return [entry for entry in literals if entry.fact.name not in self._state.domain.derived]

    def _supporting_achievers(self, needs: list[Literal], alternatives: int) -> Iterator[_Achiever]:
        """Yield the best achiever of each need and its alternatives, then those of their needs."""
        pending = list(needs)
        seen = set(needs)
        while pending:
            literal = pending.pop()
            achievers = [self._best[literal]]
            if alternatives:
                ranked = self._cheapest_first(self._achievers[literal])
                usable = [other for other in ranked if not self._is_circular(other, literal)]
                achievers += usable[:alternatives]
            for achiever in achievers:
                yield achiever
                pending += [need for need in achiever.needs if need not in seen]
                seen.update(achiever.needs)

    def _cheapest_first(self, achievers: Iterable[_Achiever]) -> list[_Achiever]:
        """Sort the achievers by total cost, and drop those whose needs were not reached."""
        reachable = [achiever for achiever in achievers if self._total_cost(achiever) < math.inf]
        return sorted(reachable, key=self._total_cost)

    def _is_circular(self, achiever: _Achiever, literal: Literal) -> bool:
        """Return whether the achiever needs something that is best reached through `literal`.

        An example is entering a room from another room that can only be reached through it.
        """
        similar = (need for need in achiever.needs if need.fact.name == literal.fact.name)
        return any(literal in self._best[need].needs for need in similar)

    def _total_cost(self, achiever: _Achiever) -> float:
        return achiever.cost + sum(self._cost.get(need, math.inf) for need in achiever.needs)

    def _explore(self, needs: list[Literal], ranking: frozenset[Literal] = frozenset()) -> None:
        """Find the achievers of the needs and of all that they need, and compute their costs.

        `ranking` holds the literals that `_most_promising` is working on, which ends the recursion.
        """
        found: dict[Literal, list[_Achiever]] = {}
        pending = list(needs)
        while pending:
            literal = pending.pop()
            if literal in self._achievers or literal in found:
                continue
            # An object is most likely taken from where it is. Try other places only if that fails.
            achievers = list(self._find_achievers(literal, use_current_facts=True))
            if not achievers:
                achievers = list(self._find_achievers(literal, use_current_facts=False))
            if len(self._state.universe.objects) > _MANY_OBJECTS and literal not in ranking:
                achievers = self._most_promising(achievers, literal, ranking)
            found[literal] = achievers
            pending += [need for achiever in achievers for need in achiever.needs]
        self._achievers.update(found)
        self._update_costs(found)

    def _update_costs(self, found: dict[Literal, list[_Achiever]]) -> None:
        """Lower the cost of each literal to that of its best achiever, until nothing changes."""
        improved = True
        while improved:
            improved = False
            for literal, achievers in reversed(found.items()):
                for achiever in achievers:
                    total = self._total_cost(achiever)
                    if total < self._cost.get(literal, math.inf):
                        self._cost[literal] = total
                        self._best[literal] = achiever
                        improved = True

    def _most_promising(
        self, achievers: list[_Achiever], literal: Literal, ranking: frozenset[Literal]
    ) -> list[_Achiever]:
        """Keep a few achievers, ranked by the first need that each does not share with the rest."""
        needs = (need for achiever in achievers for need in achiever.needs)
        is_travel = any(need.fact.name == literal.fact.name for need in needs)
        if len(achievers) <= _ACHIEVERS_EXPLORED or is_travel:
            return achievers
        common = set(achievers[0].needs).intersection(*(achiever.needs for achiever in achievers))
        own_needs = {
            achiever: [need for need in achiever.needs if need not in common][:1]
            for achiever in achievers
        }
        self._explore([need for own in own_needs.values() for need in own], ranking | {literal})
        costs = {
            achiever: self._total_cost(achiever._replace(needs=tuple(own)))
            for achiever, own in own_needs.items()
        }
        return sorted(achievers, key=costs.__getitem__)[:_ACHIEVERS_EXPLORED]

    def _find_achievers(self, literal: Literal, use_current_facts: bool) -> Iterator[_Achiever]:
        """Yield the ground actions that achieve the literal and that the static facts allow.

        With `use_current_facts`, their arguments are chosen from where things are now.
        """
        state = self._state
        changeable = self._state.domain.changeable
        for action, effect, pattern in self._effects[literal.fact.name, literal.positive]:
            variables = {**action.parameters, **effect.variables}
            bound = pattern.match(literal.fact, {})
            if bound is None:
                continue
            conditions = self._without_derived(
                required_literals(And((action.precondition, effect.condition)))
            )
            patterns = self._join_patterns(action, conditions, bound, use_current_facts)
            for partial in state.join(patterns, bound):
                if not state.universe.fits(partial, variables):
                    continue
                for binding in state.universe.completions(partial, variables):
                    self._budget -= 1
                    if self._budget < 0:
                        raise _TooManyAchieversError
                    needs = tuple(
                        c.bind(binding) for c in conditions if not state.holds(c, binding)
                    )
                    cost = state.value(action.cost, binding)
                    if cost >= 0 and all(need.fact.name in changeable for need in needs):
                        ground_action = Fact(
                            action.name, tuple(binding[p] for p in action.parameters)
                        )
                        yield _Achiever(ground_action, cost, needs, frozenset(binding.values()))

    def _join_patterns(
        self, action: Action, conditions: list[Literal], bound: Binding, use_current_facts: bool
    ) -> list[Fact]:
        """Return the conditions to look up in the state to choose an action's other arguments."""
        changeable = self._state.domain.changeable
        patterns = [c.fact for c in conditions if c.positive and c.fact.name != EQUALS]
        static = [pattern for pattern in patterns if pattern.name not in changeable]
        if not use_current_facts:
            return static
        # Try every value of an argument that the cost depends on.
        constrained = {
            term for pattern in (*static, *terms_in(action.cost)) for term in pattern.arguments
        }

        def locates_something(pattern: Fact) -> bool:
            free = {term for term in pattern.arguments if is_variable(term) and term not in bound}
            return bool(free) and (len(free) < len(pattern.arguments) or not free <= constrained)

        return static + [p for p in patterns if p.name in changeable and locates_something(p)]
