"""Proposing the subplans of a goal: each way for it to hold, by each means, cut into segments."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ros_value_planner.planning.bits import ALWAYS, NEVER, Check, all_of
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.reasoner.scheduling.segment_planner import Segment, SegmentPlanner, Subplan
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import And

# Of the conjunctions that satisfy a goal, this many are listed, and this many are proposed.
_MAX_CONJUNCTIONS_LISTED = 2000
_MAX_CONJUNCTIONS = 12
# Each conjunction is proposed with this many combinations of means.
_MAX_MEANS = 8


class _Achiever(NamedTuple):
    """An action that makes a literal true."""

    action: Fact
    needs: tuple[Literal, ...]
    # The action's name, and what it uses that the literal does not name: (wash, tap_1).
    means: tuple[str, ...]


_Chosen = dict[Literal, _Achiever]


class Proposer:
    """Lists the subplans of a goal, from the domain's actions."""

    def __init__(self, planner: SegmentPlanner) -> None:
        self._planner = planner
        self._state = planner.state
        self._vocabulary = planner.settings.words
        self._passages = planner.search_cache.passages
        self._items = planner.state.universe.members[self._vocabulary.item_type]
        self._is_wait = planner.waits.is_wait
        self._relaxation = Relaxation(planner.state)

    def subplans(self, goal: Check) -> Iterator[Subplan]:
        """Yield the subplans, each named by what differs from the others. None is measured yet."""
        conjunctions = self._conjunctions(goal)
        common = set.intersection(*map(set, conjunctions)) if conjunctions else set()
        for literals in conjunctions:
            own = (literal for literal in literals if literal not in common)
            objects = dict.fromkeys(name for literal in own for name in literal.fact.arguments)
            for chosen in _combinations(self._landmarks(literals)):
                tools = dict.fromkeys(name for a in chosen.values() for name in a.means[1:])
                says = " and ".join(objects)
                if tools:
                    says += f" with {' and '.join(tools)}"
                yield Subplan(says.strip() or "directly", self._segments(literals, chosen))

    def segment_for(self, goal: tuple[Literal, ...]) -> Segment:
        """Return one segment that reaches a small goal by any means."""
        return Segment(goal, self._things_for(goal, {}))

    def _conjunctions(self, goal: Check) -> list[list[Literal]]:
        """Return the reachable conjunctions that satisfy the goal, the nearest to holding first."""
        if goal == ALWAYS:
            return [[]]
        start = self._planner.start

        def distance(check: Check) -> int:
            return ((check.true & ~start) | (check.false & start)).bit_count()

        def expand(check: Check) -> list[Check]:
            alternatives = []
            for choice in check.choices:
                expanded = [way for option in choice for way in expand(option)]
                alternatives.append(sorted(expanded, key=distance))
            mixes = itertools.islice(itertools.product(*alternatives), _MAX_CONJUNCTIONS_LISTED)
            joined = (all_of([Check(check.true, check.false), *mix]) for mix in mixes)
            return [way for way in joined if way != NEVER]

        ranked = sorted(dict.fromkeys(expand(goal)), key=distance)
        conjunctions = map(self._planner.literals, ranked)
        reachable = (literals for literals in conjunctions if self._relaxation.objects(literals))
        return list(itertools.islice(reachable, _MAX_CONJUNCTIONS))

    def _achievers(self, literal: Literal) -> list[_Achiever]:
        """Return one achiever for each means, except appliances that do not suit the item."""
        named = set(literal.fact.arguments) | self._passages
        loads = [name for name in literal.fact.arguments if name in self._items]
        found: dict[tuple[str, ...], _Achiever] = {}
        for action, needs in self._relaxation.ways(literal, self._planner.waits.names):
            used = [name for name in action.arguments if name not in named]
            if self._is_wait(action) and not all(
                self._planner.settings.suits(load, machine, self._state)
                for load, machine in itertools.product(loads, used)
            ):
                continue
            means = (action.name, *used)
            found.setdefault(means, _Achiever(action, needs, means))
        return list(found.values())

    def _landmarks(self, literals: Sequence[Literal]) -> dict[Literal, list[_Achiever]]:
        """Return the literals for which a means must be chosen, with their achievers.

        These are the goal's unmet literals, and before them any need that an appliance can achieve.
        """
        found: dict[Literal, list[_Achiever]] = {}
        seen: set[Literal] = set()

        def visit(literal: Literal) -> None:
            if literal in seen or self._state.holds(literal):
                return
            seen.add(literal)
            achievers = self._achievers(literal)
            if not achievers:
                return
            for need in achievers[0].needs:
                if need.fact.name not in self._vocabulary.passing:
                    visit(need)
            if literal in literals or any(self._is_wait(a.action) for a in achievers):
                found[literal] = achievers

        for literal in literals:
            visit(literal)
        return found

    def _segments(self, literals: list[Literal], chosen: _Chosen) -> tuple[Segment, ...]:
        """Load and start the appliances first, then wait for them, and then reach the goal."""
        needs_by_wait: dict[Fact, list[Literal]] = defaultdict(list)
        preparations = []
        for literal, achiever in chosen.items():
            if self._is_wait(achiever.action):
                needs_by_wait[achiever.action] += achiever.needs
            elif literal not in literals:
                preparations.append(Segment((literal,), self._things_for([literal], chosen)))
        starts = []
        waits = []
        for action, needs in needs_by_wait.items():
            *loading, wait = self._appliance_segments(action, needs)
            serves = tuple(literal for literal, a in chosen.items() if a.action == action)
            starts += [segment._replace(serves=serves) for segment in loading]
            waits.append(wait)
        return (*starts, *reversed(waits), *preparations, *self._goal_segments(literals, chosen))

    def _goal_segments(self, literals: list[Literal], chosen: _Chosen) -> list[Segment]:
        """Make a segment for each object of the goal: items, then fixtures, then passages."""
        groups: dict[tuple[bool, bool, str], list[Literal]] = defaultdict(list)
        for literal in literals:
            subject = literal.fact.arguments[0] if literal.fact.arguments else ""
            groups[subject in self._passages, subject not in self._items, subject].append(literal)
        segments = []
        reached: list[Literal] = []
        for _, group in sorted(groups.items()):
            things = self._things_for(group, chosen)
            # A segment must not undo a part of the goal that already holds.
            holding = (part for part in literals if part in reached or self._state.holds(part))
            kept = (part for part in holding if things.issuperset(part.fact.arguments))
            segments.append(Segment(tuple(sorted({*group, *kept})), things))
            reached += group
        return segments

    def _appliance_segments(self, wait: Fact, needs: list[Literal]) -> list[Segment]:
        """Return the segments that load an appliance and start it, and last the wait itself."""
        operator = self._planner.wait_operator(wait)
        assert operator is not None
        machine = frozenset(wait.arguments)
        started = self._planner.literals(operator.needs)
        loads = [[need] for need in dict.fromkeys(needs) if need not in started]
        segments = [
            Segment(tuple(goal), self._things_for(goal, {}) | machine) for goal in (*loads, started)
        ]
        effects = self._planner.literals(Check(operator.adds, operator.deletes))
        return [*segments, Segment(tuple(effects), machine, wait)]

    def _things_for(self, goal: Sequence[Literal], chosen: _Chosen) -> frozenset[str]:
        """Return the objects that a plan for this goal needs, with the chosen means."""
        things = {name for literal in goal for name in literal.fact.arguments}
        needs = []
        for literal in goal:
            achiever = chosen.get(literal)
            if achiever is None:
                needs.append(literal)
            elif not self._is_wait(achiever.action):
                things.update(achiever.action.arguments)
                needs += [need for need in achiever.needs if need not in chosen]
        if not self._state.holds(And(tuple(needs))):
            things |= self._relaxation.objects(needs) or frozenset()
        return self._planner.search_cache.alternative_surfaces(goal).union(things) - self._passages


def _combinations(landmarks: dict[Literal, list[_Achiever]]) -> Iterator[_Chosen]:
    """Yield choices of one achiever for each literal.

    Literals that have the same means to choose from form a group, and all take the same means.
    """
    group_of = {}
    means_by_group = {}
    for literal, achievers in landmarks.items():
        means = [achiever.means for achiever in achievers]
        group = group_of[literal] = tuple(sorted(means))
        means_by_group[group] = means
    for mix in itertools.islice(itertools.product(*means_by_group.values()), _MAX_MEANS):
        picked = dict(zip(means_by_group, mix, strict=True))
        yield {
            literal: next(a for a in achievers if a.means == picked[group_of[literal]])
            for literal, achievers in landmarks.items()
        }
