"""Sketches in a large building, which cross it in one move and not room by room."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from ros_value_planner.planning.bits import ALWAYS, NEVER, Check, each_bit
from ros_value_planner.planning.operators import Operator
from ros_value_planner.planning.search_problem import Layout, Move, QuickPlan, SearchProblem
from ros_value_planner.world.facts import Fact

_TRIP = Fact("")


class _Route(NamedTuple):
    puzzle: SearchProblem
    # Its rooms and doors.
    mask: int


class Routes:
    """The quickest way between rooms if all doors were open. A room is the bit of being there."""

    def __init__(self, passing: Sequence[Operator], layout: Layout) -> None:
        self.layout, self.passing = layout, passing
        self._at: dict[int, list[Operator]] = defaultdict(list)
        for operator in filter(self.is_travel, passing):
            self._at[operator.needs.true & layout.position].append(operator)
        self._trees: dict[int, dict[int, tuple[float, Operator | None]]] = {}
        self._routes: dict[tuple[int, int], _Route | None] = {}
        self._trips: dict[tuple[int, int, int], Move | None] = {}
        self._steps: dict[Operator, tuple[Operator, ...]] = {}

    def is_travel(self, operator: Operator) -> bool:
        adds, deletes = operator.may_change
        return not (adds | deletes | operator.reads) & ~(self.layout.position | self.layout.doors)

    def seconds_from(self, here: int) -> dict[int, float]:
        return {room: seconds for room, (seconds, _) in self._tree(here).items()}

    def between(self, here: int, there: int) -> _Route | None:
        if (here, there) not in self._routes:
            self._routes[here, there] = self._route(here, there)
        return self._routes[here, there]

    def trip(self, here: int, there: int, bits: int) -> Move | None:
        """One move for the whole way, with the doors as they are."""
        if (route := self.between(here, there)) is None:
            return None
        key = here, there, bits & route.mask
        if key not in self._trips:
            self._trips[key] = None
            if sketch := route.puzzle.sketch(bits, 0, NEVER, 0):
                after = reduce(lambda now, step: step.applied_to(now), sketch.operators, key[2])
                trip = Operator(_TRIP, sketch.seconds, ALWAYS, after & ~key[2], key[2] & ~after)
                self._trips[key], self._steps[trip] = (0, 0, 0, trip), sketch.operators
        return self._trips[key]

    def steps_of(self, operator: Operator) -> tuple[Operator, ...]:
        return self._steps[operator] if operator.action is _TRIP else (operator,)

    def _route(self, here: int, there: int) -> _Route | None:
        if there not in (tree := self._tree(here)):
            return None
        room, operators = there, []
        while move := tree[room][1]:
            room, door = move.needs.true & self.layout.position, move.reads & self.layout.doors
            operators += [move, *(o for o in self._at[room] if (o.adds | o.deletes) & door)]
        puzzle = SearchProblem(Check(there), operators, ALWAYS, self.layout)
        return _Route(puzzle, puzzle.mask)

    def _tree(self, here: int) -> dict[int, tuple[float, Operator | None]]:
        """Each room, with its distance and the last move of the way there."""
        if here not in self._trees:
            tree: dict[int, tuple[float, Operator | None]] = {}
            queue: list[tuple[float, int, Operator | None]] = [(0.0, here, None)]
            while queue:
                seconds, room, move = heapq.heappop(queue)
                if tree.setdefault(room, (seconds, move))[1] is move:
                    for step in self._at.get(room, ()):
                        if (to := step.adds & self.layout.position) and to not in tree:
                            heapq.heappush(queue, (seconds + step.seconds, to, step))
            self._trees[here] = tree
        return self._trees[here]


class RoutedSearchProblem(SearchProblem):
    """It looks for its own way only where a route is barred, or has a door to be left tidy."""

    def __init__(
        self, goal: Check, operators: Iterable[Operator], tidy: Check, routes: Routes
    ) -> None:
        self._routes, layout = routes, routes.layout
        self._work = [operator for operator in operators if not routes.is_travel(operator)]
        super().__init__(goal, self._work, tidy, layout)
        needs = (goal.mask, *(operator.needs.mask for operator in self.operators))
        self._sites = list(each_bit(reduce(or_, needs) & layout.position))
        self._ways: dict[int, int] = {}
        everywhere = layout.position | layout.doors
        self.adds, self.writes = self.adds | everywhere, self.writes | everywhere
        self.mask |= everywhere

    def sketch(self, bits: int, spare: int, banned: Check, banned_mask: int) -> QuickPlan | None:
        here = bits & self._layout.position
        if here not in self._ways:
            pairs = ((a, b) for a in (here, *self._sites) for b in self._sites if a != b)
            routes = filter(None, (self._routes.between(*pair) for pair in pairs))
            self._ways[here] = reduce(or_, (route.mask for route in routes), here)
        if not (banned_mask | self._tidy.mask) & self._ways[here]:
            near = bits & (self.own_mask | self._ways[here] | banned_mask)
            if sketch := super().sketch(near, spare, banned, banned_mask):
                return sketch
        return self._room_by_room.sketch(bits, spare, banned, banned_mask)

    @cached_property
    def _room_by_room(self) -> SearchProblem:
        return SearchProblem(
            self._goal, [*self._routes.passing, *self._work], self._tidy, self._layout
        )

    def _search(self, start: int, tidy: int, banned: Check, banned_mask: int) -> QuickPlan | None:
        if (sketch := super()._search(start, tidy, banned, banned_mask)) is None:
            return None
        steps = (step for move in sketch.operators for step in self._routes.steps_of(move))
        return sketch._replace(operators=tuple(steps))

    def _moves(self, bits: int, last: Operator | None) -> list[Move]:
        work = super()._moves(bits, last)
        if last and last.action is _TRIP:  # one trip is never slower than two
            return work
        here, trip = bits & self._layout.position, self._routes.trip
        trips = (trip(here, site, bits) for site in self._sites if site != here)
        return [*work, *filter(None, trips)]
