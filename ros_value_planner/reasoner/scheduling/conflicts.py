"""When not everything can be met: finding the parts that conflict, and the cheapest offer."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ros_value_planner.reasoner.scheduling.forest_builder import (
    TIMED,
    ConstraintId,
    ForestBuilder,
    Part,
    RuleId,
    SchedulingProblem,
)
from ros_value_planner.world.requests.model import Constraint, ConstraintKind
from ros_value_planner.world.requests.request_file import time_text
from ros_value_planner.world.values.persona import weigh

# Times are relaxed in steps of a minute, and their loss is given for ten minutes.
_MINUTE = 60.0
_TEN_MINUTES = 600.0
_BUDGET_STEP = 0.01
# Giving up part of a quiet time costs at least this share of giving up all of it.
_MIN_SHARE = 0.25
_MAX_CONCESSIONS = 60
# From this many concessions on, only the cheapest next one is tried.
_BRANCHING_DEPTH = 2


class Offer(NamedTuple):
    """Concessions that make a problem solvable, with their cost to the persona."""

    cost: float
    says: tuple[str, ...]
    # The problem after the concessions.
    problem: SchedulingProblem


@dataclass(frozen=True)
class ConflictResolver:
    """Finds a conflict and its offers, by solving the problem with parts left out or relaxed."""

    builder: ForestBuilder
    # An offer must hold at this pace.
    pace: float
    # If so, only deadlines and whole subtasks may be given up, since nobody has agreed to more.
    is_under_way: bool

    def minimal_conflict(self, problem: SchedulingProblem) -> list[Part]:
        """Return parts that cannot all be met, but can be met without any one of them.

        If a search is cut short, its part stays, except for a rule that was never in the way.
        """
        barriers_met = self.builder.effort.barriers_met
        for part in problem.parts():
            smaller = problem.without(part)
            result = self.builder.solve(smaller, 1.0)
            is_idle_rule = isinstance(part, RuleId) and part.says not in barriers_met
            if not result.holds and (is_idle_rule or not result.coordination.is_cut_short):
                problem = smaller
        return problem.parts()

    def offers(
        self, problem: SchedulingProblem, conflict: list[Part], depth: int = 0
    ) -> list[Offer]:
        """Return an offer for each part of the conflict that can be relaxed, the cheapest first."""
        offers = []
        # Without one of these parts, another conflict remains.
        not_enough = []
        for part in conflict:
            if not self._may_relax(problem, part):
                continue
            rest = problem.without(part)
            if self._holds(rest):
                offers.append(self._smallest_concession(problem, part, rest))
            else:
                not_enough.append(part)
        not_enough.sort(key=lambda part: self._drop(problem, part).cost)
        if depth >= _BRANCHING_DEPTH:
            not_enough = [] if offers else not_enough[:1]
        for part in not_enough:
            if depth >= _MAX_CONCESSIONS or self.builder.effort.is_used_up:
                break
            rest = problem.without(part)
            further = self.offers(rest, self.minimal_conflict(rest), depth + 1)
            if further:
                second = further[0]
                first = self._smallest_concession(problem, part, second.problem)
                says = (*first.says, *second.says)
                offers.append(Offer(first.cost + second.cost, says, first.problem))
        return sorted(offers, key=lambda offer: offer.cost)

    def _may_relax(self, problem: SchedulingProblem, part: Part) -> bool:
        if isinstance(part, ConstraintId) and self.is_under_way:
            constraint = problem.constraints[part]
            return constraint.kind in TIMED and bool(constraint.end)
        return not isinstance(part, RuleId)

    def _holds(self, problem: SchedulingProblem) -> bool:
        # The parts that are kept may by themselves be too tight for the slower pace.
        solve = self.builder.solve
        return solve(problem, self.pace).holds or solve(problem, 1.0).holds

    def _loss(self, name: str) -> float:
        return weigh(self.builder.planner.settings.loss(name), self.builder.weights)

    def _drop(self, problem: SchedulingProblem, part: Part) -> Offer:
        """Return the offer to give up a constraint or a subtask completely."""
        if isinstance(part, ConstraintId):
            cost = self._loss(problem.constraints[part].kind)
            return Offer(cost, (f"drop '{problem.describe(part)}'",), problem.without(part))
        assert isinstance(part, str)
        subplans = self.builder.proposals(self.builder.goal(problem.subtasks[part].goal))
        gain = max((weigh(s.gains, self.builder.weights) for s in subplans), default=0.0)
        cost = self._loss("subtask") + max(gain, 0.0)
        return Offer(cost, (f"leave out '{problem.describe(part)}'",), problem.without(part))

    def _smallest_concession(
        self, problem: SchedulingProblem, part: Part, rest: SchedulingProblem
    ) -> Offer:
        """Put as much as possible of `part` back into `rest`, which holds without it."""
        dropped = self._drop(problem, part)._replace(problem=rest)
        if not isinstance(part, ConstraintId):
            return dropped
        offers = self._relaxations(part, problem.constraints[part], rest)
        return min(offers, key=lambda offer: offer.cost, default=dropped)

    def _relaxations(
        self, key: ConstraintId, old: Constraint, rest: SchedulingProblem
    ) -> Iterator[Offer]:
        """Yield the smallest change to each number of a constraint with which `rest` holds."""
        builder = self.builder
        clock = builder.clock
        settings = builder.planner.settings
        loss = self._loss(old.kind)
        pace = self.pace if builder.solve(rest, self.pace).holds else 1.0
        table = builder.solve(rest, pace).check.table

        def relax(field: str, step: float, limit: float) -> Constraint | None:
            """Move a field by the fewest steps that work, and by no more than `limit`."""

            def moved(steps: int) -> Constraint:
                return replace(old, **{field: round(getattr(old, field) + steps * step, 6)})

            def holds(steps: int) -> bool:
                return builder.solve(rest.with_constraint(key, moved(steps)), pace).holds

            steps = _fewest_steps(holds, math.ceil(limit / abs(step)))
            return moved(steps) if steps else None

        def offer(new: Constraint, cost: float, how: str) -> Offer:
            return Offer(cost, (f"'{old.says}': {how}",), rest.with_constraint(key, new))

        if old.kind == ConstraintKind.BUDGET:
            used = settings.uses(table.steps, builder.planner.state).get(old.resource, 0.0)
            excess = used + builder.spent[key.request].get(old.resource, 0.0) - old.amount
            if new := relax("amount", _BUDGET_STEP, excess):
                share = (new.amount - old.amount) / (old.amount or new.amount)
                amount = settings.in_words(old.resource, new.amount)
                yield offer(new, loss * share, f"allow {amount}")
        elif old.kind in TIMED:
            finish = max((table.finishes.get(name, 0.0) for name in old.subtasks), default=0.0)
            late = finish + max(0.0, old.start - clock) - old.end
            if old.end and (new := relax("end", _MINUTE, late + _TEN_MINUTES)):
                cost = loss * (new.end - old.end) / _TEN_MINUTES
                yield offer(new, cost, f"allow until {time_text(new.end, clock, builder.date)}")
            if not self.is_under_way and (new := relax("start", -_MINUTE, old.start - clock)):
                cost = loss * (old.start - new.start) / _TEN_MINUTES
                yield offer(new, cost, f"start at {time_text(new.start, clock, builder.date)}")
        elif old.end:
            span = old.end - max(old.start, clock)
            if new := relax("end", -_MINUTE, span - _MINUTE):
                share = max(_MIN_SHARE, (old.end - new.end) / span)
                yield offer(
                    new, loss * share, f"end it at {time_text(new.end, clock, builder.date)}"
                )


def _fewest_steps(holds: Callable[[int], bool], limit: int) -> int | None:
    """Find by bisection the smallest number from 1 to `limit` that holds, or None."""
    if limit < 1 or not holds(limit):
        return None
    too_few = 0
    enough = limit
    while enough - too_few > 1:
        middle = (enough + too_few) // 2
        if holds(middle):
            enough = middle
        else:
            too_few = middle
    return enough
