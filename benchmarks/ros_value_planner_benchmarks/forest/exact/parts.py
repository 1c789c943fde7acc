"""Splits a goal into parts, one for each object, and gives a lower bound on each part's cost."""

import heapq
import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from ros_value_planner_benchmarks.forest.exact.moves import WALKS, Move, Way, each_bit, outcomes
from ros_value_planner_benchmarks.forest.exact.problem import Problem
from ros_value_planner_benchmarks.forest.goal_specs import ROUNDING
from ros_value_planner_benchmarks.forest.running_costs import is_any
from ros_value_planner_benchmarks.forest.trace import WAITS

CYCLE = "wait_for"


class Method(NamedTuple):
    """The means that may be used for a part."""

    uses_machines: bool
    # If true, no step is used that is barred at any time.
    avoids_barred: bool = False


class Cost(NamedTuple):
    """A lower bound on what a part needs."""

    # The seconds of the robot's steps on the object, and of its walks while holding it.
    work: float
    # Those seconds plus the waits.
    span: float
    # The use of each budget, not counting what machines use.
    uses: tuple[float, ...]


class Estimate(NamedTuple):
    """The lower bounds of a part from one state, without machines and with them."""

    by_hand: Cost
    by_any_means: Cost
    # The work until the object is done or is in a machine.
    loading: float


class Part:
    """The problem projected onto one object and its tools.

    Parts that can share steps form a family. No step has a cost in two families.
    """

    def __init__(
        self, problem: Problem, goal: int, way: Way, things: set[str], family: str
    ) -> None:
        self.goal = goal
        self.way = way
        self.family = family
        self._problem = problem
        ground = problem.ground
        facts = each_bit(problem.read & ~ground.hand & ~ground.rooms)
        self.own = sum(bit for bit in facts if ground.subject(bit) in things)
        self._held = ground.bits.mask(f for f in ground.bits.facts(self.own) if f.name == "holding")
        self._target = Way(way.true & self.own, way.false & self.own)
        steps = [move for move in problem.moves if (move.adds | move.deletes) & self.own]
        # If true, work for other goals cannot advance this part before its own goal is open.
        self.is_exclusive = all(move.owners == 1 << goal for move in steps)
        waits = [move for move in outcomes(problem.waits) if (move.adds | move.deletes) & self.own]
        self._edges = self._explore([*filter(self._can_be_in_time, steps), *waits])
        self._sources: dict[int, list[tuple[Move, int]]] = {state: [] for state in self._edges}
        for state, edges in self._edges.items():
            for move, after in edges:
                self._sources[after].append((move, state))
        cycles = (m for edges in self._edges.values() for m, _ in edges if m.action.name == CYCLE)
        self.machines = frozenset(move.action for move in cycles)
        self._distances = cache(self._measure)
        self.estimate = cache(self._estimate)

    def view(self, bits: int) -> int:
        """Project a state onto this part.

        The robot's room is kept only while it holds the object.
        """
        ground = self._problem.ground
        return bits & (self.own | ground.rooms) if bits & self._held else bits & self.own

    def _can_be_in_time(self, move: Move) -> bool:
        latest = self._problem.goals[self.goal].until - move.seconds + ROUNDING
        return not any(low < -ROUNDING and high > latest for low, high in move.barred)

    def _explore(self, moves: list[Move]) -> dict[int, list[tuple[Move, int]]]:
        """Return every reachable projected state, with its moves and their results."""
        ground = self._problem.ground
        own = self.own
        walks = [move for move in self._problem.moves if move.action.name in WALKS]
        walks = list(filter(self._can_be_in_time, walks))
        edges: dict[int, list[tuple[Move, int]]] = {}
        agenda = [self.view(ground.start)]
        while agenda:
            state = agenda.pop()
            if state in edges:
                continue
            is_held = state & self._held
            lacking = ~state & (own | ground.rooms | ground.hand if is_held else own)
            edges[state] = []
            for move in moves + walks if is_held else moves:
                if not (move.true & lacking or move.false & state):
                    after = self.view((state | move.true) & ~move.deletes | move.adds)
                    if after != state:
                        edges[state].append((move, after))
                        agenda.append(after)
        return edges

    def _measure(self, measure: str | int, method: Method) -> dict[int, float]:
        """Return the distance from each state to the target, by Dijkstra's algorithm.

        `measure` is "work", "span", "loading", or the index of a budget.
        """
        cost = _cost(measure)
        queue = [
            (0.0, state)
            for state, edges in self._edges.items()
            if self._target.holds(state)
            or (measure == "loading" and any(move.action.name == CYCLE for move, _ in edges))
        ]
        heapq.heapify(queue)
        distances: dict[int, float] = {}
        while queue:
            distance, state = heapq.heappop(queue)
            if state not in distances:
                distances[state] = distance
                for move, source in self._sources[state]:
                    if source not in distances and _allows(method, move):
                        heapq.heappush(queue, (distance + cost(move), source))
        return distances

    def _estimate(self, state: int) -> Estimate:
        def distance(measure: str | int, method: Method) -> float:
            known = self._distances(measure, method)
            return known.get(state, math.inf if state in self._edges else 0.0)

        def cost_by(method: Method) -> Cost:
            uses = tuple(distance(index, method) for index in range(len(self._problem.limits)))
            return Cost(distance("work", method), distance("span", method), uses)

        any_means = Method(bool(self.machines))
        return Estimate(cost_by(Method(False)), cost_by(any_means), distance("loading", any_means))

    def next_steps(self, bits: int, method: Method) -> list[Move]:
        """Return the first step or wait, other than a walk, of each plan with the least work."""
        distances = self._distances("work", method)
        cost = _cost("work")
        steps = []
        agenda = [self.view(bits)]
        while agenda:
            state = agenda.pop()
            if state in distances and not self._target.holds(state):
                for move, after in self._edges[state]:
                    rest = distances.get(after, math.inf)
                    if _allows(method, move) and math.isclose(cost(move) + rest, distances[state]):
                        if move.action.name in WALKS:
                            agenda.append(after)
                        else:
                            steps.append(move)
        return steps


def _allows(method: Method, move: Move) -> bool:
    is_avoided = method.avoids_barred and move.barred
    return not is_avoided and (method.uses_machines or move.action.name != CYCLE)


def _cost(measure: str | int) -> Callable[[Move], float]:
    if isinstance(measure, int):
        return lambda move: 0.0 if move.action.name in (*WAITS, "start") else move.uses[measure]
    return lambda move: move.seconds if measure == "span" or move.action.name not in WAITS else 0.0


class Parts:
    """Splits ways into parts. Ways that ask the same of an object share one Part."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._known: dict[tuple[int, Way], Part] = {}
        self._tools: dict[str, set[str]] = {}
        for verb, arguments in (move.action for move in problem.moves):
            if verb in ("water", "brew"):
                self._tools.setdefault(arguments[0], set()).add(arguments[1])

    def of(self, goal: int, way: Way) -> Iterator[Part]:
        groups: dict[str, dict[int, str]] = {}
        for bit in each_bit(way.true | way.false):
            thing = self._problem.ground.subject(bit)
            # All plants form one part, because each of them empties the same can.
            key = "watering" if self._family(thing) == "watering" else thing
            groups.setdefault(key, {})[bit] = thing
        for group in groups.values():
            share = Way(way.true & sum(group), way.false & sum(group))
            if (goal, share) not in self._known:
                things = set(group.values())
                family = self._family(min(things))
                things = things.union(*(self._tools.get(thing, ()) for thing in things))
                self._known[goal, share] = Part(self._problem, goal, share, things, family)
            yield self._known[goal, share]

    def _family(self, thing: str) -> str:
        state = self._problem.state
        if thing and is_any(thing, ("plant", "watering_can"), state):
            return "watering"
        is_kettle = thing and is_any(thing, ["kettle"], state)
        return "brewing" if is_kettle or thing in self._tools else thing
