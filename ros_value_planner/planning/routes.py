"""Quick plans in a large building. The search crosses it in one move, and not room by room."""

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

# The action of an operator that stands for a whole route.
_TRIP = Fact("")


class _Route(NamedTuple):
    """The shortest route between two rooms, as a problem that also opens the doors on it."""

    problem: SearchProblem
    # The bits of the rooms and doors on the route.
    mask: int


class Routes:
    """The quickest routes between rooms, found as if all doors were open.

    A room is represented by the bit that says that the robot is in it. `passing` holds the
    operators that involve only rooms and doors.
    """

    def __init__(self, passing: Sequence[Operator], layout: Layout) -> None:
        self.layout = layout
        self.passing = passing
        self._travel_from: dict[int, list[Operator]] = defaultdict(list)
        for operator in filter(self.is_travel, passing):
            self._travel_from[operator.needs.true & layout.position].append(operator)
        self._trees: dict[int, dict[int, tuple[float, Operator | None]]] = {}
        self._routes: dict[tuple[int, int], _Route | None] = {}
        self._trips: dict[tuple[int, int, int], Move | None] = {}
        self._steps: dict[Operator, tuple[Operator, ...]] = {}

    def is_travel(self, operator: Operator) -> bool:
        """Return whether the operator involves only the robot's position and doors."""
        adds, deletes = operator.may_change
        return not (adds | deletes | operator.reads) & ~(self.layout.position | self.layout.doors)

    def seconds_from(self, here: int) -> dict[int, float]:
        """Return the travel time from `here` to each room that can be reached."""
        return {room: seconds for room, (seconds, _) in self._shortest_path_tree(here).items()}

    def between(self, here: int, there: int) -> _Route | None:
        """Return the route between two rooms, or None if there is none."""
        if (here, there) not in self._routes:
            self._routes[here, there] = self._find_route(here, there)
        return self._routes[here, there]

    def trip(self, here: int, there: int, bits: int) -> Move | None:
        """Return one move for the whole route, given the doors in `bits`. None if it is blocked."""
        route = self.between(here, there)
        if route is None:
            return None
        before = bits & route.mask
        key = here, there, before
        if key not in self._trips:
            self._trips[key] = None
            if plan := route.problem.solve(bits, 0, NEVER, 0):
                after = before
                for operator in plan.operators:
                    after = operator.applied_to(after)
                trip = Operator(
                    action=_TRIP,
                    seconds=plan.seconds,
                    needs=ALWAYS,
                    adds=after & ~before,
                    deletes=before & ~after,
                )
                self._trips[key] = 0, 0, 0, trip
                self._steps[trip] = plan.operators
        return self._trips[key]

    def steps_of(self, operator: Operator) -> tuple[Operator, ...]:
        """Expand a trip into its steps. Any other operator is its own single step."""
        return self._steps[operator] if operator.action is _TRIP else (operator,)

    def _find_route(self, here: int, there: int) -> _Route | None:
        tree = self._shortest_path_tree(here)
        if there not in tree:
            return None
        room = there
        operators = []
        while move := tree[room][1]:
            room = move.needs.true & self.layout.position
            door = move.reads & self.layout.doors
            operators.append(move)
            operators += [op for op in self._travel_from[room] if (op.adds | op.deletes) & door]
        problem = SearchProblem(Check(there), operators, ALWAYS, self.layout)
        return _Route(problem, problem.mask)

    def _shortest_path_tree(self, here: int) -> dict[int, tuple[float, Operator | None]]:
        """Return each room's travel time from `here`, and the last move on the way to it."""
        if here not in self._trees:
            tree: dict[int, tuple[float, Operator | None]] = {}
            queue: list[tuple[float, int, Operator | None]] = [(0.0, here, None)]
            while queue:
                seconds, room, move = heapq.heappop(queue)
                if room in tree:
                    continue
                tree[room] = seconds, move
                for step in self._travel_from.get(room, ()):
                    target = step.adds & self.layout.position
                    if target and target not in tree:
                        heapq.heappush(queue, (seconds + step.seconds, target, step))
            self._trees[here] = tree
        return self._trees[here]


class RoutedSearchProblem(SearchProblem):
    """A search problem that travels by precomputed routes.

    It searches room by room only if a route is blocked, or has a door that must be left tidy.
    """

    def __init__(
        self, goal: Check, operators: Iterable[Operator], tidy: Check, routes: Routes
    ) -> None:
        self._routes = routes
        layout = routes.layout
        self._work = [operator for operator in operators if not routes.is_travel(operator)]
        super().__init__(goal, self._work, tidy, layout)
        needs = (goal.mask, *(operator.needs.mask for operator in self.operators))
        self._work_rooms = list(each_bit(reduce(or_, needs) & layout.position))
        self._route_masks: dict[int, int] = {}
        everywhere = layout.position | layout.doors
        self.adds = self.adds | everywhere
        self.writes = self.writes | everywhere
        self.mask |= everywhere

    def solve(self, bits: int, spare: int, banned: Check, banned_mask: int) -> QuickPlan | None:
        here = bits & self._layout.position
        if here not in self._route_masks:
            self._route_masks[here] = self._mask_of_routes(here)
        on_routes = self._route_masks[here]
        if not (banned_mask | self._tidy.mask) & on_routes:
            relevant = bits & (self.own_mask | on_routes | banned_mask)
            if plan := super().solve(relevant, spare, banned, banned_mask):
                return plan
        return self._room_by_room.solve(bits, spare, banned, banned_mask)

    def _mask_of_routes(self, here: int) -> int:
        """Return the rooms and doors on all the routes that a plan from `here` might use."""
        mask = here
        for start in (here, *self._work_rooms):
            for end in self._work_rooms:
                if start != end and (route := self._routes.between(start, end)):
                    mask |= route.mask
        return mask

    @cached_property
    def _room_by_room(self) -> SearchProblem:
        return SearchProblem(
            self._goal, [*self._routes.passing, *self._work], self._tidy, self._layout
        )

    def _search(self, start: int, tidy: int, banned: Check, banned_mask: int) -> QuickPlan | None:
        plan = super()._search(start, tidy, banned, banned_mask)
        if plan is None:
            return None
        steps = (step for move in plan.operators for step in self._routes.steps_of(move))
        return plan._replace(operators=tuple(steps))

    def _moves(self, bits: int, last: Operator | None) -> list[Move]:
        work = super()._moves(bits, last)
        # Two trips in a row are never faster than one.
        if last and last.action is _TRIP:
            return work
        here = bits & self._layout.position
        trip = self._routes.trip
        trips = (trip(here, site, bits) for site in self._work_rooms if site != here)
        return [*work, *filter(None, trips)]
