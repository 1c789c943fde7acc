"""Checks whether an execution met a request, using only the simulator's true facts.

It shares no code with the planner, and cannot know which goal a step was for. So:

- A goal is done when it first holds, once its window is open and its predecessors are done.
- Work on it began too early if it then holds only by a literal that was false at the start, and
  that a step or an appliance made true before it was open, unless an open goal needed that too.
- It is undone if a step makes it false before the request ends, while no later goal is pending.
- A constraint with its own `until` is judged until the trace ends, even after the request has.
"""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ros_value_planner.world.facts import Binding, Literal
from ros_value_planner.world.pddl.model import And, Exists, ForAll, Formula, Or
from ros_value_planner.world.state import State, without_variables
from ros_value_planner_benchmarks.forest.goal_specs import ROUNDING, GoalSpec, goal_specs_of
from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.forest.prohibitions import (
    broken_house_rules,
    prohibition_violations,
)
from ros_value_planner_benchmarks.forest.running_costs import used_by
from ros_value_planner_benchmarks.forest.trace import LAG_SECONDS, Steps, Trace, Truths


class _Progress(NamedTuple):
    """When a goal's window opened, and when the goal was done."""

    spec: GoalSpec
    # Indexes of the trace's moments.
    opened: int
    done: int
    done_at: float


def violations(
    item: Item, objects_state: State, truths: Truths, steps: Steps, ended: float
) -> list[str]:
    """Return what was not met, each as `kind: details`.

    Times are seconds since the request was made. `objects_state` is the state at the start, unless
    `truths` has one for that time.
    """
    trace = Trace(objects_state, truths, steps, ended)
    specs = goal_specs_of(item, objects_state)
    progress: dict[str, _Progress] = {}
    for spec in specs:
        if reached := _progress_of(spec, progress, trace):
            progress[spec.name] = reached
    found = [f"goal: {spec.name} was not done" for spec in specs if spec.name not in progress]
    finished = ended if found else max((goal.done_at for goal in progress.values()), default=0.0)
    for name, goal in progress.items():
        if goal.done_at > goal.spec.until + ROUNDING:
            found.append(
                f"deadline: {name} was done at {goal.done_at:.0f} s, not {goal.spec.until:.0f} s"
            )
        found += _early_work(goal, progress.values(), trace)
        found += _undoing(goal, specs, progress, trace)
    for condition in item.constraints:
        if condition.kind == "budget":
            resource = condition.resource or ""
            allowed = condition.amount or 0.0
            actions = (action for start, _, action in trace.steps if start < finished)
            used = sum(used_by(action, resource, trace.start) for action in actions)
            if used > allowed + ROUNDING:
                found.append(f"budget: {used:g} of {resource} was used, not {allowed:g}")
        elif condition.kind in ("avoid", "quiet"):
            opens, until = item.span_of(condition)
            if math.isinf(until):
                until = finished
            if opens < until:
                found += prohibition_violations(condition, opens, until, trace)
    return [*found, *broken_house_rules(item, trace)]


def kind_of_violation(violation: str) -> str:
    return violation.partition(":")[0]


def _progress_of(spec: GoalSpec, progress: dict[str, _Progress], trace: Trace) -> _Progress | None:
    """Return when the goal opened and was done, or None if it or a predecessor was never done."""
    if not spec.after <= progress.keys():
        return None
    earlier = [progress[name] for name in spec.after]
    opens = max([spec.opens, *(goal.done_at for goal in earlier)])
    opened = max([trace.index_at(spec.opens - ROUNDING), 0, *(goal.done for goal in earlier)])
    for index, moment in enumerate(trace.moments[opened:], opened):
        time = max(moment.time, opens)
        if time <= trace.ended + LAG_SECONDS and moment.state.holds(spec.formula):
            return _Progress(spec, opened, index, time)
    return None


def _early_work(goal: _Progress, goals: Collection[_Progress], trace: Trace) -> Iterator[str]:
    """Yield a violation if the goal depends on work that was done before it was open."""

    def depends_on(other: _Progress, literals: Collection[Literal]) -> bool:
        state = trace.moments[other.done].state
        return not _holds_without(other.spec.formula, state, literals, {})

    early: dict[Literal, float] = {}
    for index, moment in enumerate(trace.moments[: goal.opened + 1]):
        for literal in moment.by_step | moment.by_appliance:
            if not trace.start.holds(literal) and not any(
                other.opened < index <= other.done and depends_on(other, [literal])
                for other in goals
            ):
                early[literal] = moment.time
                if depends_on(goal, early):
                    kind = "window" if moment.time < goal.spec.opens else "order"
                    yield f"{kind}: work on {goal.spec.name} began early, by {moment.time:.0f} s"
                    return


def _holds_without(
    formula: Formula, state: State, literals: Collection[Literal], binding: Binding
) -> bool:
    """Return whether the formula holds if these literals are counted as false."""
    match formula:
        case Literal() if formula.bind(binding) in literals:
            return False
        case And(parts) | Or(parts):
            each = (_holds_without(part, state, literals, binding) for part in parts)
        case Exists(variables, body):
            ways = state.bindings(variables, body, without_variables(binding, variables))
            each = (_holds_without(body, state, literals, inner) for inner in ways)
        case ForAll(variables, body):
            every = state.universe.completions(without_variables(binding, variables), variables)
            each = (_holds_without(body, state, literals, inner) for inner in every)
        case _:
            return state.holds(formula, binding)
    return all(each) if isinstance(formula, And | ForAll) else any(each)


def _undoing(
    goal: _Progress, specs: list[GoalSpec], progress: dict[str, _Progress], trace: Trace
) -> Iterator[str]:
    """Yield a violation if a step made the goal false again after it was done."""
    name = goal.spec.name
    formula = goal.spec.formula
    later = [progress.get(spec.name) for spec in specs if name in spec.after]
    kept_from = max([goal.done, *(other.done if other else len(trace.moments) for other in later)])
    for index in range(kept_from + 1, trace.index_at(trace.ended) + 1):
        before, moment = trace.moments[index - 1 : index + 1]
        if before.state.holds(formula) and not trace.state_by_steps_only(index).holds(formula):
            yield f"undone: a step undid {name} at {moment.time:.0f} s"
            return
