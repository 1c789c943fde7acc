"""Looking for a witness and for a proof in turn, each time with more effort."""

import itertools
import math
from collections.abc import Sequence
from functools import cache

from ros_value_planner.world.facts import Fact
from ros_value_planner_benchmarks.forest.exact.bounds import Bounds
from ros_value_planner_benchmarks.forest.exact.errands import Errands
from ros_value_planner_benchmarks.forest.exact.parts import Part, Parts
from ros_value_planner_benchmarks.forest.exact.problem import OutOfScopeError, Problem
from ros_value_planner_benchmarks.forest.exact.replay import faults_in
from ros_value_planner_benchmarks.forest.exact.search import explore
from ros_value_planner_benchmarks.forest.exact.timeline import Node, Timeline

# One way to meet each goal, or some parts of that.
_Case = tuple[Part, ...]

# For each round: greedy attempts at a case, and states that one search may visit.
_EFFORTS = ((2, 0), (8, 1_500), (40, 12_000), (200, 100_000))
_MAX_CASES, _MAX_STATES = 5_000, 400_000


class Decision:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._timeline = cache(lambda case, is_whole: Timeline(problem, case, is_whole))
        self._errands = cache(lambda case, is_whole: Errands(self._timeline(case, is_whole)))
        self._refuted: list[frozenset[Part]] = []
        self._solved: set[_Case] = set()
        self._states_left = _MAX_STATES

    def has_schedule(self) -> bool | None:
        """None if the limits are reached first."""
        cases, tried = self._cases(), 0
        for attempts, states in _EFFORTS:
            for case in cases:
                if self._is_refuted(case) or self._fails_its_bounds(case):
                    continue
                ends = map(self._errands(case, True).attempt, range(tried, attempts))
                if any(map(self._is_witness, ends)):
                    return True
                if states and self._settle(case, attempts, states):
                    return True
            cases, tried = [case for case in cases if not self._is_refuted(case)], attempts
            if not cases:
                return False
            if self._states_left <= 0:
                break
        return None

    def _cases(self) -> list[_Case]:
        """The least work first."""
        goals, parts = self._problem.goals, Parts(self._problem)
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
        if is_hopeless := Bounds(timeline).is_hopeless(timeline.root()):
            self._refuted.append(frozenset(case))
        return is_hopeless

    def _settle(self, case: _Case, attempts: int, states: int) -> bool:
        """Try to refute a hard core of `case`, and then all of it. True if that finds a witness."""
        core = self._core(case, min(attempts, 16))
        if core != case and core not in self._solved and self._search(core, False, states):
            self._solved.add(core)
        return not self._is_refuted(case) and self._is_witness(self._search(case, True, states))

    def _core(self, case: _Case, attempts: int) -> _Case:
        """Without each goal, and then each part, that the attempts fail even without."""
        by_goal = [
            [part for part in case if part.goal == i] for i in range(len(self._problem.goals))
        ]
        groups: list[Sequence[Part]] = [*by_goal, *([part] for part in case)]
        for group in groups:
            rest = tuple(part for part in case if part not in group)
            if rest != case and rest not in self._solved:
                if any(map(self._errands(rest, False).attempt, range(attempts))):
                    self._solved.add(rest)
                else:
                    case = rest
        return case

    def _search(self, case: _Case, is_whole: bool, states: int) -> Node | None:
        """A schedule's end. Notes the case as refuted if the states run out before the limit."""
        timeline = self._timeline(case, is_whole)
        nodes = explore(timeline, timeline.root(), timeline.moves, Bounds(timeline).is_hopeless)
        for count, node in enumerate(nodes):
            self._states_left -= 1
            if timeline.is_finished(node):
                return node
            if count >= states or self._states_left <= 0:
                return None
        self._refuted.append(frozenset(case))
        return None

    def _is_witness(self, end: Node | None) -> bool:
        if end is None:
            return False
        schedule, node = list[tuple[float, Fact]](), end
        while node.parent:
            if node.move:
                schedule.insert(0, (node.parent.time, node.move.action))
            node = node.parent
        problem = self._problem
        return not faults_in(schedule, end.time, problem.item, problem.state, problem.is_slow)
