"""Choosing engines by what a task needs, and checking what they say."""

import math
import time
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import replace

from ros_value_planner.grounder import durative
from ros_value_planner.grounder.anytime_search import in_stages
from ros_value_planner.grounder.direct_search import searched
from ros_value_planner.grounder.engines import catalogue
from ros_value_planner.grounder.engines.process import Budget, Engine, run_engine
from ros_value_planner.grounder.plan_validation import checked
from ros_value_planner.messages.plans import GroundResponse, Verdict
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.shortening import shortened
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import (
    TOTAL_COST,
    Formula,
    conjuncts,
    required_literals,
)
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.plans import schedule
from ros_value_planner.world.state import State

_PRUNED_SHARE = 0.2
_PRUNED_SECONDS = 4.0
_PATIENT_SHARE = 0.7
_SHORT_TURN_SECONDS = 3.0
_FEW_OBJECTS = 25
_PLANS_KEPT = 256


class Planner:
    """Any plan returned is valid on the whole state, and only that proves there is none."""

    def __init__(
        self, timeout: float, megabytes: int, engine: str = catalogue.AUTOMATIC, patience: float = 0
    ) -> None:
        catalogue.check_engine_name(engine)
        self._timeout = timeout
        self._patience = patience
        self._megabytes = megabytes
        self._engine = engine
        self.plans_reused = 0
        # The critic plans a subgoal just before the monitor does, and often again next time.
        self._recent: OrderedDict[tuple[frozenset[Fact], str], GroundResponse] = OrderedDict()

    def deadline(self) -> float:
        return time.monotonic() + self._timeout

    def plan(self, state: State, goal: Formula, deadline: float | None = None) -> GroundResponse:
        if state.holds(goal):
            return GroundResponse(Verdict.SOLVED)
        budget = Budget(deadline or self.deadline(), self._megabytes)
        if self._engine != catalogue.AUTOMATIC:
            with_costs = TOTAL_COST.name in state.domain.functions
            engine = catalogue.unified_planning_engine(self._engine, with_costs=with_costs)
            return checked(run_engine(engine, state, goal, budget), state, goal)
        if state.domain.is_temporal:
            return self._temporal(state, goal, budget)
        return self._sequential(state, goal, budget)

    def _temporal(self, state: State, goal: Formula, budget: Budget) -> GroundResponse:
        in_turn = self._sequential(*durative.one_at_a_time(state, goal), budget.share(0.7))
        if in_turn.verdict is Verdict.SOLVED:
            actions = [s.action for s in in_turn.steps if s.action.name in state.domain.actions]
            return checked(replace(in_turn, steps=schedule(actions, state)), state, goal)
        if in_turn.verdict is Verdict.UNSOLVABLE:
            share = 0.9 if state.domain.is_numeric_with(goal) else 0.25  # Aries takes no numbers
            timeless = _whole(durative.ignoring_time(state), goal, budget.share(share))
            if timeless.verdict is Verdict.UNSOLVABLE:
                return timeless
        overlapping = checked(run_engine(catalogue.CONCURRENT, state, goal, budget), state, goal)
        if overlapping.verdict is Verdict.SOLVED:
            return overlapping
        if in_turn.verdict is not Verdict.UNSOLVABLE:
            return in_turn
        detail = (
            f"no plan does one thing at a time, and for one that overlaps, {overlapping.detail}"
        )
        return replace(overlapping, detail=detail)

    def _sequential(self, state: State, goal: Formula, budget: Budget) -> GroundResponse:
        pruned = self._pruned(state, goal, budget.share(_PRUNED_SHARE, _PRUNED_SECONDS))
        patient = budget.share(_PATIENT_SHARE, self._patience)
        result = pruned or in_stages(state, goal, patient) or _whole(state, goal, budget)
        actions = shortened([step.action for step in result.steps], state, goal, budget.deadline)
        return replace(result, steps=schedule(actions, state))

    def _pruned(self, state: State, goal: Formula, budget: Budget) -> GroundResponse | None:
        choices: Iterable[frozenset[str]] = ()
        if all(isinstance(part, Literal) for part in conjuncts(goal)):
            choices = Relaxation(state).widening(required_literals(goal))
        elif len(state.universe.objects) <= _FEW_OBJECTS:
            choices = [frozenset(state.universe.objects)]
        plans = (self._among(objects, state, goal, budget) for objects in choices)
        return next(filter(None, plans), None)

    def _among(
        self, objects: frozenset[str], state: State, goal: Formula, budget: Budget
    ) -> GroundResponse | None:
        pruned = state.restricted_to(objects)
        key = pruned.facts, condition_text(goal)
        known = self._recent.pop(key, None)
        result = checked(known or _small(pruned, goal, budget), state, goal)
        if result.verdict is not Verdict.SOLVED:
            return None
        self._recent[key] = result
        self.plans_reused += known is not None
        if len(self._recent) > _PLANS_KEPT:
            self._recent.popitem(last=False)
        return result


def _small(state: State, goal: Formula, budget: Budget) -> GroundResponse:
    if state.domain.is_numeric_with(goal):
        return run_engine(catalogue.NUMERIC, state, goal, budget)
    if found := searched(state, goal):
        return found
    best = run_engine(catalogue.OPTIMAL, state, goal, budget)
    if best.verdict in (Verdict.SOLVED, Verdict.UNSOLVABLE):
        return best
    return run_engine(catalogue.THOROUGH, state, goal, budget)


def _whole(state: State, goal: Formula, budget: Budget) -> GroundResponse:
    def attempt(engine: Engine, budget: Budget) -> GroundResponse:
        return checked(run_engine(engine, state, goal, budget), state, goal)

    if not state.domain.is_numeric_with(goal):
        return attempt(catalogue.GREEDY, budget)
    # Each can lose itself where the other does not, so each gets a short turn before a long one.
    short = 0.1, _SHORT_TURN_SECONDS
    for fast_turn, general_turn in ((short, short), ((0.7, math.inf), (1.0, math.inf))):
        fast = attempt(catalogue.NUMERIC, budget.share(*fast_turn))
        if fast.verdict is Verdict.SOLVED:
            return fast
        # Mimir reads some corners of PDDL in its own way, so even its "no" gets a second opinion.
        is_refuted = fast.verdict is Verdict.UNSOLVABLE
        general = attempt(catalogue.GENERAL, budget.share(*(short if is_refuted else general_turn)))
        if general.verdict in (Verdict.SOLVED, Verdict.UNSOLVABLE):
            return general
        if is_refuted:
            return fast
    return general
