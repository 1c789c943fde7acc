"""A goal's parts, each about one thing, with the least that each takes from any state."""

import heapq
import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from ros_value_planner_benchmarks.forest.demands import ROUNDING
from ros_value_planner_benchmarks.forest.exact.moves import WALKS, Move, Way, each_bit, outcomes
from ros_value_planner_benchmarks.forest.exact.problem import Problem
from ros_value_planner_benchmarks.forest.running_costs import is_any
from ros_value_planner_benchmarks.forest.trace import WAITS

CYCLE = "wait_for"


class Method(NamedTuple):
    uses_machines: bool
    # It keeps off every step that is barred at some time.
    is_wary: bool = False


class Least(NamedTuple):
    # The robot's seconds: steps on the thing, and walks with it in hand.
    work: float
    # The same, with the waits.
    span: float
    # Of each budget, without what machines use.
    uses: tuple[float, ...]


class Estimate(NamedTuple):
    by_hand: Least
    by_any_means: Least
    # The work until it is done or in a machine.
    loading: float


class Part:
    """The problem projected onto a thing and its tools. No step costs two families anything."""

    def __init__(
        self, problem: Problem, goal: int, way: Way, things: set[str], family: str
    ) -> None:
        self.goal, self.way, self.family, self._problem = goal, way, family, problem
        ground = problem.ground
        facts = each_bit(problem.read & ~ground.hand & ~ground.rooms)
        self.own = sum(bit for bit in facts if ground.subject(bit) in things)
        self._held = ground.bits.mask(f for f in ground.bits.facts(self.own) if f.name == "holding")
        self._target = Way(way.true & self.own, way.false & self.own)
        steps = [move for move in problem.moves if (move.adds | move.deletes) & self.own]
        # No other goal's work can advance it before its own goal is open.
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
        """Where the robot is matters only while it holds the thing."""
        ground = self._problem.ground
        return bits & (self.own | ground.rooms) if bits & self._held else bits & self.own

    def _can_be_in_time(self, move: Move) -> bool:
        latest = self._problem.goals[self.goal].until - move.seconds + ROUNDING
        return not any(low < -ROUNDING and high > latest for low, high in move.barred)

    def _explore(self, moves: list[Move]) -> dict[int, list[tuple[Move, int]]]:
        ground, own = self._problem.ground, self.own
        walks = [move for move in self._problem.moves if move.action.name in WALKS]
        walks = list(filter(self._can_be_in_time, walks))
        edges: dict[int, list[tuple[Move, int]]] = {}
        agenda = [self.view(ground.start)]
        while agenda:
            if (state := agenda.pop()) in edges:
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
        """From each state to the target. A number stands for that budget."""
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

        def least(method: Method) -> Least:
            uses = tuple(distance(index, method) for index in range(len(self._problem.limits)))
            return Least(distance("work", method), distance("span", method), uses)

        freely = Method(bool(self.machines))
        return Estimate(least(Method(False)), least(freely), distance("loading", freely))

    def next_steps(self, bits: int, method: Method) -> list[Move]:
        """The first steps or waits, walks aside, of the ways that take the least work."""
        distances, cost = self._distances("work", method), _cost("work")
        steps, agenda = [], [self.view(bits)]
        while agenda:
            if (state := agenda.pop()) in distances and not self._target.holds(state):
                for move, after in self._edges[state]:
                    rest = distances.get(after, math.inf)
                    if _allows(method, move) and math.isclose(cost(move) + rest, distances[state]):
                        if move.action.name in WALKS:
                            agenda.append(after)
                        else:
                            steps.append(move)
        return steps


def _allows(method: Method, move: Move) -> bool:
    is_shunned = method.is_wary and move.barred
    return not is_shunned and (method.uses_machines or move.action.name != CYCLE)


def _cost(measure: str | int) -> Callable[[Move], float]:
    if isinstance(measure, int):
        return lambda move: 0.0 if move.action.name in (*WAITS, "start") else move.uses[measure]
    return lambda move: move.seconds if measure == "span" or move.action.name not in WAITS else 0.0


class Parts:
    """Splits ways into parts, which ways that agree about a thing share."""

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
            # Plants go together, since each one empties the can.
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
