"""The subplans of a goal: each way for it to hold, by each means, cut into pieces."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ros_value_planner.planning.bits import NEVER, Check, all_of
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.reasoner.scheduling.segment_planner import Segment, SegmentPlanner
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import And

_MAX_ENDINGS, _MAX_TRIED, _MAX_MEANS = 12, 2000, 8


class _Way(NamedTuple):
    action: Fact
    needs: tuple[Literal, ...]
    # The action, and what it uses that the literal does not name: (wash, tap_1).
    means: tuple[str, ...]


class Proposer:
    def __init__(self, shop: SegmentPlanner) -> None:
        self._shop, self._state, self._words = shop, shop.state, shop.terms.words
        self._relaxation = Relaxation(shop.state)

    def outlines(self, goal: Check) -> Iterator[tuple[str, tuple[Segment, ...]]]:
        """Each with a few words that tell it from the others."""
        endings = self._endings(goal)
        common = set.intersection(*map(set, endings)) if endings else set()
        for literals in endings:
            own = {n: None for part in literals if part not in common for n in part.fact.arguments}
            for chosen in self._choices(self._milestones(literals)):
                means = dict.fromkeys(n for way in chosen.values() for n in way.means[1:])
                says = " and ".join(own) + f" with {' and '.join(means)}" * bool(means)
                yield says.strip() or "directly", self._pieces(literals, chosen)

    def _endings(self, goal: Check) -> list[list[Literal]]:
        """The conjunctions that would do, those nearest to holding first."""
        start = self._shop.start

        def distance(check: Check) -> int:
            return (check.true & ~start | check.false & start).bit_count()

        def expanded(check: Check) -> list[Check]:
            ways = [
                [way for option in choice for way in expanded(option)] for choice in check.choices
            ]
            mixes = itertools.product(*(sorted(options, key=distance) for options in ways))
            joined = (all_of([Check(check.true, check.false), *mix]) for mix in mixes)
            return [way for way in itertools.islice(joined, _MAX_TRIED) if way != NEVER]

        ranked = sorted(dict.fromkeys(expanded(goal)), key=distance)
        possible = (e for e in map(self._shop.literals, ranked) if self._relaxation.objects(e))
        return list(itertools.islice(possible, _MAX_ENDINGS)) or [[]] * (goal == Check())

    def _ways(self, literal: Literal) -> list[_Way]:
        named = set(literal.fact.arguments) | self._shop.book.passages
        found: dict[tuple[str, ...], _Way] = {}
        items = self._state.universe.members[self._words.item_type]
        for action, needs in self._relaxation.ways(literal, self._words.waits):
            used = [name for name in action.arguments if name not in named]
            loads = (name for name in literal.fact.arguments if name in items)
            if self._shop.is_wait(action) and not all(
                self._shop.terms.suits(load, machine, self._state)
                for load, machine in itertools.product(loads, used)
            ):
                continue
            found.setdefault((action.name, *used), _Way(action, needs, (action.name, *used)))
        return list(found.values())

    def _milestones(self, literals: Sequence[Literal]) -> dict[Literal, list[_Way]]:
        """The goal's open parts, after what they need that an appliance could bring about."""
        found: dict[Literal, list[_Way]] = {}
        seen: set[Literal] = set()

        def visit(literal: Literal) -> None:
            if literal in seen or self._state.holds(literal):
                return
            seen.add(literal)
            ways = self._ways(literal)
            for need in ways[0].needs if ways else ():
                if need.fact.name not in self._words.passing:
                    visit(need)
            if ways and (literal in literals or any(self._shop.is_wait(w.action) for w in ways)):
                found[literal] = ways

        for literal in literals:
            visit(literal)
        return found

    def _choices(self, milestones: dict[Literal, list[_Way]]) -> Iterator[dict[Literal, _Way]]:
        """Literals that have the same means to choose from take the same one."""

        def kind(literal: Literal) -> tuple[tuple[str, ...], ...]:
            return tuple(sorted(way.means for way in milestones[literal]))

        kinds = {kind(literal): [w.means for w in ways] for literal, ways in milestones.items()}
        for mix in itertools.islice(itertools.product(*kinds.values()), _MAX_MEANS):
            means = dict(zip(kinds, mix, strict=True))
            yield {
                literal: next(way for way in ways if way.means == means[kind(literal)])
                for literal, ways in milestones.items()
            }

    def _pieces(self, literals: list[Literal], chosen: dict[Literal, _Way]) -> tuple[Segment, ...]:
        loads: dict[Fact, list[Literal]] = defaultdict(list)
        pieces, later = [], []
        for literal, way in chosen.items():
            if self._shop.is_wait(way.action):
                loads[way.action] += way.needs
            elif literal not in literals:
                later.append(Segment((literal,), self._tools([literal], chosen)))
        for action, needs in loads.items():
            *loading, wait = self._running(action, needs)
            serves = tuple(literal for literal, way in chosen.items() if way.action == action)
            pieces += [piece._replace(serves=serves) for piece in loading]
            later.insert(0, wait)
        groups: dict[tuple[bool, bool, str], list[Literal]] = defaultdict(list)
        items = self._state.universe.members[self._words.item_type]
        for literal in literals:
            subject = next(iter(literal.fact.arguments), "")
            groups[subject in self._shop.book.passages, subject not in items, subject] += [literal]
        pieces, reached = [*pieces, *later], list[Literal]()
        for _, group in sorted(groups.items()):
            things = self._tools(group, chosen)
            kept = (p for p in literals if p in reached or self._state.holds(p))
            goal = {*group, *(part for part in kept if things.issuperset(part.fact.arguments))}
            pieces.append(Segment(tuple(sorted(goal)), things))
            reached += group
        return tuple(pieces)

    def _running(self, action: Fact, needs: list[Literal]) -> list[Segment]:
        """Loading an appliance, setting it going, and its work."""
        operator, machine = self._shop.wait(action), frozenset(action.arguments)
        assert operator is not None
        going = self._shop.literals(operator.needs)
        goals = [[need] for need in dict.fromkeys(needs) if need not in going]
        pieces = [Segment(tuple(goal), self._tools(goal, {}) | machine) for goal in (*goals, going)]
        effects = self._shop.literals(Check(operator.adds, operator.deletes))
        return [*pieces, Segment(tuple(effects), machine, action)]

    def _tools(self, goal: Sequence[Literal], chosen: dict[Literal, _Way]) -> frozenset[str]:
        things, needs = {name for part in goal for name in part.fact.arguments}, []
        for literal in goal:
            if (way := chosen.get(literal)) is None:
                needs.append(literal)
            elif not self._shop.is_wait(way.action):
                things.update(way.action.arguments)
                needs += [need for need in way.needs if need not in chosen]
        if not self._state.holds(And(tuple(needs))):
            things |= self._relaxation.objects(needs) or frozenset()
        return self._shop.book.somewhere_else(goal).union(things) - self._shop.book.passages
