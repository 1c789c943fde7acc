"""Spending time on a large goal, for a cheaper plan."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ros_value_planner.grounder.engines import catalogue
from ros_value_planner.grounder.engines.process import Budget, run_engine
from ros_value_planner.grounder.goal_decomposition import objects_for, stages
from ros_value_planner.grounder.plan_validation import checked
from ros_value_planner.messages.plans import GroundResponse, Verdict
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.pddl.model import And, Formula
from ros_value_planner.world.plans import state_after
from ros_value_planner.world.state import State

_Solver = Callable[[State, Sequence[Literal], Budget], GroundResponse]


def in_stages(state: State, goal: Formula, budget: Budget) -> GroundResponse | None:
    """Each part of the goal in turn, with those before it kept. None if that gives no plan."""
    is_possible = budget.seconds > 0 and not state.domain.is_numeric_with(goal)
    if not (parts := stages(goal, state) if is_possible else []):
        return None
    goals = [[x for part in parts[: index + 1] for x in part] for index in range(len(parts))]
    result = checked(_in_turn(_stage, state, goals, list(map(len, parts)), budget), state, goal)
    return result if result.verdict is Verdict.SOLVED else None


def _in_turn(
    solve: _Solver,
    state: State,
    goals: Sequence[Sequence[Literal]],
    shares: Sequence[int],
    budget: Budget,
) -> GroundResponse:
    result = GroundResponse(Verdict.SOLVED)
    for index, goal in enumerate(goals):
        more = solve(state, goal, budget.share(shares[index] / sum(shares[index:])))
        if more.verdict is not Verdict.SOLVED:
            return more
        result = replace(more, steps=(*result.steps, *more.steps))
        state = state_after(more.steps, state)
    return result


def _stage(state: State, wanted: Sequence[Literal], budget: Budget) -> GroundResponse:
    """The objects that matter give a plan sooner, and all of them may give a cheaper one."""
    results = []
    # What is asked for last but holds already misleads the search, as the lid of a box to fill.
    last = list(itertools.takewhile(state.holds, reversed(wanted)))
    if 0 < len(last) < len(wanted):
        undone = [Literal(fact, not holds) for fact, holds in last]
        goals = undone, [*wanted[: -len(last)], *undone], wanted
        results.append(_in_turn(_anytime, state, goals, (1, 4, 1), budget.share(0.6)))
    results.append(_anytime(state, wanted, budget.share(0.5), objects_for(wanted, state)))
    results.append(_anytime(state, wanted, budget))
    sound = map(partial(checked, state=state, goal=And(tuple(wanted))), results)
    return min(
        sound, key=lambda r: (r.verdict is not Verdict.SOLVED, sum(s.duration for s in r.steps))
    )


def _anytime(
    state: State, wanted: Sequence[Literal], budget: Budget, objects: frozenset[str] = frozenset()
) -> GroundResponse:
    objects = objects or frozenset(state.universe.objects)
    own = And(tuple(literal for literal in wanted if objects.issuperset(literal.fact.arguments)))
    return run_engine(catalogue.PATIENT, state.restricted_to(objects), own, budget)
