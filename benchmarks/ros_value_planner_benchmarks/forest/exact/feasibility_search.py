"""Alternates between looking for a schedule and proving that none exists, with growing effort."""

import itertools
import math
from collections.abc import Sequence
from functools import cache

from ros_value_planner.world.facts import Fact
from ros_value_planner_benchmarks.forest.exact.bounds import Bounds
from ros_value_planner_benchmarks.forest.exact.greedy import GreedyScheduler
from ros_value_planner_benchmarks.forest.exact.parts import Part, Parts
from ros_value_planner_benchmarks.forest.exact.problem import OutOfScopeError, Problem
from ros_value_planner_benchmarks.forest.exact.replay import faults_in
from ros_value_planner_benchmarks.forest.exact.search import explore
from ros_value_planner_benchmarks.forest.exact.timeline import Node, Timeline

# The parts of one way for each goal, or a subset of those parts.
_Case = tuple[Part, ...]

# For each round: the number of greedy attempts at a case, and the most states in one search.
_EFFORTS = ((2, 0), (8, 1_500), (40, 12_000), (200, 100_000))
_MAX_CASES = 5_000
_MAX_STATES = 400_000


class FeasibilitySearch:
    """Decides whether one problem has a schedule."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._timeline = cache(lambda case, is_exact: Timeline(problem, case, is_exact))
        self._greedy = cache(lambda case, is_exact: GreedyScheduler(self._timeline(case, is_exact)))
        self._refuted: list[frozenset[Part]] = []
        self._solved: set[_Case] = set()
        self._states_left = _MAX_STATES

    def has_schedule(self) -> bool | None:
        """Return whether a schedule exists, or None if the search limits are reached first."""
        cases = self._cases()
        tried = 0
        for attempts, states in _EFFORTS:
            for case in cases:
                if self._is_refuted(case) or self._fails_its_bounds(case):
                    continue
                ends = map(self._greedy(case, True).attempt, range(tried, attempts))
                if any(map(self._is_witness, ends)):
                    return True
                if states and self._refute_or_solve(case, attempts, states):
                    return True
            cases = [case for case in cases if not self._is_refuted(case)]
            tried = attempts
            if not cases:
                return False
            if self._states_left <= 0:
                break
        return None

    def _cases(self) -> list[_Case]:
        """Return every choice of one way for each goal, with the least work first."""
        goals = self._problem.goals
        parts = Parts(self._problem)
        if math.prod(len(goal.ways) for goal in goals) > _MAX_CASES:
            raise OutOfScopeError
        ways = [[tuple(parts.of(i, way)) for way in goal.ways] for i, goal in enumerate(goals)]
        start = self._problem.ground.start
        return sorted(
            (sum(choice, ()) for choice in itertools.product(*ways)),
            key=lambda case: sum(
                part.estimate(part.view(start)).by_any_means.span for part in case
            ),
        )

    def _is_refuted(self, case: _Case) -> bool:
        return any(parts.issubset(case) for parts in self._refuted)

    def _fails_its_bounds(self, case: _Case) -> bool:
        timeline = self._timeline(case, True)
        is_dead_end = Bounds(timeline).is_dead_end(timeline.root())
        if is_dead_end:
            self._refuted.append(frozenset(case))
        return is_dead_end

    def _refute_or_solve(self, case: _Case, attempts: int, states: int) -> bool:
        """Try to refute a hard subset of `case`, then search all of it.

        Return True if that finds a witness.
        """
        core = self._hard_subset(case, min(attempts, 16))
        if core != case and core not in self._solved and self._search(core, False, states):
            self._solved.add(core)
        return not self._is_refuted(case) and self._is_witness(self._search(case, True, states))

    def _hard_subset(self, case: _Case, attempts: int) -> _Case:
        """Return a hard subset of `case`.

        Each goal, and then each part, is dropped if the greedy attempts still fail without it.
        """
        by_goal = [
            [part for part in case if part.goal == i] for i in range(len(self._problem.goals))
        ]
        groups: list[Sequence[Part]] = [*by_goal, *([part] for part in case)]
        for group in groups:
            rest = tuple(part for part in case if part not in group)
            if rest != case and rest not in self._solved:
                if any(map(self._greedy(rest, False).attempt, range(attempts))):
                    self._solved.add(rest)
                else:
                    case = rest
        return case

    def _search(self, case: _Case, is_exact: bool, states: int) -> Node | None:
        """Return the last node of a schedule, or None if none is found within `states` states.

        If the search space is exhausted first, the case is recorded as refuted.
        """
        timeline = self._timeline(case, is_exact)
        nodes = explore(timeline, timeline.root(), timeline.moves, Bounds(timeline).is_dead_end)
        for count, node in enumerate(nodes):
            self._states_left -= 1
            if timeline.is_finished(node):
                return node
            if count >= states or self._states_left <= 0:
                return None
        self._refuted.append(frozenset(case))
        return None

    def _is_witness(self, end: Node | None) -> bool:
        """Return whether the schedule that ends at this node passes the checker in a replay."""
        if end is None:
            return False
        schedule: list[tuple[float, Fact]] = []
        node = end
        while node.parent:
            if node.move:
                schedule.insert(0, (node.parent.time, node.move.action))
            node = node.parent
        problem = self._problem
        return not faults_in(schedule, end.time, problem.item, problem.state, problem.is_slow)
